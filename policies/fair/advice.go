package fair

import (
	"fmt"
	"slices"

	"clusterreplay/workload"
)

// unread counts the jobs that say something which this scheduler does not read.
type unread struct{ labelled, prioritised int }

func (u *unread) note(job *workload.Job) {
	if slices.ContainsFunc(job.Rows, func(row workload.Row) bool { return row.Label != "" }) {
		u.labelled++
	}
	if job.Priority != 0 {
		u.prioritised++
	}
}

func (u *unread) advice() (notes []string) {
	if u.labelled > 0 {
		notes = append(notes, fmt.Sprintf("the Fair Scheduler has no node labels, so the jobs that ask for one (%d) could run on any node", u.labelled))
	}
	if u.prioritised > 0 {
		notes = append(notes, fmt.Sprintf("the Fair Scheduler has no job priorities, so the jobs that have one (%d) were treated as all others", u.prioritised))
	}
	return notes
}

// Advice names the settings that kept the run from doing what its user is likely to expect.
func (s *scheduler) Advice() (notes []string) {
	if s.updateInterval == 0 {
		return []string{"yarn.scheduler.fair.update-interval-ms is 0, so no job's demand was ever noticed; set it to 500"}
	}
	notes = append(s.preemptionAdvice(), s.unread.advice()...)
	s.beforeHeartbeat()
	for _, q := range s.queues {
		for _, b := range q.bins {
			if a := s.apps.first(&b.Line); a != nil && b.awaitsAM && !s.canRunAM(q, a.least) {
				notes = append(notes, fmt.Sprintf("the maxAMShare of %s, %g, left no room for the ApplicationMaster of job %s; raise it, or set -1 for no limit",
					q.Path, q.conf.MaxAMShare, a.Job.Spec.Name))
				break
			}
		}
	}
	return notes
}

func (s *scheduler) preemptionAdvice() []string {
	if !s.preemption || slices.ContainsFunc(s.queues, func(q *queue) bool { return q.Leaf && s.canStarve(q) }) {
		return nil
	}
	return []string{"preemption is on, but no queue has a timeout, so no job counts as starved; " +
		"set <defaultFairSharePreemptionTimeout> or <defaultMinSharePreemptionTimeout>"}
}
