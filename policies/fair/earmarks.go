package fair

import (
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// earmark is what was preempted on a node for a starved application. It gives the first offer there, and holds nothing back.
type earmark struct {
	app    *app
	amount resource.Vector
	serial int64 // from 1
}

// addEarmark is FSSchedulerNode.addContainersForPreemption.
func (s *scheduler) addEarmark(on *engine.Node, a *app, amount resource.Vector) {
	if amount.IsZero() {
		return
	}
	n := &s.nodes[on.ID]
	if n.earmarked = n.earmarked.Add(amount); n.earmarkers == 0 {
		n.useful = resource.Unlimited
	}
	if l, i := n.earmarkOf(a); i >= 0 {
		l.earmarks[i].amount = l.earmarks[i].amount.Add(amount)
		return
	}
	s.earmarksMade++
	l := n.laneOf(a)
	l.earmarks, n.earmarkers = append(l.earmarks, earmark{}), n.earmarkers|a.bit()
	e := &l.earmarks[len(l.earmarks)-1]
	e.app, e.amount, e.serial = a, amount, s.earmarksMade
	a.earmarked, a.earmarkedOn = true, append(a.earmarkedOn, on.ID)
	s.reviewEarmarks(a)
	s.watchEarmark(on.ID, a)
}

// redeem counts a grant against its application's earmark on the node.
func (s *scheduler) redeem(a *app, k *engine.Container) {
	if l, i := s.nodes[k.Node.ID].earmarkOf(a); i >= 0 {
		s.shrinkEarmark(k.Node.ID, l, i, l.earmarks[i].amount.Min(k.Size))
	}
	s.reviewEarmarks(a)
}

func (s *scheduler) shrinkEarmark(id engine.NodeID, l *lane, i int, by resource.Vector) {
	n, e := &s.nodes[id], &l.earmarks[i]
	s.unhinder(id, n)
	if n.earmarked, e.amount = n.earmarked.Sub(by), e.amount.Sub(by); !e.amount.IsZero() {
		return
	}
	a := e.app
	last := len(a.earmarkedOn) - 1
	a.earmarkedOn[slices.Index(a.earmarkedOn, id)] = a.earmarkedOn[last]
	a.earmarked, a.earmarkedOn = last > 0, a.earmarkedOn[:last]
	if l.earmarks = slices.Delete(l.earmarks, i, i+1); n.earmarked.IsZero() {
		n.earmarkers = 0
	}
}

// reviewEarmarks applies the test of FSSchedulerNode.cleanupPreemptionList, after a change that could make it fail.
// Each earmark stays until its node's heartbeat, and by then the application may be short again.
func (s *scheduler) reviewEarmarks(a *app) {
	if !a.earmarked {
		return
	}
	was := a.lapsed
	switch a.lapsed = a.gone || !a.lacksAnything() || !a.isShort(); {
	case a.lapsed && !was:
		s.watchEarmarks(a)
	case !a.lapsed && a.hasPeers() && a.usedLevel < a.share.level:
		a.setAlarm(wouldLapse, falling(a.usedLevel))
	}
}

// stirClaimants reviews the applications that a fall in their share may have left no longer short.
func (s *scheduler) stirClaimants(p *appShare) {
	for _, a := range s.ringing(p, wouldLapse, falling(p.level)) {
		s.reviewEarmarks(a)
	}
}

func (s *scheduler) watchEarmarks(a *app) {
	for _, id := range a.earmarkedOn {
		s.watchEarmark(id, a)
	}
}

func (s *scheduler) watchEarmark(id engine.NodeID, a *app) {
	n := &s.nodes[id]
	if l := n.laneOf(a); a.lapsed {
		l.lapsing, n.anyLapsing = true, true
	}
	if n.useful = n.useful.Min(s.usefulTo(a)); a.lapsed || s.hasEarmarksDue(s.cluster.Nodes[id], n) {
		s.claimed.Add(id)
	}
}

// anyRoom fits even a node that is overfull.
var anyRoom = resource.Unlimited.Times(-1)

// usefulTo returns the least free room with which an offer could do something for an application.
// Its earmarks outlast its asks, for as long as it is short of its share.
func (s *scheduler) usefulTo(a *app) resource.Vector {
	switch {
	case a.gone || len(a.Live) == 0:
		return resource.Unlimited
	case a.located && s.delayScheduling():
		return anyRoom // it counts offers
	default:
		return a.least
	}
}

// hasEarmarksDue reports whether a heartbeat could use or drop an earmark.
func (s *scheduler) hasEarmarksDue(n *engine.Node, state *node) bool {
	return state.earmarkers != 0 && (state.anyLapsing || state.useful.Fits(n.Free) || s.cluster.SkipNothing)
}

// dropEarmarks drops all of a node's, or those that have lapsed.
func (s *scheduler) dropEarmarks(id engine.NodeID, all bool) {
	n, reviewAll := &s.nodes[id], all || s.cluster.SkipNothing
	for l := range n.lanes {
		for i := len(l.earmarks) - 1; i >= 0 && (l.lapsing || reviewAll); i-- {
			if a := l.earmarks[i].app; a.lapsed || reviewAll {
				if s.reviewEarmarks(a); a.lapsed || all {
					s.shrinkEarmark(id, l, i, l.earmarks[i].amount)
				}
			}
		}
		l.lapsing = false
	}
	n.anyLapsing = false
}

// serveEarmarks is FairScheduler.assignPreemptedContainers. It heeds neither the queues' order nor a reservation.
func (s *scheduler) serveEarmarks(n *engine.Node) {
	state := &s.nodes[n.ID]
	if state.anyLapsing || s.cluster.SkipNothing {
		s.dropEarmarks(n.ID, false)
	}
	for next := s.nextEarmark(n, 0); next != nil; {
		a, serial := next.app, next.serial
		for rest := next.amount; !rest.IsZero(); {
			free := n.Free
			if s.offerToApp(a, n) != wasGranted {
				break
			}
			rest = rest.SubFloor(free.Sub(n.Free))
		}
		next = s.nextEarmark(n, serial)
	}
	if len(state.gated) == 0 && state.useful.Fits(n.Free) { // it may date from earmarks or asks that have gone
		state.useful = resource.Unlimited
		for i := range state.earmarks {
			state.useful = state.useful.Min(s.usefulTo(state.earmarks[i].app))
		}
	}
}
