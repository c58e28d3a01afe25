package engine

import (
	"cmp"
	"fmt"
	"strconv"

	"clusterreplay/queues"
	"clusterreplay/resource"
	"clusterreplay/workload"
)

// Time is whole milliseconds from the start of the trace.
type Time = workload.Time

// Never is later than any other Time.
const Never = workload.Never

// Setup is what a Cluster starts from.
type Setup struct {
	Nodes      []workload.Node
	NodeEvents []workload.NodeEvent // by time, ties in file order
	Queues     *queues.Tree
	Heartbeat  Time  // 0 means 1 s
	Scale      int64 // the scheduler's units to a core or GPU; 0 means 1
	Eviction   Eviction

	// NodeExpiry and DrainTimeout stand in for the empty timeout of a lose and a decommission event.
	NodeExpiry, DrainTimeout Time

	// SkipNothing runs every heartbeat and round. It is for tests: the result must be the same.
	SkipNothing bool
}

// Cluster is the state of a replay.
type Cluster struct {
	Now         Time
	Heartbeat   Time
	Scale       int64
	Eviction    Eviction
	SkipNothing bool

	Nodes      []*Node         // by NodeID, which is table order; a node that has left stays listed
	Present    int             // nodes that have not left
	Partitions []*Partition    // by PartitionID; fixed for the whole run
	Total      resource.Vector // of all nodes
	Queues     []*Queue        // by ID, root first
	Tree       *queues.Tree    // the same queues, as declared

	observer Observer
	event    Event
	changes  int64 // events so far

	page        page
	transcriber *transcriber // nil without a Journal

	nodeByName  map[string]*Node
	leafByName  map[string][]*Queue // by the last part of the path
	shares      [][]queues.Share    // by partition; nil when out of date
	nodeShapes  [][]nodeShape       // likewise
	containers  containerPool
	granted     int64
	evicted     int64
	working     int // running containers that are neither ApplicationMasters nor waiting for their gang
	owed        int // containers that are owed something
	lastSuccess Time

	prefetcher

	ends      agenda[timer]
	saves     agenda[save]
	evictions agenda[plannedEviction]
	jobs      jobTable
	gangs     gangTable
	nodeLife  nodeLife
}

// NewCluster returns an idle cluster at time 0, with its nodes joined.
func NewCluster(setup Setup) *Cluster {
	c := &Cluster{
		Heartbeat:   cmp.Or(setup.Heartbeat, workload.Second),
		Scale:       cmp.Or(setup.Scale, 1),
		Eviction:    setup.Eviction,
		SkipNothing: setup.SkipNothing,
		Partitions:  []*Partition{{}},
		Tree:        setup.Queues.Clone(),
		nodeByName:  make(map[string]*Node, len(setup.Nodes)),
		leafByName:  map[string][]*Queue{},
		nodeLife:    newNodeLife(setup),
	}
	for _, node := range setup.Nodes {
		c.declarePartition(node)
	}
	for _, event := range setup.NodeEvents {
		c.declarePartition(event.Node)
	}
	for _, declared := range c.Tree.Queues {
		c.linkQueue(declared)
	}
	for _, node := range setup.Nodes {
		c.join(node)
	}
	return c
}

// Root returns the queue above all others.
func (c *Cluster) Root() *Queue { return c.Queues[queues.Root] }

// Fits reports whether size fits room in the types that the scheduler enforces.
func (c *Cluster) Fits(size, room resource.Vector) bool {
	if c.Tree.MemoryOnly {
		return size.Memory <= room.Memory
	}
	return size.Fits(room)
}

// Share returns an amount's greatest fraction of a partition, over the types that the scheduler enforces.
func (c *Cluster) Share(amount resource.Vector, p PartitionID) float64 {
	return amount.Share(c.Tree.Enforced(c.Partitions[p].Total))
}

// Describe writes an amount for the user, in real cores and GPUs.
func (c *Cluster) Describe(v resource.Vector) string {
	whole := func(units int64) string { return strconv.FormatFloat(float64(units)/float64(c.Scale), 'f', -1, 64) }
	text := fmt.Sprintf("%d MB, %s vcores", v.Memory, whole(v.VCores))
	if v.GPUs != 0 {
		text += ", " + whole(v.GPUs) + " GPUs"
	}
	return text
}

// Promise returns a queue's guarantee and maximum in a partition, as the measures count them.
func (c *Cluster) Promise(q *Queue, p PartitionID) queues.Share {
	if c.shares == nil {
		for _, partition := range c.Partitions {
			c.shares = append(c.shares, c.Tree.Shares(partition.Label, partition.Total))
		}
	}
	return c.shares[p][q.ID]
}

// violation is what a verb panics with when a step is illegal. Run turns it into an error.
type violation string

func illegal(format string, args ...any) { panic(violation(fmt.Sprintf(format, args...))) }
