package capacity

import (
	"math"
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// failure is an offer that ended in nothing. Until something changes, so would that of any node of the partition that
// differs in no way that the offer looked at. It would also store the same limits, so it need not be made.
type failure struct {
	holds     bool
	partition engine.PartitionID
	// smallest is the least, in each type, of the sizes that failed for lack of free room; oversized, for the node's total.
	smallest, oversized resource.Vector
	until               beat // when a key may come to want more reservations
	// counted are the keys whose missed offers it raised; after this many repeats, one of them may borrow.
	counted []*key
	repeats int
}

func (f *failure) reset(p engine.PartitionID) {
	f.holds, f.partition, f.smallest, f.oversized = false, p, resource.Unlimited, resource.Unlimited
	f.until, f.counted, f.repeats = never, f.counted[:0], math.MaxInt
}

func (f *failure) endBy(at beat) {
	if at.before(f.until) {
		f.until = at
	}
}

// learn keeps what an offer that changed nothing says about the heartbeats to come.
func (x *nodeIndex) learn(o *offer, outcome result) {
	f := &x.failure
	f.holds = outcome <= blocked && !o.restless && len(o.node.Owed) == 0 && !x.hasKillable(o.node)
	if x.wakeAt(f.until); o.restless || len(f.counted) > 0 {
		x.wakeAt(x.now)
	}
}

// wouldFail reports whether the failure covers a node, after some others that it has covered since countSkipped.
func (s *scheduler) wouldFail(n *engine.Node, sweep int64, skipped int) bool {
	f := &s.nodes.failure
	return n.Partition == f.partition && skipped < f.repeats && beat{sweep, n.ID}.before(f.until) &&
		!s.calc.Fits(f.smallest, n.Free) && !s.calc.Fits(f.oversized, n.Total) && !s.nodes.hasKillable(n)
}

func (x *nodeIndex) hasKillable(n *engine.Node) bool {
	return x.lazy && len(x.state[n.ID].killable) > 0
}

// coversSweep reports whether the offer never looked at its node, and would end alike on all that are left in the partition.
func (f *failure) coversSweep(sweep int64) bool {
	return f.holds && f.until.sweep > sweep && len(f.counted) == 0 && f.smallest == resource.Unlimited && f.oversized == resource.Unlimited
}

// countSkipped raises the counters that the offers would have.
func (x *nodeIndex) countSkipped(offers int) {
	if f := &x.failure; offers > 0 && len(f.counted) > 0 {
		f.repeats -= offers
		f.counted = slices.DeleteFunc(f.counted, func(k *key) bool {
			k.missed = min(k.missed+offers, x.most)
			return k.missed == x.most
		})
		x.wakeAt(x.now)
	}
}
