package monitor

import (
	"iter"
	"slices"

	"clusterreplay/engine"
	"clusterreplay/internal/slab"
	"clusterreplay/policies/internal/ranking"
	"clusterreplay/resource"
)

// Tenant is an application as the intra-queue selector sees it in one partition.
type Tenant struct {
	App            *engine.App
	Priority, User int // its job's

	// Its precedence, by these in turn, the smallest first.
	Held        resource.Vector
	Turn, Order ranking.Key

	Used, Pending resource.Vector
	AM            resource.Vector // its ApplicationMaster charge, unless that is yet to be granted
	// UserUsed, with reservations, and UserAM, the charges of the active applications, are its user's.
	UserUsed, UserAM resource.Vector
	UserLimit        resource.Vector
	UserIsOver       bool

	user                          *tenantUser
	picked, ideal, surplus, gives resource.Vector
}

type tenantUser struct {
	net, limit  resource.Vector // both without its ApplicationMasters
	over, spent bool
	got, picked resource.Vector
	sated       bool            // what it got has reached the limit
	left        resource.Vector // of its usage, as picks are made
}

// taker is an application whose ideal is more than it keeps.
type taker struct {
	user     *tenantUser
	priority int
	want     resource.Vector
}

// leafPlan is FifoIntraQueuePreemptionPlugin's work on one leaf in one partition.
type leafPlan struct {
	row     *Row
	holders []Tenant
	ordered []*Tenant // the same, by precedence
	takers  []taker   // likewise
	donors  []*Tenant // those with a surplus, in reverse precedence

	users    slab.Table[tenantUser]
	userOf   map[int]*tenantUser
	picked   map[*engine.App]resource.Vector
	hasGhost bool // among those picks, and its application may hold nothing
}

func newLeafPlan() *leafPlan {
	return &leafPlan{userOf: map[int]*tenantUser{}, picked: map[*engine.App]resource.Vector{}}
}

// listHolders starts a plan.
func (m *Monitor) listHolders(leaf *leafPlan, row *Row, earlier []Pick) {
	leaf.row, leaf.hasGhost, leaf.ordered = row, false, leaf.ordered[:0]
	clear(leaf.userOf)
	clear(leaf.picked)
	for i := range earlier {
		if k := earlier[i].container(); k.Asked == row.partition && k.App.Queue == row.queue.Engine {
			leaf.picked[k.App], leaf.hasGhost = leaf.picked[k.App].Add(earlier[i].Why.Amount), leaf.hasGhost || IsGhost(k)
		}
	}
	leaf.holders = m.scheduler.Holding(leaf.holders[:0], row.queue, row.partition)
	for i := range leaf.holders {
		leaf.ordered = append(leaf.ordered, &leaf.holders[i])
	}
	slices.SortFunc(leaf.ordered, m.comparePrecedence)
}

func (leaf *leafPlan) findUser(t *Tenant) *tenantUser {
	if t.user = leaf.userOf[t.User]; t.user == nil {
		t.user = leaf.users.Reach(int32(len(leaf.userOf)))
		*t.user = tenantUser{net: t.UserUsed.Sub(t.UserAM), limit: t.UserLimit.Sub(t.UserAM), over: t.UserIsOver, left: t.UserUsed}
		leaf.userOf[t.User] = t.user
	}
	return t.user
}

func (m *Monitor) comparePrecedence(a, b *Tenant) int {
	if a.Held != b.Held {
		if order := m.compare(a.Held, b.Held); order != 0 {
			return order
		}
	}
	if a.Turn != b.Turn {
		return a.Turn.Compare(b.Turn)
	}
	return a.Order.Compare(b.Order)
}

// tenantsOf yields a leaf's runnable applications by precedence, but for those that can play no part.
func (m *Monitor) tenantsOf(leaf *leafPlan) iter.Seq[*Tenant] {
	return func(yield func(*Tenant) bool) {
		wanted := func(user int) bool {
			u := leaf.userOf[user]
			return u == nil || !u.sated || leaf.hasGhost || m.cluster.SkipNothing
		}
		holders := leaf.ordered
		for t := range m.scheduler.Waiting(leaf.row.queue, leaf.row.partition, wanted) {
			for ; len(holders) > 0 && m.comparePrecedence(holders[0], t) < 0; holders = holders[1:] {
				if !yield(holders[0]) {
					return
				}
			}
			if !yield(t) {
				return
			}
		}
		slices.Values(holders)(yield)
	}
}
