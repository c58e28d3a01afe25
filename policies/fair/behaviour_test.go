package fair_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"clusterreplay/engine"
	"clusterreplay/policies/fair"
	"clusterreplay/settings"
	"clusterreplay/workload"
)

const preempting = `<defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>
	<defaultFairSharePreemptionTimeout>3</defaultFairSharePreemptionTimeout>
	<defaultFairSharePreemptionThreshold>1</defaultFairSharePreemptionThreshold>`

// expect compares the lines of a history that contain a word.
func (h history) expect(t *testing.T, word string, want ...string) {
	t.Helper()
	got := slices.DeleteFunc(h.lines(), func(line string) bool { return !strings.Contains(line, word) })
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// contest has "old" fill a node of 4 cores with containers of this size, and "new" want one of 2 cores from 10 s.
func contest(vcores int) scenario {
	return scenario{
		allocations: preempting, setup: engine.Setup{Nodes: oneNode(4)},
		jobs: []*workload.Job{job("old", "a", 0, 4/vcores, vcores, 100), job("new", "b", 10, 1, 2, 20)},
	}
}

func TestAStarvedJobGetsItsShareAfterTheTimeoutAndTheWait(t *testing.T) {
	h := contest(2).play(t)
	h.expect(t, "warned", "13 old warned 2048 MB, 2 vcores on n1")
	h.expect(t, "new starts", "28 new starts 2048 MB, 2 vcores on n1")
}

func TestASuspendedVictimResumesAtOnceIfNobodyElseNeedsTheRoom(t *testing.T) {
	sc := contest(2)
	sc.setup.Eviction = engine.Eviction{Mode: engine.Suspend, ResumeDelay: 5}
	sc.play(t).expect(t, "resumed", "48 old resumed 2048 MB, 2 vcores on n1")

	sc.jobs = append(sc.jobs, job("too big to start", "c", 40, 1, 4, 1))
	sc.site = map[string]any{prefix + "reservable-nodes": 0}
	sc.play(t).expect(t, "resumed", "53 old resumed 2048 MB, 2 vcores on n1")
}

func TestAShrunkenVictimGivesOnlyWhatIsMissing(t *testing.T) {
	sc := contest(4)
	sc.setup.Eviction = engine.Eviction{Mode: engine.Shrink, StepVCores: 1, ShortMemorySpeed: 1}
	h := sc.play(t)
	h.expect(t, "shrunk", "28 old shrunk 2048 MB, 2 vcores on n1")
	h.expect(t, "resumed", "48 old resumed 1024 MB, 1 vcores on n1", "48 old resumed 1024 MB, 1 vcores on n1")
}

func TestANodeThatJoinsBringsTheUpdateForwardAndAResizeDoesNot(t *testing.T) {
	for node, want := range map[string]string{"n2": "3", "n1": "10"} {
		event := workload.NodeEvent{Time: 2500, Kind: workload.Add, Node: workload.Node{Name: node, Size: size(8)}, Timeout: workload.Unknown}
		if node == "n1" {
			event.Kind = workload.Resize
		}
		scenario{
			site:  map[string]any{prefix + "update-interval-ms": 10000},
			setup: engine.Setup{Nodes: oneNode(4), NodeEvents: []workload.NodeEvent{event}}, jobs: []*workload.Job{job("j", "a", 1, 1, 1, 5)},
		}.play(t).expect(t, "starts", want+" j starts 1024 MB, 1 vcores on n1")
	}
}

func TestANodeThatJoinsLetsAJobReserveMore(t *testing.T) {
	four := func(name string) workload.Node { return workload.Node{Name: name, Size: size(4)} }
	sc := scenario{
		allocations: `<defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>`, site: map[string]any{prefix + "reservable-nodes": 0.5},
		setup: engine.Setup{Nodes: []workload.Node{four("n1"), four("n2")}, NodeEvents: []workload.NodeEvent{{Time: 20 * second, Kind: workload.Add, Node: four("n3")}}},
		jobs: []*workload.Job{
			job("n1's", "a", 0, 1, 4, 100), job("n2's", "a", 0, 1, 4, 100), job("big", "c", 10, 1, 4, 10),
			job("n3's", "b", 19, 1, 3, 10), job("small", "a", 25, 1, 1, 100),
		},
	}
	sc.play(t).expect(t, "big starts", "30 big starts 4096 MB, 4 vcores on n3") // or the small job would have had the last core there
}

func TestAGangThatLosesAMemberLosesItsReservationsAtOnce(t *testing.T) {
	nodes := []workload.Node{{Name: "n1", Size: size(1)}, {Name: "n2", Size: size(2)}, {Name: "n3", Size: size(4)}}
	ending, gang := job("ending", "x", 0, 1, 1, 10), job("gang", "g", 2, 2, 2, 10)
	ending.Rows[0].Duration, gang.Rows[0].Gang = 9400, true // its end gives the gang another turn before the next heartbeat
	sc := scenario{
		allocations: `<defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy><queue name="g"><weight>20</weight></queue>`, site: map[string]any{prefix + "reservable-nodes": 1},
		setup: engine.Setup{Nodes: nodes, NodeEvents: []workload.NodeEvent{{Time: 9200, Kind: workload.Lose, Node: nodes[1]}}},
		jobs:  []*workload.Job{ending, job("old", "x", 0, 1, 4, 10), gang, job("other", "a", 5, 1, 4, 10)},
	}
	sc.play(t).expect(t, "other starts", "10 other starts 4096 MB, 4 vcores on n3")
}

func TestABookingTakesItsRoomByPreemptionAndItsJobsOutliveIt(t *testing.T) {
	h := scenario{
		allocations: preempting + `<queue name="plan"><reservation/></queue>`, steward: newBookings, setup: engine.Setup{Nodes: oneNode(4)},
		jobs: []*workload.Job{job("idler", unbooked, 0, 1, 4, 100), job("booker", booked, 25, 1, 4, 50)},
	}.play(t)
	h.expect(t, "booker", "25 booker enters root.plan.booked", "58 booker starts 4096 MB, 4 vcores on n1", "108 booker finished")
}

func TestAJobBehindALimitIsHeldWithTheReason(t *testing.T) {
	scenario{
		allocations: `<queue name="a"><maxRunningApps>1</maxRunningApps></queue>`, setup: engine.Setup{Nodes: oneNode(4)},
		jobs: []*workload.Job{job("first", "a", 0, 1, 1, 5), job("second", "a", 1, 1, 1, 5)},
	}.play(t).expect(t, "held", "1 second is held: root.a may run only 1 jobs at once (maxRunningApps)", "5 second is held: ")
}

func TestPlacement(t *testing.T) {
	const tree = `<queue name="teams"><queue name="ads"/></queue>`
	rules := func(text string) string { return tree + "<queuePlacementPolicy>" + text + "</queuePlacementPolicy>" }
	for _, c := range []struct{ allocations, asked, want string }{
		{tree, "default", "enters root.a_dot_b"},
		{tree, "root.default", "enters root.default"},
		{tree, "ads", "enters root.teams.ads"},
		{tree, "x.y", "enters root.x.y"},
		{tree, "teams", "is rejected: root.teams is not a leaf queue"},
		{tree, "teams.ads.x", "is rejected: the queue root.teams.ads.x cannot be created: root.teams.ads is a leaf and can have no children"},
		{rules(`<rule name="specified" create="false"/><rule name="nestedUserQueue"><rule name="primaryGroup"/></rule>`), "x", "enters root.ads.a_dot_b"},
		{rules(`<rule name="secondaryGroupExistingQueue"><rule name="default" queue="teams"/></rule><rule name="reject"/>`), "x", "enters root.teams.ads"},
	} {
		j := job("j", c.asked, 0, 1, 1, 1)
		j.User, j.Group = "a.b", "ads"
		if got := (scenario{allocations: c.allocations, setup: engine.Setup{Nodes: oneNode(4)}, jobs: []*workload.Job{j}}).play(t).lines()[0]; got != "0 j "+c.want {
			t.Errorf("asking for %s: %s, want %s", c.asked, got, c.want)
		}
	}
}

func TestAdviceNamesTheSettingInTheWay(t *testing.T) {
	j := job("j", "a", 0, 1, 1, 1)
	j.AM, j.Priority, j.Rows[0].Label = size(3), 2, "x"
	notes := strings.Join(scenario{setup: engine.Setup{Nodes: oneNode(4)}, jobs: []*workload.Job{j}}.play(t).notes, "\n")
	for _, want := range []string{"no queue has a timeout", "the maxAMShare of root.a, 0.5", "no node labels", "no job priorities"} {
		if !strings.Contains(notes, want) {
			t.Errorf("%q is not among the notes:\n%s", want, notes)
		}
	}
}

func (sc scenario) with(steps fair.Steps) scenario {
	sc.policy = new(fair.With("mine", "", func(*engine.Cluster, *settings.Settings) (fair.Steps, error) { return steps, nil }))
	return sc
}

func TestStepsCanBeReplaced(t *testing.T) {
	sc := scenario{
		allocations: preempting, setup: engine.Setup{Nodes: oneNode(6)},
		jobs: []*workload.Job{job("x", "a", 0, 3, 1, 100), job("y", "b", 0, 3, 1, 100), job("new", "c", 10, 1, 1, 20)},
	}
	sc.play(t).expect(t, "warned", "13 y warned 1024 MB, 1 vcores on n1")

	oldestJob := func(a, b *engine.Container) int { return cmp.Compare(a.App.Job.Number, b.App.Job.Number) }
	sc.with(fair.Steps{VictimOrder: oldestJob}).play(t).expect(t, "warned", "13 x warned 1024 MB, 1 vcores on n1")

	patient := func(s fair.Standing) bool { return s.Starved && s.BelowFor >= 7*second }
	sc.with(fair.Steps{IsStarved: patient}).play(t).expect(t, "warned", "17 y warned 1024 MB, 1 vcores on n1")

	lastName := func(a, b *engine.Queue) int { return cmp.Compare(b.Path, a.Path) }
	if got := sc.with(fair.Steps{QueueOrder: lastName}).play(t).lines()[2:5]; len(slices.Compact(got)) != 1 || !strings.HasPrefix(got[0], "0 y starts") {
		t.Errorf("the first three grants are %q, want all for y", got)
	}
}

// While b's minimum leaves "big" no share, more cores make its size worth a reservation. That keeps "small" out once b is done.
func TestAJobWithNoShareLearnsThatItsSizeIsWorthAReservation(t *testing.T) {
	big, grown := job("big", "a", 5, 1, 1, 10), workload.Node{Name: "n2", Size: workload.Size{MemoryMB: 4096, VCores: 28}}
	big.Rows[0].Size.MemoryMB = 1536
	sc := scenario{
		allocations: `<defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy><queue name="b"><minResources>8192 mb, 32 vcores</minResources></queue>`,
		setup:       engine.Setup{Nodes: append(oneNode(4), workload.Node{Name: "n2", Size: size(4)})},
		jobs:        []*workload.Job{job("brief", "b", 0, 1, 1, 20), job("fills", "c", 0, 7, 1, 100), big, job("small", "c", 25, 1, 1, 10)},
	}
	sc.setup.NodeEvents = []workload.NodeEvent{{Time: 10 * second, Kind: workload.Resize, Node: grown, Timeout: -1}}
	sc.play(t).expect(t, "small starts", "100 small starts 1024 MB, 1 vcores on n2")
}

func TestAMinShareTimeoutRunsOutWhileNothingHappens(t *testing.T) {
	sc := scenario{
		allocations: `<queue name="a"><minResources>4096 mb, 4 vcores</minResources></queue><queue name="b"/>
			<defaultFairSharePreemptionTimeout>1</defaultFairSharePreemptionTimeout><defaultMinSharePreemptionTimeout>300</defaultMinSharePreemptionTimeout>`,
		setup: engine.Setup{Nodes: oneNode(8)},
		jobs:  []*workload.Job{job("hog", "root.b", 0, 8, 1, 2000)},
	}
	for i := range 20 { // so many that no fair share stretches to a container
		sc.jobs = append(sc.jobs, job(fmt.Sprint("j", i), "root.a", 5, 1, 1, 10))
	}
	lines := sc.playBothWays(t)
	if want := "306 hog warned 1024 MB, 1 vcores on n1"; !slices.Contains(lines, want) {
		t.Errorf("%q is not in %q", want, lines)
	}
}
