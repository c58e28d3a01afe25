package fair

import (
	"slices"

	"clusterreplay/engine"
	"clusterreplay/policies/internal/ranking"
	"clusterreplay/resource"
)

// checks lists the leaves in which a check for starvation could come out otherwise than the last.
type checks struct {
	unchecked []*queue
	timed     []*queue    // those that wait for a timeout
	wake      engine.Time // none runs out before this
	wasBusy   bool        // at the last update
	lastBusy  engine.Time // the last update before this one, skipped or not, that found the cluster busy
	starved   []*app
	turns     []ranking.Entry
}

// preempt finds the starved applications and marks victims for them, least starved first.
func (s *scheduler) preempt() (idleUntil engine.Time) {
	s.lineUp()
	for _, a := range s.touchedApps {
		if !a.gone {
			s.list(a)
			s.assess(a)
		}
	}
	s.endCooling()
	s.lastBusy = s.lastBusyUpdate()
	if s.wasBusy = s.isBusy(); !s.wasBusy {
		return engine.Never
	}
	s.expireTimeouts()
	s.starved, s.vain = s.starved[:0], s.vain[:0]
	for _, q := range s.unchecked {
		s.check(q)
	}
	s.unchecked = s.unchecked[:0]
	for _, turn := range s.leastStarvedFirst() {
		s.makeRoomFor(s.starved[turn.Member])
	}
	if len(s.starved) > 0 {
		s.quietSince = s.cluster.Now
	}
	return min(s.wake, s.nextCheckDue())
}

// leastStarvedFirst orders those of s.starved whose starvation could stretch to a container.
func (s *scheduler) leastStarvedFirst() []ranking.Entry {
	s.turns = s.turns[:0]
	for i, a := range s.starved {
		if lack := a.starvation(); !a.dormant && containersIn(lack.Memory, a.least.Memory) > 0 {
			key := ranking.Key{High: uint64(lack.Memory), Middle: uint64(lack.VCores), Low: uint64(a.leaf.ID)<<32 + uint64(i)}
			s.turns = append(s.turns, ranking.Entry{Key: key, Member: int32(i)})
		}
	}
	slices.SortFunc(s.turns, func(a, b ranking.Entry) int { return a.Compare(b.Key) })
	return s.turns
}

func (a *app) starvation() resource.Vector {
	if a.belowMin {
		return a.fairStarve.Add(a.minStarve)
	}
	return a.fairStarve
}

// canStarve reports whether a check of this leaf could ever find anything.
func (s *scheduler) canStarve(q *queue) bool {
	return s.preemption && (min(q.conf.FairShareTimeout, q.conf.MinShareTimeout) != engine.Never || s.steps.IsStarved != nil)
}

func (s *scheduler) checkAgain(q *queue) {
	if !q.unchecked && s.canStarve(q) {
		q.unchecked, s.unchecked = true, append(s.unchecked, q)
	}
}

// check runs findStarved, and notes when time alone would change its result.
func (s *scheduler) check(q *queue) {
	q.unchecked, q.wake = false, engine.Never
	s.findStarved(q)
	// A timeout to come also concerns the dormant, whose checks may be resting by then.
	if due := addCapped(q.conf.MinShareTimeout, q.lastAtMin); !q.atMin && (due > s.cluster.Now || !q.candidates.IsEmpty() || len(q.overdue) > 0) {
		q.wake = min(q.wake, due)
	}
	if s.wake = min(s.wake, q.wake); q.wake != engine.Never && !q.timed {
		q.timed, s.timed = true, append(s.timed, q)
	}
}

func (s *scheduler) expireTimeouts() {
	if s.cluster.Now < s.wake {
		return
	}
	s.wake, s.quietSince = engine.Never, s.cluster.Now
	s.timed = slices.DeleteFunc(s.timed, func(q *queue) bool {
		if q.wake <= s.cluster.Now {
			s.checkAgain(q)
		}
		if q.timed = q.wake != engine.Never && !q.unchecked; q.timed {
			s.wake = min(s.wake, q.wake)
		}
		return !q.timed
	})
}

// lastBusyUpdate counts skipped updates, which found the cluster as the last one did.
func (s *scheduler) lastBusyUpdate() engine.Time {
	switch {
	case !s.wasBusy:
		return s.lastBusy
	case s.updateInterval == 0:
		return s.lastUpdate
	default:
		return max(s.lastUpdate, (s.cluster.Now-1)/s.updateInterval*s.updateInterval)
	}
}

// catchUpClocks does what the checks that were skipped would have done. Clocks stand still while the cluster is not busy.
func (s *scheduler) catchUpClocks(q *queue) {
	if q.atShare != nil {
		q.atShare.lastAtShare, q.atShare = max(q.atShare.lastAtShare, s.lastBusy), nil
	}
	if q.atMin {
		q.lastAtMin = s.lastBusy
	}
}

// list makes an application a candidate for the next check if it is one, and takes it out if it is not.
func (s *scheduler) list(a *app) {
	q := a.leaf
	switch {
	case a.cohort != nil || !s.canStarve(q):
		return
	case !a.hasUnmetDemand():
		q.candidates.Remove(a.slot)
		return
	case a.usedLevel < a.share.level: // it is likely to be taken out by the next check
		q.candidates.Enqueue(a.slot, a.key)
	default:
		q.candidates.Put(a.slot, a.key)
	}
	if a.belowMin && !a.clearing {
		a.clearing, q.toClear = true, append(q.toClear, a)
	}
}

// listCandidates completes a leaf's candidates, in its order.
func (s *scheduler) listCandidates(q *queue, gap resource.Vector) {
	if len(q.overdue) > 0 {
		s.rouseOverdue(q, gap)
	}
	if q.circular == 0 && !q.disordered {
		return
	}
	q.disordered = false
	q.candidates.Clear()
	for i, a := range s.circularApps(q, func(a *app) bool { return a.cohort == nil && a.hasUnmetDemand() }) {
		if s.list(a); q.circular > 0 {
			q.candidates.Put(a.slot, ranking.Key{Low: uint64(i)})
		}
	}
}

// stopWatching is for an application that leaves its leaf.
func (s *scheduler) stopWatching(a *app) {
	if a.dormant {
		s.rouse(a)
	}
	a.leaf.candidates.Remove(a.slot)
	if a.clearing = false; a.leaf.atShare == a {
		a.lastAtShare, a.leaf.atShare = s.lastBusyUpdate(), nil
	}
}
