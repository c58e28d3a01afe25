package fair

import (
	"clusterreplay/engine"
	"clusterreplay/policies/internal/ranking"
	"clusterreplay/resource"
)

// A starved application is left alone for a while and then checked again.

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

	dormant   ranking.Line
	assured   resource.Vector // the leaf's, at the check
	idleUpTo  resource.Vector // the least of the dormant ones'
	gpuAskers int64           // among them
	last      ranking.Key     // none of them comes later
}

// coolDown is FSAppAttempt.preemptionTriggered. Hadoop means to add four heartbeats to the wait, but adds 0.
func (s *scheduler) coolDown(q *queue, starved []*app, gap resource.Vector) {
	for _, a := range starved {
		c := s.cohortOf(q)
		if a.cohort = c; a.used.IsZero() && !a.belowMin && s.checkIsIdle(q, gap, a.idleUpTo()) {
			c.addDormant(a)
		} else {
			c.awake = append(c.awake, a)
		}
	}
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
