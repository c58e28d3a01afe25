package fair

import (
	"clusterreplay/engine"
	"clusterreplay/policies/internal/nodeset"
)

// NextNode finds the next heartbeat that could change something. None of the conditions depends on time.
// On its way it cancels and makes the reservations of the nodes whose heartbeats would do no more.
func (s *scheduler) NextNode(from engine.NodeID) (next engine.NodeID, idleUntil engine.Time) {
	if from == 0 {
		s.counted, s.readBefore = false, 0
	}
	s.beforeHeartbeat()
	if s.nearMaximum {
		s.claimed.AddAll(s.underMaximum)
		s.nearMaximum = false
	}
	for i, ahead := int(from>>6), nodeset.From(from); i < len(s.open); {
		if i >= s.readBefore {
			s.prefetchClaimed(i)
		}
		s.lineUp()
		word := s.open[i] & ahead
		if word != 0 && s.root.wishes&s.everywhere == 0 {
			word &= s.useless.mayPass(i, s.root.wishes)
		}
		for word |= (s.claimed[i] | s.doubtful[i]) & ahead; word != 0 && s.isLinedUp(); word &= word - 1 {
			n := s.cluster.Nodes[nodeset.First(i, word)]
			if s.isDue(n) {
				return n.ID, 0
			}
			ahead = nodeset.From(n.ID) << 1
		}
		if s.isLinedUp() {
			i, ahead = i+1, ^uint64(0)
		}
	}
	if s.counted {
		return engine.NoNode, s.cluster.Now
	}
	return engine.NoNode, engine.Never
}

func (s *scheduler) isDue(n *engine.Node) bool {
	s.doubtful.Remove(n.ID)
	state := &s.nodes[n.ID]
	switch {
	case !state.live:
		s.claimed.Remove(n.ID)
		return false
	case s.claimed.Has(n.ID):
		return true
	case state.holder == nil:
	case state.reserved.Ask.Count > 0:
		return false
	default:
		if s.unreserve(n.ID, state); !s.isLinedUp() {
			return true
		}
	}
	if s.reserveIfFull(n, state) {
		if state.reserved.IsAM {
			s.claimed.Add(n.ID)
		}
		return false
	}
	if s.answered(n, s.root.wishes) == 0 {
		s.useless.fail(n.ID, s.root.wishes)
		return false
	}
	return true
}

// staysClaimed reports whether a node's earmarks or reservation must be looked at again at its next heartbeat,
// because they depend on more than the events that put a node in s.claimed.
func (s *scheduler) staysClaimed(n *engine.Node, state *node) bool {
	return s.hasEarmarksDue(n, state) || (state.holder != nil && (state.reserved.IsAM || state.holder.located))
}
