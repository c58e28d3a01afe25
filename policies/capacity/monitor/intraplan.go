package monitor

import (
	"slices"

	"clusterreplay/resource"
)

// This file is FifoIntraQueuePreemptionPlugin's plan for a leaf: who takes, who gives, and how much.

// setIdeals hands out what the leaf keeps, by precedence, each user up to the limit.
func (m *Monitor) setIdeals(leaf *leafPlan) {
	row, first := leaf.row, true
	pool := row.Used.Sub(row.Owed).Sub(m.scheduler.Masters(row.queue, row.partition))
	leaf.takers = leaf.takers[:0]
	for t := range m.tenantsOf(leaf) {
		if !m.aboveZero(pool) || (m.IntraQueue.Conservative && !m.calc.AllPositive(pool)) {
			m.Stalls.IntraConservative = m.Stalls.IntraConservative || (first && m.aboveZero(pool))
			return
		}
		u := leaf.findUser(t)
		first, t.picked = false, leaf.picked[t.App]
		if u.picked, u.sated = u.picked.Add(t.picked), m.compare(u.got, u.limit) >= 0; u.sated {
			continue
		}
		keeps := t.Used.Sub(t.AM).Sub(t.picked)
		t.ideal = m.lesser(pool, m.lesser(keeps.Add(t.Pending), u.limit.Sub(u.got)))
		u.got, pool = u.got.Add(t.ideal), pool.SubFloor(t.ideal)
		if want := t.ideal.Sub(keeps); m.compare(t.ideal, keeps) > 0 && m.aboveZero(want) {
			leaf.takers = append(leaf.takers, taker{u, t.Priority, want})
		}
	}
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
			leaf.findUser(t)
			leaf.donors = append(leaf.donors, t)
		}
	}
}

// match moves each taker's want to the donors that it may take from.
func (m *Monitor) match(leaf *leafPlan) {
	for _, taker := range leaf.takers {
		for _, donor := range leaf.donors {
			if taker.want.IsZero() {
				break
			}
			if spare := m.spareFor(&taker, donor); m.aboveZero(spare) {
				moved := m.lesser(taker.want, spare)
				taker.want, donor.gives = taker.want.Sub(moved), donor.gives.Add(moved)
			}
		}
	}
}

func (m *Monitor) spareFor(taker *taker, donor *Tenant) resource.Vector {
	u, sameUser := donor.user, donor.user == taker.user
	if (sameUser && donor.Priority >= taker.priority) || (!sameUser && !u.over && m.IntraQueue.UserLimitFirst) ||
		m.compare(donor.surplus, donor.gives) <= 0 {
		return zero
	}
	spare := donor.surplus.Sub(donor.gives)
	if !sameUser && u.over && donor.Priority == taker.priority {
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
