package fair

import (
	"math"
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// The rules under which victims are taken, as the tables name them.
const (
	FairShareRule = "fair-share"
	MinShareRule  = "min-share"
)

// makeRoomFor is FSPreemptionThread.identifyContainersToPreempt.
func (s *scheduler) makeRoomFor(a *app) {
	if a.oneSize && !a.located && s.isInVain(a.least) {
		return
	}
	why := engine.Why{Rule: FairShareRule, For: a.leaf.Queue}
	if a.fairStarve.IsZero() {
		why.Rule = MinShareRule
	}
	s.shortfalls = s.shortfallsOf(a, s.shortfalls[:0])
	for i := range s.shortfalls {
		lack := &s.shortfalls[i]
		for range lack.count {
			best := s.chooseVictims(lack)
			if len(best.picks) == 0 {
				break // nothing has changed, so the next search would end the same way
			}
			s.mark(best, a, why)
		}
	}
}

// chooseVictims is getBestPreemptableContainers. It leaves the nodes that were asked for only to spare ApplicationMasters.
func (s *scheduler) chooseVictims(lack *shortfall) *choice {
	s.best.node, s.best.picks, s.best.ams = nil, s.best.picks[:0], math.MaxInt
	final := s.searchNodes(lack.size, lack.place, true)
	if final && lack.place == nil && len(s.best.picks) == 0 && !s.isInVain(lack.size) && s.steps.VictimOrder == nil && !s.cluster.SkipNothing {
		s.vain = append(s.vain, vainSearch{lack.size, s.best.node})
	}
	if lack.place != nil && lack.relaxed && s.best.node != nil {
		s.searchNodes(lack.size, lack.place, false)
	}
	return s.best
}

// searchNodes improves s.best with the first node, in table order, that costs the fewest ApplicationMasters,
// among those inside or outside a place. Nodes that cost none are looked for first, since they are easier to rule out.
// It reports whether all its failures were final.
func (s *scheduler) searchNodes(size resource.Vector, place *engine.Place, inside bool) (allFinal bool) {
	allFinal = true
	first, last := engine.NodeID(0), engine.NodeID(len(s.nodes)-1)
	if place != nil && place.Host != nil && inside {
		first, last = place.Host.ID, place.Host.ID
	}
	for fewest := 0; fewest <= min(s.ams, 1) && s.best.ams > fewest; fewest++ {
		hunt := s.huntFor(quarry{size, fewest > 0})
		for id := first; s.best.ams > fewest; id++ {
			if id = s.nextPromising(hunt, id, last); id == engine.NoNode {
				break
			}
			n := s.cluster.Nodes[id]
			if place != nil && covers(place, n) != inside {
				continue
			}
			switch found, final := s.pickOn(n, hunt.quarry); {
			case found && s.trial.ams < s.best.ams:
				s.best, s.trial = s.trial, s.best
			case !found && final:
				hunt.failed.Add(id)
			default:
				allFinal = false
			}
		}
	}
	return allFinal
}

// mark warns the victims, application by application, and earmarks their room. A mark is never withdrawn.
func (s *scheduler) mark(chosen *choice, starved *app, why engine.Why) {
	c := s.cluster
	var total resource.Vector
	for i := range chosen.picks {
		first := chosen.picks[i].container
		if first.Doomed {
			continue // with an earlier one of its application
		}
		for j := i; j < len(chosen.picks); j++ {
			if k, amount := chosen.picks[j].container, chosen.picks[j].amount; k.App == first.App {
				why.Amount, total = amount, total.Add(amount)
				c.Warn(k, why)
				c.EvictAt(k, c.Now+s.killWait, why)
				s.setMark(s.ownerOf(k.Slot), k, amount)
			}
		}
	}
	for i := range chosen.picks {
		s.reconsider(s.ownerOf(chosen.picks[i].container.Slot), len(chosen.node.Running))
	}
	s.vain = slices.DeleteFunc(s.vain, func(v vainSearch) bool { return v.endedOn == chosen.node })
	s.addEarmark(chosen.node, starved, total)
}
