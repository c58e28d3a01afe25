package fair

import (
	"slices"

	"clusterreplay/engine"
	"clusterreplay/policies/internal/nodeset"
	"clusterreplay/resource"
)

// search remembers where victims were looked for in vain.
type search struct {
	hunts  []*hunt
	vain   []vainSearch // in this round
	barren sieve        // by hunt: the nodes whose room and spare together are too little

	// What each node's containers could give at most; see donors.go.
	spare, spareAMs []resource.Vector

	best, trial *choice
	shortfalls  []shortfall
	candidates  []engine.Slot
}

// vainSearch is a search of all nodes that picked nobody. Hadoop's does so as soon as it meets a node that has room
// and whose first container may not be taken. It would end there again, until a mark promises that room to someone.
type vainSearch struct {
	size    resource.Vector
	endedOn *engine.Node // nil if it met none
}

func (s *scheduler) isInVain(size resource.Vector) bool {
	return slices.ContainsFunc(s.vain, func(v vainSearch) bool { return v.size == size })
}

// quarry is room of one size, with or without ApplicationMasters among the victims.
type quarry struct {
	size    resource.Vector
	withAMs bool
}

// hunt is the searches for one quarry.
type hunt struct {
	quarry
	test   int           // in barren
	round  int           // the last in which it was used
	failed nodeset.Set   // in that round
	start  engine.NodeID // no node before it is promising, in that round
}

// huntFor returns the quarry's own hunt, or a new one, or the one that has been idle longest.
func (s *scheduler) huntFor(q quarry) *hunt {
	var h *hunt
	for _, known := range s.hunts {
		if h == nil || known.round < h.round || known.quarry == q {
			if h = known; h.quarry == q {
				break
			}
		}
	}
	if h == nil || h.quarry != q {
		if len(s.hunts) < sieveTests {
			h = &hunt{test: len(s.hunts)}
			s.hunts = append(s.hunts, h)
		}
		h.quarry, h.round = q, 0
		s.barren.forget(h.test)
	}
	if h.round != s.round {
		h.round, h.start = s.round, 0
		h.failed.Grow(len(s.nodes))
		clear(h.failed)
	}
	return h
}

// nextPromising returns the first node in a range that could make room, or engine.NoNode.
func (s *scheduler) nextPromising(h *hunt, from, last engine.NodeID) engine.NodeID {
	if s.cluster.SkipNothing && from <= last {
		return from
	}
	next, fromStart := last+1, from <= h.start
	from = max(from, h.start)
	for i, ahead := int(from>>6), nodeset.From(from); i <= int(last>>6); i, ahead = i+1, ^uint64(0) {
		if i == int(last>>6) {
			ahead &^= nodeset.From(last) << 1
		}
		if word := s.fromFirstPromising(h, i, ahead&s.barren.mayPass(i, 1<<h.test)&^h.failed[i]); word != 0 {
			next = nodeset.First(i, word)
			break
		}
	}
	if fromStart {
		h.start = max(h.start, next)
	}
	if next > last {
		return engine.NoNode
	}
	return next
}

// fromFirstPromising takes nodes off the front of a word until one could make room, and notes that they are barren.
func (s *scheduler) fromFirstPromising(h *hunt, i int, word uint64) uint64 {
	rest, nodes, spare := word, s.cluster.Nodes, s.spare
	for ; rest != 0; rest &= rest - 1 {
		id := nodeset.First(i, rest)
		missing, n := h.size.Sub(spare[id]), nodes[id]
		if h.withAMs {
			missing = missing.Sub(s.spareAMs[id])
		}
		if missing.Fits(n.Free.SubFloor(resource.Vector{})) {
			if missing.Fits(s.roomOn(n)) {
				break
			}
			s.nodes[id].hindered = true
		}
	}
	s.barren.fail(i, word&^rest, 1<<h.test)
	return rest
}

// unhinder follows the end of a reservation or earmark.
func (s *scheduler) unhinder(id engine.NodeID, n *node) {
	if n.hindered {
		n.hindered = false
		s.barren.restore(id)
	}
}
