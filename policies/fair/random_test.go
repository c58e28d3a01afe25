package fair_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"clusterreplay/engine"
	"clusterreplay/queues"
	"clusterreplay/workload"
)

var seeds = flag.Int("seeds", 100, "the number of random scenarios")

// SkipNothing also turns off every index and shortcut of the policy, so this holds them all against the plain rules.
func TestShortcutsChangeNoDecision(t *testing.T) {
	preempting := 0
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			got := dice{rand.New(rand.NewPCG(uint64(seed), 0))}.scenario().playBothWays(t)
			if slices.ContainsFunc(got, func(line string) bool { return strings.Contains(line, "warned") }) {
				preempting++
			}
		})
	}
	if !t.Failed() && flag.Lookup("test.run").Value.String() == "" && preempting < *seeds/3 {
		t.Errorf("only %d of %d scenarios preempt", preempting, *seeds)
	}
}

// On a full cluster of equal nodes, reservations go from job to job by the dozen.
func TestShortcutsChangeNoDecisionOnACrowdedCluster(t *testing.T) {
	for seed := range *seeds {
		d := dice{rand.New(rand.NewPCG(uint64(seed), 1))}
		sc := scenario{
			site:        map[string]any{prefix + "reservable-nodes": 0.4},
			allocations: `<defaultFairSharePreemptionTimeout>1</defaultFairSharePreemptionTimeout><defaultFairSharePreemptionThreshold>1</defaultFairSharePreemptionThreshold>`,
		}
		for i := range 40 {
			n := workload.Node{Name: fmt.Sprint("n", i), Size: size(16)}
			if sc.setup.Nodes = append(sc.setup.Nodes, n); i%3 == 0 {
				at := workload.Time(40+3*i) * second
				sc.setup.NodeEvents = append(sc.setup.NodeEvents, workload.NodeEvent{Time: at, Kind: workload.Decommission, Node: n, Timeout: -1})
			}
		}
		for i := range 150 {
			queue, duration := fmt.Sprint("root.q", (i/20+d.IntN(2))%4), workload.Time(10+d.IntN(90))
			sc.jobs = append(sc.jobs, job(fmt.Sprint("j", i), queue, workload.Time(i), oneOf(d, 1, 3, 12), oneOf(d, 3, 4, 5), duration))
		}
		sc.playBothWays(t)
	}
}

// A backlog of more sizes than there are classes, and for some seeds than a leaf has bins.
func TestShortcutsChangeNoDecisionAmongManySizes(t *testing.T) {
	for seed := range max(*seeds/2, 1) {
		d := dice{rand.New(rand.NewPCG(uint64(seed), 2))}
		sc := scenario{
			site:        map[string]any{prefix + "reservable-nodes": oneOf(d, 0, 0.2)},
			allocations: `<queue name="a">` + d.setting(2, "maxResources", "60%") + `</queue><queue name="b"/>`,
		}
		for i := range 8 {
			sc.setup.Nodes = append(sc.setup.Nodes, d.node(i, false))
		}
		memories, pause := oneOf[int64](d, 20, 2000), oneOf[workload.Time](d, 100, 100, 1500)
		for i := range 450 {
			j := job(fmt.Sprint("j", i), oneOf(d, "root.a", "root.a", "root.a", "root.b"), 0, 1, 1+d.IntN(5), workload.Time(5+d.IntN(20)))
			j.Submit, j.Rows[0].Size.MemoryMB = workload.Time(i)*pause, 1000+6000*d.Int64N(memories)/memories
			sc.jobs = append(sc.jobs, j)
		}
		sc.playBothWays(t)
	}
}

// Most of a deep backlog lies dormant, here with GPUs, minimum shares, and quiet spells in which timeouts run out.
func TestShortcutsChangeNoDecisionInADeepBacklog(t *testing.T) {
	for seed := range max(*seeds/2, 1) {
		d := dice{rand.New(rand.NewPCG(uint64(seed), 3))}
		sc := scenario{
			site: map[string]any{"yarn.resource-types": "yarn.io/gpu", prefix + "update-interval-ms": 1000},
			allocations: d.setting(1, "defaultQueueSchedulingPolicy", "fair", "drf", "drf") + d.setting(1, "defaultFairSharePreemptionTimeout", 0, 3, 40) +
				d.setting(2, "defaultFairSharePreemptionThreshold", 1) + d.setting(2, "defaultMinSharePreemptionTimeout", 0, 200) +
				`<queue name="a">` + d.setting(2, "minResources", "8192 mb, 8 vcores") + `</queue><queue name="b"/>`,
		}
		for i := range 3 {
			sc.setup.Nodes = append(sc.setup.Nodes, workload.Node{Name: fmt.Sprint("n", i), Size: workload.Size{MemoryMB: 8192, VCores: 8, GPUs: oneOf(d, 2., 40)}})
		}
		sc.jobs = []*workload.Job{job("hog", "root.b", 0, 24, 1, oneOf[workload.Time](d, 50, 600))}
		gpus, pause := oneOf(d, 0, 2, 10), oneOf[workload.Time](d, 50, 1000)
		for i := range 60 {
			j := job(fmt.Sprint("j", i), oneOf(d, "root.a", "root.a", "root.a", "root.b"), 0, 1+d.IntN(2), 1+d.IntN(2), workload.Time(5+d.IntN(60)))
			if j.Submit = 2*second + workload.Time(i)*pause; gpus > 0 && d.oneIn(gpus) {
				j.Rows[0].Size.GPUs = oneOf(d, 1., 2)
			}
			sc.jobs = append(sc.jobs, j)
		}
		sc.playBothWays(t)
	}
}

// playBothWays requires the same history with and without SkipNothing, and returns it.
func (sc scenario) playBothWays(t *testing.T) []string {
	t.Helper()
	got := sc.play(t).lines()
	sc.setup.SkipNothing = true
	want := sc.play(t).lines()
	for i := range max(len(got), len(want)) {
		if i >= len(got) || i >= len(want) || got[i] != want[i] {
			t.Fatalf("with shortcuts %q\nwithout %q\n%s\n%v\n%+v", got[i:min(i+3, len(got))], want[i:min(i+3, len(want))], sc.allocations, sc.site, sc.setup.Eviction)
		}
	}
	return got
}

type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func oneOf[T any](d dice, values ...T) T { return values[d.IntN(len(values))] }

func (d dice) scenario() scenario {
	sc := scenario{site: d.site()}
	gpus := d.oneIn(3)
	if gpus {
		sc.site["yarn.resource-types"] = "yarn.io/gpu"
	}
	for i := range oneOf(d, 2, 4, 7, 70) {
		sc.setup.Nodes = append(sc.setup.Nodes, d.node(i, gpus))
	}
	if d.oneIn(3) {
		sc.setup.NodeEvents = d.nodeEvents(len(sc.setup.Nodes), gpus)
	}
	if d.oneIn(2) { // nodes of one shape come and go with no new ranks
		for i := range sc.setup.Nodes {
			sc.setup.Nodes[i].Size = sc.setup.Nodes[0].Size
		}
		for i := range sc.setup.NodeEvents {
			sc.setup.NodeEvents[i].Node.Size = sc.setup.Nodes[0].Size
		}
	}
	if d.oneIn(3) {
		sc.setup.Eviction = engine.Eviction{
			Mode: engine.Mode(d.IntN(4)), Save: oneOf(d, 0, 0.7), Restore: oneOf(d, 0, 0.5), ShortMemorySpeed: 1,
			StepVCores: 1, ResumeDelay: d.IntN(3), ReleaseOnWarning: d.oneIn(3), ReleaseDelay: oneOf(d, 0, second, 20*second),
		}
	}
	leaves := []string{"root.undeclared", "root.new.undeclared"}
	sc.allocations = d.setting(1, "defaultQueueSchedulingPolicy", "fair", "drf", "drf") + d.setting(1, "defaultFairSharePreemptionTimeout", 0, 3, 8, 50) +
		d.setting(2, "defaultFairSharePreemptionThreshold", 1, 1, 0.7) + d.setting(2, "defaultMinSharePreemptionTimeout", 0, 4, 150) +
		d.setting(6, "userMaxAppsDefault", 2, 6) + d.queues("root", 0, &leaves)
	if d.oneIn(5) {
		sc.allocations += `<queue name="plan"><reservation/></queue>`
		sc.steward, leaves = newBookings, append(leaves, booked, booked, unbooked)
	}
	if sc.jobs = d.jobs(leaves, len(sc.setup.Nodes), gpus); d.oneIn(4) {
		d.keepChangingShape(&sc, gpus)
	}
	return sc
}

func (d dice) site() map[string]any {
	site := map[string]any{}
	for _, setting := range []struct {
		name   string
		values []any
	}{
		{"update-interval-ms", []any{300, 1000, 2500}}, {"assignmultiple", []any{false}}, {"dynamic.max.assign", []any{true}},
		{"max.assign", []any{2}}, {"sizebasedweight", []any{true}}, {"reservable-nodes", []any{0, 0.3, 1}},
		{"preemption.cluster-utilization-threshold", []any{0.5, 0.9}}, {"am.preemption", []any{false}},
		{"waitTimeBeforeKill", []any{0, 1200, 4000}}, {"waitTimeBeforeNextStarvationCheck", []any{0, 2000}},
	} {
		if d.oneIn(4) {
			site[prefix+setting.name] = oneOf(d, setting.values...)
		}
	}
	if d.oneIn(3) {
		site[prefix+"locality.threshold.node"], site[prefix+"locality.threshold.rack"] = oneOf(d, 0, 0.5, 1), oneOf(d, 0, 0.5, 1)
	}
	return site
}

func (d dice) node(i int, gpus bool) workload.Node {
	n := workload.Node{Name: fmt.Sprint("n", i), Rack: fmt.Sprint("/r", i%3), Size: size(oneOf(d, 4, 4, 6, 8))}
	if n.Size.MemoryMB *= oneOf[int64](d, 1, 2); gpus {
		n.Size.GPUs = oneOf(d, 0., 2, 4)
	}
	return n
}

func (d dice) nodeEvents(nodes int, gpus bool) (events []workload.NodeEvent) {
	var at workload.Time
	for range 8 {
		at += workload.Time(d.IntN(100)) * 250
		kind := oneOf(d, workload.Add, workload.Add, workload.Resize, workload.Lose, workload.Decommission, workload.Recommission)
		events = append(events, workload.NodeEvent{Time: at, Kind: kind, Node: d.node(1+d.IntN(nodes+1), gpus), Timeout: oneOf(d, 0, 7*second)})
	}
	return events
}

// keepChangingShape has the dominant type of containers go back and forth, while the smallest node stays.
func (d dice) keepChangingShape(sc *scenario, gpus bool) {
	sc.setup.Nodes[0].Size, sc.setup.NodeEvents = size(4), nil
	for i := range 30 {
		n := d.node(1+d.IntN(len(sc.setup.Nodes)), gpus)
		n.Size.MemoryMB, n.Size.VCores = oneOf[int64](d, 4096, 8192, 65536), oneOf(d, 4., 8, 32)
		sc.setup.NodeEvents = append(sc.setup.NodeEvents, workload.NodeEvent{Time: workload.Time(i) * 3250, Kind: workload.Resize, Node: n, Timeout: -1})
	}
	for _, j := range sc.jobs {
		j.Rows[0].Size.MemoryMB = oneOf[int64](d, 512, 1024, 2048, 4096)
	}
}

// setting returns an element with one of the values, one time in n.
func (d dice) setting(n int, tag string, values ...any) string {
	if !d.oneIn(n) {
		return ""
	}
	return fmt.Sprintf("<%s>%v</%[1]s>", tag, oneOf(d, values...))
}

func (d dice) queues(parent string, depth int, leaves *[]string) (text string) {
	for i := range 2 + d.IntN(2) {
		path := fmt.Sprint(parent, ".q", i)
		text += fmt.Sprintf("\n<queue name=\"q%d\">", i) + d.setting(2, "weight", 0, 0.5, 2, 3) +
			d.setting(4, "minResources", "4096 mb, 4 vcores", "8192 mb, 0 vcores") + d.setting(5, "maxResources", "60%", "memory-mb=12288, vcores=9") +
			d.setting(8, "maxRunningApps", 2, 5) + d.setting(10, "allowPreemptionFrom", false)
		if depth < 2 && d.oneIn(4) {
			text += d.queues(path, depth+1, leaves)
		} else {
			text += d.setting(4, "schedulingPolicy", "fifo", "fair") + d.setting(2, "maxAMShare", -1, 0.8, 1)
			*leaves = append(*leaves, path, path)
		}
		text += "</queue>"
	}
	return text
}

func (d dice) jobs(leaves []string, nodes int, gpus bool) (jobs []*workload.Job) {
	ams, hosts, oddSizes := d.oneIn(2), d.oneIn(3), d.oneIn(4)
	gangs, slow := oneOf(d, 30, 30, 3), oneOf[workload.Time](d, 1, 1, 1, 9) // checks rest only if nothing happens for long
	if d.oneIn(3) {
		leaves = leaves[len(leaves)-3:] // a backlog
	}
	for i := range oneOf(d, 20, 60, 150) {
		j := &workload.Job{Name: fmt.Sprint("j", i), Queue: oneOf(d, leaves...), User: fmt.Sprint("u", d.IntN(4)), Submit: workload.Time(d.IntN(400)) * 250}
		if ams && !d.oneIn(4) {
			j.AM = size(oneOf(d, 1, 1, 2))
		}
		for stage := range oneOf(d, 1, 1, 2, 3) {
			row := workload.Row{Stage: fmt.Sprint(stage), Count: 1 + d.IntN(2+nodes/2), Size: size(oneOf(d, 1, 1, 2, 3)), Duration: workload.Time(1+d.IntN(160)) * 250 * slow}
			if oddSizes {
				row.Size.MemoryMB = 256 + 64*d.Int64N(60)
			}
			if gpus && d.oneIn(3) {
				row.Size.GPUs = 1
			}
			if stage > 0 && d.oneIn(2) {
				row.After = []string{"0"}
			}
			if hosts && d.oneIn(3) {
				row.Hosts = []string{fmt.Sprint("n", d.IntN(nodes+1))}
			}
			row.Gang = d.oneIn(gangs)
			j.Rows = append(j.Rows, row)
		}
		jobs = append(jobs, j)
	}
	slices.SortStableFunc(jobs, func(a, b *workload.Job) int { return cmp.Compare(a.Submit, b.Submit) })
	return jobs
}

const booked, unbooked = "root.plan.booked", "root.plan.plan-default"

// bookings acts as the reservation system would for one booking: none until 20 s, all of root.plan from 40 s, and over at 80 s.
type bookings struct{ *engine.Cluster }

func newBookings(c *engine.Cluster) engine.Steward { return bookings{c} }

func (b bookings) Route(j *workload.Job) (string, error) {
	if j.Queue == booked && b.FindQueue(booked) == nil {
		return unbooked, nil
	}
	return j.Queue, nil
}

func (b bookings) Step() engine.Time {
	terms := func(weight float64) map[string]queues.Terms {
		return map[string]queues.Terms{"": queues.Weighted(weight)}
	}
	own, rest := b.FindQueue(booked), b.FindQueue(unbooked)
	switch {
	case rest == nil:
		b.AddQueue(queues.Spec{Path: unbooked, Leaf: true, Booked: true, Terms: terms(1)})
	case b.Now == 20*second:
		b.AddQueue(queues.Spec{Path: booked, Leaf: true, Booked: true, Terms: terms(0)})
	case b.Now == 40*second:
		b.SetTerms(own, terms(1))
		b.SetTerms(rest, terms(0))
	case b.Now == 80*second:
		for _, app := range slices.Collect(own.Apps()) {
			b.MoveApp(app, rest)
		}
		b.RemoveQueue(own)
		b.SetTerms(rest, terms(1))
	}
	if b.Now >= 80*second {
		return engine.Never
	}
	return (b.Now/(20*second) + 1) * 20 * second
}
