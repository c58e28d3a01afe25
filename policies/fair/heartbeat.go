package fair

import (
	"clusterreplay/engine"
	"clusterreplay/resource"
)

// Offer is one heartbeat: FairScheduler.attemptScheduling.
func (s *scheduler) Offer(n *engine.Node) {
	s.beforeHeartbeat()
	s.claimed.Remove(n.ID)
	state := &s.nodes[n.ID]
	s.heartbeat(n, state)
	if s.staysClaimed(n, state) {
		s.claimed.Add(n.ID)
	}
}

func (s *scheduler) heartbeat(n *engine.Node, state *node) {
	if s.hasEarmarksDue(n, state) {
		s.serveEarmarks(n)
	}
	if a := state.holder; a != nil {
		if s.reservationStands(n, state) {
			if state.reserved.Size.Fits(n.Free) {
				s.offerToKey(a, state.reserved.Ask, n, true)
			}
			return
		}
		s.cancel(n, state)
	}
	free := n.Free
	for granted := int64(1); s.offerToRoot(n) == wasGranted; granted++ {
		if !s.assignsMore(granted, free, n.Free) {
			return
		}
	}
}

func (s *scheduler) beforeHeartbeat() {
	s.freeBefore = s.cluster.Total.Sub(*s.root.used)
	if r := &s.reserver; r.app != nil && r.app.gated {
		r.known = false
	}
	if s.loosened {
		s.loosened = false // heartbeats only add to usage, so this is needed once in a sweep
		s.rescale()
		s.unbar()
	}
}

// reservationStands is FSAppAttempt.isValidReservation.
func (s *scheduler) reservationStands(n *engine.Node, state *node) bool {
	return isEligible(state.holder, state.reserved.Ask, n) && s.passesAMGate(state.holder)
}

// assignsMore is FairScheduler.shouldContinueAssigning.
func (s *scheduler) assignsMore(granted int64, freeAtFirst, free resource.Vector) bool {
	switch {
	case !s.assignMultiple:
		return false
	case s.dynamicMaxAssign:
		return freeAtFirst.Sub(free).Fits(freeAtFirst.Scale(0.5))
	default:
		return s.maxAssign <= 0 || granted < s.maxAssign
	}
}
