package fair

import (
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// pick is a victim, and what is to be taken from it.
type pick struct {
	container *engine.Container
	amount    resource.Vector
	fromApp   resource.Vector // with the earlier picks of its application
}

// choice is the victims that make room for one container on one node.
type choice struct {
	node  *engine.Node // nil if there are none to be had
	picks []pick
	ams   int
}

// roomOn returns what a node has free beyond its reservation and earmarks.
func (s *scheduler) roomOn(n *engine.Node) resource.Vector {
	state := &s.nodes[n.ID]
	promised := state.earmarked
	if state.holder != nil {
		promised = promised.Add(state.reserved.Size)
	}
	return n.Free.SubFloor(promised)
}

// pickOn is identifyContainersToPreemptOnNode, with its picks in s.trial. The test for room follows the pick,
// so a node that has room already loses a container too.
//
// A failure is final if more marks elsewhere cannot undo it. They could, by putting a container out of reach
// whose pick has kept one of another shape from being picked, or an ApplicationMaster on a node that has room.
func (s *scheduler) pickOn(n *engine.Node, q quarry) (found, final bool) {
	trial, size, room := s.trial, q.size, s.roomOn(n)
	trial.node, trial.picks, trial.ams = n, trial.picks[:0], 0
	final = s.steps.VictimOrder == nil
	candidates := s.candidatesOn(n)
	triesAll := size.Fits(room) || s.cluster.SkipNothing
	var reconsidered *app
	for i := len(candidates) - 1; i >= 0 && !found; i-- {
		if s.states[candidates[i]]&isOffered == 0 && !triesAll {
			continue // it has nothing to give
		}
		k := s.cluster.Container(candidates[i])
		if k.Doomed || !k.Leaving().IsZero() {
			continue
		}
		a := s.ownerOf(candidates[i])
		amount := s.amountFrom(k, size, room)
		switch picked := trial.pickedFrom(a); {
		case s.mayLose(a, k, amount, picked):
			trial.add(k, amount, picked.Add(amount))
			a.lastPick, room = int32(len(trial.picks)), room.Add(amount)
		case !picked.IsZero():
			final = final && a.alike && !k.IsAM && s.cluster.Eviction.Mode == engine.Kill
		case a != reconsidered:
			reconsidered = a
			s.reconsider(a, len(n.Running))
		}
		if trial.ams > 0 && !q.withAMs {
			final = final && !size.Fits(s.roomOn(n))
			break
		}
		found = size.Fits(room)
	}
	for i := range trial.picks {
		s.ownerOf(trial.picks[i].container.Slot).lastPick = 0
	}
	return found, final || len(trial.picks) == 0
}

func (c *choice) pickedFrom(a *app) resource.Vector {
	if a.lastPick == 0 {
		return resource.Vector{}
	}
	return c.picks[a.lastPick-1].fromApp
}

func (c *choice) add(k *engine.Container, amount, fromApp resource.Vector) {
	c.picks = append(c.picks, pick{})
	p := &c.picks[len(c.picks)-1]
	if p.container, p.amount, p.fromApp = k, amount, fromApp; k.IsAM {
		c.ams++
	}
}

// candidatesOn is getRunningContainersWithAMsAtTheEnd: the newest first, and then ApplicationMasters, the oldest first.
// The list is to be read from its end, so that the node's own usually serves.
func (s *scheduler) candidatesOn(n *engine.Node) []engine.Slot {
	ams, order := int(s.nodes[n.ID].ams), s.steps.VictimOrder
	if ams == 0 && order == nil {
		return n.Running
	}
	list := slices.Grow(s.candidates[:0], len(n.Running))[:len(n.Running)]
	am, task := ams-1, ams
	for _, slot := range n.Running {
		if s.states[slot]&isAM != 0 {
			list[am], am = slot, am-1
		} else {
			list[task], task = slot, task+1
		}
	}
	if order != nil {
		slices.Reverse(list)
		slices.SortStableFunc(list, func(a, b engine.Slot) int { return order(s.cluster.Container(a), s.cluster.Container(b)) })
		slices.Reverse(list)
	}
	s.candidates = list
	return list
}

// amountFrom returns what a victim would give. One that is shrunk gives only what is still missing on its node.
func (s *scheduler) amountFrom(k *engine.Container, size, room resource.Vector) resource.Vector {
	if s.cluster.Eviction.Mode == engine.Shrink && s.cluster.ModeFor(k) == engine.Shrink {
		return k.Held.Min(size.Sub(room)).Max(resource.Vector{})
	}
	return k.Held
}

// mayLose is FSAppAttempt.canContainerBePreempted. Only the application's own fair share counts, not its queue's.
func (s *scheduler) mayLose(a *app, k *engine.Container, amount, picked resource.Vector) bool {
	switch {
	case a.leaf.conf.Protected || (k.IsAM && !a.leaf.amsPreemptable) || (amount.IsZero() && !k.Size.IsZero()):
		return false
	case s.hasMark(k):
		return false // it was warned for its node's overcommitment
	default:
		return s.levelWithout(a, picked.Add(amount)) >= a.share.level
	}
}

// levelWithout returns the level of an application's usage once it has lost what is marked, and this much more.
func (s *scheduler) levelWithout(a *app, amount resource.Vector) float64 {
	return s.level(a.leaf.order, a.used.Sub(a.marked).Sub(amount))
}
