// Package monitor is the Capacity Scheduler's preemption: Hadoop's ProportionalCapacityPreemptionPolicy.
//
// A round reads a table of queue figures, plans what each queue ought to hold (plan.go), has up to five selectors
// pick victims, and returns what to do with them (watch.go). It never allocates, and it changes no container itself.
package monitor

import (
	"iter"

	"clusterreplay/engine"
	"clusterreplay/resource"
	"clusterreplay/settings/capacityfile"
)

// Scheduler is what the selectors ask of the allocator, beyond the table.
type Scheduler interface {
	// Holders yields the leaf's applications that hold something, the one that would be served last first.
	Holders(leaf *Queue) iter.Seq[*engine.App]
	// Borrowers returns the leaf's containers in a partition that asked for the default one. The monitor may sort them.
	Borrowers(leaf *Queue, p engine.PartitionID) []*engine.Container
	// Killable reports whether lazy preemption has marked the container.
	Killable(*engine.Container) bool
	// Move takes a reservation to another node. It is the one action that cannot wait for the round's end.
	Move(reservation *engine.Container, to *engine.Node)
	// Census sums up the leaf's runnable applications.
	Census(leaf *Queue) Census
	// Holding appends the leaf's applications that hold something, as seen in one partition.
	Holding(to []Tenant, leaf *Queue, p engine.PartitionID) []Tenant
	// Waiting yields its other runnable ones by precedence, each good until the next. It may leave out users who are not wanted.
	Waiting(leaf *Queue, p engine.PartitionID, wanted func(user int) bool) iter.Seq[*Tenant]
	// AnyOverLimit reports whether some user of the leaf is over the limit in a partition.
	AnyOverLimit(leaf *Queue, p engine.PartitionID) bool
	// Masters returns the leaf's charges for ApplicationMasters in a partition.
	Masters(leaf *Queue, p engine.PartitionID) resource.Vector
	// UserLimit returns the most that the application's user may hold in a partition, counting all of the leaf's users.
	UserLimit(*engine.App, engine.PartitionID) resource.Vector
}

// Monitor runs the rounds of one cluster.
type Monitor struct {
	// VictimOrder, unless nil, replaces the order in which an indebted leaf's containers are tried.
	VictimOrder func(a, b *engine.Container) int
	// Stalls says where Hadoop's own rules have kept preemption from working, so far.
	Stalls Stalls

	capacityfile.Monitor
	calc      resource.Calculator
	cluster   *engine.Cluster
	scheduler Scheduler
	table     *Table
	notes     notes

	// The rest is of the round at hand.
	round      int64
	budget     resource.Vector
	fullBudget resource.Vector
	rule       Rule
	picks      []Pick
	debts      debts
	debtors    []*Row
	served     [][]*Row // by partition: the queues that were hungry
	outcome    Outcome
	hungry     hungryQueues
	intra      intraScratch
}

// Stalls are the oddities of Hadoop's monitor that a run has met.
type Stalls struct {
	// OverBudget is the size of a container that was spared only because no round's budget can hold it.
	OverBudget resource.Vector
	// Conservative and IntraConservative: a debt was left whole because it lacked one of the resource types.
	Conservative, IntraConservative bool
	// BalanceExpired: a warning of the balancing selector ran out before its wait was over.
	BalanceExpired bool
}

// Rule names a selector in the tables.
type Rule string

// The selectors, in the order in which they run.
const (
	QueuePriority   Rule = "queue-priority"
	ReservationRoom Rule = "room-for-reservation"
	OverIdeal       Rule = "over-ideal-share"
	Balance         Rule = "balance"
	IntraQueue      Rule = "intra-queue"
)

// New returns a monitor that reads the table at each round.
func New(config *capacityfile.Config, c *engine.Cluster, table *Table, s Scheduler) *Monitor {
	return &Monitor{
		Monitor:   config.Monitor,
		calc:      config.Calculator,
		cluster:   c,
		scheduler: s,
		table:     table,
		debts:     debts{in: make([]resource.Vector, len(c.Partitions))},
		served:    make([][]*Row, len(c.Partitions)),
	}
}

// Round decides what to do now. previous is the time of the round before, whether or not that was skipped.
// The Outcome is valid until the next round.
func (m *Monitor) Round(previous engine.Time) *Outcome {
	m.begin()
	if m.QueuePriority.Enabled {
		m.pickByQueuePriority()
	}
	if m.ClearNodes {
		m.pickForReservations()
	}
	m.pickDownToIdeal(OverIdeal, planMode{reserved: m.PlanReserved})
	if mode := m.cluster.Eviction.Mode; mode == engine.Suspend || mode == engine.Shrink {
		m.table.reviewWaivers(&m.calc)
	}
	if m.Balance.Enabled {
		m.pickDownToIdeal(Balance, planMode{balance: true})
	}
	if m.IntraQueue.Enabled {
		m.pickInsideLeaves()
	}
	if m.ObserveOnly {
		m.outcome.Drops = m.outcome.Drops[:0]
	} else {
		m.warnOrKill(previous)
	}
	return &m.outcome
}

func (m *Monitor) begin() {
	m.round++
	m.table.order()
	m.fullBudget = m.table.Total.Scale(m.Budget)
	m.budget, m.picks = m.fullBudget, m.picks[:0]
	o := &m.outcome
	o.Warnings, o.Drops, o.Kills, o.IdleUntil = o.Warnings[:0], o.Drops[:0], o.Kills[:0], engine.Never
	for p, total := range m.table.Totals {
		m.served[p] = m.served[p][:0]
		m.prepare(&m.table.Root.In[p], total)
	}
}

// The selectors compare amounts by their shares of the whole cluster.

func (m *Monitor) compare(a, b resource.Vector) int { return m.calc.Compare(m.table.Total, a, b) }
func (m *Monitor) aboveZero(v resource.Vector) bool { return m.calc.AboveZero(m.table.Total, v) }

func (m *Monitor) lesser(a, b resource.Vector) resource.Vector {
	return m.calc.Lesser(m.table.Total, a, b)
}

var zero resource.Vector
