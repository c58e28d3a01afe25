package monitor

import (
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// pickInsideLeaves is IntraQueueCandidatesSelector: applications of higher priority, or of users under their limit,
// take from others in the same leaf. All leaves are planned, against the same budget, before any is picked from.
func (m *Monitor) pickInsideLeaves() {
	m.rule = IntraQueue
	m.intra.used = 0
	earlier := byApp(m.picks)
	for _, p := range m.table.hashed {
		for _, row := range m.served[p] {
			m.examine(row, earlier)
		}
	}
	for _, leaf := range m.intra.leaves[:m.intra.used] {
		// Every application is credited with all of the leaf's picks, whichever they came from.
		for i := range earlier {
			if m.table.rowOf(earlier[i].container()) == leaf.row {
				for _, t := range leaf.donors {
					m.credit(&t.gives, &earlier[i])
				}
			}
		}
	}
	for _, leaf := range m.intra.leaves[:m.intra.used] {
		m.collectInside(leaf)
	}
}

// Census is a leaf's runnable applications in short.
type Census struct {
	Apps, Users       int
	Any               *engine.App
	SeveralPriorities bool // may be true although they now have only one
}

// intraScratch keeps the selector's memory from round to round.
type intraScratch struct {
	leaves []*leafPlan
	used   int
}

// examine plans a leaf, unless it is to be left alone.
func (m *Monitor) examine(row *Row, earlier []Pick) {
	p, total := row.partition, m.table.Totals[row.partition]
	utilisation := m.calc.Divide(total, row.Used, m.calc.Greater(total, row.Guaranteed, m.calc.Unit))
	if utilisation < m.IntraQueue.Threshold {
		return
	}
	census := m.scheduler.Census(row.queue)
	if census.Apps < 2 {
		return
	}
	m.scheduler.UserLimit(census.Any, p) // Hadoop reads it here, and a limit that is read is stored
	if settings := row.queue.Settings; settings.Protected || settings.IntraProtected {
		return
	}
	if row.examinedIn = m.round; !m.couldMatch(row, census) {
		return
	}
	scratch := &m.intra
	if scratch.used == len(scratch.leaves) {
		scratch.leaves = append(scratch.leaves, newLeafPlan())
	}
	leaf := scratch.leaves[scratch.used]
	scratch.used++
	m.listHolders(leaf, row, earlier)
	m.setIdeals(leaf)
	m.setSurpluses(leaf)
	m.match(leaf)
}

// couldMatch spares a leaf the planning, when no application could take from another. A taker has something
// pending; its donor is its own user's with a lower priority, or another user's, who under userlimit_first must be over the limit.
func (m *Monitor) couldMatch(row *Row, census Census) bool {
	if row.queue.Engine.In[row.partition].Pending.IsZero() {
		return false
	}
	return census.SeveralPriorities || (census.Users > 1 && (!m.IntraQueue.UserLimitFirst || m.scheduler.AnyOverLimit(row.queue, row.partition)))
}

// collectInside picks from the donors. What one of them gives does not limit what it loses: the debt is the leaf's.
func (m *Monitor) collectInside(leaf *leafPlan) {
	debt := zero
	for _, t := range leaf.donors {
		debt = debt.Add(t.gives)
	}
	m.debts.reset(m.IntraQueue.Conservative)
	m.debts.gainer = func(engine.PartitionID) *engine.Queue { return leaf.row.queue.Engine }
	m.openDebt(leaf.row.partition, debt)
	for _, t := range slices.DeleteFunc(leaf.donors, func(t *Tenant) bool { return t.gives.IsZero() }) {
		for k := range m.victimsOf(t.App) {
			if m.debts.open == 0 {
				return
			}
			if !m.available(k) || k.IsAM {
				continue
			}
			amount := m.amountFrom(k, m.debts.in[leaf.row.partition])
			if m.wouldFallToLimit(k, t.user.left.Sub(amount)) {
				break
			}
			if m.try(k) {
				t.user.left = t.user.left.Sub(amount)
			}
		}
	}
}

// wouldFallToLimit reports whether userlimit_first spares a container, given what its user would be left with.
func (m *Monitor) wouldFallToLimit(k *engine.Container, left resource.Vector) bool {
	return m.IntraQueue.UserLimitFirst && m.table.rowOf(k).examinedIn == m.round &&
		m.compare(left, m.scheduler.UserLimit(k.App, k.Partition)) <= 0
}
