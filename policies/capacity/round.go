package capacity

import (
	"clusterreplay/engine"
	"clusterreplay/policies/capacity/monitor"
)

// Period implements engine.Rounder.
func (s *scheduler) Period() engine.Time {
	if !s.config.Monitor.Enabled {
		return 0
	}
	return s.config.Monitor.Interval
}

// Round implements engine.Rounder.
func (s *scheduler) Round() engine.Time {
	s.fillTable()
	outcome := s.monitor.Round(s.cluster.Now - s.config.Monitor.Interval)
	for _, pick := range outcome.Warnings {
		if k := pick.Victim.Get(); !monitor.IsGhost(k) {
			s.cluster.Warn(k, pick.Why)
		}
	}
	for _, pick := range outcome.Drops {
		if k := pick.Victim.Get(); k != nil {
			s.cluster.Evict(k, pick.Why)
		}
	}
	for _, pick := range outcome.Kills {
		if k := pick.Victim.Get(); k != nil {
			s.kill(k, pick)
		}
	}
	if s.steps.IsStarved != nil && len(s.changed) > 0 {
		return s.cluster.Now
	}
	return outcome.IdleUntil
}

// fillTable gives the monitor the figures of the queues that have changed since its last round.
func (s *scheduler) fillTable() {
	var again []*queue
	for _, q := range s.changed {
		if q.changed = false; q.leaf != nil && !q.Protected {
			q.rerank() // as the main selector has a fair leaf do
		}
		for i := range q.in {
			p := engine.PartitionID(i)
			figures := s.figuresOf(q, p)
			if s.steps.IsStarved != nil && !figures.Pending.IsZero() {
				if again = append(again, q); !s.steps.IsStarved(q.engine, p) { // the answer may depend on the time
					figures.Pending, figures.Unreserved = zero, zero
				}
			}
			s.table.Set(q.figures, p, &figures)
		}
	}
	s.changed = s.changed[:0]
	for _, q := range again {
		s.noteChange(q)
	}
}

func (s *scheduler) figuresOf(q *queue, p engine.PartitionID) monitor.Figures {
	in := &q.in[p]
	f := monitor.Figures{
		Used: in.used(), Reserved: in.load.Reserved, Obtained: in.killable.Add(in.leaving),
		Guaranteed: in.guaranteed, Max: in.max, Fraction: in.abs,
	}
	if q.leaf != nil && q.leaf.active > 0 {
		f.Pending, f.Unreserved = s.pendingWithinLimits(q, p)
	}
	return f
}

func (s *scheduler) kill(k *engine.Container, pick monitor.Pick) {
	switch {
	case s.config.Lazy && !monitor.IsGhost(k): // flags go by number, so they reach a fulfilled reservation too
		s.flag(k, pick.Why)
	case monitor.IsGhost(k) || (pick.Borrower && s.stateOf(k).wasReserved):
		s.killAsReservation(k, pick.Why)
	default:
		if !k.IsReserved && pick.Why.Rule != string(monitor.IntraQueue) {
			s.noteKill(k)
		}
		s.cluster.Evict(k, pick.Why)
	}
}

// killAsReservation copies a slip of Hadoop's: a borrower that began as a reservation is still taken
// for one. Killing that cancels whatever the node is now reserved for under the same key, or else does nothing.
func (s *scheduler) killAsReservation(k *engine.Container, why engine.Why) {
	held := k.Node.Reservation
	if held == nil || held.App.Job != k.App.Job || held.Ask.Key != k.Ask.Key {
		s.stalls.unkillable = true
		return
	}
	if a := appOf(held.App); held != k {
		s.unlistBorrower(a, k, k.Partition)
		if s.stateOf(held).borrows {
			list := &a.queue.leaf.in[held.Partition].borrowers
			*list, s.haunted[held.App.Job] = append(*list, s.monitor.Ghost(held)), true
		}
	}
	s.cluster.Evict(held, why)
}
