package fair

import (
	"cmp"
	"math"
	"slices"

	"clusterreplay/policies/internal/ranking"
	"clusterreplay/resource"
)

// In a deep backlog, most starved applications hold nothing and have a share of less than one container, so that each
// check finds them starved, preempts nothing and sets the time of the next. That time matters once their share has grown.
// Such applications lie dormant, and are checked a cohort at a time.

// idleUpTo bounds the assured share with which an application that holds nothing can lie dormant. That must have
// less memory than a container and, if it wants GPUs, no more than all of those. Cores do not matter.
func (a *app) idleUpTo() resource.Vector {
	return resource.Vector{Memory: a.least.Memory, GPUs: cmp.Or(a.demand.GPUs, math.MaxInt64)}
}

// checkIsIdle reports whether a check of an application that holds nothing, and was starved at its last,
// is sure to find it starved again and to preempt nothing. A gap of GPUs alone is left to rouseInTurn.
func (s *scheduler) checkIsIdle(q *queue, gap, upTo resource.Vector) bool {
	assured := s.assuredToAll(q)
	return assured.Memory > 0 && containersIn(assured.Memory, upTo.Memory) == 0 && assured.GPUs <= upTo.GPUs &&
		gap.Memory == 0 && gap.VCores == 0 && q.circular == 0 && s.steps.IsStarved == nil && !s.cluster.SkipNothing
}

// assuredToAll returns what each of a leaf's runnable applications is assured of, or zero if that may differ.
func (s *scheduler) assuredToAll(q *queue) resource.Vector {
	if len(q.peers) == 0 || s.sizeBasedWeight {
		return resource.Vector{}
	}
	return q.peers[0].assured
}

func (c *cohort) addDormant(a *app) {
	if c.dormant.IsEmpty() {
		c.last, c.idleUpTo = a.key, a.idleUpTo()
	} else if c.idleUpTo = c.idleUpTo.Min(a.idleUpTo()); c.last.Before(a.key) {
		c.last = a.key
	}
	a.cohort, a.dormant = c, true
	c.dormant.Enqueue(a.slot, a.key)
	c.gpuAskers += min(a.demand.GPUs, 1)
}

func (c *cohort) removeDormant(a *app) {
	c.dormant.Remove(a.slot)
	c.gpuAskers -= min(a.demand.GPUs, 1)
}

// rouse gives a dormant application what its last check would have left it with. Its demand must not have changed yet.
func (s *scheduler) rouse(a *app) {
	c := a.cohort
	c.removeDormant(a)
	if a.dormant, a.fairStarve = false, c.assured.Min(a.demand); c.overdue {
		a.cohort = nil
	} else {
		c.awake = append(c.awake, a)
	}
}

// rouseOverdue makes ordinary candidates of the dormant whose check might now do something.
func (s *scheduler) rouseOverdue(q *queue, gap resource.Vector) {
	for _, c := range q.overdue {
		for !c.dormant.IsEmpty() && !s.checkIsIdle(q, gap, c.idleUpTo) {
			s.listFirstDormant(c)
		}
	}
}

func (s *scheduler) listFirstDormant(c *cohort) {
	a := s.apps.first(&c.dormant)
	s.rouse(a)
	s.list(a)
}

// recheckDormant starts another wait for the overdue that the walk has passed: those before the candidate at which it stopped.
func (s *scheduler) recheckDormant(q *queue) {
	passed := func(k ranking.Key) bool { return q.candidates.IsEmpty() || k.Before(q.candidates.First().Key) }
	kept := q.overdue[:0]
	q.joining = nil
	for _, c := range q.overdue {
		if !c.dormant.IsEmpty() && passed(c.last) {
			if q.joining == nil {
				s.startCooling(q, c)
				continue
			}
			if c.dormant.Len() > q.joining.dormant.Len() {
				c = s.takeOver(q, c)
			}
		}
		for !c.dormant.IsEmpty() && (!c.overdue || passed(c.dormant.First().Key)) {
			a := s.apps.first(&c.dormant)
			c.removeDormant(a)
			s.cohortOf(q).addDormant(a)
		}
		if c.dormant.IsEmpty() {
			s.recycle(c)
		} else {
			kept = append(kept, c)
		}
	}
	q.overdue = kept
}

// rouseInTurn is for a gap that GPUs have opened, and that mostly the first application closes. If a dormant one that the
// walk has passed belongs at this place in s.starved, it is put there. Past the end, the next of the others become candidates.
func (s *scheduler) rouseInTurn(q *queue, place int) {
	if c := q.joining; c != nil && !c.dormant.IsEmpty() && (place == len(s.starved) || c.dormant.First().Before(s.starved[place].key)) {
		a := s.apps.first(&c.dormant)
		s.rouse(a)
		c.awake, s.starved = c.awake[:0], slices.Insert(s.starved, place, a) // coolDown has yet to fill the cohort
	}
	for _, c := range q.overdue {
		if place == len(s.starved) && !c.dormant.IsEmpty() {
			s.listFirstDormant(c)
		}
	}
}

// takeOver puts a larger cohort in the place of the one that a leaf is filling, and returns that one, so that the fewer move.
func (s *scheduler) takeOver(q *queue, larger *cohort) (smaller *cohort) {
	smaller, s.cohorts = q.joining, s.cohorts[:len(s.cohorts)-1]
	s.startCooling(q, larger)
	return smaller
}
