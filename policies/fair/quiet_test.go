package fair_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"clusterreplay/engine"
	"clusterreplay/workload"
)

// Long timeouts and waits run out between sparse arrivals, while updates and sweeps sleep.
func TestShortcutsChangeNoDecisionInQuietSpells(t *testing.T) {
	const first = 750 // soon after come some in which a minimum share's timeout ends a rest
	for seed := first; seed < first+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { dice{rand.New(rand.NewPCG(uint64(seed), 9))}.quiet().playBothWays(t) })
	}
}

func (d dice) quiet() scenario {
	sc := scenario{site: d.site()}
	set := func(n int, name string, values ...any) {
		if d.oneIn(n) {
			sc.site[prefix+name] = oneOf(d, values...)
		}
	}
	set(1, "update-interval-ms", 500, 1000, 1700, 7000, 7000, 31000)
	set(3, "waitTimeBeforeKill", 0, 1300, 45000, 200000)
	set(3, "waitTimeBeforeNextStarvationCheck", 0, 700, 90000)
	sc.setup.Heartbeat = oneOf[workload.Time](d, 1000, 3000, 3000, 2300, 11000)
	gpus := d.oneIn(2)
	if gpus {
		sc.site["yarn.resource-types"] = "yarn.io/gpu"
	}
	nodes := oneOf(d, 1, 2, 3, 4)
	for i := range nodes {
		sc.setup.Nodes = append(sc.setup.Nodes, d.node(i, gpus))
	}
	if gpus {
		sc.setup.Nodes[0].Size.GPUs = oneOf(d, 2., 8, 40)
	}
	if d.oneIn(3) {
		sc.setup.NodeEvents = d.nodeEvents(nodes, gpus)
		for i := range sc.setup.NodeEvents {
			e := &sc.setup.NodeEvents[i]
			e.Time, e.Timeout = e.Time*19, e.Timeout*oneOf[workload.Time](d, 1, 43)
		}
	}
	if d.oneIn(4) {
		sc.setup.Eviction = engine.Eviction{
			Mode: engine.Mode(d.IntN(4)), Save: oneOf(d, 0, 0.7, 70), Restore: oneOf(d, 0, 50.), ShortMemorySpeed: oneOf(d, 1, 0.3),
			StepVCores: 1, ResumeDelay: d.IntN(3), ReleaseOnWarning: d.oneIn(3), ReleaseDelay: oneOf(d, 0, second, 200*second),
		}
	}
	var leaves []string
	sc.allocations = d.setting(1, "defaultQueueSchedulingPolicy", "fair", "drf") + d.setting(1, "defaultFairSharePreemptionTimeout", 0, 3, 100, 333, 100000) +
		d.setting(2, "defaultFairSharePreemptionThreshold", 1, 1, 0.7) + d.setting(1, "defaultMinSharePreemptionTimeout", 0, 70, 250, 611, 100000)
	if d.oneIn(3) {
		sc.allocations += d.queues("root", 1, &leaves)
	} else {
		for i := range 2 + d.IntN(2) {
			sc.allocations += fmt.Sprintf(`<queue name="q%d">`, i) + d.setting(2, "minResources", "4096 mb, 4 vcores", "2048 mb, 0 vcores", "memory-mb=2048, vcores=2") +
				d.setting(3, "weight", 0, 0.5, 3) + d.setting(4, "fairSharePreemptionTimeout", 1, 180) + d.setting(4, "minSharePreemptionTimeout", 1, 400) + d.setting(6, "schedulingPolicy", "fifo", "fair") + "</queue>"
			leaves = append(leaves, fmt.Sprint("root.q", i))
		}
	}
	sc.jobs = []*workload.Job{job("hog", leaves[0], 0, nodes*oneOf(d, 3, 6, 8), 1, oneOf[workload.Time](d, 900, 2000))}
	ams, at, gangs, hosts, queue := d.oneIn(3), 4*second, oneOf(d, 1000, 1000, 5), oneOf(d, 1000, 1000, 5), leaves[len(leaves)-1]
	for i := range oneOf(d, 3, 8, 20, 40) {
		if d.oneIn(5) {
			at += workload.Time(d.IntN(500000))
			queue = oneOf(d, leaves...)
		} else if d.oneIn(2) {
			at += workload.Time(d.IntN(9000))
		}
		j := job(fmt.Sprint("j", i), queue, 0, oneOf(d, 1, 1, 2, 4), oneOf(d, 1, 1, 2, 3), oneOf[workload.Time](d, 10, 130, 400, 900))
		j.Submit, j.Rows[0].Gang = at, d.oneIn(gangs)
		if ams && d.oneIn(2) {
			j.AM = size(1)
		}
		if gpus && d.oneIn(3) {
			j.Rows[0].Size.GPUs = oneOf(d, 1., 2)
		}
		if d.oneIn(hosts) {
			j.Rows[0].Hosts = []string{"n0"}
		}
		sc.jobs = append(sc.jobs, j)
	}
	return sc
}
