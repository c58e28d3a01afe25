package fair

import (
	"math"

	"clusterreplay/engine"
	"clusterreplay/policies/internal/nodeset"
	"clusterreplay/resource"
)

// fleet is what the scheduler keeps about the nodes.
type fleet struct {
	nodes    []node      // by ID
	open     nodeset.Set // live and not reserved
	claimed  nodeset.Set // an earmark or reservation there may have something to do
	doubtful nodeset.Set // the ask that it is reserved for may want no more

	earmarksMade int64
	changing     []earmark // scratch for changeLanes

	// A reservation falls when a maximum leaves no room for it.
	underMaximum nodeset.Set // the nodes on which one could
	mostReserved resource.Vector
	nearMaximum  bool // some queue has come that close since the last look

	mostNodes    int         // that are ever present
	joinedOrLeft engine.Time // when a node last did
	resized      bool        // the figures below are out of date

	basis resource.Vector // the cluster's totals, or earlier ones that rank all applications alike
	// divisors are the basis, with infinity for 0 so that such a type counts for nothing.
	divisors          [resource.NumTypes]float64
	smallest, biggest resource.Vector // of the nodes' totals, type by type
	reservationLimit  int32           // for one application, in the whole cluster
	racks             map[string]int  // the number of nodes in each, once needed
}

// node is Hadoop's FSSchedulerNode.
type node struct {
	holder   *app // of its reservation, or nil
	reserved engine.Draft
	listedAt int32 // in the holder's reservedOn

	earmarkers    uint32 // the bits of the applications that have had earmarks, since it last had none
	ams           int32  // of its containers
	anyLapsing    bool   // in some lane
	hindered      bool   // it is barren only for what its reservation and earmarks take
	present, live bool

	useful resource.Vector // with less free, no earmark's application could use the node
	lane
	earmarked resource.Vector
	gated     []gatedLane
	_         [24]byte // fills the cache line
}

func (s *scheduler) nodeChanged(n *engine.Node, change resource.Vector) {
	for len(s.nodes) <= int(n.ID) {
		s.nodes = append(s.nodes, node{})
		s.open.Grow(len(s.nodes))
		s.spare, s.spareAMs = append(s.spare, resource.Vector{}), append(s.spareAMs, resource.Vector{})
		s.claimed.Grow(len(s.nodes))
		s.doubtful.Grow(len(s.nodes))
		s.underMaximum.Grow(len(s.nodes))
		s.useless.grow(len(s.nodes))
		s.barren.grow(len(s.nodes))
	}
	state := &s.nodes[n.ID]
	if present := n.State != engine.Gone; present != state.present {
		if s.dropEarmarks(n.ID, true); state.holder != nil {
			s.unreserve(n.ID, state)
		}
		state.present = present
		s.joinedOrLeft, s.resized, s.racks = s.cluster.Now, true, nil
	}
	s.resized = s.resized || !change.IsZero()
	state.live = n.State == engine.Live
	s.open.Put(n.ID, state.live && state.holder == nil)
	s.claimed.Add(n.ID)
	s.roomGrew(n)
}

// roomGrew undoes all that was concluded from a lack of room on a node.
func (s *scheduler) roomGrew(n *engine.Node) {
	s.loosened = true
	s.useless.restore(n.ID)
	s.barren.restore(n.ID)
	if state := &s.nodes[n.ID]; (state.holder != nil && state.reserved.Size.Fits(n.Free)) || s.hasEarmarksDue(n, state) {
		s.claimed.Add(n.ID)
	}
}

// reservableOf multiplies in float32, as FSAppAttempt.reservationExceedsThreshold does: 20 × 0.05 allows 1, not 2.
func (s *scheduler) reservableOf(nodes int) int32 {
	return int32(max(min(resource.Trunc(math.Ceil(float64(float32(float32(nodes)*s.reservableNodes)))), math.MaxInt32), 0))
}

func (s *scheduler) nodesInRack(rack string) int {
	if s.racks == nil {
		s.racks = map[string]int{}
		for _, n := range s.cluster.Nodes {
			if n.State != engine.Gone {
				s.racks[n.Rack]++
			}
		}
	}
	return s.racks[rack]
}
