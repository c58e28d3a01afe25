package monitor

import (
	"slices"
	"sort"

	"clusterreplay/engine"
)

// pickByQueuePriority is QueuePriorityContainerCandidateSelector: an old reservation of a leaf under its guarantee clears
// its node of leaves of lower rank. It heeds neither the plan, nor the victims' guarantees, nor disable_preemption.
func (m *Monitor) pickByQueuePriority() {
	m.rule = QueuePriority
	var reservations []*engine.Container
	for _, n := range m.cluster.Nodes {
		if k := n.Reservation; k != nil && m.table.queueOf(k).outranksSome() {
			reservations = append(reservations, k)
		}
	}
	if len(reservations) == 0 {
		return
	}
	m.sortBySeniority(reservations)
	touched := map[*engine.Node]bool{}
	for _, k := range reservations {
		if ripe := k.Start + m.QueuePriority.Delay; ripe > m.cluster.Now {
			m.outcome.IdleUntil = min(m.outcome.IdleUntil, ripe)
			continue
		}
		row := m.table.rowOf(k)
		if m.compare(row.Used.Sub(row.Reserved).Add(row.claimed), row.Guaranteed) >= 0 {
			continue
		}
		victims, ok := m.outrankedOn(k.Node, k, touched)
		if !ok {
			m.moveElsewhere(k, touched)
			continue
		}
		for _, victim := range victims {
			m.pick(victim, working(victim), k.App.Queue)
			m.budget = m.budget.Sub(working(victim))
		}
		touched[k.Node], row.claimed = true, row.claimed.Add(k.Size)
	}
}

// outrankedOn returns the victims that would make room for a reservation on a node, if there are enough.
func (m *Monitor) outrankedOn(n *engine.Node, reservation *engine.Container, touched map[*engine.Node]bool) (victims []*engine.Container, ok bool) {
	if touched[n] {
		return nil, false
	}
	lack, budget, leaf := reservation.Size.Sub(n.Free), m.budget, m.table.queueOf(reservation)
	for k := range n.Containers() {
		if lack = lack.Sub(k.Leaving()); m.picked(k) {
			lack = lack.Sub(working(k))
		}
	}
	if m.calc.Fits(lack, zero) {
		return nil, true
	}
	running := slices.Collect(n.Containers())
	m.sortBySeniority(running)
	for _, k := range running {
		size := working(k)
		if m.picked(k) || k.IsAM || size.IsZero() || !leaf.outranks(m.table.queueOf(k)) || m.compare(budget, size) < 0 {
			continue
		}
		victims, budget, lack = append(victims, k), budget.Sub(size), lack.Sub(size)
		if m.calc.Fits(lack, zero) {
			return victims, true
		}
	}
	return nil, false
}

// moveElsewhere takes a reservation, once in its life, to the first node that could be cleared for it.
func (m *Monitor) moveElsewhere(k *engine.Container, touched map[*engine.Node]bool) {
	if !m.QueuePriority.MayMove || m.notes.of(k).moved || k.Asked != k.Partition {
		return
	}
	for _, n := range m.cluster.Nodes {
		if n.Reservation != nil || n.Partition != k.Asked || n.State == engine.Gone {
			continue
		}
		if _, ok := m.outrankedOn(n, k, touched); ok {
			touched[n], m.notes.of(k).moved = true, true
			m.scheduler.Move(k, n)
			return
		}
	}
}

// outranks compares two leaves' branches just below their lowest common ancestor.
func (q *Queue) outranks(other *Queue) bool {
	for q.parent != other.parent {
		if q.depth >= other.depth {
			q = q.parent
		} else {
			other = other.parent
		}
	}
	return q.rank > other.rank
}

func (q *Queue) outranksSome() bool {
	for ; q.parent != nil; q = q.parent {
		if q.parent.Settings.ByPriority && slices.ContainsFunc(q.parent.In[0].children, func(row *Row) bool { return row.queue.rank < q.rank }) {
			return true
		}
	}
	return false
}

// sortBySeniority puts higher leaves first, and otherwise older containers. That is not transitive
// across a tree, so only Java's own binary insertion for short lists gives Hadoop's result.
func (m *Monitor) sortBySeniority(list []*engine.Container) {
	ahead := func(a, b *engine.Container) bool {
		qa, qb := m.table.queueOf(a), m.table.queueOf(b)
		return qa.outranks(qb) || (!qb.outranks(qa) && a.Start < b.Start)
	}
	if len(list) < 2 {
		return
	}
	run, falling := 2, ahead(list[1], list[0])
	for run < len(list) && ahead(list[run], list[run-1]) == falling {
		run++
	}
	if falling {
		slices.Reverse(list[:run])
	}
	for ; run < len(list); run++ {
		k := list[run]
		at := sort.Search(run, func(i int) bool { return ahead(k, list[i]) })
		copy(list[at+1:run+1], list[at:run])
		list[at] = k
	}
}
