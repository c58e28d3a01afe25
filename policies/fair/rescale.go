package fair

import (
	"math"
	"math/big"

	"clusterreplay/engine"
	"clusterreplay/resource"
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
	switch s.reservationLimit = s.reservableOf(c.Present); {
	case s.smallest != smallest || min(limit, s.reservationLimit) == 0 && limit != s.reservationLimit || !s.ranksAlike(s.basis, c.Total):
		s.rebase()
	case limit != s.reservationLimit:
		for i := range s.nodes {
			if a := s.nodes[i].holder; a != nil {
				s.appMoved(a)
			}
		}
	}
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

// rebase works out every level and rank afresh.
func (s *scheduler) rebase() {
	s.basis, s.rebased = s.cluster.Total, true
	for t := range resource.NumTypes {
		if s.divisors[t] = float64(s.basis.Get(t)); s.divisors[t] <= 0 {
			s.divisors[t] = math.Inf(1)
		}
	}
	for class := range s.defined {
		s.noteReach(class)
	}
	for _, q := range s.queues {
		q.thresholdLevel = s.level(q.order, s.reservationThreshold)
		s.reseatAll(q)
		s.clearAlarms(q, wouldLapse)
		for member := range q.Apps() {
			a := appOf(member)
			a.usedLevel, a.share.level = s.level(q.order, a.used), s.level(q.order, a.share.amount)
			s.reviewEarmarks(a)
		}
	}
}
