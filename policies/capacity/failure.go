package capacity

import (
	"cmp"
	"math"
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// failure is an offer that ended in nothing, or in a refused reservation. Until something changes, so would that of any
// node of the partition that differs in no way that the offer looked at. It need not be made, if its few traces are left
// for it; see countSkipped.
type failure struct {
	epoch int64 // it holds for as long as this is failures.epoch
	// smallest is the least, in each type, of the sizes that failed for lack of free room; oversized, for the node's total.
	smallest, oversized resource.Vector
	refused             resource.Vector // the size of a refusal that can be skipped, or zero; a smaller node would not come to it
	until               beat            // when a key may come to want more reservations

	// counted are the keys whose missed offers it raised. Once failures.counts has grown by repeats, one of them may borrow.
	counted []*key
	repeats int
	counts  int

	seen []sighting

	skipped int // offers, since countSkipped
	last    engine.NodeID
}

// sighting is a seenLimit that an offer left in a leaf.
type sighting struct {
	leaf  *leaf
	limit resource.Vector
}

// failures are the latest in each partition.
type failures struct {
	in       []failure
	latest   *failure   // of the last offer, made or skipped
	skipping []*failure // those with any skipped
	epoch    int64      // raised by each change
	counts   int        // the offers, made or skipped, that have raised a key's missed
}

func (x *failures) forget() { x.epoch++ }

func (x *failures) holds(f *failure) bool { return f.epoch == x.epoch }

// beginOffer starts to note what an offer looks at.
func (x *failures) beginOffer(p engine.PartitionID) {
	f := &x.in[p]
	f.epoch, f.smallest, f.oversized, f.refused, f.until = 0, resource.Unlimited, resource.Unlimited, zero, never
	x.latest, f.counted, f.repeats, f.seen = f, f.counted[:0], math.MaxInt, f.seen[:0]
}

// see notes the limit that a leaf was handed by an offer that reached a user check.
func (x *failures) see(l *leaf, limit resource.Vector) {
	if l.seenLimit = limit; len(x.in) > 1 {
		x.latest.seen = append(x.latest.seen, sighting{l, limit})
	}
}

func (f *failure) endBy(at beat) {
	if at.before(f.until) {
		f.until = at
	}
}

// learn keeps what an offer that changed nothing says about the heartbeats to come.
func (x *nodeIndex) learn(o *offer, outcome result) {
	f := x.failures.latest
	if (outcome <= blocked || !f.refused.IsZero()) && !o.restless && len(o.node.Owed) == 0 && !x.hasKillable(o.node) {
		f.epoch = x.failures.epoch
	}
	x.failures.counts += min(len(f.counted), 1)
	f.counts = x.failures.counts
	if x.wakeAt(f.until); o.restless || len(f.counted) > 0 {
		x.wakeAt(x.now)
	}
}

// skipIfFailing skips a node's offer, and reports true, if its partition's failure covers it.
func (s *scheduler) skipIfFailing(n *engine.Node, sweep int64) bool {
	x := &s.nodes
	f := &x.failures.in[n.Partition]
	if !x.failures.holds(f) || x.failures.counts-f.counts >= f.repeats || !(beat{sweep, n.ID}).before(f.until) ||
		s.calc.Fits(f.smallest, n.Free) || s.calc.Fits(f.oversized, n.Total) || !s.calc.Fits(f.refused, n.Total) || x.hasKillable(n) {
		return false
	}
	x.failures.skip(f, n.ID, 1)
	return true
}

// skipsAfterAll is skipIfFailing for a heartbeat that has begun. While a node drains, the engine runs them all.
func (s *scheduler) skipsAfterAll(n *engine.Node) bool {
	x := &s.nodes
	return !s.cluster.SkipNothing && x.open.Has(n.ID) && !x.due.Has(n.ID) && s.skipIfFailing(n, x.now.sweep)
}

func (x *failures) skip(f *failure, last engine.NodeID, offers int) {
	if f.skipped == 0 {
		x.skipping = append(x.skipping, f)
	}
	if f.skipped, f.last = f.skipped+offers, last; len(f.counted) > 0 {
		x.counts += offers
	}
}

func (x *nodeIndex) hasKillable(n *engine.Node) bool {
	return x.lazy && len(x.state[n.ID].killable) > 0
}

// coversSweep reports whether the only partition's offer never looked at its node, and would end alike on all that are left.
func (x *failures) coversSweep(sweep int64) bool {
	f := &x.in[0]
	return len(x.in) == 1 && x.holds(f) && f.until.sweep > sweep && len(f.counted) == 0 &&
		f.smallest == resource.Unlimited && f.oversized == resource.Unlimited
}

// countSkipped leaves the counters and the leaves' seenLimit as the skipped offers would have.
func (x *nodeIndex) countSkipped() {
	failed := &x.failures
	if len(failed.skipping) > 1 {
		slices.SortFunc(failed.skipping, func(a, b *failure) int { return cmp.Compare(a.last, b.last) })
	}
	for _, f := range failed.skipping {
		for i := 0; f != failed.latest && i < len(f.seen); i++ {
			f.seen[i].leaf.seenLimit = f.seen[i].limit
		}
		if len(f.counted) > 0 {
			x.wakeAt(x.now)
		}
		f.counted = slices.DeleteFunc(f.counted, func(k *key) bool {
			k.missed = min(k.missed+f.skipped, x.most)
			return k.missed == x.most
		})
		failed.latest, f.skipped = f, 0
	}
	failed.skipping = failed.skipping[:0]
}
