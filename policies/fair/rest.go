package fair

import (
	"cmp"
	"slices"

	"clusterreplay/engine"
	"clusterreplay/workload"
)

// While nothing changes, the checks of the dormant only set the times of their next ones, and in a quiet year they
// would be most of the work. Once each cohort has come round unchanged, they rest, and the times are caught up with later.

type rest struct {
	quietSince engine.Time // no update after this has found a change, a timeout or anyone awake
	resting    bool
}

// checkPeriod is the time from one check of a starved application to the next.
func (s *scheduler) checkPeriod() engine.Time {
	return workload.RoundUp(s.killWait+s.checkWait, s.updateInterval)
}

// nextCheckDue returns when the update must next run for the sake of the cohorts.
func (s *scheduler) nextCheckDue() engine.Time {
	s.resting = s.updateInterval > 0 && s.killWait+s.checkWait > 0 && s.cluster.Now-s.quietSince > s.checkPeriod()
	if s.resting {
		return engine.Never
	}
	return s.nextCooled()
}

// endRest moves each cohort's next check past those that were left out.
func (s *scheduler) endRest() {
	if !s.resting {
		return
	}
	waiting, period := s.cohorts[s.cooled:], s.checkPeriod()
	for _, c := range waiting {
		if due := workload.RoundUp(c.nextCheck, s.updateInterval); due < s.cluster.Now {
			c.nextCheck = due + (s.cluster.Now-1-due)/period*period + s.killWait + s.checkWait
		}
	}
	slices.SortStableFunc(waiting, func(a, b *cohort) int { return cmp.Compare(a.nextCheck, b.nextCheck) })
	s.resting = false
}
