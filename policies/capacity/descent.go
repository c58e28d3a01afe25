package capacity

import (
	"math"
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
	"clusterreplay/settings/capacityfile"
)

// ceiling is the most that a queue may hold after this offer.
func (s *scheduler) ceiling(in *queueShare, limit resource.Vector) resource.Vector {
	if s.offer.mode == borrowing {
		return s.totals[s.offer.at]
	}
	return s.lesser(in.max, limit)
}

// couldMakeRoom is the second chance in canAssignToThisQueue: a queue at its ceiling may trade what it has reserved.
func (s *scheduler) couldMakeRoom(used, held, ceiling resource.Vector) bool {
	return s.config.ContinueLooking && !held.IsZero() && s.less(used.Sub(held), ceiling)
}

// offerToParent passes the offer to each child in turn. If it ends blocked, withheld is the room that they could not use.
func (s *scheduler) offerToParent(q *queue, limit resource.Vector) (outcome result, withheld resource.Vector) {
	in := &q.in[s.offer.at]
	used, ceiling := in.used().Sub(in.killable), s.ceiling(in, limit)
	if !s.less(used, ceiling) {
		held := q.in[engine.DefaultPartition].load.Reserved
		if held.GPUs = 0; !s.couldMakeRoom(used, held, ceiling) {
			return nothing, zero
		}
	}
	spare := s.lesser(limit, in.max).Sub(used)
	for _, child := range s.inOrder(q) {
		childLimit := s.calc.Down(spare.Add(child.share.used()))
		var its result
		var unusable resource.Vector
		if child.queue.leaf != nil {
			its, unusable = s.offerToLeaf(child.queue, childLimit), s.offer.headroom
		} else {
			its, unusable = s.offerToParent(child.queue, childLimit)
		}
		if its > blocked {
			return its, zero
		}
		if its == blocked {
			unusable = s.calc.Greater(s.total, unusable, zero)
			outcome, withheld, spare = blocked, withheld.Add(unusable), spare.Sub(unusable)
		}
	}
	return outcome, withheld
}

// offerToLeaf takes a leaf's active applications in order. Those that want nothing here are not in the line,
// since all that they could change is done for them.
func (s *scheduler) offerToLeaf(q *queue, limit resource.Vector) result {
	o, l := &s.offer, q.leaf
	in := &q.in[o.at]
	if len(o.node.Owed) > 0 {
		if resumed := s.offerOwed(q); resumed == engine.Resumed {
			o.locality = engine.OnHost
			return granted
		} else if resumed == engine.NotResumed || !o.hasRoom {
			return nothing
		}
	}
	if in.load.Owed > 0 && q.in[o.asked].load.Wanted == 0 {
		return nothing
	}
	q.rerank()
	used, ceiling := in.used(), s.ceiling(in, limit)
	o.headroom = ceiling.Sub(used)
	full := !s.less(used, ceiling)
	if !full && s.hasCandidate(q) {
		s.nodes.failures.see(l, limit)
		q.readLimit(o.at, o.mode)
	}
	atLimits := &l.in[o.at].atLimits[o.mode]
	if !full && *atLimits == l.changes && !s.cluster.SkipNothing {
		return nothing
	}
	w, skipGroup, allAtLimits := &s.walks.offer, false, !full
	o.withinLimit = nil
	for a := w.first(&l.in[o.asked].wanting); a != nil; a = w.next(skipGroup) {
		if skipGroup = false; !s.isCandidate(a) {
			continue
		}
		if full {
			if !s.couldMakeRoom(used, a.in[engine.DefaultPartition].reserved, ceiling) || s.hasRival(a) {
				return nothing
			}
			s.nodes.failures.see(l, limit)
		}
		if a.checked = true; !s.passesUserCheck(a) {
			skipGroup = !full && !a.isReserving() // the rest of its group have nothing to trade either
		} else if outcome := s.offerToApp(a); outcome != nothing {
			return outcome
		} else {
			skipGroup, allAtLimits = !full && s.tooSmallFor(a.in[o.asked].group.size), false
		}
	}
	if allAtLimits {
		*atLimits = l.changes
	}
	return nothing
}

// tooSmallFor reports whether an offer for this size would fail on the node's total, having blocked and counted nothing.
func (s *scheduler) tooSmallFor(size resource.Vector) bool {
	o := &s.offer
	return !s.calc.Fits(size, o.node.Total) && s.calc.Fits(size, o.headroom) && s.config.ContinueLooking &&
		(len(s.shared) == 0 || o.asked != engine.DefaultPartition)
}

// isCandidate applies fifo-with-partitions: a node of an enforced partition is only for the jobs submitted
// with its label, and any other node only for the rest.
func (s *scheduler) isCandidate(a *app) bool {
	q := a.queue
	if q.Ordering != capacityfile.FIFOWithPartitions {
		return true
	}
	own, node := a.engine.Job.Spec.Rows[0].Label, s.cluster.Partitions[s.offer.at].Label
	return own == node || (!slices.Contains(q.EnforcedLabels, own) && !slices.Contains(q.EnforcedLabels, node))
}

func (s *scheduler) hasCandidate(q *queue) bool {
	if q.Ordering != capacityfile.FIFOWithPartitions {
		return q.leaf.active > 0
	}
	return slices.ContainsFunc(q.leaf.runnable.apps, func(a *app) bool { return a.state == active && s.isCandidate(a) })
}

// hasRival reports whether an application that is not in the line comes before a. Having no reservation,
// it would fail the check of a full leaf, which ends the offer.
func (s *scheduler) hasRival(a *app) bool {
	l, p := a.queue.leaf, s.offer.asked
	isRival := func(other *app) bool {
		return other.rank.before(a.rank) && other.in[p].group == nil && other.state == active && s.isCandidate(other)
	}
	if in := &l.in[p]; in.firstBystander.before(a.rank) {
		first := rank{math.MaxUint64, math.MaxUint64}
		for i, other := range l.holders.apps {
			if isRival(other) {
				l.holders.swap(0, i) // it is likely to be the next time's too
				return true
			}
			if other.rank.before(first) && other.in[p].group == nil {
				first = other.rank
			}
		}
		in.firstBystander = first
	}
	for each := range l.in {
		if engine.PartitionID(each) == p {
			continue
		}
		w := &s.walks.rival
		for other := w.first(&l.in[each].wanting); other != nil && other.rank.before(a.rank); other = w.next(false) {
			if isRival(other) {
				return true
			}
		}
	}
	return false
}

func (in *leafShare) noteBystander(a *app) {
	if a.rank.before(in.firstBystander) && a.rosters[inHolders] != 0 && a.in[in.wanting.partition].group == nil {
		in.firstBystander = a.rank
	}
}

// passesUserCheck is canAssignToUser. A user above the limit may still trade one of the application's reservations.
func (s *scheduler) passesUserCheck(a *app) bool {
	o, u := &s.offer, a.user
	if o.excess = zero; u == o.withinLimit || s.isSurelyWithinLimit(a.queue, u, o.at, o.mode) {
		o.withinLimit = u
		return true
	}
	used, limit := u.in[o.at].used, s.userLimit(a.queue, u, o.at, o.mode)
	if !s.less(limit, used) {
		return true
	}
	o.excess = used.Sub(limit)
	return s.config.ContinueLooking && !s.less(limit, u.in[engine.DefaultPartition].used.Sub(a.in[engine.DefaultPartition].reserved))
}
