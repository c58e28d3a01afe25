package fair

import (
	"clusterreplay/engine"
	"clusterreplay/policies/internal/ranking"
	"clusterreplay/resource"
)

// A starved application is left alone for a while and then checked again. In a deep backlog, most hold nothing and have a
// share of less than one container, so that each check finds them starved, preempts nothing and sets the time of the next.
// That time matters once their share has grown. Such applications lie dormant, and are checked a cohort at a time.

// cooling is the cohorts that wait for their next check, earliest first.
type cooling struct {
	cohorts      []*cohort
	cooled       int // of cohorts, those that no longer wait
	spareCohorts []*cohort
}

// cohort is the applications of one leaf that were found starved at one update.
type cohort struct {
	leaf      *queue
	round     int // of that update
	nextCheck engine.Time
	overdue   bool // that time has come
	awake     []*app

	dormant     ranking.Line
	assured     resource.Vector // the leaf's, at the check
	leastMemory int64           // of the containers that the dormant ask for
	last        ranking.Key     // none of them comes later
}

// coolDown is FSAppAttempt.preemptionTriggered. Hadoop means to add four heartbeats to the wait, but adds 0.
func (s *scheduler) coolDown(q *queue, starved []*app, gap resource.Vector) {
	for _, a := range starved {
		c := s.cohortOf(q)
		if a.cohort = c; a.used.IsZero() && !a.belowMin && s.checkIsIdle(q, gap, a.least.Memory) {
			c.addDormant(a)
		} else {
			c.awake = append(c.awake, a)
		}
	}
}

// checkIsIdle reports whether a check of an application that holds nothing, and was starved at its last,
// is sure to find it starved again and to preempt nothing. GPUs could open a gap where there is none; see spreadGap.
func (s *scheduler) checkIsIdle(q *queue, gap resource.Vector, memory int64) bool {
	assured := s.assuredToAll(q)
	return assured.Memory > 0 && containersIn(assured.Memory, memory) == 0 &&
		gap.IsZero() && assured.GPUs == 0 && q.used.GPUs == 0 &&
		q.circular == 0 && s.steps.IsStarved == nil && !s.cluster.SkipNothing
}

// assuredToAll returns what each of a leaf's runnable applications is assured of, or zero if that may differ.
func (s *scheduler) assuredToAll(q *queue) resource.Vector {
	if len(q.peers) == 0 || s.sizeBasedWeight {
		return resource.Vector{}
	}
	return q.peers[0].assured
}

// cohortOf returns a leaf's cohort of this check.
func (s *scheduler) cohortOf(q *queue) *cohort {
	if q.joining == nil {
		if n := len(s.spareCohorts); n > 0 {
			q.joining, s.spareCohorts = s.spareCohorts[n-1], s.spareCohorts[:n-1]
		} else {
			q.joining = &cohort{dormant: ranking.NewLine(&s.apps.inChecks)}
		}
		s.startCooling(q, q.joining)
	}
	return q.joining
}

// recycle keeps only small cohorts, or each would in time hold on to room for the largest.
func (s *scheduler) recycle(c *cohort) {
	const small = 256
	if cap(c.awake)+c.dormant.Room() <= small {
		s.spareCohorts = append(s.spareCohorts, c)
	}
}

func (s *scheduler) startCooling(q *queue, c *cohort) {
	c.leaf, c.overdue, c.assured = q, false, s.assuredToAll(q)
	c.round, c.nextCheck = s.round, s.cluster.Now+s.killWait+s.checkWait
	q.joining, s.cohorts = c, append(s.cohorts, c)
}

func (c *cohort) addDormant(a *app) {
	if c.dormant.IsEmpty() {
		c.last, c.leastMemory = a.key, a.least.Memory
	} else if c.leastMemory = min(c.leastMemory, a.least.Memory); c.last.Before(a.key) {
		c.last = a.key
	}
	a.cohort, a.dormant = c, true
	c.dormant.Enqueue(a.slot, a.key)
}

// rouse gives a dormant application what its last check would have left it with. Its demand must not have changed yet.
func (s *scheduler) rouse(a *app) {
	c := a.cohort
	c.dormant.Remove(a.slot)
	if a.dormant, a.fairStarve = false, c.assured.Min(a.demand); c.overdue {
		a.cohort = nil
	} else {
		c.awake = append(c.awake, a)
	}
}

func (s *scheduler) nextCooled() engine.Time {
	if s.cooled == len(s.cohorts) {
		return engine.Never
	}
	return s.cohorts[s.cooled].nextCheck
}

// endCooling makes candidates of those whose next check has come.
func (s *scheduler) endCooling() {
	s.coming = s.coming[:0]
	for _, c := range s.cohorts[s.cooled:] {
		if c.nextCheck > s.cluster.Now {
			break
		}
		s.coming = append(s.coming, c.awake...)
	}
	if s.prefetchApps(s.coming); len(s.coming) > 0 {
		s.quietSince = s.cluster.Now
	}
	for ; s.nextCooled() <= s.cluster.Now; s.cooled++ {
		c := s.cohorts[s.cooled]
		for _, a := range c.awake {
			if a.cohort = nil; !a.gone {
				s.list(a)
				s.checkAgain(a.leaf)
			}
		}
		if c.awake, c.overdue = c.awake[:0], true; c.dormant.IsEmpty() {
			s.recycle(c)
		} else {
			c.leaf.overdue = append(c.leaf.overdue, c)
			s.checkAgain(c.leaf)
		}
	}
	if s.cooled > len(s.cohorts)/2 {
		s.cohorts, s.cooled = append(s.cohorts[:0], s.cohorts[s.cooled:]...), 0
	}
}

// rouseOverdue makes ordinary candidates of the dormant whose check might now do something.
func (s *scheduler) rouseOverdue(q *queue, gap resource.Vector) {
	for _, c := range q.overdue {
		for !c.dormant.IsEmpty() && !s.checkIsIdle(q, gap, c.leastMemory) {
			a := s.apps.first(&c.dormant)
			s.rouse(a)
			s.list(a)
		}
	}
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
			c.dormant.Remove(a.slot)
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

// takeOver puts a larger cohort in the place of the one that a leaf is filling, and returns that one, so that the fewer move.
func (s *scheduler) takeOver(q *queue, larger *cohort) (smaller *cohort) {
	smaller, s.cohorts = q.joining, s.cohorts[:len(s.cohorts)-1]
	s.startCooling(q, larger)
	return smaller
}
