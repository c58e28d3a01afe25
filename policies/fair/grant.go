package fair

import (
	"math"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// offerToApp is FSAppAttempt.assignContainer. The first key that chooses an ask decides, even if later ones would fit.
func (s *scheduler) offerToApp(a *app, n *engine.Node) outcome {
	s.unwanted = false
	if !s.passesAMGate(a) {
		return wasDeclined
	}
	for _, ask := range a.Live {
		if isEligible(a, ask, n) {
			if result, chosen := s.offerToKey(a, ask, n, false); chosen {
				return result
			}
		}
	}
	return wasDeclined
}

// isEligible is FSAppAttempt.hasContainerForNode.
func isEligible(a *app, ask *engine.Ask, n *engine.Node) bool {
	return ask.Count > 0 && ask.Size.Fits(n.Total) && a.leaf.hasRoomFor(ask.Size) && (!a.strict || placesAllow(ask, n))
}

// offerToKey grants or reserves one container. With reserved, it serves the key's own reservation on this node.
func (s *scheduler) offerToKey(a *app, ask *engine.Ask, n *engine.Node, reserved bool) (result outcome, chosen bool) {
	at, size := engine.Anywhere, ask.Size
	if ask.Data != nil {
		if at, chosen = s.chooseLocality(a, ask, n); !chosen {
			return wasDeclined, false
		}
		size = ask.SizeAt(n, at)
	}
	switch state := &s.nodes[n.ID]; {
	case !size.Fits(n.Free):
		if reserved || !s.mayReserve(a, size, n, at) {
			return wasDeclined, true
		}
		if state.holder != nil {
			s.cancel(n, state)
		}
		s.reserve(n.ID, state, a, ask)
		return wasReserved, true
	case reserved:
		s.unreserve(n.ID, state)
		s.cluster.GrantDraft(n, &state.reserved, at)
	default:
		s.cluster.GrantAt(n, ask, at)
	}
	if at != engine.Anywhere {
		ask.Data.(*patience).grantedAt(at)
	}
	if size.IsZero() {
		return wasDeclined, true // Hadoop cannot tell an empty container from none
	}
	return wasGranted, true
}

// mayReserve joins FSAppAttempt.isReservable and reserve.
func (s *scheduler) mayReserve(a *app, size resource.Vector, n *engine.Node, at engine.Locality) bool {
	state := &s.nodes[n.ID]
	return (state.holder == nil || state.holder == a) && !state.hasEarmark(a) && s.hasReservationsLeft(a, n, at) && s.deservesReservation(a, size)
}

func (s *scheduler) deservesReservation(a *app, size resource.Vector) bool {
	return s.isWorthReserving(a.leaf, size) && a.isShort()
}

func (s *scheduler) isWorthReserving(q *queue, size resource.Vector) bool {
	if s.reservationThreshold.Fits(size) {
		return true
	}
	return s.level(q.order, size) >= q.thresholdLevel && s.compare(q.order, size, s.reservationThreshold) >= 0
}

func (s *scheduler) hasReservationsLeft(a *app, n *engine.Node, at engine.Locality) bool {
	if at != engine.OnRack {
		return at == engine.OnHost || a.reservations < s.reservationLimit
	}
	nodes := s.nodesInRack(n.Rack)
	limit := s.reservableOf(nodes)
	if a.reservations < limit || nodes == s.cluster.Present {
		return a.reservations < limit
	}
	inRack := int32(0)
	for id := range s.reservedBy(a) {
		if s.cluster.Nodes[id].Rack == n.Rack {
			inRack++
		}
	}
	return inRack < limit
}

// passesAMGate is the opposite of FSAppAttempt.isOverAMShareLimit.
func (s *scheduler) passesAMGate(a *app) bool {
	return !a.gated || len(a.Live) == 0 || s.canRunAM(a.leaf, a.Live[0].Size)
}

// canRunAM is FSLeafQueue.canRunAppAM. In a type of which the leaf has no fair share, what is free stands in.
func (s *scheduler) canRunAM(q *queue, size resource.Vector) bool {
	if math.Abs(float64(q.conf.MaxAMShare+1)) < 0.0001 {
		return true
	}
	needed, standIn := q.amUsed.Add(size), s.freeBefore.Min(q.max)
	within := func(needed, share, standIn int64) bool {
		if share == 0 {
			share = standIn
		}
		return needed <= resource.Trunc(math.Ceil(float64(share)*float64(q.conf.MaxAMShare)))
	}
	return within(needed.Memory, q.share.Memory, standIn.Memory) && within(needed.VCores, q.share.VCores, standIn.VCores) &&
		within(needed.GPUs, q.share.GPUs, standIn.GPUs)
}
