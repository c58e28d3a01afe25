package capacity

import (
	"cmp"
	"maps"
	"slices"
	"testing"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// audited checks, at the first heartbeat of each sweep, all that the scheduler keeps up to date against what it stands for.
type audited struct {
	*scheduler
	t *testing.T
}

func (a audited) Offer(n *engine.Node) {
	const busy = 1000 * second // a run that lasts longer is stuck
	if a.scheduler.Offer(n); n.ID > 0 || a.cluster.Now > busy {
		return
	}
	for _, e := range a.cluster.Queues {
		q := queueOf(e)
		for p := engine.PartitionID(0); q.leaf != nil && int(p) < len(q.in); p++ {
			a.catchUpUsers(q.leaf, p)
			a.checkTotals(q, p)
			if a.checkDemand(q, p); q.leaf.hasTenants {
				a.checkPrecedence(q, p)
			}
		}
	}
}

// Observe requires a key to forget until when it wants no more, after each change that could shorten that.
func (a audited) Observe(e *engine.Event) {
	var asks []*engine.Ask
	switch {
	case e.Kind == engine.AskChanged && e.Count > 0:
		asks = []*engine.Ask{e.Ask}
	case e.Kind == engine.AppMoved:
		asks = e.App.Asks
	}
	for _, ask := range asks {
		if ask.Reservations > 0 {
			keyOf(ask).wantsMoreAt = never
		}
	}
	a.scheduler.Observe(e)
	for _, ask := range asks {
		if ask.Reservations > 0 && keyOf(ask).wantsMoreAt == never {
			a.t.Fatalf("at %d ms %s is still taken to want no more", a.cluster.Now, e.App.Job.Spec.Name)
		}
	}
}

func (a audited) checkTotals(q *queue, p engine.PartitionID) {
	var used, counted, pending, masters, wantPending, wantMasters resource.Vector
	for _, u := range q.leaf.byName {
		used, pending, masters = used.Add(u.in[p].used), pending.Add(u.in[p].pending), masters.Add(u.in[p].amUsed)
		if u.counted {
			counted = counted.Add(u.in[p].used)
		}
	}
	for each := range q.engine.Apps() {
		app := appOf(each)
		if app.state == active && app.am.Partition == p {
			wantMasters = wantMasters.Add(app.am.Size)
		}
		for _, ask := range each.Live {
			if app.state == active && ask.Partition == p {
				wantPending = wantPending.Add(ask.Size.Times(int64(ask.Count)))
			}
		}
	}
	in := &q.leaf.in[p]
	got := []resource.Vector{used, in.countedUsed, pending, masters, in.amUsed}
	if want := []resource.Vector{q.in[p].used(), counted, wantPending, wantMasters, wantMasters}; !slices.Equal(got, want) {
		a.t.Fatalf("at %d ms %s has the totals %v in partition %d, want %v", a.cluster.Now, q.Path, got, p, want)
	}
}

// checkDemand requires each user with something pending to be listed, or else to be counted and to hold nothing.
func (a audited) checkDemand(q *queue, p engine.PartitionID) {
	d, got, want := &q.leaf.in[p].demand, map[resource.Vector]int64{}, map[resource.Vector]int64{}
	for _, t := range d.alike {
		got[t.pending] += t.users
	}
	for _, u := range q.leaf.byName {
		if own := &u.in[p]; !own.pending.IsZero() && !slices.Contains(d.particular, u) {
			if want[own.pending]++; u.weight != 1 || !own.used.IsZero() {
				a.t.Fatalf("at %d ms %s only counts %s, who has the weight %v and holds %v", a.cluster.Now, q.Path, u.name, u.weight, own.used)
			}
		}
	}
	if !maps.Equal(got, want) {
		a.t.Fatalf("at %d ms %s counts the users %v in partition %d, want %v", a.cluster.Now, q.Path, got, p, want)
	}
}

// checkPrecedence takes the applications one at a time, as the rule reads.
func (a audited) checkPrecedence(q *queue, p engine.PartitionID) {
	rest := slices.Clone(q.leaf.runnable.apps)
	slices.SortFunc(rest, func(x, y *app) int {
		if q.leaf.byUsage {
			return x.serviceRank().compare(y.serviceRank())
		}
		return x.fifoRank().compare(y.fifoRank())
	})
	goesBefore := func(x, y *app) bool {
		held := func(of *app) resource.Vector { return of.user.in[p].used.Sub(of.user.in[p].amUsed) }
		return cmp.Or(a.calc.Compare(a.total, held(x), held(y)), x.engine.Job.Number-y.engine.Job.Number) < 0
	}
	for got := range a.byPrecedence(q.leaf, p, func(*user) bool { return true }) {
		next, seen := 0, map[*user]bool{}
		for i, each := range rest {
			if q.leaf.byUsage && !seen[each.user] && goesBefore(each, rest[next]) {
				next = i
			}
			seen[each.user] = true
		}
		if got != rest[next] {
			a.t.Fatalf("at %d ms %s puts %s where %s belongs", a.cluster.Now, q.Path, got.engine.Job.Spec.Name, rest[next].engine.Job.Spec.Name)
		}
		rest = slices.Delete(rest, next, next+1)
	}
	if len(rest) > 0 {
		a.t.Fatalf("at %d ms %s leaves out %d applications", a.cluster.Now, q.Path, len(rest))
	}
}
