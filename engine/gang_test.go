package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"clusterreplay/engine"
	"clusterreplay/queues"
	"clusterreplay/workload"
)

func gangOf(count int, seconds engine.Time, size workload.Size) workload.Row {
	row := tasks("g", count, seconds, size)
	row.Gang = true
	return row
}

func TestAGangHoldsItsContainersIdleUntilTheLastIsGranted(t *testing.T) {
	one := gb(1, 1)
	records := oneNode(gb(2, 2), job("first", "a", 0, tasks("t", 1, 30, one)), job("j", "a", 5, gangOf(2, 10, one))).play(t)
	expect(t, records.containers(), "first.t 0-30 completed; j.g 5-40 completed; j.g 30-40 completed")
	expect(t, records.lines(engine.EndRecord, func(r engine.Record) string { return fmt.Sprint(seconds(r.WorkStart)) }), "0; 30; 30")
}

func TestGangsThatCannotBothFitDoNotGatherTogether(t *testing.T) {
	one := gb(1, 1)
	s := oneNode(gb(4, 4), job("j1", "a", 0, gangOf(3, 10, one)), job("j2", "b", 0, gangOf(3, 10, one)))
	s.oneEach = true
	expect(t, s.play(t).jobEnds(), "j1 finished 10; j2 finished 20")
}

func TestTheYoungestGivesBackWhenGangsBlockEachOtherAllTheSame(t *testing.T) {
	// The two fit the cluster, but the policy lets only three containers run.
	one := gb(1, 1)
	s := oneNode(gb(8, 8), job("old", "a", 0, gangOf(3, 10, one)), job("young", "b", 0, gangOf(3, 10, one)))
	s.oneEach, s.limit = true, 3
	records := s.play(t)
	expect(t, records.jobEnds(), "old finished 70; young finished 80")
	if got := records.containers(); !strings.HasPrefix(got, "young.g 0-60 released; old.g 0-70 completed") {
		t.Errorf("got %s", got)
	}
}

func TestAPreemptedGangStopsWholeAndWaitsForAnotherJobToEnd(t *testing.T) {
	one := gb(1, 1)
	s := oneNode(gb(3, 3), job("other", "b", 0, tasks("t", 1, 50, one)), job("j", "a", 0, gangOf(2, 20, one)))
	s.steps = script{5 * second: evict("g")}
	expect(t, s.play(t).containers(), "j.g 0-5 preempted; j.g 0-5 released; other.t 0-50 completed; j.g 50-70 completed; j.g 50-70 completed")
}

func TestAPreemptedGangAsksAgainAtOnceInAnIdleCluster(t *testing.T) {
	s := oneNode(gb(2, 2), job("j", "a", 0, gangOf(2, 20, gb(1, 1))))
	s.steps = script{5 * second: evict("g")}
	expect(t, s.play(t).jobEnds(), "j finished 25")
}

func TestAPreemptedGangAboveItsGuaranteeWaitsForRoom(t *testing.T) {
	one := gb(1, 1)
	s := oneNode(gb(4, 4), job("j", "a", 0, gangOf(3, 20, one)), job("ends", "b", 0, tasks("t", 1, 10, one)), job("stays", "b", 1, tasks("t", 2, 50, one)))
	s.steps = script{5 * second: evict("g")}
	if got, want := s.play(t).containers(), "j.g 55-75 completed; j.g 55-75 completed; j.g 55-75 completed"; !strings.HasSuffix(got, want) {
		t.Errorf("got %s, want it to end in %s", got, want)
	}
}

func TestInAFullClusterOneGangGathersInALeaf(t *testing.T) {
	one := gb(1, 1)
	s := oneNode(gb(4, 4), job("full", "a", 0, tasks("short", 2, 10, one), tasks("long", 2, 100, one)),
		job("j1", "a", 1, gangOf(2, 10, one)), job("j2", "a", 2, gangOf(2, 10, one)))
	s.oneEach = true
	expect(t, s.play(t).jobEnds(), "j1 finished 20; j2 finished 30; full finished 100")
}

func TestOneLeafsBacklogDoesNotHideAnothersGang(t *testing.T) {
	one := gb(1, 1)
	s := oneNode(gb(4, 4), job("runs", "a", 0, gangOf(4, 100, one)), job("waits", "a", 1, gangOf(4, 100, one)), job("poor", "b", 2, gangOf(2, 10, one)))
	expect(t, s.play(t).jobEnds(), "runs finished 100; poor finished 110; waits finished 210")
}

func TestAGangWiderThanItsClusterOrQueueIsRejected(t *testing.T) {
	s := scenario{Setup: engine.Setup{Nodes: nodes(gb(3, 3), gb(3, 3)), Queues: twoLeaves()}}
	half := queues.Weighted(1)
	half.MaxFraction = 0.5
	s.Queues.Queues[2].Terms = map[string]queues.Terms{"": half}
	s.jobs = []*workload.Job{job("packs", "a", 0, gangOf(3, 1, gb(2, 2))), job("capped", "b", 0, gangOf(4, 1, gb(1, 1)))}
	expect(t, s.play(t).rejections(), "packs: its gang needs 3 containers of 2048 MB, 2 vcores at once, and the cluster holds 2; "+
		"capped: its gang needs 4096 MB, 4 vcores at once, which is above the maximum of root.b")
}

func TestAGangTooWideForTheClusterAsItIsWaitsWithoutHoldingAnything(t *testing.T) {
	one := gb(1, 1)
	s := oneNode(gb(4, 4), job("long", "a", 0, tasks("t", 1, 5000, one)), job("wide", "a", 1, gangOf(8, 10, one)), job("small", "a", 100, gangOf(2, 10, one)))
	s.NodeEvents = []workload.NodeEvent{event(9000, workload.Grow, gb(4, 4), none)}
	expect(t, s.play(t).jobEnds(), "small finished 110; long finished 5000; wide finished 9010")
}

func TestAGangThatWaitsInOnePartitionHoldsUpNoneInAnother(t *testing.T) {
	one := gb(1, 1)
	labelled := gangOf(2, 10, one)
	labelled.Label = "x"
	s := scenario{Setup: engine.Setup{Nodes: nodes(gb(2, 2), gb(2, 2)), Queues: twoLeaves()}}
	s.Nodes[1].Label, s.Queues.Queues[1].Terms["x"] = "x", queues.Weighted(1)
	s.jobs = []*workload.Job{job("j1", "a", 0, gangOf(2, 100, one)), job("j2", "a", 1, gangOf(2, 100, one)), job("j3", "a", 2, gangOf(2, 100, one)), job("x", "a", 3, labelled)}
	expect(t, s.play(t).jobEnds(), "x finished 13; j1 finished 100; j2 finished 200; j3 finished 300")
}

func TestAPreemptedGangSeesTheRoomOfANodeThatGrows(t *testing.T) {
	one := gb(1, 1)
	s := scenario{Setup: engine.Setup{Nodes: nodes(gb(3, 3), gb(1, 1), gb(1, 1), gb(1, 1)), Queues: twoLeaves()}}
	s.jobs = []*workload.Job{job("j", "a", 0, gangOf(2, 20, gb(2, 2))), job("ends", "b", 0, tasks("t", 1, 10, one)), job("stays", "b", 0, tasks("t", 1, 500, one))}
	s.NodeEvents = []workload.NodeEvent{event(0, workload.Grow, one, none), event(7, workload.Resize, gb(3, 3), none), event(100, workload.Grow, one, none)}
	s.steps = script{5 * second: evict("g")}
	expect(t, s.play(t).jobEnds(), "ends finished 10; j finished 120; stays finished 500")
}
