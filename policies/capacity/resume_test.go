package capacity

import (
	"slices"
	"testing"

	"clusterreplay/engine"
	"clusterreplay/resource"
	"clusterreplay/workload"
)

func shrinking(mode engine.Mode) engine.Eviction {
	return engine.Eviction{Mode: mode, ShortMemorySpeed: 1, StepVCores: 2, ResumeDelay: 5, ProportionalOffer: mode == engine.Shrink}
}

func TestShrinkingTakesAStepFromTheLargestContainersUntilTheDebtIsPaid(t *testing.T) {
	victim := job("victim", "a", 0, 1, 8192, 100)
	victim.Rows = append(victim.Rows, job("", "", 0, 1, 4096, 100).Rows[0], job("", "", 0, 1, 2048, 100).Rows[0])
	victim.Rows[0].Size.VCores, victim.Rows[2].Size.VCores = 4, 1
	starved := job("starved", "b", 1, 1, 5120, 500)
	starved.Rows[0].Size.VCores = 3
	s := scenario{Setup: engine.Setup{Nodes: nodes(1, 14336, 9), Eviction: shrinking(engine.Shrink)}, jobs: []*workload.Job{victim, starved}}
	s.settings, s.Eviction.ProportionalOffer = twoLeaves+eager+dominant, false
	o := s.play(t)
	o.expect(t, engine.StartRecord, "0 victim x3; 18 starved")
	o.records = slices.DeleteFunc(o.records, func(r engine.Record) bool { return r.Action != engine.ActionShrunk })
	o.expect(t, engine.PreemptionRecord, "18 victim shrunk 4096/2; 18 victim shrunk 1024/1")
}

func TestShrinkingFreesMemoryAlongWithItsCores(t *testing.T) {
	victim, starved := job("victim", "a", 0, 2, 4096, 100), job("starved", "b", 22, 1, 4096, 30)
	victim.Rows[0].Size.VCores, starved.Rows[0].Size.VCores = 4, 4
	s := scenario{Setup: engine.Setup{Nodes: nodes(1, 8192, 8), Eviction: shrinking(engine.Shrink)}, jobs: []*workload.Job{victim, starved}}
	s.settings = twoLeaves + eager + dominant
	s.play(t).expect(t, engine.StartRecord, "0 victim x2; 39 starved")
}

// One container holds nothing from 40 s, and its node has room again from 70 s.
func TestWhatWasTakenComesBackAfterTheDelay(t *testing.T) {
	for _, c := range []struct {
		mode          engine.Mode
		more          string
		resumed, ends string
	}{
		{engine.Shrink, "", "75 victim resumed 2048/2; 81 victim resumed 2048/2", "70 other; 138 victim"},
		{engine.Suspend, "", "75 victim resumed 4096/4", "70 other; 135 victim"},
		{engine.Suspend, "C.root.a.maxresumptopportunity=2", "72 victim resumed 4096/4", "70 other; 132 victim"},
		// The monitor has seen room to spare, and has not found the queue over its ideal share since.
		{engine.Suspend, eager, "70 victim resumed 4096/4", "70 other; 130 victim"},
	} {
		s := scenario{Setup: engine.Setup{Nodes: nodes(1, 4096, 4), Eviction: shrinking(c.mode)}, settings: twoLeaves + dominant + "C.root.a.capacity=40 C.root.b.capacity=60 " + c.more}
		s.jobs = []*workload.Job{job("victim", "a", 0, 1, 4096, 100), job("other", "b", 40, 1, 4096, 30)}
		s.wrap = func(s *scheduler) engine.Policy { return evicting{s, zero} }
		o := s.play(t)
		o.expect(t, engine.JobEndRecord, c.ends)
		o.records = slices.DeleteFunc(o.records, func(r engine.Record) bool { return r.Action != engine.ActionResumed })
		o.expect(t, engine.PreemptionRecord, c.resumed)
	}
}

// evicting takes an amount, or with zero all, of the first container just before the heartbeat at 40 s.
type evicting struct {
	*scheduler
	amount resource.Vector
}

func (e evicting) NextNode(from engine.NodeID) (engine.NodeID, engine.Time) {
	if from == 0 && e.cluster.Now == 40*second {
		e.cluster.Evict(e.cluster.Container(e.cluster.Nodes[0].Running[0]), engine.Why{Amount: e.amount})
	}
	return e.scheduler.NextNode(from)
}

// The user is limited to a quarter of the node, and holds half of its memory.
func TestAUserOverTheLimitGetsBackOnlyWhatLetsAContainerWork(t *testing.T) {
	for taken, want := range map[int64]string{2: "41 other; 145 victim", 1: "41 other; 160 victim"} {
		s := scenario{Setup: engine.Setup{Nodes: nodes(1, 8192, 8), Eviction: shrinking(engine.Shrink)}, settings: twoLeaves + dominant + "C.user-limit-factor=0.5"}
		s.jobs = []*workload.Job{job("victim", "a", 0, 1, 4096, 100), job("other", "b", 40, 1, 1024, 1)}
		s.jobs[0].Rows[0].Size.VCores, s.Eviction.ResumeDelay = 2, 45
		s.wrap = func(s *scheduler) engine.Policy { return evicting{s, resource.Vector{VCores: taken}} }
		s.play(t).expect(t, engine.JobEndRecord, want)
	}
}
