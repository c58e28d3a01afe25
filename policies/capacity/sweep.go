package capacity

import (
	"math"

	"clusterreplay/engine"
	"clusterreplay/policies/internal/nodeset"
	"clusterreplay/resource"
)

// This file leaves out the heartbeats that would change nothing: those of nodes that are full, or reserved for what
// does not fit yet, or in a partition where nothing is pending, or no different from one that has just been refused.

// beat is a place in the sequence of all heartbeats: just before this node's, in this sweep.
type beat struct {
	sweep int64
	node  engine.NodeID
}

var never = beat{sweep: math.MaxInt64}

func (a beat) before(b beat) bool {
	return a.sweep < b.sweep || (a.sweep == b.sweep && a.node < b.node)
}

type nodeIndex struct {
	open       nodeset.Set // those that could take something new
	due        nodeset.Set // those whose heartbeat matters whatever is pending
	wanted     nodeset.Set // those of the partitions for which something is pending
	cleared    nodeset.Set // those on which nothing has been granted since a kill
	partitions []partitionIndex
	state      []nodeState
	most       int  // there will never be more
	lazy       bool // containers may be killable
	failures   failures

	now     beat // just after the last heartbeat
	nowTime engine.Time
	wake    beat // the first that the sweep at hand has found could matter
}

type partitionIndex struct {
	nodes  nodeset.Set
	wanted bool
}

type nodeState struct {
	freeable  resource.Vector // the sum of killable
	takenFrom *queue          // by the last kill
	killable  []*engine.Container
}

func newNodeIndex(c *engine.Cluster) nodeIndex {
	x := nodeIndex{partitions: make([]partitionIndex, len(c.Partitions)), most: c.MostNodes()}
	x.failures = failures{in: make([]failure, len(c.Partitions)), epoch: 1}
	x.grow(len(c.Nodes))
	return x
}

func (x *nodeIndex) grow(nodes int) {
	x.due.Grow(nodes)
	x.open.Grow(nodes)
	x.cleared.Grow(nodes)
	x.wanted.Grow(nodes)
	for p := range x.partitions {
		x.partitions[p].nodes.Grow(nodes)
	}
	x.state = append(x.state, make([]nodeState, nodes-len(x.state))...)
}

// file enters a node in its present partition.
func (x *nodeIndex) file(n *engine.Node) {
	for p := range x.partitions {
		x.partitions[p].nodes.Put(n.ID, engine.PartitionID(p) == n.Partition)
	}
	x.wanted.Put(n.ID, x.partitions[n.Partition].wanted)
}

// reviewDemand follows a change in whether anything is pending for a partition's nodes.
func (s *scheduler) reviewDemand(p engine.PartitionID) {
	x := &s.nodes
	wanted := s.root.in[p].load.Wanted > 0 || (s.cluster.Partitions[p].Shared && s.root.in[engine.DefaultPartition].load.Wanted > 0)
	if in := &x.partitions[p]; in.wanted != wanted {
		in.wanted = wanted
		for i, word := range in.nodes {
			x.wanted[i] ^= word
		}
	}
}

// present returns the next beat, which between sweeps is the first of the next one.
func (x *nodeIndex) present(c *engine.Cluster) beat {
	if x.nowTime != c.Now {
		x.nowTime, x.now = c.Now, beat{sweep: int64((c.Now + c.Heartbeat - 1) / c.Heartbeat)}
	}
	return x.now
}

func (x *nodeIndex) beat(c *engine.Cluster, n *engine.Node) {
	x.present(c)
	x.now.node = n.ID + 1
}

func (x *nodeIndex) wakeAt(at beat) {
	if at.before(x.wake) {
		x.wake = at
	}
}

// review files a node after a change to it.
func (s *scheduler) review(n *engine.Node) {
	open, due := false, false
	switch k := n.Reservation; {
	case n.State != engine.Live:
	case k == nil:
		open = s.hasRoom(n)
		due = len(n.Owed) > 0 && (open || s.cluster.CouldResume(n))
	default:
		due = k.Ask.Count == 0 || s.calc.Fits(k.Size, s.roomOn(n)) ||
			(k.Ask.NamesHosts() && keyOf(k.Ask).offers <= s.nodes.most)
	}
	s.nodes.open.Put(n.ID, open)
	s.nodes.due.Put(n.ID, due)
}

// roomGrew is review for a node on which a container has ended, which leaves a reservation's ask as it was.
func (s *scheduler) roomGrew(n *engine.Node) {
	if k := n.Reservation; k == nil || s.calc.Fits(k.Size, s.roomOn(n)) {
		s.review(n)
	}
}

func (s *scheduler) reviewReserved(ask *engine.Ask) {
	for _, id := range keyOf(ask).reserved {
		s.review(s.cluster.Nodes[id])
	}
}

// NextNode implements engine.Skipper.
func (s *scheduler) NextNode(from engine.NodeID) (engine.NodeID, engine.Time) {
	x := &s.nodes
	sweep := x.present(s.cluster).sweep
	if from == 0 {
		x.wake = never
		for p := range x.failures.in {
			if f := &x.failures.in[p]; x.failures.holds(f) {
				x.wakeAt(f.until)
			}
		}
	}
	hopeless := x.failures.coversSweep(sweep)
	for i, ahead := int(from>>6), nodeset.From(from); i < len(x.due); i, ahead = i+1, math.MaxUint64 {
		word := x.due[i]
		if !hopeless {
			word |= x.open[i] & x.wanted[i]
		}
		for word &= ahead; word != 0; word &= word - 1 {
			if id := nodeset.First(i, word); x.due.Has(id) || !s.skipIfFailing(s.cluster.Nodes[id], sweep) {
				x.countSkipped()
				return id, 0
			}
		}
	}
	x.countSkipped()
	x.now.node = engine.NodeID(len(x.state))
	if x.wake.sweep > int64(engine.Never/s.cluster.Heartbeat) {
		return engine.NoNode, engine.Never
	}
	return engine.NoNode, engine.Time(x.wake.sweep) * s.cluster.Heartbeat
}
