package fair

import (
	"clusterreplay/engine"
	"clusterreplay/policies/internal/ranking"
	"clusterreplay/resource"
)

// watch is a leaf's starvation.
type watch struct {
	candidates ranking.Line // the applications with unmet demand whose next check has come, in the leaf's order
	toClear    []*app       // those that became candidates with a minStarve
	overdue    []*cohort
	joining    *cohort // the cohort of the check under way
	disordered bool    // a circular rank may have been among the candidates

	lastAtMin engine.Time
	// The clocks that each update would set to its own time, for as long as nothing changes.
	atShare *app
	atMin   bool

	unchecked, timed bool
	wake             engine.Time // when a timeout runs out
}

func (a *app) lacksAnything() bool { return !a.fairStarve.IsZero() || a.belowMin }

// isBusy is FairScheduler.shouldAttemptPreemption, which does not look at GPUs.
func (s *scheduler) isBusy() bool {
	used, total := s.root.used, s.cluster.Total
	return s.utilisationThreshold < max(float32(used.Memory)/float32(total.Memory), float32(used.VCores)/float32(total.VCores))
}

// findStarved is FSLeafQueue.updateStarvedApps. It appends to s.starved.
func (s *scheduler) findStarved(q *queue) {
	s.catchUpClocks(q)
	gap, first := s.minShareGap(q), len(s.starved)
	s.listCandidates(q, gap)
	for a := s.apps.first(&q.candidates); a != nil && s.lacksFairShare(a); a = s.apps.first(&q.candidates) {
		s.takeAsStarved(a)
	}
	s.recheckDormant(q)
	s.spreadGap(q, gap, first)
	s.coolDown(q, s.starved[first:], gap)
}

func (s *scheduler) takeAsStarved(a *app) {
	a.leaf.candidates.Remove(a.slot)
	s.starved = append(s.starved, a)
	if a.leaf.atShare == a {
		a.leaf.atShare = nil
	}
}

// lacksFairShare is FSAppAttempt.fairShareStarvation. The walk of a leaf stops at the first for which it is false.
func (s *scheduler) lacksFairShare(a *app) bool {
	q, now := a.leaf, s.cluster.Now
	want := a.share.assured.Min(a.demand)
	below := a.usedLevel < s.level(q.order, want)
	if !below {
		a.lastAtShare = now
	}
	starved := below && now-a.lastAtShare >= q.conf.FairShareTimeout
	if test := s.steps.IsStarved; test != nil {
		starved = test(Standing{App: a.App, FairShare: a.share.amount, Demand: a.demand, BelowFor: now - a.lastAtShare, Starved: starved})
		if !below {
			want = a.share.amount.Min(a.demand).Max(a.used)
		}
		q.wake = now
	}
	if a.fairStarve = (resource.Vector{}); starved {
		a.fairStarve = want.SubFloor(a.used)
	}
	if !a.fairStarve.IsZero() {
		return true
	}
	if below {
		q.wake = min(q.wake, addCapped(q.conf.FairShareTimeout, a.lastAtShare))
	} else {
		q.atShare = a
	}
	s.reviewEarmarks(a)
	return false
}

// minShareGap is FSLeafQueue.minShareStarvation. GPUs in use beyond the minimum make it negative, and so never zero.
func (s *scheduler) minShareGap(q *queue) resource.Vector {
	gap, now := q.conf.Min.Min(q.demand).SubFloor(*q.used), s.cluster.Now
	if q.atMin = gap.IsZero(); q.atMin {
		q.lastAtMin = now
	}
	if now-q.lastAtMin < q.conf.MinShareTimeout {
		return resource.Vector{}
	}
	return gap
}

// spreadGap is FSLeafQueue.updateStarvedAppsMinshare. Those from s.starved[first] on are the leaf's first candidates.
// Taking their starvation off a gap of zero leaves its GPUs other than zero, so this can act in a leaf with no minimum.
func (s *scheduler) spreadGap(q *queue, gap resource.Vector, first int) {
	var claimed resource.Vector
	for _, a := range s.starved[first:] {
		claimed = claimed.Add(a.fairStarve)
	}
	if c := q.joining; c != nil {
		claimed.GPUs += c.gpuAskers * c.assured.GPUs // with the dormant, the gap has no other type
	}
	gap = gap.SubFloor(claimed)
	for i := first; i < len(s.starved) || !gap.IsZero(); i++ {
		if !gap.IsZero() {
			s.rouseInTurn(q, i)
		}
		if i == len(s.starved) {
			if q.candidates.IsEmpty() {
				break
			}
			s.takeAsStarved(s.apps.first(&q.candidates))
			q.wake = s.cluster.Now // another is first now
		}
		a := s.starved[i]
		if gap.IsZero() {
			s.clearMinStarve(a)
		} else if need := a.demand.Sub(a.used).SubFloor(a.fairStarve); s.compare(q.order, need, gap) > 0 {
			s.setMinStarve(a, need.SubFloor(gap)) // Hadoop keeps the excess, not the gap
			gap = resource.Vector{}
		} else {
			s.setMinStarve(a, need)
			gap = gap.SubFloor(need)
		}
	}
	for _, a := range q.toClear {
		if a.leaf == q {
			if a.clearing = false; !a.dormant && s.apps.inChecks.Has(a.slot) {
				s.clearMinStarve(a)
			}
		}
	}
	q.toClear = q.toClear[:0]
}

func (s *scheduler) clearMinStarve(a *app) {
	if a.belowMin {
		s.setMinStarve(a, resource.Vector{})
	}
}

func (s *scheduler) setMinStarve(a *app, amount resource.Vector) {
	if amount != a.minStarve {
		a.minStarve, a.belowMin = amount, !amount.IsZero()
		s.reviewEarmarks(a)
		s.appMoved(a)
	}
}
