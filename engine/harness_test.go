package engine_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"clusterreplay/engine"
	"clusterreplay/queues"
	"clusterreplay/workload"
)

const second = workload.Second

// scripted grants first fit in queue order, and does what a test tells it to at given times.
type scripted struct {
	cluster *engine.Cluster
	steps   map[engine.Time]func(*engine.Cluster)
	closed  [2]engine.Time // no grant or resumption from the first time until the second
	limit   int            // on a node's containers, if above 0
	oneEach bool           // applications take turns, one container at a time
}

func (p *scripted) Period() engine.Time { return second }
func (p *scripted) ResumesOwed()        {}

func (p *scripted) Round() engine.Time {
	if step := p.steps[p.cluster.Now]; step != nil {
		step(p.cluster)
	}
	return p.cluster.Now
}

func (p *scripted) Offer(n *engine.Node) {
	c := p.cluster
	if c.Now >= p.closed[0] && c.Now < p.closed[1] {
		return
	}
	for granted := true; granted; {
		granted = false
		for _, q := range c.Queues[1:] {
			if result := c.OfferOwed(q, n, c.Eviction.ResumeDelay, nil); result != engine.NothingOwed {
				granted = granted || result == engine.Resumed
				continue
			}
			for app := range q.Apps() {
				for len(app.Live) > 0 && c.CanGrant(n, app.Live[0]) && (p.limit == 0 || len(n.Running) < p.limit) {
					c.Grant(n, app.Live[0])
					if granted = true; p.oneEach {
						break
					}
				}
			}
		}
	}
}

// scenario is a small run with the leaves a and b.
type scenario struct {
	engine.Setup
	scripted
	jobs       []*workload.Job
	memoryOnly bool
}

func twoLeaves() *queues.Tree {
	tree := queues.NewTree(queues.ByCapacity)
	for _, path := range []string{"root.a", "root.b"} {
		tree.Add(queues.Spec{Path: path, Leaf: true, Terms: map[string]queues.Terms{"": queues.Weighted(1)}})
	}
	return tree
}

type journal []engine.Record

func (s scenario) try(t *testing.T) (journal, engine.Result, error) {
	s.Queues = cmp.Or(s.Queues, twoLeaves())
	s.Queues.MemoryOnly = s.memoryOnly
	s.cluster = engine.NewCluster(s.Setup)
	var memory engine.Memory
	run := engine.Run{Cluster: s.cluster, Jobs: workload.List(s.jobs...), Policy: &s.scripted, PolicyName: "scripted", Journal: &memory}
	result, err := run.Play(t.Context())
	return memory.Records, result, err
}

func (s scenario) play(t *testing.T) journal {
	t.Helper()
	records, _, err := s.try(t)
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func gb(memory int64, vcores float64) workload.Size {
	return workload.Size{MemoryMB: memory * 1024, VCores: vcores}
}

func nodes(sizes ...workload.Size) (nodes []workload.Node) {
	for i, size := range sizes {
		nodes = append(nodes, workload.Node{Name: fmt.Sprint("n", i+1), Size: size})
	}
	return nodes
}

func tasks(stage string, count int, seconds engine.Time, size workload.Size, after ...string) workload.Row {
	return workload.Row{Stage: stage, Count: count, Duration: seconds * second, Size: size, After: after}
}

func job(name, queue string, submit engine.Time, rows ...workload.Row) *workload.Job {
	return &workload.Job{Name: name, Queue: queue, Submit: submit * second, Rows: rows}
}

func withAM(job *workload.Job, size workload.Size) *workload.Job {
	job.AM = size
	return job
}

// running returns the newest container of a stage of the job j, or its ApplicationMaster for "am".
func running(c *engine.Cluster, stage string) (found *engine.Container) {
	for _, n := range c.Nodes {
		for k := range n.Containers() {
			if spec := k.App.Job.Spec; spec.Name == "j" && stageOf(spec, k.Ask.Key-1) == stage {
				found = k
			}
		}
	}
	return found
}

func stageOf(job *workload.Job, row int) string {
	if row == engine.AMRow {
		return "am"
	}
	return job.Rows[row].Stage
}

func seconds(t engine.Time) float64 { return float64(t) / 1000 }

func (j journal) lines(kind engine.RecordKind, line func(engine.Record) string) string {
	var lines []string
	for _, r := range j {
		if r.Kind == kind {
			lines = append(lines, line(r))
		}
	}
	return strings.Join(lines, "; ")
}

// containers lists them as they end.
func (j journal) containers() string {
	return j.lines(engine.EndRecord, func(r engine.Record) string {
		return fmt.Sprintf("%s.%s %g-%g %v", r.Job.Name, stageOf(r.Job, int(r.Row)), seconds(r.Start), seconds(r.Time), r.Outcome)
	})
}

func (j journal) steps() string {
	return j.lines(engine.PreemptionRecord, func(r engine.Record) string {
		return fmt.Sprintf("%s.%s %v %g", r.Job.Name, stageOf(r.Job, int(r.Row)), r.Action, seconds(r.Time))
	})
}

func (j journal) jobEnds() string {
	return j.lines(engine.JobEndRecord, func(r engine.Record) string {
		return strings.TrimSpace(fmt.Sprintf("%s %v %g %s", r.Job.Name, r.Status, seconds(r.Time), r.Text))
	})
}

func (j journal) rejections() string {
	return j.lines(engine.RejectRecord, func(r engine.Record) string { return r.Job.Name + ": " + r.Text })
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

// evict takes a container of the job j.
func evict(stage string) func(*engine.Cluster) {
	return func(c *engine.Cluster) { c.Evict(running(c, stage), engine.Why{}) }
}

type script = map[engine.Time]func(*engine.Cluster)
