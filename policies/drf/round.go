package drf

import (
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// Period implements engine.Rounder. Room is of no use between heartbeats.
func (s *scheduler) Period() engine.Time { return s.cluster.Heartbeat }

// Round implements engine.Rounder: it drops the claims that are no longer called for, stakes new ones, and evicts for
// those that are due. Warnings and claims are no events, so a round that changes any asks for another.
func (s *scheduler) Round() (idleUntil engine.Time) {
	s.catchUp()
	s.nextRound = engine.Never
	for _, p := range s.cluster.Partitions {
		s.setHeadroom(p)
		s.claimants = s.claimants[:0]
		for _, q := range s.queues {
			if leaf := q.in[p.ID]; len(leaf.needs) > 0 {
				s.review(leaf)
				if len(leaf.claims) > 0 || leaf.shortOf(resource.Vector{}) != nil || leaf.load().Used.IsZero() {
					s.claimants = append(s.claimants, leaf)
				}
			}
		}
		s.plan(s.root(p.ID))
		for _, leaf := range s.claimants {
			s.evictDue(leaf)
		}
	}
	return s.nextRound
}

// review drops claims, newest first.
func (s *scheduler) review(leaf *account) {
	for _, c := range slices.Backward(leaf.claims) {
		if !c.over && !s.stands(c) {
			s.drop(c)
			s.nextRound = s.cluster.Now
		}
	}
	leaf.claims = slices.DeleteFunc(leaf.claims, func(c *claim) bool { return c.over })
	leaf.needs = slices.DeleteFunc(leaf.needs, func(n *need) bool { return n.wanted == 0 })
}

// stands reports whether a claim is still needed, within its leaf's rights, and bound to get its room. One that is due
// does not stand, but is staked again: that spares its victims if room has come free or their queues have shrunk.
func (s *scheduler) stands(c *claim) bool {
	switch leaf := c.leaf; {
	case c.need.claimed > c.need.wanted, c.need.backer(resource.Vector{}) == nil, !leaf.mayGrowBy(leaf.promised):
		return false
	case !s.cluster.Fits(resource.Vector{}, s.spare(c.node)): // it counted on what the victims of a dropped claim left over
		return false
	case c.evicted:
		return !slices.ContainsFunc(c.victims, func(k *engine.Container) bool { return k.Leaving().IsZero() })
	default:
		return len(c.victims) == 0 || c.due > s.cluster.Now
	}
}

// plan stakes claims in one partition, for the leaf that has least first.
func (s *scheduler) plan(root *account) {
	c, load := s.cluster, root.load()
	roomForAll := c.Fits(load.Used.Add(load.Pending), c.Partitions[root.partition].Total)
	s.lenders.reset()
	s.deadEnds.forget()
	for _, leaf := range s.claimants {
		leaf.turn = s.rankOf(leaf)
	}
	slices.SortFunc(s.claimants, func(a, b *account) int {
		if a.turn.before(b.turn) {
			return -1
		}
		return +1
	})
	for _, leaf := range s.claimants {
		for _, n := range leaf.needs {
			// With room for all, a need has a heartbeat to show that it fits no node.
			if (roomForAll && n.since > c.Now-c.Heartbeat) || s.claimFor(leaf, n) {
				s.nextRound = c.Now
			}
		}
	}
}

// claimFor stakes claims for a need, warns their victims, and reports whether there was any.
// A gang that goes beyond its guarantee has a right to all that it lacks, or else to nothing.
func (s *scheduler) claimFor(leaf *account, n *need) (staked bool) {
	before, allOrNothing := len(leaf.claims), n.gang != nil && leaf.shortOf(n.atStake()) == nil
	choicesHoldUntil := s.stakeAll(leaf, n)
	if allOrNothing && n.claimed < n.wanted && len(leaf.claims) > before {
		for _, c := range leaf.claims[before:] {
			s.drop(c)
		}
		leaf.claims = leaf.claims[:before]
		s.lenders.reset() // it has passed over the victims that are free again
		s.deadEnds.forget()
		s.nextRound = min(s.nextRound, choicesHoldUntil) // other sites may leave enough
	}
	for _, c := range leaf.claims[before:] {
		s.warn(c)
	}
	return len(leaf.claims) > before
}

// stakeAll goes as far as the need's right, and the victims, allow. It returns when time alone could change its choice of sites.
func (s *scheduler) stakeAll(leaf *account, n *need) (holdsUntil engine.Time) {
	finder := finder{scheduler: s, size: n.size, partition: leaf.partition, holdsUntil: engine.Never}
	for n.claimed < n.wanted {
		amount := n.atStake()
		if finder.gainer = n.backer(amount); finder.gainer == nil || !leaf.mayGrowBy(leaf.promised.Add(amount)) {
			break
		}
		at := finder.find()
		if at == nil {
			break
		}
		s.stake(leaf, n, at)
		s.deadEnds.forget()
	}
	return finder.holdsUntil
}

func (s *scheduler) evictDue(leaf *account) {
	for _, c := range leaf.claims {
		switch {
		case c.evicted || len(c.victims) == 0:
		case c.due > s.cluster.Now:
			s.nextRound = min(s.nextRound, c.due)
		default:
			c.evicted = true
			for _, k := range slices.Clone(c.victims) {
				s.cluster.Evict(k, engine.Why{Rule: rule, For: leaf.queue.Queue, Amount: s.markOf(k).pledge})
			}
		}
	}
}
