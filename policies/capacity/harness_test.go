package capacity

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"clusterreplay/badinput"
	"clusterreplay/engine"
	"clusterreplay/policies"
	"clusterreplay/settings"
	"clusterreplay/settings/capacityfile"
	"clusterreplay/workload"
)

const second = workload.Second

// Settings, with C. and M. for the prefixes of the scheduler and the monitor. Of two values the later wins.
const (
	dominant  = ` C.resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator `
	twoLeaves = ` C.root.queues=a,b C.root.a.capacity=50 C.root.b.capacity=50 C.user-limit-factor=-1 C.maximum-am-resource-percent=100
		C.per-node-heartbeat.maximum-offswitch-assignments=1000 yarn.scheduler.maximum-allocation-mb=65536 yarn.scheduler.maximum-allocation-vcores=64 `
	eager = ` yarn.resourcemanager.scheduler.monitor.enable=true M.total_preemption_per_round=1 M.natural_termination_factor=1 `
)

// scenario is a small run.
type scenario struct {
	engine.Setup
	settings string
	jobs     []*workload.Job
	policy   *policies.Definition
	steward  func(*engine.Cluster) engine.Steward
	wrap     func(*scheduler) engine.Policy
}

// bounded ends a run that goes on for ever.
type bounded struct{ engine.Memory }

func (b *bounded) Take(batch []engine.Record) error {
	if len(b.Records) > 300_000 {
		var last []step
		for _, r := range batch[max(len(batch)-12, 0):] {
			last = append(last, describe(r))
		}
		return fmt.Errorf("the run does not end: %v", last)
	}
	return b.Memory.Take(batch)
}

type outcome struct {
	engine.Result
	records []engine.Record
	cluster *engine.Cluster
}

func (s scenario) play(t testing.TB) outcome {
	t.Helper()
	properties := &settings.Settings{Dialect: settings.Capacity}
	for _, field := range strings.Fields(strings.NewReplacer("C.", settings.CapacityPrefix, "M.", settings.MonitorPrefix).Replace(s.settings)) {
		name, value, _ := strings.Cut(field, "=")
		properties.Set(name, value, badinput.Place{})
	}
	config, err := capacityfile.Parse(properties)
	if err != nil {
		t.Fatal(err)
	}
	s.Queues = config.Tree()
	c, journal := engine.NewCluster(s.Setup), &bounded{}
	run := engine.Run{Cluster: c, Jobs: workload.List(s.jobs...), Journal: journal}
	if run.Policy, err = cmp.Or(s.policy, &Definition).New(c, properties); err != nil {
		t.Fatal(err)
	}
	if s.wrap != nil {
		run.Policy = s.wrap(run.Policy.(*scheduler))
	}
	if s.steward != nil {
		run.Steward = s.steward(c)
	}
	result, err := run.Play(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return outcome{result, journal.Records, c}
}

func nodes(count int, memory int64, vcores float64) (list []workload.Node) {
	for i := range count {
		list = append(list, workload.Node{Name: fmt.Sprint("n", i+1), Size: workload.Size{MemoryMB: memory, VCores: vcores}})
	}
	return list
}

// job has count containers of this memory and one vcore for each GB.
func job(name, queue string, submit workload.Time, count int, memory int64, duration workload.Time) *workload.Job {
	row := workload.Row{Stage: "1", Count: count, Duration: duration * second, Size: workload.Size{MemoryMB: memory, VCores: float64(memory / 1024)}}
	return &workload.Job{Name: name, Queue: queue, User: "user", Submit: submit * second, Rows: []workload.Row{row}}
}

// story tells what happened in the records of one kind, with repeats counted.
func (o outcome) story(kind engine.RecordKind) string {
	var lines []string
	for i, count := 0, 0; i < len(o.records); i++ {
		r := o.records[i]
		if r.Kind != kind {
			continue
		}
		line := fmt.Sprintf("%g %s", float64(r.Time)/1000, r.Job.Name)
		switch kind {
		case engine.PreemptionRecord:
			line += fmt.Sprintf(" %v %d/%d", r.Action, r.Size.Memory, r.Size.VCores)
		case engine.SubmitRecord:
			line += " " + o.cluster.Queues[r.Queue].Path
		case engine.RejectRecord, engine.HoldRecord:
			line += " " + r.Text
		}
		if last := len(lines) - 1; last >= 0 && strings.TrimSuffix(lines[last], fmt.Sprint(" x", count)) == line {
			count++
			lines[last] = fmt.Sprint(line, " x", count)
		} else {
			lines, count = append(lines, line), 1
		}
	}
	return strings.Join(lines, "; ")
}

func (o outcome) expect(t *testing.T, kind engine.RecordKind, want string) {
	t.Helper()
	if got := o.story(kind); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}
