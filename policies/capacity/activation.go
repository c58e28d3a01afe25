package capacity

import (
	"fmt"

	"clusterreplay/engine"
	"clusterreplay/resource"
	"clusterreplay/settings/capacityfile"
)

// enter puts an application in its leaf, where it waits until it is runnable.
func (a *app) enter() {
	a.queue = queueOf(a.engine.Queue)
	a.user, a.state = a.queue.userOf(a.engine.Job), waiting
	a.queue.leaf.apps++
}

// becomeRunnable is addApplicationAttempt.
func (s *scheduler) becomeRunnable(e *engine.App) {
	a := appOf(e)
	q, p := a.queue, a.am.Partition
	l, in := q.leaf, &q.leaf.in[p]
	a.user, a.state = q.userOf(e.Job), inactive
	l.countApps(a.user, +1, 0)
	l.severalPriorities = len(l.runnable.apps) > 0 && (l.severalPriorities || l.runnable.apps[0].priority != a.priority)
	if l.runnable.add(a); l.hasTenants {
		l.unfiled.add(a)
	}
	in.inactive.add(&a.user.in[p].inactive, a, a.fifoRank())
	in.smallestAM = in.smallestAM.Min(a.am.Size)
	s.noteChange(q)
	if s.still || !s.total.IsZero() {
		s.activate(q)
	}
	if a.state == inactive {
		if l.heldBy == "" {
			l.heldBy = fmt.Sprintf("%s, or the job's user there, has no room for another ApplicationMaster (maximum-am-resource-percent)", q.Path)
		}
		s.cluster.Hold(e, l.heldBy)
	}
}

// leave is removeApplicationAttempt.
func (s *scheduler) leave(a *app) {
	q, u, p := a.queue, a.user, a.am.Partition
	l := q.leaf
	l.apps--
	switch a.state {
	case inactive:
		l.in[p].inactive.remove(a)
		l.countApps(u, -1, 0)
	case active:
		a.chargeAM(-1)
		l.countApps(u, 0, -1)
		l.active--
	}
	l.marked.remove(a)
	l.holders.remove(a)
	if l.runnable.remove(a); l.hasTenants {
		l.unfiled.remove(a)
		s.unfileTenant(a)
	}
	if u.known && u.active+u.inactive == 0 {
		q.forget(u)
	}
	s.activate(q)
}

func (a *app) chargeAM(sign int64) {
	amount, leaf, user := a.am.Size.Times(sign), &a.queue.leaf.in[a.am.Partition], &a.user.in[a.am.Partition]
	leaf.amUsed, user.amUsed = leaf.amUsed.Add(amount), user.amUsed.Add(amount)
	a.queue.leaf.changes++
	a.noteUser(a.am.Partition)
}

// activate is activateApplications: it lets in those whose ApplicationMasters fit the leaf's limit and their user's.
// Heartbeats do not call it: only applications that come or go, and changes to nodes or queues.
func (s *scheduler) activate(q *queue) {
	for p := range q.leaf.in {
		if !q.leaf.in[p].inactive.empty() {
			s.activateIn(q, engine.PartitionID(p))
		}
	}
}

func (s *scheduler) activateIn(q *queue, p engine.PartitionID) {
	in, w := &q.leaf.in[p], &s.walks.activation
	leafLimit := s.amLimit(q, p)
	var userLimit resource.Vector
	admitted, userLimitKnown, userFull := make([]*app, 0, 8), false, false
	for a := w.first(&in.inactive); a != nil; a = w.next(userFull) {
		own := &a.user.in[p]
		exempt := s.still || !s.calc.AboveZero(s.total, in.amUsed)
		if !exempt && !s.calc.Fits(in.amUsed.Add(in.smallestAM), leafLimit) {
			break
		}
		if userFull = false; !exempt && !s.calc.Fits(in.amUsed.Add(a.am.Size), leafLimit) {
			continue
		}
		if !userLimitKnown { // Hadoop uses the first user's limit for all
			userLimit, userLimitKnown = s.lesser(s.userAMLimit(q, a.user, p), leafLimit), true
		}
		if exempt || s.calc.Fits(own.amUsed.Add(a.am.Size), userLimit) {
			a.chargeAM(+1)
			admitted = append(admitted, a)
		} else {
			userFull = !s.calc.Fits(own.amUsed.Add(in.smallestAM), userLimit)
		}
	}
	for _, a := range admitted {
		in.inactive.remove(a)
		s.becomeActive(a)
	}
}

func (s *scheduler) becomeActive(a *app) {
	l := a.queue.leaf
	a.state, a.rank, a.activated = active, a.firstRank(), l.refreshes
	l.countApps(a.user, -1, +1)
	l.active++
	for p := range a.in {
		a.user.in[p].pending = a.user.in[p].pending.Add(a.in[p].pending)
		a.noteUser(engine.PartitionID(p))
		a.restate(engine.PartitionID(p))
		l.in[p].noteBystander(a)
	}
	if a.queue.Ordering == capacityfile.Fair && !a.engine.Used.IsZero() {
		a.mark() // it was moved here with its containers
	}
	s.cluster.Hold(a.engine, "")
}

// amLimit follows what the leaf could grow to in the default partition, as of the last offer that reached a user check.
func (s *scheduler) amLimit(q *queue, p engine.PartitionID) resource.Vector {
	in := &q.in[p]
	base := in.guaranteed
	if p == engine.DefaultPartition {
		if seen := s.lesser(s.calc.Down(in.max), q.leaf.seenLimit); s.calc.Fits(base, seen) {
			base = seen
		}
	}
	return s.calc.ScaleUp(base, float64(in.claim.AMFraction))
}

func (s *scheduler) userAMLimit(q *queue, u *user, p engine.PartitionID) resource.Vector {
	fraction := q.in[p].claim.AMFraction
	if q.UserLimitFactor != -1 {
		users := q.leaf.activeUsers + q.leaf.onlyInactiveSeen
		fraction = fraction * min(max(q.MinUserPercent/100, 1/float32(max(users, 1)))*u.weight, 1) * q.UserLimitFactor
	}
	return s.calc.ScaleUp(q.in[p].guaranteed, float64(fraction))
}
