package monitor

import (
	"cmp"
	"slices"

	"clusterreplay/engine"
)

// pickForReservations is ReservedContainerCandidatesSelector: it clears reserved nodes, the cheapest first,
// of containers whose leaves owe that much. Whose reservation it is makes no difference.
func (m *Monitor) pickForReservations() {
	m.rule = ReservationRoom
	if m.plan(planMode{reserved: true}); len(m.debtors) == 0 {
		return
	}
	for _, row := range m.debtors {
		row.quota, row.hasQuota = row.Owed, true
	}
	type clearable struct {
		node *engine.Node
		cost float32
	}
	var nodes []clearable
	for _, n := range m.cluster.Nodes {
		if victims, ok := m.clear(n, false); ok {
			lost := zero
			for _, k := range victims {
				lost = lost.Add(working(k))
			}
			nodes = append(nodes, clearable{n, m.calc.Ratio(lost, n.Reservation.Size)})
		}
	}
	slices.SortStableFunc(nodes, func(a, b clearable) int { return cmp.Compare(a.cost, b.cost) })
	for _, c := range nodes {
		victims, ok := m.clear(c.node, true)
		for _, k := range victims {
			if row := m.table.rowOf(k); ok {
				m.pick(k, working(k), c.node.Reservation.App.Queue)
			} else {
				row.quota = row.quota.Add(working(k)) // the budget gets nothing back
			}
		}
	}
}

// clear returns the containers, not picked before, that count toward room for a node's reservation, and whether
// they are enough. Unless it is for real, quotas and budget stay as they are.
func (m *Monitor) clear(n *engine.Node, forReal bool) (victims []*engine.Container, enough bool) {
	if n.Reservation == nil {
		return nil, false
	}
	room := n.Free
	var candidates []*engine.Container
	for k := range n.Containers() {
		if room = room.Add(k.Leaving()); m.scheduler.Killable(k) {
			room = room.Add(working(k))
		} else if !k.IsAM && m.table.rowOf(k).hasQuota && !working(k).IsZero() {
			candidates = append(candidates, k)
		}
	}
	if m.calc.Fits(n.Reservation.Size, room) {
		return nil, false
	}
	slices.SortFunc(candidates, newestFirst)
	for _, k := range candidates {
		row, size := m.table.rowOf(k), working(k)
		if !m.calc.Fits(size, row.quota) || !m.calc.Fits(size, m.budget) {
			continue
		}
		if forReal {
			row.quota, m.budget = row.quota.Sub(size), m.budget.Sub(size)
		}
		if !m.picked(k) {
			victims = append(victims, k)
		}
		if room = room.Add(size); m.calc.Fits(n.Reservation.Size, room) {
			return victims, true
		}
	}
	return victims, false
}
