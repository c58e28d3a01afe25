package engine_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"unsafe"

	"clusterreplay/engine"
	"clusterreplay/workload"
)

// recycling is scripted, and hands back each job that ends.
type recycling struct {
	scripted
	seen map[*engine.Job]bool
}

func (p *recycling) Observe(e *engine.Event) {
	if e.Kind == engine.AppRemoved && e.App.Job.Done {
		p.seen[e.App.Job] = true
		p.cluster.Recycle(e.App.Job)
	}
}

func TestRecyclingJobsChangesOnlyTheirMemory(t *testing.T) {
	s := scenario{Setup: engine.Setup{Nodes: nodes(gb(2, 2), gb(4, 4)), DrainTimeout: -1}}
	// The node may leave once j0 has ended, whichever job has its memory by then.
	s.NodeEvents = []workload.NodeEvent{{Time: 2500, Kind: workload.Decommission, Node: workload.Node{Name: "n1"}, Timeout: workload.Unknown}}
	s.jobs = []*workload.Job{job("j0", "a", 0, tasks("t", 1, 1, gb(1, 1)))}
	for i := range engine.Time(40) {
		s.jobs = append(s.jobs, withAM(job(fmt.Sprint("j", i+1), "a", 2+5*i, tasks("t", 1, 3, gb(3, 1)), tasks("u", 1, 1, gb(3, 1), "t")), gb(1, 1)))
	}
	s.jobs[1].AM = workload.Size{}
	want := s.play(t)

	s.Queues = twoLeaves()
	policy, memory := &recycling{scripted{cluster: engine.NewCluster(s.Setup)}, map[*engine.Job]bool{}}, new(engine.Memory)
	run := engine.Run{Cluster: policy.cluster, Jobs: workload.List(s.jobs...), Policy: policy, Journal: memory}
	if _, err := run.Play(t.Context()); err != nil {
		t.Fatal(err)
	}
	got := journal(memory.Records)
	expect(t, got.containers()+got.jobEnds()+got.totals(), want.containers()+want.jobEnds()+want.totals())
	if len(policy.seen) > 10 {
		t.Errorf("41 jobs, a few at a time, took %d pieces of memory", len(policy.seen))
	}
}

func TestADraftKeepsItsNumber(t *testing.T) {
	var numbers []int32
	s := scenario{Setup: engine.Setup{Nodes: nodes(gb(2, 2))}, jobs: []*workload.Job{job("j", "a", 0, tasks("t", 2, 5, gb(1, 1)))}}
	s.closed, s.steps = [2]engine.Time{0, 2 * second}, script{second: func(c *engine.Cluster) {
		ask := slices.Collect(c.FindQueue("a").Apps())[0].Live[0]
		var dropped, kept engine.Draft
		dropped.Fill(ask)
		kept.Fill(ask)
		numbers = []int32{c.Grant(c.Nodes[0], ask).Number, c.GrantDraft(c.Nodes[0], &kept, engine.Anywhere).Number}
	}}
	expect(t, s.play(t).containers(), "j.t 1-6 completed; j.t 1-6 completed")
	expect(t, fmt.Sprint(numbers), "[3 2]")
}

// failing is a Journal that takes only so many records.
type failing struct{ left int }

var errFull = errors.New("the journal is full")

func (j *failing) Take(records []engine.Record) error {
	if j.left -= len(records); j.left < 0 {
		return errFull
	}
	return nil
}

func TestAJournalThatFailsEndsTheRun(t *testing.T) {
	const many = 1_000_000
	for _, containers := range []int{1, many} { // at its very end, and on the way
		cluster := engine.NewCluster(engine.Setup{Nodes: nodes(gb(100, 100)), Queues: twoLeaves()})
		run := engine.Run{Cluster: cluster, Policy: &scripted{cluster: cluster}, Journal: &failing{3}, Jobs: workload.List(job("j", "a", 0, tasks("t", containers, 1, gb(1, 1))))}
		if _, err := run.Play(t.Context()); !errors.Is(err, errFull) || cluster.Now > many/100*second/2 {
			t.Errorf("%d containers: %v at %d ms", containers, err, cluster.Now)
		}
	}
}

func TestWhatIsReadOftenFillsWholeCacheLines(t *testing.T) {
	if unsafe.Sizeof(uintptr(0)) != 8 {
		t.Skip("the layout is for 64 bits")
	}
	const line = 64
	for name, size := range map[string]uintptr{
		"Container": unsafe.Sizeof(engine.Container{}), "Node": unsafe.Sizeof(engine.Node{}),
		"Job": unsafe.Sizeof(engine.Job{}), "App": unsafe.Sizeof(engine.App{}), "Ask": unsafe.Sizeof(engine.Ask{}),
	} {
		if size%line != 0 {
			t.Errorf("%s takes %d bytes", name, size)
		}
	}
}
