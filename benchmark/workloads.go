//go:build unix

package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// workload is one row of the benchmark: a generated trace or a public one, and its targets.
type workload struct {
	name   string
	shape  hotQueue
	public string // under the data folder
	flags  []string

	speed    int // the target is 1/speed of the heap limit
	memoryMB int // 0: a quarter more than main took
}

var (
	mainShape  = hotQueue{nodes: 1000, jobs: 100_000, queues: 10, users: 1}
	crowdShape = hotQueue{nodes: 1000, kept: 100, jobs: 100_000, queues: 10, users: 1000}
)

var workloads = []workload{
	{name: "main", shape: mainShape, speed: 8, memoryMB: 150},
	{name: "long", shape: hotQueue{nodes: 1000, jobs: 1_000_000, queues: 10, users: 1}, speed: 8},
	{name: "facebook", public: "swim/FB-2010_samples_24_times_1hr_withInputPaths_0.tsv", speed: 8, memoryMB: 300},
	{name: "wide", shape: hotQueue{nodes: 10_000, jobs: 300_000, queues: 10, users: 1}, speed: 16, memoryMB: 500},
	{name: "users", shape: hotQueue{nodes: 1000, jobs: 100_000, queues: 10, users: 1000}, speed: 16, memoryMB: 200},
	{name: "backlog", shape: hotQueue{nodes: 1000, kept: 100, jobs: 100_000, queues: 10, users: 1}, speed: 16, memoryMB: 300},
	{name: "queues", shape: hotQueue{nodes: 1000, jobs: 100_000, queues: 1000, users: 1}, speed: 32, memoryMB: 300},
	{name: "idle", public: "swf/KTH-SP2-1996.swf.gz", speed: 32, memoryMB: 150},
}

// extras run only when named: a size that Hadoop can finish, main with each feature beyond stock YARN, and some slow shapes.
var extras = []workload{
	{name: "small", shape: hotQueue{nodes: 100, jobs: 1000, queues: 10, users: 1}},
	{name: "checkpoint", shape: mainShape, flags: []string{"--eviction", "checkpoint"}},
	{name: "suspend", shape: mainShape, flags: []string{"--eviction", "suspend"}},
	{name: "shrink", shape: mainShape, flags: []string{"--eviction", "shrink"}},
	{name: "failures", shape: hotQueue{nodes: 1000, jobs: 100_000, queues: 10, users: 1, failures: 1000}},
	{name: "size-based", shape: mainShape, flags: []string{"--set", "yarn.scheduler.fair.sizebasedweight=true"}},
	{name: "crowd", shape: crowdShape},
	{name: "intra-queue", shape: crowdShape, flags: []string{
		"--set", "yarn.scheduler.capacity.minimum-user-limit-percent=1",
		"--set", "yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.enabled=true",
	}},
}

// inputs returns the arguments of `replay run`, after writing into dir what has to be generated.
func (w workload) inputs(dir, data string) ([]string, error) {
	if w.public != "" {
		path := filepath.Join(data, w.public)
		_, err := os.Stat(path)
		return []string{path}, err
	}
	jobs, nodes, events := filepath.Join(dir, "jobs.csv"), filepath.Join(dir, "nodes.csv"), filepath.Join(dir, "node-events.csv")
	args := append([]string{jobs, "--nodes", nodes}, w.flags...)
	if w.shape.failures > 0 {
		args = append(args, "--node-events", events)
	}
	return args, errors.Join(writeFile(jobs, w.shape.writeJobs), writeFile(nodes, w.shape.writeNodes), writeFile(events, w.shape.writeFailures))
}

func writeFile(path string, write func(*bufio.Writer)) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriter(file)
	write(buffer)
	return errors.Join(buffer.Flush(), file.Close())
}

// hotQueue is a workload in which preemption never settles. Equal queues share nodes of 32 cores and 128 GB, and a job
// averages ten containers. The offered load alternates between 146% and 42% every 600 s, and most of it moves to the
// next queue every 150 s. It uses no random numbers.
type hotQueue struct {
	nodes    int // that the load is sized for
	kept     int // nodes that the cluster has, if fewer
	jobs     int
	queues   int
	users    int // in each queue
	failures int // nodes that fail, one every 13 s, each for five minutes
}

func (h hotQueue) writeNodes(w *bufio.Writer) {
	fmt.Fprintf(w, "node,rack,memory_mb,vcores,count\nn,/r1,131072,32,%d\n", cmp.Or(h.kept, h.nodes))
}

func (h hotQueue) writeJobs(w *bufio.Writer) {
	fmt.Fprintln(w, "job,submit,queue,user,count,duration,memory_mb,vcores")
	busy, calm := 7*h.nodes, 2*h.nodes // jobs in the two halves of a period
	for j := range h.jobs {
		period, k := j/(busy+calm), j%(busy+calm)
		ms := 1_200_000*period + 600_000*k/busy
		if k >= busy {
			ms = 1_200_000*period + 600_000 + 600_000*(k-busy)/calm
		}
		queue := (ms/150_000 + [...]int{0, 0, 0, 1, 5}[j%5] + 10*(j/60)) % h.queues
		fmt.Fprintf(w, "j%d,%d.%03d,root.q%d,u%d,%d,%d,%d,%d\n", j, ms/1000, ms%1000, queue, queue+h.queues*(j/5%h.users),
			[...]int{1, 4, 10, 25}[j%4], 30+37*j%541, [...]int{2048, 4096, 8192}[j%3], [...]int{1, 1, 2}[j%3])
	}
}

func (h hotQueue) writeFailures(w *bufio.Writer) {
	fmt.Fprintln(w, "time,node,event,memory_mb,vcores,rack,timeout")
	for i := range h.failures {
		at, node := 13*(i+1), 1+i*7%h.nodes
		fmt.Fprintf(w, "%d,n-%d,lose,,,,0\n%d,n-%d,add,131072,32,/r1,\n", at, node, at+300, node)
	}
}
