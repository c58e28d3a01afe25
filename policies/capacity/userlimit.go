package capacity

import (
	"clusterreplay/engine"
	"clusterreplay/resource"
)

// storedLimit is a user limit before a user's weight. It holds while its version is the leaf's. Most checks
// are passed without its value, so that is worked out when first needed, from the figures as they were read.
type storedLimit struct {
	version       int64
	held          resource.Vector
	ratios, among float32
	known         bool
	base          resource.Vector
}

// userLimit returns what a user may hold and still be served. The new container is not counted,
// so a user can end one container above it.
func (s *scheduler) userLimit(q *queue, u *user, p engine.PartitionID, m mode) resource.Vector {
	limit := s.baseLimit(q, p, m)
	if u.weight == 1 {
		return limit
	}
	return s.calc.Down(limit.Scale(float64(u.weight)))
}

// baseLimit is userLimit for a user of weight 1.
func (s *scheduler) baseLimit(q *queue, p engine.PartitionID, m mode) resource.Vector {
	stored := q.readLimit(p, m)
	if !stored.known {
		stored.base, stored.known = s.computeLimit(q, p, m, stored), true
	}
	return stored.base
}

// readLimit brings a stored limit up to date. When that happens matters, since that is also when Hadoop counts the
// users that the limit on a user's ApplicationMasters depends on.
func (q *queue) readLimit(p engine.PartitionID, m mode) *storedLimit {
	l := q.leaf
	in := &l.in[p]
	stored := &in.limits[m]
	if stored.version != l.version {
		stored.version, stored.known, l.onlyInactiveSeen = l.version, false, l.onlyInactive
		if stored.held, stored.ratios, stored.among = in.countedUsed, in.ratios, l.countedWeights; m == allUsers {
			stored.among = l.knownWeights
		}
	}
	return stored
}

// computeLimit is UsersManager.computeUserLimit.
func (s *scheduler) computeLimit(q *queue, p engine.PartitionID, m mode, from *storedLimit) resource.Vector {
	calc, total := &s.calc, s.totals[p]
	current := q.in[p].floor
	if consumed := calc.ScaleUp(total, float64(from.ratios)); !calc.Less(total, consumed, current) {
		current = consumed.Add(calc.Unit)
	}
	held := from.held.Add(calc.Unit)
	if m == allUsers {
		held = current
	}
	due := calc.Greater(total, calc.DivideUp(held, from.among), calc.Percent(current, q.MinUserPercent))
	if m == borrowing {
		return calc.Up(calc.Lesser(total, due, total))
	}
	return calc.Up(calc.Lesser(total, due, q.in[p].userCap))
}

// isSurelyWithinLimit reports whether a user is within the cap and within either term of computeLimit's due, whichever is greater.
// Where the partition is not the whole cluster, the two would not be compared on one basis.
func (s *scheduler) isSurelyWithinLimit(q *queue, u *user, p engine.PartitionID, m mode) bool {
	calc, stored, used, in := &s.calc, q.readLimit(p, m), u.in[p].used, &q.in[p]
	if stored.known || u.weight != 1 || m != plain || s.totals[p] != s.total || s.total.Memory == 0 || !calc.Fits(used, in.userCap) || s.cluster.SkipNothing {
		return false
	}
	return (q.MinUserPercent == 100 && calc.Fits(used, in.floor)) || calc.Fits(used, calc.DivideUp(stored.held.Add(calc.Unit), stored.among))
}

// setFloorAndCap follows a change in a queue's guarantee or maximum.
func (s *scheduler) setFloorAndCap(q *queue, p engine.PartitionID) {
	in := &q.in[p]
	in.floor = s.calc.Greater(s.totals[p], in.guaranteed, s.calc.Unit)
	if in.userCap = s.calc.Down(in.max); q.UserLimitFactor != -1 && !in.guaranteed.IsZero() {
		in.userCap = in.floor.Scale(float64(q.UserLimitFactor))
	}
}

// readLimits is what Hadoop does to tell an application its headroom.
func (s *scheduler) readLimits(a *app) {
	if !a.checked && (a.state != active || a.activated == a.queue.leaf.refreshes) {
		return
	}
	for p := range a.in {
		if a.in[p].asked {
			a.queue.readLimit(engine.PartitionID(p), plain)
		}
	}
}

// UserLimit implements engine.Limiter.
func (s *scheduler) UserLimit(job *engine.Job, kind engine.Request) resource.Vector {
	q, p := queueOf(job.Queue), kind.Partition
	if q.UserLimitFactor == -1 && q.weightOf(job.Spec.User) >= 1 {
		return resource.Unlimited
	}
	limit := s.calc.Down(s.calc.Up(q.in[p].userCap).Scale(float64(q.weightOf(job.Spec.User))))
	// Only dominant shares are compared, so any type may reach the limit's.
	most := limit.Max(s.totals[p].Scale(s.cluster.Share(limit, p))).Add(kind.Size)
	if p == engine.DefaultPartition {
		for _, other := range s.shared {
			most = most.Add(s.totals[other])
		}
	}
	return most
}
