package capacity

import (
	"iter"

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

// foremost returns a leaf's applications that hold something, and those among the first so many by priority and submission.
func (v view) foremost(l *leaf, first int) []*app {
	if first >= len(l.runnable.apps) {
		return l.runnable.apps
	}
	apps, frontier := v.walks.tenants[:0], &v.walks.victims
	apps = append(apps, l.holders.apps...)
	*frontier = append((*frontier)[:0], *l.byPriority.First())
	for range first {
		a := v.members.apps.At(frontier.Pop())
		if a.rosters[inHolders] == 0 {
			apps = append(apps, a)
		}
		for behind := range l.byPriority.Behind(a.slot) {
			frontier.Push(behind.Member, behind.Key)
		}
	}
	v.walks.tenants = apps
	return apps
}

func (v view) Tenants(to []monitor.Tenant, leaf *monitor.Queue, p engine.PartitionID, first int) []monitor.Tenant {
	for _, a := range v.foremost(queueOf(leaf.Engine).leaf, first) {
		service, own := a.rank, &a.user.in[p]
		if a.state != active {
			service = a.firstRank()
		}
		to = append(to, monitor.Tenant{
			App: a.engine, Priority: a.priority, Number: int(a.arrival % noDemand), User: a.user.number,
			Service: [2]uint64{service.major, service.minor},
			Used:    a.in[p].used, Pending: a.in[p].pending, UserUsed: own.used, UserAM: own.amUsed,
		})
		if a.am.Partition == p && !a.awaitsAM() {
			to[len(to)-1].AM = a.am.Size
		}
	}
	return to
}

func (v view) UserLimit(e *engine.App, p engine.PartitionID) resource.Vector {
	a := appOf(e)
	if given := a.queue.leaf.in[p].givenLimit; given != nil {
		return *given
	}
	return v.userLimit(a.queue, a.user, p, allUsers)
}
