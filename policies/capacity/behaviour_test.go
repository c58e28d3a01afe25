package capacity

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"clusterreplay/engine"
	"clusterreplay/settings"
	"clusterreplay/workload"
)

// contention has a fill the cluster, and b come for its half 10 s later.
func contention(properties string) scenario {
	return scenario{
		Setup: engine.Setup{Nodes: nodes(2, 4096, 4)}, settings: twoLeaves + properties,
		jobs: []*workload.Job{job("old", "a", 0, 4, 1024, 100), job("young", "a", 1, 4, 1024, 100), job("starved", "b", 10, 2, 1024, 100)},
	}
}

func TestPreemptionWarnsWaitsAndKillsTheYoungestJob(t *testing.T) {
	contention(eager).play(t).expect(t, engine.PreemptionRecord, "12 young warned 1024/1 x2; 27 young killed 1024/1 x2")
}

func TestAKillIsForTheQueueOfItsWarning(t *testing.T) {
	s := contention(eager + "C.root.queues=a,b,c C.root.a.capacity=25 C.root.b.capacity=25 C.root.c.capacity=50")
	s.jobs = append(s.jobs, job("later", "c", 20, 4, 1024, 100))
	o := s.play(t)
	first := slices.IndexFunc(o.records, func(r engine.Record) bool {
		return r.Kind == engine.PreemptionRecord && r.Action == engine.ActionKilled
	})
	if gainer := o.cluster.Queues[o.records[first].For].Path; gainer != "root.b" {
		t.Errorf("the first kill is for %s", gainer)
	}
}

func TestLazyPreemptionKillsOnlyWhenTheRoomIsTaken(t *testing.T) {
	contention(eager+"C.lazy-preemption-enabled=true C.per-node-heartbeat.maximum-offswitch-assignments=1").play(t).
		expect(t, engine.PreemptionRecord, "12 young warned 1024/1 x2; 27 young killed 1024/1 x2")
	s := contention(eager + "C.lazy-preemption-enabled=true")
	s.Heartbeat = 20 * second
	s.jobs[1].Submit = 0
	s.play(t).expect(t, engine.PreemptionRecord, "12 young warned 1024/1 x2; 40 young killed 1024/1 x2")
}

func TestStepsReplaceHadoops(t *testing.T) {
	with := func(steps Steps, s scenario) outcome {
		s.policy = new(With("mine", "", func(*engine.Cluster, *settings.Settings) (Steps, error) { return steps, nil }))
		return s.play(t)
	}
	oldest := Steps{VictimOrder: func(a, b *engine.Container) int { return cmp.Compare(a.Start, b.Start) }}
	with(oldest, contention(eager)).expect(t, engine.PreemptionRecord, "12 old warned 1024/1 x2; 27 old killed 1024/1 x2")

	var cluster *engine.Cluster
	patient := contention(eager)
	patient.wrap = func(s *scheduler) engine.Policy { cluster = s.cluster; return s }
	with(Steps{IsStarved: func(*engine.Queue, engine.PartitionID) bool { return cluster.Now >= 30*second }}, patient).
		expect(t, engine.PreemptionRecord, "30 young warned 1024/1 x2; 45 young killed 1024/1 x2")

	together := scenario{
		Setup: engine.Setup{Nodes: nodes(1, 4096, 4)}, settings: twoLeaves,
		jobs: []*workload.Job{job("first", "a", 0, 3, 1024, 9), job("second", "b", 0, 3, 1024, 9)},
	}
	with(Steps{QueueOrder: func(a, b *engine.Queue) int { return cmp.Compare(b.Path, a.Path) }}, together).
		expect(t, engine.StartRecord, "0 second x3; 0 first; 9 first x2")
}

func TestAdviceNamesTheSettingThatEndsAStall(t *testing.T) {
	const on, balance = "yarn.resourcemanager.scheduler.monitor.enable=true ", "M.preemption-to-balance-queue-after-satisfied."
	threeLeaves := contention(eager + "C.root.queues=a,b,c C.root.a.capacity=5 C.root.b.capacity=5 C.root.c.capacity=90 " + balance + "enabled=true")
	threeLeaves.jobs[2].Rows[0].Count = 4
	for name, c := range map[string]struct {
		scenario
		names, remedy string
	}{
		"a container above the budget": {contention(on + "M.natural_termination_factor=1"), "total_preemption_per_round to 0.14", "M.total_preemption_per_round=0.14"},
		"a debt without GPUs": {
			contention(eager + dominant + "yarn.resource-types=yarn.io/gpu M.conservative-drf=true"), "conservative-drf to false", "M.conservative-drf=false",
		},
		"warnings that expire": {threeLeaves, "max-wait-before-kill", balance + "max-wait-before-kill=30000"},
	} {
		t.Run(name, func(t *testing.T) {
			if notes := strings.Join(c.play(t).Notes, "\n"); !strings.Contains(notes, c.names) {
				t.Errorf("the notes %q do not name %s", notes, c.names)
			}
			c.settings += " " + c.remedy
			if o := c.play(t); len(o.Notes) > 0 || !strings.Contains(o.story(engine.PreemptionRecord), "killed") {
				t.Errorf("with the remedy, the notes are %q and preemption did this: %s", o.Notes, o.story(engine.PreemptionRecord))
			}
		})
	}
}

func TestAdviceSaysWhenTheVictimsQueueTakesTheRoomBack(t *testing.T) {
	s := scenario{Setup: engine.Setup{Nodes: append(nodes(2, 4096, 4), workload.Node{Name: "big", Size: workload.Size{MemoryMB: 8192, VCores: 8}})}}
	s.Nodes[0], s.Nodes[2] = s.Nodes[2], s.Nodes[0] // the newest containers are on nodes too small for the starved job
	s.settings = twoLeaves + eager
	s.jobs = []*workload.Job{job("small", "a", 0, 16, 1024, 900), job("large", "b", 10, 1, 8192, 10)}
	if notes := strings.Join(s.play(t).Notes, "\n"); !strings.Contains(notes, "went back to the victim's own queue") {
		t.Errorf("the notes are %q", notes)
	}
	s.settings += "C.lazy-preemption-enabled=true"
	if o := s.play(t); len(o.Notes) > 0 || o.End > 1000*second {
		t.Errorf("with the remedy, the run ends at %d ms with the notes %q", o.End, o.Notes)
	}
}

func TestJobsArePlacedAsHadoopPlacesThem(t *testing.T) {
	const tree = twoLeaves + `C.root.queues=default,a,teams,users C.root.default.capacity=10 C.root.a.capacity=10 C.root.teams.capacity=40 C.root.users.capacity=40
		C.root.teams.auto-queue-creation-v2.enabled=true C.root.users.auto-create-child-queue.enabled=true C.root.users.leaf-queue-template.capacity=60
		C.queue-mappings=u:ann:a,g:dev:root.teams.%primary_group.%user,u:odd:root.%user,u:%user:users.%user `
	for _, c := range []struct{ user, group, queue, more, placed, rejected string }{
		{user: "ann", queue: "default", placed: "root.a"},
		{user: "ann", queue: "root.default", placed: "root.default"},
		{user: "ann", queue: "root.default", more: "C.queue-mappings-override.enable=true", placed: "root.a"},
		{user: "b.b", group: "dev", queue: "default", placed: "root.teams.dev.b_dot_b"},
		{user: "odd", queue: "default", placed: "root.default"},
		{user: "cy", queue: "default", placed: "root.users.cy"},
		{user: "cy", queue: "teams.x", placed: "root.teams.x"},
		{user: "cy", queue: "root.teams.x.y.z", rejected: "only 2 levels down"},
		{user: "cy", queue: "root.users.cy", rejected: "only queue-mappings"},
		{user: "cy", queue: "root.teams", rejected: "not a leaf"},
		{user: "cy", queue: "nowhere", rejected: "no leaf queue nowhere"},
		{user: "cy", queue: "a", more: "C.root.a.state=STOPPED", rejected: "root.a is stopped"},
		{user: "cy", queue: "a", more: "C.maximum-applications=9", rejected: "may hold only 0 jobs"},
		{user: "cy", queue: "a", more: "C.root.a.maximum-allocation-mb=512", rejected: "maximum allocation"},
	} {
		j := job("j", c.queue, 0, 1, 1024, 1)
		j.User, j.Group = c.user, c.group
		o := scenario{Setup: engine.Setup{Nodes: nodes(2, 8192, 8)}, settings: tree + c.more, jobs: []*workload.Job{j}}.play(t)
		placed, rejected := strings.TrimPrefix(o.story(engine.SubmitRecord), "0 j "), o.story(engine.RejectRecord)
		if placed != c.placed || !strings.Contains(rejected, c.rejected) || (c.placed != "" && o.story(engine.StartRecord) != "0 j") {
			t.Errorf("%+v: placed in %q, rejected for %q, started %q", c, placed, rejected, o.story(engine.StartRecord))
		}
	}
}

func TestAJobThatWaitsForActivationIsHeld(t *testing.T) {
	s := scenario{Setup: engine.Setup{Nodes: nodes(1, 8192, 8)}, settings: twoLeaves + "C.maximum-am-resource-percent=0.1"}
	s.jobs = []*workload.Job{job("first", "a", 0, 1, 1024, 20), job("second", "a", 5, 1, 1024, 20)}
	o := s.play(t)
	o.expect(t, engine.StartRecord, "0 first; 20 second")
	if story := o.story(engine.HoldRecord); !strings.HasPrefix(story, "5 second root.a") || !strings.HasSuffix(story, "(maximum-am-resource-percent); 20 second ") {
		t.Errorf("the holds are %q", story)
	}
}

func TestAGangWiderThanTheUserLimitIsRejected(t *testing.T) {
	s := scenario{Setup: engine.Setup{Nodes: nodes(2, 4096, 4)}, settings: twoLeaves + "C.user-limit-factor=1"}
	s.jobs = []*workload.Job{job("one-over", "a", 0, 5, 1024, 9), job("two-over", "b", 20, 6, 1024, 9)}
	s.jobs[0].Rows[0].Gang, s.jobs[1].Rows[0].Gang = true, true
	o := s.play(t)
	if o.expect(t, engine.StartRecord, "0 one-over x5"); !strings.Contains(o.story(engine.RejectRecord), "two-over its gang needs") {
		t.Errorf("the rejections are %q", o.story(engine.RejectRecord))
	}
}

func TestGuaranteesFollowTheClusterOnceALostNodeExpires(t *testing.T) {
	s := scenario{Setup: engine.Setup{Nodes: nodes(2, 5120, 5)}, settings: twoLeaves + "C.root.a.capacity=75 C.root.b.capacity=25 C.root.a.maximum-capacity=80"}
	s.NodeEvents = []workload.NodeEvent{{Time: 100 * second, Kind: workload.Lose, Node: workload.Node{Name: "n2"}, Timeout: 600 * second}}
	s.jobs = []*workload.Job{job("before", "a", 200, 6, 1024, 10), job("after", "a", 800, 6, 1024, 10)}
	s.play(t).expect(t, engine.StartRecord, "200 before x5; 210 before; 800 after x4; 810 after x2")
}

func TestLazyPreemptionOnlyMarksTheVictimsOfAShrunkenNode(t *testing.T) {
	s := scenario{Setup: engine.Setup{Nodes: nodes(1, 4096, 4)}, settings: twoLeaves, jobs: []*workload.Job{job("j", "a", 0, 2, 2048, 50)}}
	s.NodeEvents = []workload.NodeEvent{{Time: 10 * second, Kind: workload.Resize, Node: nodes(1, 2048, 4)[0]}}
	s.play(t).expect(t, engine.PreemptionRecord, "10 j killed 2048/1")
	s.settings += "C.lazy-preemption-enabled=true"
	s.play(t).expect(t, engine.PreemptionRecord, "")
}

func TestABookingIsEnforcedByOrdinaryPreemption(t *testing.T) {
	s := contention(eager + "C.root.queues=a C.root.a.capacity=100 C.root.a.reservable=true")
	for _, j := range s.jobs {
		j.Queue = "root.a"
	}
	s.steward = func(c *engine.Cluster) engine.Steward {
		return &booking{c: c, parent: "root.a", weight: 0.25, from: 5 * second, until: 60 * second}
	}
	o := s.play(t)
	o.expect(t, engine.PreemptionRecord, "12 young warned 1024/1 x2; 27 young killed 1024/1 x2")
	o.expect(t, engine.MoveRecord, "60 starved")
	o.expect(t, engine.JobEndRecord, "100 old; 127 starved; 200 young")
}

func TestPreemptionIsForAllUsersWhoWantTheSame(t *testing.T) {
	s := contention(eager)
	s.jobs = s.jobs[:2]
	for _, name := range []string{"x", "y", "z"} {
		j := job(name, "b", 10, 1, 1024, 100)
		j.User, s.jobs = name, append(s.jobs, j)
	}
	s.play(t).expect(t, engine.PreemptionRecord, "12 young warned 1024/1 x3; 27 young killed 1024/1 x3")
}

func TestUsersChangePlacesWhenTheClusterChangesShape(t *testing.T) {
	cores, memory := job("cores", "a", 0, 1, 1024, 100), job("memory", "a", 0, 1, 4096, 100)
	cores.User, cores.Rows[0].Size.VCores, memory.Rows[0].Size.VCores = "other", 6, 2
	s := scenario{
		Setup:    engine.Setup{Nodes: nodes(1, 8192, 8), SkipNothing: true},
		settings: twoLeaves + dominant + eager + "M.intra-queue-preemption.enabled=true C.root.a.ordering-policy=fair",
		jobs:     []*workload.Job{cores, memory},
		wrap:     func(s *scheduler) engine.Policy { return audited{s, t} },
	}
	s.NodeEvents = []workload.NodeEvent{{Time: 10 * second, Kind: workload.Add, Node: nodes(2, 1024, 56)[1]}}
	s.play(t).expect(t, engine.StartRecord, "0 cores; 0 memory")
}
