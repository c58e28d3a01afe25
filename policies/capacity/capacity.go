// Package capacity makes the decisions of Hadoop YARN 3.4.1's Capacity Scheduler.
//
// A job is placed and sized (placement.go, admission.go) and waits until the limits on ApplicationMasters let it in
// (activation.go). A node's heartbeat (heartbeat.go) is offered down the queue tree (descent.go), past the user limit
// (userlimit.go), to one application (grant.go). Preemption is in the subpackage monitor; round.go feeds and obeys it.
//
// The rest keeps that fast: observe.go keeps totals and orders (siblings.go, line.go, walk.go, demand.go,
// precedence.go) up to date as the cluster changes, and sweep.go leaves out the heartbeats that would do nothing.
package capacity

import (
	"slices"

	"clusterreplay/engine"
	"clusterreplay/policies/capacity/monitor"
	"clusterreplay/policies/internal/ranking"
	"clusterreplay/policies/internal/runnable"
	"clusterreplay/resource"
	"clusterreplay/settings"
	"clusterreplay/settings/capacityfile"
)

// Definition is --policy capacity.
var Definition = With("capacity", "Hadoop's Capacity Scheduler, with its proportional preemption monitor", nil)

var _ interface {
	engine.Admitter
	engine.Sizer
	engine.Limiter
	engine.Observer
	engine.Anticipator
	engine.Rounder
	engine.Skipper
	engine.Resumer
	engine.KillDeferrer
	engine.Adviser
} = (*scheduler)(nil)

var zero resource.Vector

// scheduler is the policy of one run.
type scheduler struct {
	calc    resource.Calculator
	cluster *engine.Cluster
	config  *capacityfile.Config
	steps   Steps
	// still is set for a snapshot: containers are placed, not granted, and every application is active.
	still bool

	root     *queue
	total    resource.Vector   // of the cluster, in the types that are declared
	whole    resource.Ruler    // compares by shares of that
	totals   []resource.Vector // by partition
	shared   []engine.PartitionID
	smallest []resource.Vector // by partition: of any node that it has had, in each type
	biggest  resource.Vector   // of any node, in each type; zero when out of date

	targets  map[string]string // of mappings: the full path for each as written
	parallel *runnable.Limiter
	apps     int // unfinished
	arrivals arrivals
	haunted  map[*engine.Job]bool // those with a monitor.Ghost, which outlives them
	members  members
	spare    []*app // to use again

	offer      offer
	nodes      nodeIndex
	containers []containerState // by Slot

	table      *monitor.Table
	monitor    *monitor.Monitor
	changed    []*queue // since the last round
	stalls     stalls
	prefetched int64 // keeps the reads from being optimised away

	walks struct {
		offer, rival, activation walk
		victims, tenants         ranking.Heap
	}
}

func newScheduler(c *engine.Cluster, config *capacityfile.Config, steps Steps) *scheduler {
	s := &scheduler{calc: config.Calculator, cluster: c, config: config, steps: steps, table: monitor.NewTable(c.Partitions)}
	s.members.appPlaces = make([]ranking.Places, len(c.Partitions))
	s.haunted = map[*engine.Job]bool{}
	s.totals, s.targets = s.table.Totals, map[string]string{}
	s.monitor = monitor.New(config, c, s.table, view{s})
	s.monitor.VictimOrder = steps.VictimOrder
	s.parallel = runnable.New(c, runnable.Rules{
		QueueLimit: func(q *engine.Queue) int { return queueOf(q).MaxParallelApps },
		UserLimit:  config.MaxParallelAppsOf,
		Setting:    "max-parallel-apps",
		Admit:      s.becomeRunnable,
	})
	for _, p := range c.Partitions {
		if p.Shared && p.ID != engine.DefaultPartition {
			s.shared = append(s.shared, p.ID)
		}
	}
	s.nodes = newNodeIndex(c)
	s.nodes.lazy = config.Lazy
	s.smallest = slices.Repeat([]resource.Vector{resource.Unlimited}, len(c.Partitions))
	for _, n := range c.Nodes {
		s.noteSize(n)
		s.nodes.file(n)
		s.review(n)
	}
	s.readTotals()
	return s
}

// start returns the policy for a cluster whose queues are those of the settings.
func start(c *engine.Cluster, properties *settings.Settings, steps Steps) (*scheduler, error) {
	config, err := capacityfile.Parse(properties)
	if err != nil {
		return nil, err
	}
	s := newScheduler(c, config, steps)
	declared := map[string]*capacityfile.Queue{config.Root.Path: config.Root}
	for _, q := range c.Queues {
		s.addQueue(q, declared[q.Path])
		for _, child := range declared[q.Path].Children {
			declared[child.Path] = child
		}
	}
	s.refresh(s.root)
	return s, nil
}

func (s *scheduler) noteSize(n *engine.Node) {
	if n.State == engine.Live && n.Total.Memory > 0 {
		s.smallest[n.Partition] = s.smallest[n.Partition].Min(n.Total)
	}
}

func (s *scheduler) readTotals() {
	declared := func(total resource.Vector) resource.Vector {
		if !s.calc.HasGPUs {
			total.GPUs = 0
		}
		return total
	}
	for _, p := range s.cluster.Partitions {
		s.totals[p.ID] = declared(p.Total)
	}
	s.total = declared(s.cluster.Total)
	s.table.Total, s.whole = s.total, s.calc.Ruler(s.total)
}

// Amounts are compared by their shares of the whole cluster, except in the order of queues and in the user limit.

func (s *scheduler) less(a, b resource.Vector) bool { return s.whole.Less(a, b) }

func (s *scheduler) lesser(a, b resource.Vector) resource.Vector { return s.whole.Lesser(a, b) }
