package fair

import (
	"slices"

	"clusterreplay/engine"
	"clusterreplay/policies/internal/nodeset"
	"clusterreplay/resource"
)

// reserver is the application that would reserve any node on which nobody's container fits. A reservation
// changes no order, so it takes one full node after another with no offer, until anything moves.
type reserver struct {
	known    bool
	anywhere bool // no node needs a closer look
	app      *app // nil if there is none, or it cannot be told without an offer
	ask      *engine.Ask

	wishes wish            // the root's, when least was worked out
	least  resource.Vector // no size that anyone wants is smaller, in any type
}

// reserveIfFull does what an offer of an open node would, and reports true, if that is only to let the reserver have it.
func (s *scheduler) reserveIfFull(id engine.NodeID, n *engine.Node, state *node) bool {
	r := &s.reserver
	if r.wishes != s.root.wishes {
		r.wishes, r.least = s.root.wishes, s.leastOf(s.root.wishes)
	}
	if r.least.Fits(n.Free) {
		return false
	}
	if !r.known {
		s.findReserver()
	}
	if r.app == nil || state.hasEarmark(r.app) || (!r.anywhere && (len(n.Owed) > 0 || !r.ask.Size.Fits(n.Total))) {
		return false
	}
	s.reserve(id, state, r.app, r.ask)
	return true
}

// reserveRun takes nodes off the front of a word, for as long as isDue would only pass each from a holder that wants
// no more to the reserver, and move nobody. On a large cluster that is most of what happens in a sweep.
func (s *scheduler) reserveRun(i int, word uint64) (rest uint64) {
	r, a := &s.reserver, s.reserver.app
	if !r.known || a == nil || !r.anywhere || r.wishes != s.root.wishes || a.gated {
		return word
	}
	claimed, nodes, limit := s.claimed[i], s.cluster.Nodes, s.reservationLimit
	for rest = word; rest != 0 && a.reservations+1 < limit; rest &= rest - 1 {
		id, bit := nodeset.First(i, rest), rest&-rest
		n := &s.nodes[id]
		if claimed&bit != 0 || !n.live || n.holder == nil || n.reserved.Ask.Count > 0 || n.holder.reservations >= limit {
			break
		}
		if r.least.Fits(nodes[id].Free) || n.hasEarmark(a) {
			break
		}
		s.unreserve(id, n)
		s.reserve(id, n, a, r.ask)
	}
	s.doubtful[i] &^= word &^ rest
	return rest
}

func (s *scheduler) findReserver() {
	r, q, eager := &s.reserver, s.root, s.root.wishes>>eagerShift<<eagerShift
	if r.known, r.app = true, nil; eager == 0 || s.steps.QueueOrder != nil || s.cluster.SkipNothing {
		return
	}
	for !q.Leaf && q.circular == 0 {
		q = q.wishing[slices.IndexFunc(q.wishing, func(child *queue) bool { return child.wishes&eager != 0 })]
	}
	if q.circular > 0 {
		return
	}
	a := s.apps.first(&q.firstBin(eager, nil).Line)
	if ask := a.Live[0]; !a.located && s.passesAMGate(a) && q.hasRoomFor(ask.Size) && a.reservations < s.reservationLimit && s.deservesReservation(a, ask.Size) {
		r.app, r.ask, r.anywhere = a, ask, ask.Size.Fits(s.smallest) && s.root.In[engine.DefaultPartition].Owed == 0
	}
}
