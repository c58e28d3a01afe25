package fair

import (
	"clusterreplay/engine"
	"clusterreplay/resource"
)

// containers is what the scheduler keeps about each running container, by its Slot. The tables lie apart so that
// the one which every search reads stays in the cache.
type containers struct {
	states    []state
	listings  []listing
	partMarks []resource.Vector // only for those that are isPartlyMarked
	ams       int               // running
}

type state uint8

const (
	isAM           state = 1 << iota
	isOffered            // it may count in its node's spare
	isMarked             // it is about to give all, or is being saved
	isPartlyMarked       // likewise, for less than its size
)

// holding is a container that could be a victim.
type holding struct {
	node engine.NodeID
	slot engine.Slot // 0 once it no longer could
}

// listing is a container's application, and its place in that one's holdings.
type listing struct{ owner, at int32 }

// ownerOf is appOf for a running container, without the way through it.
func (s *scheduler) ownerOf(slot engine.Slot) *app { return s.apps.At(s.listings[slot].owner) }

func (s *scheduler) hasMark(k *engine.Container) bool {
	return s.states[k.Slot]&(isMarked|isPartlyMarked) != 0
}

func (s *scheduler) addHolding(a *app, k *engine.Container) {
	for len(s.states) <= int(k.Slot) {
		s.states, s.listings = append(s.states, 0), append(s.listings, listing{})
	}
	if s.states[k.Slot] = 0; k.IsAM {
		s.states[k.Slot], a.hasAM = isAM, true
		s.nodes[k.Node.ID].ams++
		s.ams++
	}
	if !k.IsAM || a.amSize != k.Size { // a snapshot may list several ApplicationMasters
		if a.tasks++; a.tasks == 1 {
			a.alike, a.smallest = true, k.Size
		} else if k.Size != a.smallest {
			a.alike, a.smallest = false, a.smallest.Min(k.Size)
		}
	}
	s.listHolding(a, k)
}

func (s *scheduler) removeHolding(a *app, k *engine.Container) {
	if k.IsAM {
		s.nodes[k.Node.ID].ams--
		s.ams--
	} else {
		a.tasks--
	}
	s.unlistHolding(a, k)
}

// setMark notes what a container is about to give.
func (s *scheduler) setMark(a *app, k *engine.Container, amount resource.Vector) {
	s.unlistHolding(a, k)
	if a.marked = a.marked.Add(amount); amount == k.Size {
		s.states[k.Slot] |= isMarked
		return
	}
	if missing := len(s.states) - len(s.partMarks); missing > 0 {
		s.partMarks = append(s.partMarks, make([]resource.Vector, missing)...)
	}
	s.partMarks[k.Slot] = amount
	s.states[k.Slot] |= isPartlyMarked
}

func (s *scheduler) listHolding(a *app, k *engine.Container) {
	if len(a.holdings) == cap(a.holdings) {
		s.makeRoomToList(a, k.Ask.Count+1)
	}
	s.listings[k.Slot], a.holdings = listing{a.slot, int32(len(a.holdings))}, append(a.holdings, holding{k.Node.ID, k.Slot})
	a.listed++
	if a.offers != nothing {
		s.offerHolding(k, nothing, a.offers)
	}
}

// makeRoomToList closes the gaps in an application's holdings, and leaves room for more.
func (s *scheduler) makeRoomToList(a *app, expected int) {
	const atOnce = 32
	kept := a.holdings[:0]
	if 2*int(a.listed) >= cap(kept) {
		kept = make([]holding, 0, max(2*int(a.listed), cap(kept)+min(expected, atOnce)))
	}
	for _, h := range a.holdings {
		if h.slot != 0 {
			s.listings[h.slot].at, kept = int32(len(kept)), append(kept, h)
		}
	}
	a.holdings = kept
}

// unlistHolding takes a container out of its application's holdings or marks, whichever it is in.
func (s *scheduler) unlistHolding(a *app, k *engine.Container) {
	switch state := s.states[k.Slot]; {
	case state&isMarked != 0:
		a.marked = a.marked.Sub(k.Size)
	case state&isPartlyMarked != 0:
		a.marked = a.marked.Sub(s.partMarks[k.Slot])
	default:
		a.holdings[s.listings[k.Slot].at].slot = 0
		if a.listed--; a.listed == 0 {
			a.holdings = a.holdings[:0]
		}
		if a.offers != nothing {
			s.countSpare(k, a.offers, k.Held.Times(-1))
		}
	}
	s.states[k.Slot] &= isAM
}
