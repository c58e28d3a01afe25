package fair

import (
	"clusterreplay/engine"
	"clusterreplay/policies/internal/nodeset"
)

// NextNode finds the next heartbeat that could change something. None of the conditions depends on time.
// On its way it cancels and makes the reservations of the nodes whose heartbeats would do no more.
func (s *scheduler) NextNode(from engine.NodeID) (next engine.NodeID, idleUntil engine.Time) {
	if from == 0 {
		s.counted = false
	}
	s.beforeHeartbeat()
	if s.nearMaximum {
		s.claimed.AddAll(s.underMaximum)
		s.nearMaximum = false
	}
	for i, ahead := int(from>>6), nodeset.From(from); i < len(s.open); i, ahead = i+1, ^uint64(0) {
		if id := s.nextInWord(i, ahead); id != engine.NoNode {
			return id, 0
		}
	}
	if s.counted {
		return engine.NoNode, s.cluster.Now
	}
	return engine.NoNode, engine.Never
}

// nextInWord looks at some of the nodes in one word of the sets. Whenever the order moves, it chooses among them afresh.
func (s *scheduler) nextInWord(i int, ahead uint64) engine.NodeID {
	for {
		marked := (s.claimed[i] | s.doubtful[i]) & ahead
		open := s.open[i] & ahead
		if marked|open == 0 {
			return engine.NoNode
		}
		if id := nodeset.First(i, marked|open); s.claimed.Has(id) && s.nodes[id].live {
			return id // whatever the order
		}
		if s.lineUp(); open != 0 && s.root.wishes&s.everywhere == 0 {
			open &= s.useless.mayPass(i, s.root.wishes)
		}
		for word := marked | open; word != 0 && s.isLinedUp(); word &= word - 1 {
			if word = s.reserveRun(i, word); word == 0 {
				break
			}
			id := nodeset.First(i, word)
			if s.isDue(id) {
				return id
			}
			ahead = nodeset.From(id) << 1
		}
		if s.isLinedUp() {
			return engine.NoNode
		}
	}
}

// isDue reports whether a node needs its heartbeat, after doing what little that may come to.
func (s *scheduler) isDue(id engine.NodeID) bool {
	s.doubtful.Remove(id)
	n, state := s.cluster.Nodes[id], &s.nodes[id]
	switch {
	case !state.live:
		s.claimed.Remove(id)
		return false
	case s.claimed.Has(id):
		return true
	case state.holder == nil:
	case state.reserved.Ask.Count > 0:
		return false
	default:
		if s.unreserve(id, state); !s.isLinedUp() {
			return true
		}
	}
	switch {
	case s.reserveIfFull(id, n, state):
		if state.reserved.IsAM {
			s.claimed.Add(id)
		}
		return false
	case s.root.wishes&s.everywhere != 0 || s.answered(n, s.root.wishes) != 0:
		return true
	default:
		s.noteUseless(id)
		return false
	}
}

func (s *scheduler) noteUseless(id engine.NodeID) {
	s.useless.fail(int(id>>6), 1<<(id&63), s.root.wishes)
}

// staysClaimed reports whether a node's earmarks or reservation must be looked at again at its next heartbeat,
// because they depend on more than the events that put a node in s.claimed.
func (s *scheduler) staysClaimed(n *engine.Node, state *node) bool {
	return s.hasEarmarksDue(n, state) || (state.holder != nil && (state.reserved.IsAM || state.holder.strict || state.reserved.Size.Fits(n.Free)))
}
