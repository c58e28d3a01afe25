package capacity

import (
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// This file follows the changes that come from outside the scheduler: to nodes, and of an application's queue.

func (s *scheduler) nodeChanged(n *engine.Node, change resource.Vector) {
	s.nodes.grow(len(s.cluster.Nodes))
	s.nodes.file(n)
	if k := n.Reservation; k != nil {
		s.countBeats(k.Ask, n, n.State == engine.Live)
	}
	s.review(n)
	if change.IsZero() && (n.State == engine.Silent || n.State == engine.Draining) {
		return // the scheduler is not told
	}
	s.biggest = zero
	s.noteSize(n)
	s.readTotals()
	if s.refresh(s.root); !change.IsZero() {
		s.refresh(s.root) // for the label manager's event; each may activate more
	}
}

// relabelled is updateLabelsOnNode: the node's containers count in its new partition from now on.
func (s *scheduler) relabelled(n *engine.Node, from engine.PartitionID) {
	s.readTotals()
	for k := range n.Containers() {
		a := appOf(k.App)
		s.shift(a, from, zero.Sub(k.Held))
		if s.shift(a, n.Partition, k.Held); from == n.Partition {
			continue
		}
		s.bookState(a, k, from, -1)
		state := s.stateOf(k) // Hadoop does not list it as a borrower of the new partition
		s.bookObtained(a.queue, n.Partition, state.flagged, state.leaving)
		if k.IsAM && a.state == active {
			a.chargeAM(-1)
			a.am.Partition = n.Partition
			a.chargeAM(+1)
		}
	}
	s.nodes.file(n)
	s.review(n)
	s.refresh(s.root)
}

// shift is half of nodePartitionUpdated, which does not mark the application in a fair leaf.
func (s *scheduler) shift(a *app, p engine.PartitionID, change resource.Vector) {
	a.in[p].used = a.in[p].used.Add(change)
	s.chargeUser(a, p, change)
}

// moved is CapacityScheduler.moveApplication: the application leaves one leaf, and enters the other as a new one does.
func (s *scheduler) moved(a *app, from *engine.Queue) {
	e, wasRunnable := a.engine, a.state != waiting
	held := slices.Clone(a.in)
	s.bookApp(a, held, -1)
	a.unregister()
	s.leave(a)
	a.enter()
	for _, ask := range e.Asks {
		keyOf(ask).wantsMoreAt = beat{} // it depends on the leaf's maximum allocation
	}
	if s.parallel.Move(e, from); wasRunnable {
		s.becomeRunnable(e)
	}
	s.bookApp(a, held, +1)
	if a.checkHolding(); len(e.Live) > 0 {
		a.register()
	}
}

// bookApp adds all that an application has and wants to its leaf and user, or with sign −1 takes it out.
func (s *scheduler) bookApp(a *app, held []appShare, sign int64) {
	for i, in := range held {
		p := engine.PartitionID(i)
		if used := in.used.Add(in.reserved); !used.IsZero() {
			s.charge(a, p, used.Times(sign))
		}
		a.addPending(p, in.pending.Times(sign))
		a.bookReserved(p, in.reserved.Times(sign))
		s.misplaceDemand(a.queue, p)
	}
	for _, k := range slices.AppendSeq(slices.Clone(a.engine.Reservations), a.engine.Containers()) {
		s.bookState(a, k, k.Partition, sign)
	}
	s.noteChange(a.queue)
}
