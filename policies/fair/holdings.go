package fair

import (
	"clusterreplay/engine"
	"clusterreplay/resource"
)

// containers is what the scheduler keeps about each running container, by its Slot. The tables lie apart so that
// the one which every search reads stays in the cache.
type containers struct {
	states    []state
	listedAt  []int32           // in its application's holdings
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
	slot engine.Slot
}

func (s *scheduler) hasMark(k *engine.Container) bool {
	return s.states[k.Slot]&(isMarked|isPartlyMarked) != 0
}

func (s *scheduler) addHolding(a *app, k *engine.Container) {
	for len(s.states) <= int(k.Slot) {
		s.states, s.listedAt = append(s.states, 0), append(s.listedAt, 0)
	}
	if s.states[k.Slot] = 0; k.IsAM {
		s.states[k.Slot], a.hasAM = isAM, true
		s.nodes[k.Node.ID].ams++
		s.ams++
	}
	if (!k.IsAM || a.amSize != k.Size) && k.Size != a.smallest { // a snapshot may list several ApplicationMasters
		a.alike, a.smallest = a.smallest == resource.Unlimited, a.smallest.Min(k.Size)
	}
	s.listHolding(a, k)
}

func (s *scheduler) removeHolding(a *app, k *engine.Container) {
	if k.IsAM {
		s.nodes[k.Node.ID].ams--
		s.ams--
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
	if a.holdings == nil {
		const atOnce = 32
		a.holdings = make([]holding, 0, min(k.Ask.Count+1, atOnce))
	}
	s.listedAt[k.Slot], a.holdings = int32(len(a.holdings)), append(a.holdings, holding{k.Node.ID, k.Slot})
	if a.offers != nothing {
		s.offerHolding(k, nothing, a.offers)
	}
}

// unlistHolding takes a container out of its application's holdings or marks, whichever it is in.
func (s *scheduler) unlistHolding(a *app, k *engine.Container) {
	switch state := s.states[k.Slot]; {
	case state&isMarked != 0:
		a.marked = a.marked.Sub(k.Size)
	case state&isPartlyMarked != 0:
		a.marked = a.marked.Sub(s.partMarks[k.Slot])
	default:
		at, last := s.listedAt[k.Slot], a.holdings[len(a.holdings)-1]
		a.holdings[at], s.listedAt[last.slot] = last, at
		if a.holdings = a.holdings[:len(a.holdings)-1]; a.offers != nothing {
			s.countSpare(k, a.offers, k.Held.Times(-1))
		}
	}
	s.states[k.Slot] &= isAM
}
