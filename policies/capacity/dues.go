package capacity

import (
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
	"clusterreplay/settings/capacityfile"
)

// refresh is updateClusterResource: after a change of nodes or queues, it works out what each queue below q is due,
// and has each leaf look at its limits afresh.
func (s *scheduler) refresh(q *queue) {
	if q == s.root {
		for p, total := range s.totals {
			if in := &q.in[p]; in.declared {
				in.guaranteed, in.max, in.abs, in.absMax = total, total, 1, in.claim.MaxFraction
			}
		}
	}
	s.refreshBelow(q, s.total)
}

func (s *scheduler) refreshBelow(q *queue, limit resource.Vector) {
	s.noteChange(q)
	if q.leaf != nil {
		s.refreshLeaf(q, limit)
		return
	}
	for p := range q.in {
		s.divide(q, engine.PartitionID(p))
		s.rankChildren(q, engine.PartitionID(p))
	}
	own := &q.in[engine.DefaultPartition]
	spare := s.lesser(limit, own.max).Sub(own.used()).Add(own.killable)
	for _, child := range q.children {
		s.refreshBelow(child, s.calc.Down(spare.Add(child.in[engine.DefaultPartition].used())))
	}
}

// divide sets the guarantees and maxima of a parent's children. A queue with no setting for a partition has
// neither there, even if it may access it.
func (s *scheduler) divide(parent *queue, p engine.PartitionID) {
	total, above := s.totals[p], &parent.in[p]
	var weights float32
	var amounts resource.Vector
	for _, child := range parent.children {
		if in := &child.in[p]; in.declared {
			weights, amounts = weights+max(in.claim.Weight, 0), amounts.Add(in.claim.Min)
		} else if child.Created && parent.Creation == capacityfile.Flexible {
			weights++ // Hadoop gives it a weight in all of its parent's partitions
		}
	}
	for _, child := range parent.children {
		in := &child.in[p]
		switch {
		case !in.declared:
		case child.Absolute:
			s.setAbsolute(in, above, amounts, total)
		default:
			fraction := in.claim.Fraction
			if weights > 1e-6 {
				fraction = max(fraction, in.claim.Weight/weights)
			}
			in.abs, in.absMax = fraction*above.abs, in.claim.MaxFraction*above.absMax
			in.guaranteed, in.max = total.Scale(float64(in.abs)), total.Scale(float64(in.absMax))
		}
		s.setFloorAndCap(child, p)
	}
}

// setAbsolute scales absolute capacities down if they add up to more than the parent has.
func (s *scheduler) setAbsolute(in, above *queueShare, siblings, total resource.Vector) {
	in.guaranteed = in.claim.Min
	if s.less(above.guaranteed, siblings) {
		for t := range resource.NumTypes {
			if sum := siblings.Get(t); sum != 0 {
				scaled := float32(in.claim.Min.Get(t)) * (float32(above.guaranteed.Get(t)) / float32(sum))
				in.guaranteed = in.guaranteed.With(t, resource.Trunc(float64(scaled)))
			}
		}
	}
	if in.max = above.claim.Max; in.max.IsZero() {
		in.max = above.max
	}
	if !in.claim.Max.IsZero() {
		in.max = s.calc.Lesser(total, in.claim.Max, in.max)
	}
	in.abs, in.absMax = s.partOf(in.guaranteed, above.guaranteed)*above.abs, s.partOf(in.max, above.max)*above.absMax
}

func (s *scheduler) partOf(part, whole resource.Vector) float32 {
	if !s.calc.AboveZero(s.total, whole) {
		return 0
	}
	return s.calc.Divide(s.total, part, whole)
}

func (s *scheduler) refreshLeaf(q *queue, limit resource.Vector) {
	l := q.leaf
	l.seenLimit = limit
	s.setAppLimits(q)
	s.sumUsageRatios(q)
	for p := range l.in {
		slices.SortFunc(l.in[p].userOrder, s.compareUsers(engine.PartitionID(p)))
	}
	s.activate(q)
	l.dropLimits()
	// Hadoop then works out each active application's headroom, which is a user check.
	if l.refreshes++; l.active > 0 {
		q.readLimit(engine.DefaultPartition, plain)
	}
}
