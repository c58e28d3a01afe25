package fair

import (
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// A starved application reserves a twentieth of the cluster, and gives it up again a few heartbeats later. There are
// many more reservations than containers, so the engine is not told of them: each is an engine.Draft on its node.

// reservations is what the scheduler keeps about them beyond each node's own.
type reservations struct {
	reserver   reserver
	spareLists [][]engine.NodeID // for app.reservedOn
	made       int64
	cancelled  func(*engine.Node, *engine.Draft) // unless nil, hears of those that a heartbeat cancels
}

// reserver is the application that would reserve any node on which nobody's container fits. A reservation
// changes no order, so it takes one node after another, until anything moves.
type reserver struct {
	known    bool
	anywhere bool // no node needs a closer look
	app      *app // nil if there is none, or it cannot be told without an offer
	ask      *engine.Ask
	fitting  wish            // the sizes that anyone wants
	least    resource.Vector // of those
}

// newReservation returns the Draft to fill in for a node that has none.
func (s *scheduler) newReservation(id engine.NodeID, n *node, a *app) *engine.Draft {
	if last := len(s.spareLists) - 1; a.reservedOn == nil && last >= 0 {
		a.reservedOn, s.spareLists = s.spareLists[last], s.spareLists[:last]
	}
	n.holder, n.listedAt = a, int32(len(a.reservedOn))
	if a.reservedOn = append(a.reservedOn, id); len(a.reservedOn) == s.reservationLimit {
		s.appMoved(a)
	}
	s.made++
	s.open.Remove(id)
	s.cluster.Wake()
	return &n.reserved
}

func (s *scheduler) reserve(id engine.NodeID, n *node, a *app, ask *engine.Ask) {
	if s.newReservation(id, n, a).Fill(ask); a.leaf.capped {
		s.noteMaximum(id)
	}
}

// unreserve ends a node's reservation, whether it is cancelled or fulfilled.
func (s *scheduler) unreserve(id engine.NodeID, n *node) {
	a := n.holder
	left := len(a.reservedOn) - 1
	moved := a.reservedOn[left]
	a.reservedOn[n.listedAt], s.nodes[moved].listedAt = moved, n.listedAt
	if n.holder, a.reservedOn = nil, a.reservedOn[:left]; left == 0 {
		a.reservedOn, s.spareLists = nil, append(s.spareLists, a.reservedOn)
	}
	if left == s.reservationLimit-1 {
		s.appMoved(a)
	}
	if n.live {
		s.open.Add(id)
	}
	if a.leaf.capped {
		s.underMaximum.Remove(id)
	}
	s.unhinder(id, n)
	s.cluster.Wake()
}

// cancel is unreserve for a heartbeat.
func (s *scheduler) cancel(n *engine.Node, state *node) {
	if s.cancelled != nil {
		s.cancelled(n, &state.reserved)
	}
	s.unreserve(n.ID, state)
}

// cancelReservations cancels an application's for one ask, or with nil all.
func (s *scheduler) cancelReservations(a *app, ask *engine.Ask) {
	for _, id := range slices.Backward(a.reservedOn) {
		if n := &s.nodes[id]; ask == nil || n.reserved.Ask == ask {
			s.unreserve(id, n)
		}
	}
}

// watchReservations follows an ask's count falling to 0. Each stays until its node's heartbeat, and by then may be wanted again.
func (s *scheduler) watchReservations(a *app) {
	for _, id := range a.reservedOn {
		s.doubtful.Add(id)
	}
}

func (s *scheduler) noteMaximum(id engine.NodeID) {
	if n := &s.nodes[id]; n.holder.leaf.capped {
		s.underMaximum.Add(id)
		s.mostReserved = s.mostReserved.Max(n.reserved.Size)
	}
}

// reserveIfFull does what an offer of an open node would, and reports true, if that is only to let the reserver have it.
func (s *scheduler) reserveIfFull(n *engine.Node, state *node) bool {
	r := &s.reserver
	if !r.known {
		s.findReserver()
	}
	switch {
	case r.app == nil || (r.least.Fits(n.Free) && s.answered(n, r.fitting) != 0) || state.hasEarmark(r.app):
		return false
	case !r.anywhere && (len(n.Owed) > 0 || !r.ask.Size.Fits(n.Total)):
		return false
	}
	s.reserve(n.ID, state, r.app, r.ask)
	return true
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
	a := s.apps.first(&q.firstBin(eager).Line)
	if ask := a.Live[0]; !a.located && s.passesAMGate(a) && q.hasRoomFor(ask.Size) && len(a.reservedOn) < s.reservationLimit && s.deservesReservation(a, ask.Size) {
		r.app, r.ask, r.anywhere = a, ask, ask.Size.Fits(s.smallest) && s.root.In[engine.DefaultPartition].Owed == 0
		if fitting := (s.root.wishes | eager>>eagerShift) & (wishToResume - 1); fitting != r.fitting {
			r.fitting, r.least = fitting, s.leastOf(fitting)
		}
	}
}
