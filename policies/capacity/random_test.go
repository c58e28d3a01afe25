package capacity

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"clusterreplay/engine"
	"clusterreplay/policies/capacity/monitor"
	"clusterreplay/queues"
	"clusterreplay/resource"
	"clusterreplay/workload"
)

var seeds = flag.Int("seeds", 80, "how many random runs to make")

func TestSkippingChangesNothingAndTheBooksBalance(t *testing.T) {
	seen := map[string]int{}
	list := []int{459, 566} // in which a refused reservation resets a borrower's count
	for seed := range *seeds {
		list = append(list, seed)
	}
	for _, seed := range list {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := randomScenario(rand.New(rand.NewPCG(uint64(seed), 1)))
			skipping := s.play(t)
			s.SkipNothing, s.wrap = true, func(s *scheduler) engine.Policy { return audited{s, t} }
			whole := s.play(t)
			for i, r := range whole.records {
				if i >= len(skipping.records) || describe(r) != describe(skipping.records[i]) {
					t.Fatalf("record %d is\n%v, but with skipping\n%v\nunder %s\n%+v", i, describe(r), describe(skipping.records[min(i, len(skipping.records)-1)]), s.settings, s.Setup)
				}
				if r.Kind == engine.PreemptionRecord {
					seen[r.Text]++
				}
			}
			if !slices.Equal(whole.Notes, skipping.Notes) {
				t.Errorf("the notes are %q, but with skipping %q", whole.Notes, skipping.Notes)
			}
		})
	}
	for _, rule := range []monitor.Rule{monitor.QueuePriority, monitor.ReservationRoom, monitor.OverIdeal, monitor.Balance, monitor.IntraQueue, "resume", engine.OvercommitRule} {
		if seen[string(rule)] == 0 {
			t.Errorf("no run came to the rule %s", rule)
		}
	}
}

// step is the fields that every kind of record about a job sets.
type step struct {
	time  engine.Time
	kind  engine.RecordKind
	job   string
	node  engine.NodeID
	size  resource.Vector
	label string
}

func describe(r engine.Record) step {
	switch s := (step{time: r.Time, kind: r.Kind}); r.Kind {
	case engine.StartRecord, engine.EndRecord:
		return step{r.Time, r.Kind, r.Job.Name, r.Node, r.Size, ""}
	case engine.PreemptionRecord:
		return step{r.Time, r.Kind, r.Job.Name, r.Node, r.Size, r.Action.String() + " " + r.Text}
	case engine.HoldRecord, engine.RejectRecord:
		return step{time: r.Time, kind: r.Kind, job: r.Job.Name, label: r.Text}
	default:
		return s
	}
}

type dice struct{ *rand.Rand }

func (d dice) chance(percent int) bool  { return d.IntN(100) < percent }
func oneOf[T any](d dice, items ...T) T { return items[d.IntN(len(items))] }

var randomLeaves = []string{"root.a.x", "root.a.y", "root.b", "root.c"}

func randomScenario(r *rand.Rand) scenario {
	d := dice{r}
	labels := oneOf(d, []string{""}, []string{""}, []string{"", "", "", "own"}, []string{"", "", "shared"}, []string{"", "", "", "own", "shared"})
	s := scenario{settings: randomSettings(d)}
	s.Heartbeat = oneOf(d, second, second, 700, 4*second)
	for i := range 5 + d.IntN(8) {
		s.Nodes = append(s.Nodes, randomNode(d, i, labels[i%len(labels)]))
	}
	if d.chance(40) {
		s.Eviction = engine.Eviction{
			Mode: oneOf(d, engine.Kill, engine.Checkpoint, engine.Suspend, engine.Shrink), Save: oneOf(d, 0, 1.5), Restore: oneOf(d, 0, 0.5),
			ShortMemorySpeed: 1, StepVCores: 1, ResumeDelay: d.IntN(4), ProportionalOffer: d.chance(50), ReleaseOnWarning: d.chance(20), ReleaseDelay: second,
		}
	}
	for at := engine.Time(0); at < 200*second && d.chance(60); {
		at += engine.Time(d.IntN(40000))
		kind := oneOf(d, workload.Add, workload.Resize, workload.Resize, workload.Lose, workload.Decommission, workload.Recommission, workload.Relabel)
		node := randomNode(d, d.IntN(len(s.Nodes)+3), oneOf(d, labels...))
		s.NodeEvents = append(s.NodeEvents, workload.NodeEvent{Time: at, Kind: kind, Node: node, Timeout: oneOf(d, 0, 9*second, 30*second)})
	}
	hosts, gangs, masters := oneOf(d, 0, 0, 40), oneOf(d, 0, 0, 0, 15), oneOf(d, 0, 50, 100)
	for i, at := 0, engine.Time(0); i < 40; i, at = i+1, at+engine.Time(d.IntN(2)*d.IntN(15000)) {
		j := &workload.Job{Name: fmt.Sprint("j", i), Queue: randomLeaves[(i/10+d.IntN(2))%4], User: fmt.Sprint("u", d.IntN(3)), Priority: d.IntN(3), Submit: at}
		if d.chance(masters) {
			j.AM = workload.Size{MemoryMB: 1024, VCores: 1}
		}
		for n := range 1 + d.IntN(3) {
			row := workload.Row{
				Stage: fmt.Sprint(n), Count: 1 + d.IntN(7), Duration: engine.Time(5000 + d.IntN(90000)), Gang: d.chance(gangs), Label: oneOf(d, labels...),
				Size: workload.Size{MemoryMB: oneOf[int64](d, 1024, 2048, 3072, 6144), VCores: oneOf(d, 1., 1, 2, 4)},
			}
			if n > 0 && d.chance(50) {
				row.After = []string{"0"}
			}
			if d.chance(hosts) {
				row.Hosts = []string{oneOf(d, s.Nodes...).Name, oneOf(d, s.Nodes...).Name}
			}
			j.Rows = append(j.Rows, row)
		}
		s.jobs = append(s.jobs, j)
	}
	if d.chance(20) {
		s.settings += " C.root.c.reservable=true"
		s.steward = func(c *engine.Cluster) engine.Steward {
			return &booking{c: c, parent: "root.c", weight: 0.7, from: 60 * second, until: 170 * second}
		}
	}
	return s
}

func randomNode(d dice, i int, label string) workload.Node {
	size := workload.Size{MemoryMB: oneOf[int64](d, 4096, 8192, 8192, 16384), VCores: oneOf(d, 4., 8)}
	return workload.Node{Name: fmt.Sprint("n", i), Rack: fmt.Sprint("/r", i%3), Size: size, Label: label, Shared: label == "shared"}
}

func randomSettings(d dice) string {
	list := []string{`C.root.queues=a,b,c C.root.a.queues=x,y yarn.cluster.max-application-priority=2 yarn.resourcemanager.scheduler.monitor.enable=true`}
	maybe := func(percent int, name string, values ...string) {
		if d.chance(percent) {
			list = append(list, name+"="+oneOf(d, values...))
		}
	}
	for _, path := range append([]string{"root.a"}, randomLeaves...) {
		for _, in := range []string{".", ".accessible-node-labels.own.", ".accessible-node-labels.shared."} {
			maybe(100, "C."+path+in+"capacity", "1w", "1w", "3w")
			maybe(15, "C."+path+in+"maximum-capacity", "60", "85")
		}
		maybe(60, "C."+path+".priority", "1", "2")
		maybe(8, "C."+path+".disable_preemption", "true")
		maybe(10, "C."+path+".max-parallel-apps", "2", "5")
	}
	for _, path := range randomLeaves[:3] {
		maybe(50, "C."+path+".ordering-policy", "fair", "fair", "fifo-with-partitions")
		maybe(30, "C."+path+".ordering-policy.fair.enable-size-based-weight", "true")
		maybe(15, "C."+path+".user-settings.u1.weight", "0.5", "0.7")
	}
	const priority = "C.ordering-policy.priority-utilization.underutilized-preemption."
	for _, name := range []string{
		priority + "enabled", priority + "allow-move-reservation", "M.select_based_on_reserved_containers", "M.intra-queue-preemption.enabled",
		"M.preemption-to-balance-queue-after-satisfied.enabled", "M.additional_res_balance_based_on_reserved_containers",
	} {
		maybe(45, name, "true")
	}
	maybe(100, priority+"reserved-container-delay-ms", "2000", "10000")
	maybe(50, "C.root.ordering-policy", "priority-utilization")
	maybe(20, "C.lazy-preemption-enabled", "true")
	maybe(15, "C.reservations-continue-look-all-nodes", "false")
	maybe(80, "C.user-limit-factor", "-1", "2", "10")
	maybe(50, "C.minimum-user-limit-percent", "25", "50")
	maybe(80, "C.maximum-am-resource-percent", "0.3", "1")
	maybe(60, "C.per-node-heartbeat.maximum-offswitch-assignments", "3", "1000")
	maybe(40, "C.node-locality-delay", "-1", "3")
	maybe(30, "C.rack-locality-additional-delay", "2")
	maybe(80, "M.total_preemption_per_round", "0.3", "1")
	maybe(80, "M.natural_termination_factor", "1")
	maybe(70, "M.max_wait_before_kill", "0", "4000")
	maybe(70, "M.preemption-to-balance-queue-after-satisfied.max-wait-before-kill", "6000")
	maybe(50, "M.intra-queue-preemption.preemption-order-policy", "priority_first")
	return strings.Join(list, " ") + oneOf(d, "", dominant)
}

// booking is one advance reservation, which takes every job of its parent while it lasts.
type booking struct {
	c           *engine.Cluster
	parent      string
	weight      float64
	from, until engine.Time
	rest, own   *engine.Queue
}

func (b *booking) add(name string, weight float64) *engine.Queue {
	return b.c.AddQueue(queues.Spec{Path: b.parent + "." + name, Leaf: true, Booked: true, Terms: weighted(weight)})
}

func weighted(weight float64) map[string]queues.Terms {
	return map[string]queues.Terms{"": queues.Weighted(weight)}
}

func (b *booking) Step() engine.Time {
	if b.rest == nil {
		b.rest = b.add("rest", 1)
	}
	switch now := b.c.Now; {
	case now < b.from:
		return b.from
	case now < b.until && b.own == nil:
		b.own = b.add("own", b.weight)
		b.c.SetTerms(b.rest, weighted(1-b.weight))
	case now >= b.until && b.own != nil:
		for _, app := range slices.Collect(b.own.Apps()) {
			b.c.MoveApp(app, b.rest)
		}
		b.c.RemoveQueue(b.own)
		b.c.SetTerms(b.rest, weighted(1))
		b.own = nil
	}
	if b.own == nil {
		return engine.Never
	}
	return b.until
}

func (b *booking) Route(job *workload.Job) (string, error) {
	if job.Queue != b.parent {
		return job.Queue, nil
	}
	return cmp.Or(b.own, b.rest).Path, nil
}
