package fair

import (
	"math"
	"math/big"

	"clusterreplay/engine"
	"clusterreplay/resource"
	"clusterreplay/settings/fairfile"
)

// rescale catches up with the cluster's size, on which maxima, levels and the drf order depend.
func (s *scheduler) rescale() {
	if !s.resized {
		return
	}
	c, smallest, limit := s.cluster, s.smallest, s.reservationLimit
	s.resized, s.rescaled, s.nearMaximum = false, true, true
	s.smallest, s.biggest = resource.Unlimited, resource.Vector{}
	for _, n := range c.Nodes {
		if n.State != engine.Gone {
			s.smallest, s.biggest = s.smallest.Min(n.Total), s.biggest.Max(n.Total)
		}
	}
	if c.Present == 0 {
		s.biggest = resource.Unlimited
	}
	for _, q := range s.queues {
		q.max = q.conf.MaxOn(c.Total)
		s.queueMoved(q)
	}
	s.reservationLimit = s.reservableOf(c.Present)
	afresh := s.smallest != smallest || (limit == 0) != (s.reservationLimit == 0) || !hasSameTypes(s.basis, c.Total)
	if afresh || !s.ranksAlike(s.basis, c.Total) {
		s.rebase(afresh || s.cluster.SkipNothing)
	}
	if limit != s.reservationLimit {
		for i := range s.nodes {
			if a := s.nodes[i].holder; a != nil {
				s.appMoved(a)
			}
		}
	}
}

func hasSameTypes(a, b resource.Vector) bool {
	return (a.Memory > 0) == (b.Memory > 0) && (a.VCores > 0) == (b.VCores > 0) && (a.GPUs > 0) == (b.GPUs > 0)
}

// ranksAlike reports whether shares of two totals are sure to compare alike, as when nodes of one shape come and go.
// The totals must be in proportion, and small enough that two quotients round to one float only if they are equal.
func (s *scheduler) ranksAlike(a, b resource.Vector) bool {
	if !s.twoTypes || s.sizeBasedWeight || s.cluster.SkipNothing || min(a.Memory, a.VCores, b.Memory, b.VCores) <= 0 {
		return false
	}
	const exact = 1 << 40 // leaves room for amounts of 4,096 times the cluster
	shape := big.NewRat(a.Memory, a.VCores)
	return shape.Cmp(big.NewRat(b.Memory, b.VCores)) == 0 && max(a.Memory, b.Memory) < exact/shape.Denom().Int64()
}

// rebase follows a change in the cluster's shape, on which only drf's levels and ranks depend.
// With afresh, every application is seated again, since the smallest node or the types in use have changed too.
func (s *scheduler) rebase(afresh bool) {
	s.basis = s.cluster.Total
	for t := range resource.NumTypes {
		if s.divisors[t] = float64(s.basis.Get(t)); s.divisors[t] <= 0 {
			s.divisors[t] = math.Inf(1)
		}
	}
	for class := range s.defined {
		s.noteReach(class)
	}
	anyDRF := false
	for _, q := range s.queues {
		q.thresholdLevel, anyDRF = s.level(q.order, s.reservationThreshold), anyDRF || (q.Leaf && q.order == fairfile.DRF)
		for _, p := range q.peers {
			p.level = s.level(q.order, p.amount)
		}
	}
	if !afresh && !anyDRF {
		return
	}
	for a := range s.apps.all {
		switch {
		case afresh || (a.leaf.order == fairfile.DRF && (!a.used.IsZero() || !a.hasPeers())):
			s.relevel(a)
		case a.bin != nil && !a.bin.isEager() && s.isWorthReserving(a.leaf, a.most):
			s.appMoved(a) // its rank is still 0, but its size may have become worth a reservation
		}
	}
}

// relevel sets the alarms again. One at its old level can only ring too early.
func (s *scheduler) relevel(a *app) {
	if a.usedLevel = s.level(a.leaf.order, a.used); !a.hasPeers() {
		a.share.level = s.level(a.leaf.order, a.share.amount)
	}
	s.reviewEarmarks(a)
	s.assess(a)
	if s.appMoved(a); a.hasUnmetDemand() {
		s.touch(a)
	}
}
