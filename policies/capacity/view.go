package capacity

import (
	"iter"
	"slices"

	"clusterreplay/engine"
	"clusterreplay/policies/capacity/monitor"
	"clusterreplay/resource"
)

// view is the scheduler as the monitor's selectors see it.
type view struct{ *scheduler }

func (v view) Holders(leaf *monitor.Queue) iter.Seq[*engine.App] {
	return func(yield func(*engine.App) bool) {
		order := &v.walks.victims
		*order = (*order)[:0]
		for _, a := range queueOf(leaf.Engine).leaf.holders.apps {
			if a.state == active {
				order.Push(a.slot, rank{^a.rank.major, ^a.rank.minor}.key())
			}
		}
		for more := true; more && len(*order) > 0; {
			more = yield(v.members.apps.At(order.Pop()).engine)
		}
	}
}

func (v view) Borrowers(leaf *monitor.Queue, p engine.PartitionID) []*engine.Container {
	return queueOf(leaf.Engine).leaf.in[p].borrowers
}

func (v view) Killable(k *engine.Container) bool { return v.config.Lazy && v.stateOf(k).killable }

func (v view) Move(k *engine.Container, to *engine.Node) {
	if !v.still {
		v.cluster.MoveReservation(k, to)
	}
}

func (v view) Census(leaf *monitor.Queue) monitor.Census {
	l := queueOf(leaf.Engine).leaf
	census := monitor.Census{Apps: len(l.runnable.apps), Users: l.knownUsers, SeveralPriorities: l.severalPriorities}
	if census.Apps > 0 {
		census.Any = l.runnable.apps[0].engine
	}
	return census
}

func (v view) Masters(leaf *monitor.Queue, p engine.PartitionID) resource.Vector {
	return queueOf(leaf.Engine).leaf.in[p].amUsed
}

func (v view) Holding(to []monitor.Tenant, leaf *monitor.Queue, p engine.PartitionID) []monitor.Tenant {
	l := queueOf(leaf.Engine).leaf
	v.catchUpUsers(l, p)
	for _, a := range l.holders.apps {
		to = append(to, monitor.Tenant{})
		v.describe(&to[len(to)-1], a, p)
	}
	return to
}

func (v view) Waiting(leaf *monitor.Queue, p engine.PartitionID, wanted func(user int) bool) iter.Seq[*monitor.Tenant] {
	return func(yield func(*monitor.Tenant) bool) {
		l := queueOf(leaf.Engine).leaf
		v.catchUpUsers(l, p)
		var t monitor.Tenant
		for a := range v.byPrecedence(l, p, func(u *user) bool { return wanted(u.number) }) {
			if a.rosters[inHolders] != 0 {
				continue
			}
			if v.describe(&t, a, p); !yield(&t) {
				return
			}
		}
	}
}

func (v view) describe(t *monitor.Tenant, a *app, p engine.PartitionID) {
	own, place := &a.user.in[p], v.tenancyOf(a.slot)
	t.App, t.Priority, t.User = a.engine, a.priority, a.user.number
	t.Held, t.Turn, t.Order = own.turn.held, place.turn.key(), place.order.key()
	t.Used, t.Pending, t.AM, t.UserUsed, t.UserAM = a.in[p].used, a.in[p].pending, zero, own.used, own.amUsed
	t.UserLimit, t.UserIsOver = v.limitOf(a, p), v.isOverLimit(a, p)
	if a.am.Partition == p && !a.awaitsAM() {
		t.AM = a.am.Size
	}
}

func (v view) AnyOverLimit(leaf *monitor.Queue, p engine.PartitionID) bool {
	l := queueOf(leaf.Engine).leaf
	if noneOver := &l.in[p].noneOver; *noneOver != l.changes || v.cluster.SkipNothing {
		if slices.ContainsFunc(l.holders.apps, func(a *app) bool { return v.isOverLimit(a, p) }) {
			return true
		}
		*noneOver = l.changes
	}
	return false
}

// isOverLimit leaves the user's ApplicationMasters out of both sides, which can change the dominant type.
func (v view) isOverLimit(a *app, p engine.PartitionID) bool {
	own := &a.user.in[p]
	return v.less(v.limitOf(a, p).Sub(own.amUsed), own.used.Sub(own.amUsed))
}

func (v view) UserLimit(e *engine.App, p engine.PartitionID) resource.Vector {
	return v.limitOf(appOf(e), p)
}

func (v view) limitOf(a *app, p engine.PartitionID) resource.Vector {
	if given := a.queue.leaf.in[p].givenLimit; given != nil {
		return *given
	}
	return v.userLimit(a.queue, a.user, p, allUsers)
}
