package engine

import (
	"cmp"
	"iter"
	"slices"

	"clusterreplay/queues"
	"clusterreplay/resource"
	"clusterreplay/workload"
)

// NodeID is a node's place in the node table.
type NodeID int32

// NoNode stands for no node.
const NoNode NodeID = -1

// NodeState is where a node stands in its life. Only a Live node is offered.
type NodeState uint8

// The states of a node.
const (
	Live     NodeState = iota
	Draining           // being decommissioned
	Silent             // failed, but still on the books
	Gone               // removed; its Total is zero
)

// Node is one machine.
type Node struct {
	// What each grant and end reads fills the first cache line.
	ID        NodeID
	Partition PartitionID
	State     NodeState
	Free      resource.Vector // negative if overcommitted; a reservation takes none of it
	Running   []Slot          // its Containers
	fate      *nodeFate       // set if node events name it

	Reservation *Container
	Total       resource.Vector
	Owed        []*Container // those of its Containers that are owed something, in the order of their turns
	pool        *containerPool

	Name, Rack string
	debts      []debt  // one for each of Owed
	_          [8]byte // fills the cache line
}

// Containers yields the running containers in the order of granting. None may start or end there meanwhile.
func (n *Node) Containers() iter.Seq[*Container] {
	return func(yield func(*Container) bool) {
		for _, slot := range n.Running {
			if !yield(n.pool.at(slot)) {
				return
			}
		}
	}
}

// PartitionID is a partition's place in Cluster.Partitions.
type PartitionID int16

// DefaultPartition holds the nodes without a label, and all nodes under a queue file that ignores labels.
const DefaultPartition PartitionID = 0

// Partition is the nodes with one label.
type Partition struct {
	ID     PartitionID
	Label  string
	Shared bool // asks for the default partition may borrow its nodes
	Total  resource.Vector
}

// FindNode returns the node with this name, or nil.
func (c *Cluster) FindNode(name string) *Node { return c.nodeByName[name] }

// FindPartition returns the partition that a label stands for.
func (c *Cluster) FindPartition(label string) (PartitionID, bool) {
	if label == "" || c.Tree.Division == queues.ByFairShare {
		return DefaultPartition, true
	}
	i := slices.IndexFunc(c.Partitions, func(p *Partition) bool { return p.Label == label })
	return PartitionID(i), i >= 0
}

func (c *Cluster) declarePartition(node workload.Node) {
	if _, known := c.FindPartition(node.Label); !known {
		c.Partitions = append(c.Partitions, &Partition{ID: PartitionID(len(c.Partitions)), Label: node.Label, Shared: node.Shared})
	}
}

// join adds a node, or brings back one that has left, in its old place in the table.
func (c *Cluster) join(spec workload.Node) *Node {
	n := c.nodeByName[spec.Name]
	if n == nil {
		n = &Node{ID: NodeID(len(c.Nodes)), Name: spec.Name, pool: &c.containers}
		c.Nodes = append(c.Nodes, n)
		c.nodeByName[n.Name] = n
	}
	n.State, n.Rack, n.fate = Live, cmp.Or(spec.Rack, workload.DefaultRack), c.nodeLife.newFate(n.Name)
	n.Partition, _ = c.FindPartition(spec.Label)
	c.Present++
	c.growNode(n, spec.Size.InUnits(c.Scale))
	return n
}

func (c *Cluster) growNode(n *Node, change resource.Vector) {
	n.Total, n.Free, c.Total = n.Total.Add(change), n.Free.Add(change), c.Total.Add(change)
	p := c.Partitions[n.Partition]
	p.Total = p.Total.Add(change)
	c.shares, c.nodeShapes = nil, nil
}

// nodeShape is the nodes of one partition that have the same total.
type nodeShape struct {
	total resource.Vector
	count int64
}

func (c *Cluster) shapesIn(p PartitionID) []nodeShape {
	if c.nodeShapes == nil {
		c.nodeShapes = make([][]nodeShape, len(c.Partitions))
		index := map[Request]int{}
		for _, n := range c.Nodes {
			shapes, kind := &c.nodeShapes[n.Partition], Request{n.Total, n.Partition}
			if _, seen := index[kind]; !seen {
				index[kind] = len(*shapes)
				*shapes = append(*shapes, nodeShape{total: n.Total})
			}
			(*shapes)[index[kind]].count++
		}
	}
	return c.nodeShapes[p]
}

// mayUse reports whether a request for one partition may be granted in another.
func (c *Cluster) mayUse(asked, at PartitionID) bool {
	return asked == at || (asked == DefaultPartition && c.Partitions[at].Shared)
}

// slots returns how many containers of this kind the cluster holds when it is empty.
func (c *Cluster) slots(kind Request) int64 {
	slots := int64(0)
	for _, p := range c.Partitions {
		if c.mayUse(kind.Partition, p.ID) {
			for _, shape := range c.shapesIn(p.ID) {
				slots += c.howMany(kind.Size, shape.total) * shape.count
			}
		}
	}
	return slots
}

// howMany returns the number of containers of a size that fit some room.
func (c *Cluster) howMany(size, room resource.Vector) int64 {
	if !c.Fits(size, room) {
		return 0
	}
	count := int64(1 << 32) // of a container that needs nothing
	for t := range resource.NumTypes {
		if each := c.Tree.Enforced(size).Get(t); each > 0 {
			count = min(count, room.Get(t)/each)
		}
	}
	return count
}
