package monitor

import (
	"cmp"
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
	"clusterreplay/settings/capacityfile"
)

// Tenant is an application as the intra-queue selector sees it in one partition.
type Tenant struct {
	App          *engine.App
	Priority     int
	Number, User int       // its job's
	Service      [2]uint64 // its place in the order of service, smallest first

	Used, Pending resource.Vector
	AM            resource.Vector // its ApplicationMaster charge, unless that is yet to be granted
	// UserUsed, with reservations, and UserAM, the charges of the active applications, are its user's.
	UserUsed, UserAM resource.Vector

	user                                *tenantUser
	turn                                int
	picked, ideal, want, surplus, gives resource.Vector
}

type tenantUser struct {
	net, limit  resource.Vector // both without its ApplicationMasters
	over, spent bool
	got, picked resource.Vector
	left        resource.Vector // of its usage, as picks are made
}

// leafPlan is FifoIntraQueuePreemptionPlugin's work on one leaf in one partition.
type leafPlan struct {
	row     *Row
	tenants []Tenant
	ordered []*Tenant // by precedence
	donors  []*Tenant // those with a surplus, in reverse precedence
	userOf  map[int]*tenantUser
	masters resource.Vector // all users' charges
	picked  map[*engine.App]resource.Vector
}

func (m *Monitor) listTenants(leaf *leafPlan, earlier []Pick, first int) {
	p := leaf.row.partition
	leaf.tenants = m.scheduler.Tenants(leaf.tenants[:0], leaf.row.queue, p, first)
	leaf.ordered, leaf.masters, leaf.picked = leaf.ordered[:0], m.scheduler.Masters(leaf.row.queue, p), map[*engine.App]resource.Vector{}
	clear(leaf.userOf)
	for i := range earlier {
		if k := earlier[i].container(); k.Asked == p && k.App.Queue == leaf.row.queue.Engine {
			leaf.picked[k.App] = leaf.picked[k.App].Add(earlier[i].Why.Amount)
		}
	}
	for i := range leaf.tenants {
		t := &leaf.tenants[i]
		if t.user = leaf.userOf[t.User]; t.user == nil {
			net, limit := t.UserUsed.Sub(t.UserAM), m.scheduler.UserLimit(t.App, p).Sub(t.UserAM)
			t.user = &tenantUser{net: net, limit: limit, over: m.compare(net, limit) > 0, left: t.UserUsed}
			leaf.userOf[t.User] = t.user
		}
		leaf.ordered = append(leaf.ordered, t)
	}
	if m.goesByUsage(leaf) {
		m.sortByUsage(leaf.ordered)
		return
	}
	slices.SortFunc(leaf.ordered, func(a, b *Tenant) int {
		if a.Priority != b.Priority {
			return cmp.Compare(b.Priority, a.Priority)
		}
		return a.Number - b.Number
	})
}

func (m *Monitor) goesByUsage(leaf *leafPlan) bool {
	return leaf.row.queue.Settings.Ordering == capacityfile.Fair && m.IntraQueue.UserLimitFirst
}

// sortByUsage puts users who hold less first, and one user's applications in the order of service. Between users who
// hold the same, the next application that was submitted earlier goes first. Hadoop's own comparison is inconsistent there.
func (m *Monitor) sortByUsage(tenants []*Tenant) {
	byUsage := func(a, b *Tenant) int {
		if a.user == b.user {
			return 0
		}
		return m.compare(a.user.net, b.user.net)
	}
	slices.SortFunc(tenants, func(a, b *Tenant) int {
		if a.user != b.user {
			return a.User - b.User
		}
		return slices.Compare(a.Service[:], b.Service[:])
	})
	// Merging the users' lists by their heads is sorting by the latest submission so far in each list.
	for i, t := range tenants {
		if t.turn = t.Number; i > 0 && tenants[i-1].user == t.user {
			t.turn = max(t.turn, tenants[i-1].turn)
		}
	}
	slices.SortStableFunc(tenants, func(a, b *Tenant) int { return cmp.Or(byUsage(a, b), cmp.Compare(a.turn, b.turn)) })
}

// setIdeals hands out what the leaf keeps, by precedence, each user up to the limit.
// It reports whether that was used up before the last of the first so many tenants.
func (m *Monitor) setIdeals(leaf *leafPlan, first int) (usedUp bool) {
	pool := leaf.row.Used.Sub(leaf.row.Owed).Sub(leaf.masters)
	for i, t := range leaf.ordered[:min(first, len(leaf.ordered))] {
		if leaf.row.ideals = i; !m.aboveZero(pool) || (m.IntraQueue.Conservative && !m.calc.AllPositive(pool)) {
			m.Stalls.IntraConservative = m.Stalls.IntraConservative || (t == leaf.ordered[0] && m.aboveZero(pool))
			return true
		}
		u := t.user
		t.picked = leaf.picked[t.App]
		if u.picked = u.picked.Add(t.picked); m.compare(u.got, u.limit) >= 0 {
			continue
		}
		keeps := t.Used.Sub(t.AM).Sub(t.picked)
		t.ideal = m.lesser(pool, m.lesser(keeps.Add(t.Pending), u.limit.Sub(u.got)))
		u.got, pool = u.got.Add(t.ideal), pool.SubFloor(t.ideal)
		if m.compare(t.ideal, keeps) > 0 {
			t.want = t.ideal.Sub(keeps)
		}
	}
	return false
}

// setSurpluses finds what the last applications hold beyond their ideals, up to the leaf's limit for a round.
func (m *Monitor) setSurpluses(leaf *leafPlan) {
	row, limit := leaf.row, zero
	if most := row.Guaranteed.Scale(m.IntraQueue.Limit); m.compare(most, row.Owed) > 0 {
		limit = most.Sub(row.Owed)
	}
	limit, leaf.donors = m.lesser(limit, m.budget), leaf.donors[:0]
	for _, t := range slices.Backward(leaf.ordered) {
		if !m.aboveZero(limit) {
			return
		}
		if !m.aboveZero(t.Used) {
			continue
		}
		beyond := t.Used.Sub(t.ideal).SubFloor(t.picked).SubFloor(t.AM)
		if m.IntraQueue.UserLimitFirst {
			beyond = beyond.SubFloor(m.calc.Unit)
		}
		t.surplus = m.lesser(m.calc.Greater(m.table.Total, beyond, zero), limit)
		if limit = limit.SubFloor(t.surplus); m.aboveZero(t.surplus) {
			leaf.donors = append(leaf.donors, t)
		}
	}
}

// match moves each taker's want to the donors that it may take from.
func (m *Monitor) match(leaf *leafPlan) {
	for _, taker := range leaf.ordered {
		if !m.aboveZero(taker.want) {
			continue
		}
		for _, donor := range leaf.donors {
			if taker.want.IsZero() {
				break
			}
			if spare := m.spareFor(taker, donor); m.aboveZero(spare) {
				moved := m.lesser(taker.want, spare)
				taker.want, donor.gives = taker.want.Sub(moved), donor.gives.Add(moved)
			}
		}
	}
}

func (m *Monitor) spareFor(taker, donor *Tenant) resource.Vector {
	u, sameUser := donor.user, donor.user == taker.user
	if (sameUser && donor.Priority >= taker.Priority) || (!sameUser && !u.over && m.IntraQueue.UserLimitFirst) ||
		m.compare(donor.surplus, donor.gives) <= 0 {
		return zero
	}
	spare := donor.surplus.Sub(donor.gives)
	if !sameUser && u.over && donor.Priority == taker.Priority {
		above := zero
		if !u.spent {
			above = u.net.Sub(u.picked).Sub(u.limit)
		}
		if m.compare(above, spare) < 0 {
			spare, u.spent = above, true
		}
	}
	return spare
}
