package fair

import (
	"slices"

	"clusterreplay/engine"
)

// outcome is what came of an offer.
type outcome uint8

const (
	wasDeclined outcome = iota
	wasGranted
	wasReserved
)

// offerToRoot passes a node down the tree, in each queue's order, until an application takes or reserves it.
// Members with no wish that the node answers would decline, and are not asked.
func (s *scheduler) offerToRoot(n *engine.Node) (result outcome) {
	s.lineUp()
	if s.reserveIfFull(n.ID, n, &s.nodes[n.ID]) {
		return wasReserved
	}
	s.unwanted = len(n.Owed) == 0
	if wishes := s.answered(n, s.root.wishes); wishes != 0 {
		result = s.offerToParent(s.root, n, wishes)
	}
	if s.unwanted {
		s.noteUseless(n.ID)
	}
	return result
}

// offerToParent is FSParentQueue.assignContainer.
func (s *scheduler) offerToParent(q *queue, n *engine.Node, wishes wish) (result outcome) {
	for _, child := range s.childrenInOrder(q) {
		switch {
		case child.wishes&wishes == 0:
			continue
		case child.Leaf:
			result = s.offerToLeaf(child, n, wishes)
		default:
			result = s.offerToParent(child, n, wishes)
		}
		if result != wasDeclined {
			break
		}
	}
	return result
}

func (s *scheduler) childrenInOrder(q *queue) []*queue {
	children := q.wishing
	if q.circular > 0 {
		children = q.circularChildren()
	}
	if order := s.steps.QueueOrder; order != nil {
		children = slices.Clone(children)
		slices.SortStableFunc(children, func(a, b *queue) int { return order(a.Queue, b.Queue) })
	}
	return children
}

// offerToLeaf is FSLeafQueue.assignContainer.
func (s *scheduler) offerToLeaf(q *queue, n *engine.Node, wishes wish) outcome {
	if len(n.Owed) > 0 {
		if result, owed := s.offerToOwed(q, n); owed {
			return result
		}
	}
	if q.circular > 0 {
		for _, a := range s.circularApps(q, (*app).hasUnmetDemand) {
			if result := s.offerToApp(a, n); result != wasDeclined {
				return result
			}
		}
		return wasDeclined
	}
	for a := s.firstInBins(q, wishes, n); a != nil; a = s.passOver(a, wishes) {
		if result := s.offerToApp(a, n); result != wasDeclined {
			return result
		}
	}
	return wasDeclined
}
