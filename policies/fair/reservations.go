package fair

import (
	"iter"

	"clusterreplay/engine"
)

// A starved application reserves a twentieth of the cluster, and gives it up again a few heartbeats later. There are
// many more reservations than containers, so the engine is not told of them: each is an engine.Draft on its node.

// reservations is what the scheduler keeps about them beyond each node's own.
type reservations struct {
	spareLists []*[]engine.NodeID // for app.reservedOn
	made       int64
	cancelled  func(*engine.Node, *engine.Draft) // unless nil, hears of those that a heartbeat cancels
}

// newReservation returns the Draft to fill in for a node that has none.
func (s *scheduler) newReservation(id engine.NodeID, n *node, a *app) *engine.Draft {
	if a.reservedOn == nil || len(*a.reservedOn) == cap(*a.reservedOn) {
		s.makeRoomToReserve(a)
	}
	list := a.reservedOn
	n.holder, n.listedAt = a, int32(len(*list))
	*list = append(*list, id)
	if a.reservations++; a.reservations == s.reservationLimit {
		s.appMoved(a)
	}
	s.made++
	s.open.Remove(id)
	s.cluster.Wake()
	return &n.reserved
}

func (s *scheduler) makeRoomToReserve(a *app) {
	switch last := len(s.spareLists) - 1; {
	case a.reservedOn == nil && last < 0:
		a.reservedOn = new([]engine.NodeID)
	case a.reservedOn == nil:
		a.reservedOn, s.spareLists = s.spareLists[last], s.spareLists[:last]
		*a.reservedOn = (*a.reservedOn)[:0]
	case 2*int(a.reservations) < len(*a.reservedOn):
		kept := (*a.reservedOn)[:0]
		for id := range s.reservedBy(a) {
			s.nodes[id].listedAt, kept = int32(len(kept)), append(kept, id)
		}
		*a.reservedOn = kept
	}
}

func (a *app) listedReservations() []engine.NodeID {
	if a.reservations == 0 {
		return nil
	}
	return *a.reservedOn
}

// reservedBy yields the nodes that are reserved for an application.
func (s *scheduler) reservedBy(a *app) iter.Seq[engine.NodeID] {
	return func(yield func(engine.NodeID) bool) {
		for i, id := range a.listedReservations() {
			if n := &s.nodes[id]; n.holder == a && int(n.listedAt) == i && !yield(id) {
				return
			}
		}
	}
}

func (s *scheduler) reserve(id engine.NodeID, n *node, a *app, ask *engine.Ask) {
	if s.newReservation(id, n, a).Fill(ask); a.leaf.capped {
		s.noteMaximum(id)
	}
}

// unreserve ends a node's reservation, whether it is cancelled or fulfilled.
func (s *scheduler) unreserve(id engine.NodeID, n *node) {
	a := n.holder
	if n.holder = nil; a.reservations == s.reservationLimit {
		s.appMoved(a)
	}
	if a.reservations--; a.reservations == 0 {
		a.reservedOn, s.spareLists = nil, append(s.spareLists, a.reservedOn)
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
	for id := range s.reservedBy(a) {
		if n := &s.nodes[id]; ask == nil || n.reserved.Ask == ask {
			s.unreserve(id, n)
		}
	}
}

// watchReservations follows an ask's count falling to 0. Each stays until its node's heartbeat, and by then may be wanted again.
func (s *scheduler) watchReservations(a *app) {
	for _, id := range a.listedReservations() {
		s.doubtful.Add(id)
	}
}

func (s *scheduler) noteMaximum(id engine.NodeID) {
	if n := &s.nodes[id]; n.holder.leaf.capped {
		s.underMaximum.Add(id)
		s.mostReserved = s.mostReserved.Max(n.reserved.Size)
	}
}
