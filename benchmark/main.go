//go:build unix

// Benchmark times the replay command, as a whole process, on each workload and policy: go run ./benchmark [WORKLOAD...]
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

var (
	policies = flag.String("policies", "capacity,fair", "the policies to time")
	data     = flag.String("data", "../shared/data", "the folder of public traces; workloads that need one are skipped without it")
	repeats  = flag.Int("repeats", 3, "runs of each; the median counts")
	hadoop   = flag.Bool("hadoop", false, "time Hadoop's own schedulers too, with the same settings; this needs Java and Maven, and is for the workload small")
	keep     = flag.String("keep", "", "leave the inputs, the last output and a CPU profile of each in this `folder`")
)

func main() {
	flag.Parse()
	if err := benchmark(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}

func choose(names []string) (chosen []workload, err error) {
	if len(names) == 0 {
		return workloads, nil
	}
	all := slices.Concat(workloads, extras)
	for _, name := range names {
		i := slices.IndexFunc(all, func(w workload) bool { return w.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no workload %q; docs/performance.md lists them", name)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func benchmark(names []string) (err error) {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	dir := *keep
	if dir == "" {
		if dir, err = os.MkdirTemp("", "replay-benchmark-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	}
	b := bench{dir: dir, program: filepath.Join(dir, "replay"), mainMB: map[string]float64{}}
	if output, err := exec.Command("go", "build", "-trimpath", "-o", b.program, "clusterreplay/cmd/replay").CombinedOutput(); err != nil {
		return fmt.Errorf("building replay: %w\n%s", err, output)
	}
	b.limit = heapLimit()
	fmt.Printf("Heap limit: %.0f containers a second, on %d cores, with %s.\n\n", b.limit, runtime.NumCPU(), runtime.Version())
	fmt.Println("| workload | policy | containers | seconds | CPU seconds | containers a second | of the heap limit | peak MB | target |")
	fmt.Println("| --- | --- | --- | --- | --- | --- | --- | --- | --- |")
	for _, w := range chosen {
		if err := b.workload(w); err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
	}
	return nil
}

type bench struct {
	dir, program string
	limit        float64
	mainMB       map[string]float64 // by policy
}

// timing is one run.
type timing struct {
	completed    int64 // containers, ApplicationMasters and those that were cut short apart
	seconds, cpu float64
	peakMB       float64
}

func (b *bench) workload(w workload) error {
	dir := filepath.Join(b.dir, w.name)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	args, err := w.inputs(dir, *data)
	if errors.Is(err, fs.ErrNotExist) {
		fmt.Fprintf(os.Stderr, "skipping %s: %v\n", w.name, err)
		return nil
	}
	var trace struct{ Containers int64 }
	if err == nil {
		_, err = b.replay(&trace, "inspect", args[0])
	}
	if err != nil {
		return err
	}
	for policy := range strings.SplitSeq(*policies, ",") {
		t, err := b.median(filepath.Join(dir, policy), append([]string{"run", "--policy", policy}, args...))
		if err != nil {
			return err
		}
		t.completed = trace.Containers
		b.report(w, policy, t)
		if *hadoop && w.public == "" {
			if err := b.timeHadoop(w.name, policy, dir); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) median(out string, args []string) (timing, error) {
	if args = append(args, "--out", out); *keep != "" {
		args = append(args, "--cpu-profile", out+".prof")
	}
	timings := make([]timing, max(*repeats, 1))
	for i := range timings {
		var summary struct{ Jobs, Finished int }
		err := os.RemoveAll(out)
		if err == nil {
			timings[i], err = b.replay(&summary, args...)
		}
		if err != nil {
			return timing{}, err
		}
		if summary.Jobs == 0 || summary.Finished != summary.Jobs {
			return timing{}, fmt.Errorf("only %d of %d jobs finished", summary.Finished, summary.Jobs)
		}
	}
	slices.SortFunc(timings, func(a, b timing) int { return cmp.Compare(a.seconds, b.seconds) })
	return timings[len(timings)/2], nil
}

// replay runs the command, and reads its JSON into result.
func (b *bench) replay(result any, args ...string) (timing, error) {
	var stderr strings.Builder
	command := exec.Command(b.program, append(args, "--json")...)
	command.Stderr = &stderr
	start := time.Now()
	output, err := command.Output()
	if err != nil {
		return timing{}, fmt.Errorf("%w\n%s", err, &stderr)
	}
	state := command.ProcessState
	t := timing{seconds: time.Since(start).Seconds(), cpu: (state.UserTime() + state.SystemTime()).Seconds()}
	if t.peakMB = float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024; runtime.GOOS == "darwin" {
		t.peakMB /= 1024 // macOS counts bytes
	}
	return t, json.Unmarshal(output, result)
}

func (b *bench) report(w workload, policy string, t timing) {
	rate := float64(t.completed) / t.seconds
	if w.name == "main" {
		b.mainMB[policy] = t.peakMB
	}
	var targets []string
	verdict := map[bool]string{true: "met", false: "**missed**"}
	if w.speed > 0 {
		targets = append(targets, fmt.Sprintf("1/%d %s", w.speed, verdict[rate >= b.limit/float64(w.speed)]))
		if most := cmp.Or(float64(w.memoryMB), 1.25*b.mainMB[policy]); most > 0 {
			targets = append(targets, fmt.Sprintf("%.0f MB %s", most, verdict[t.peakMB <= most]))
		}
	}
	fmt.Printf("| %s | %s | %s | %.0f | %s |\n", w.name, policy, b.speedCells(t), t.peakMB, strings.Join(targets, ", "))
}

func (b *bench) speedCells(t timing) string {
	rate := float64(t.completed) / t.seconds
	return fmt.Sprintf("%d | %.2f | %.2f | %.0f | 1/%.1f", t.completed, t.seconds, t.cpu, rate, b.limit/rate)
}
