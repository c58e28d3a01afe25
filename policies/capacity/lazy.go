package capacity

import (
	"cmp"
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// Under lazy preemption a container that is due is only marked killable, and runs on until its room is needed.
// Here the gaining leaf's own marked containers die too, and a second mark counts for nothing.
// Hadoop gets both wrong, and can overfill a node.

// DeferKill implements engine.KillDeferrer.
func (s *scheduler) DeferKill(k *engine.Container) bool {
	if s.config.Lazy {
		s.flag(k, engine.Why{Rule: engine.OvercommitRule})
	}
	return s.config.Lazy
}

func (s *scheduler) flag(k *engine.Container, why engine.Why) {
	state := s.stateOf(k)
	if state.killable {
		return
	}
	why.Amount = zero // whoever needs the room needs all of it
	state.killable, state.why, state.flagged = true, why, k.Held
	s.bookObtained(appOf(k.App).queue, k.Partition, k.Held, zero)
	if k.Node != nil && !k.IsReserved { // a reservation counts as killable in its queues, but nothing ever kills it
		n := &s.nodes.state[k.Node.ID]
		n.killable, n.freeable = append(n.killable, k), n.freeable.Add(k.Held)
		s.review(k.Node)
	}
	s.nodes.failures.forget()
	s.cluster.Wake()
}

func (s *scheduler) unflag(k *engine.Container) {
	state := s.stateOf(k)
	if !state.killable {
		return
	}
	s.bookObtained(appOf(k.App).queue, k.Partition, zero.Sub(state.flagged), zero)
	n := &s.nodes.state[k.Node.ID]
	if i := slices.Index(n.killable, k); i >= 0 {
		n.killable, n.freeable = slices.Delete(n.killable, i, i+1), n.freeable.Sub(state.flagged)
	}
	state.killable, state.flagged = false, zero
}

// victimsFor returns the node's killable containers, in the order of marking, as far as they are needed for a size
// that does not fit. Only a leaf under its guarantee may have them.
func (s *scheduler) victimsFor(q *queue, n *engine.Node, size resource.Vector) []*engine.Container {
	killable, in := s.nodes.state[n.ID].killable, &q.in[n.Partition]
	if len(killable) == 0 || !s.less(in.used(), in.guaranteed) {
		return nil
	}
	room := n.Free
	for i, k := range killable {
		if room = room.Add(k.Held); s.calc.Fits(size, room) {
			return slices.Clone(killable[:i+1])
		}
	}
	return nil
}

func (s *scheduler) killMarked(k *engine.Container, gainer *engine.Queue) {
	why := s.stateOf(k).why
	why.For = cmp.Or(gainer, why.For)
	s.unflag(k)
	s.cluster.Evict(k, why)
}

// enforceMaxima is killContainersToEnforceMaxQueueCapacity, for each parent above a leaf that has just been served.
func (s *scheduler) enforceMaxima(leaf *queue, p engine.PartitionID) {
	for q := leaf.parent; q != nil; q = q.parent {
		in := &q.in[p]
		if in.killable.IsZero() || !s.less(in.max, in.used()) {
			continue
		}
		var below []*engine.Container
		for i := range s.nodes.state {
			for _, k := range s.nodes.state[i].killable {
				if k.Partition == p && q.engine.Contains(k.App.Queue) {
					below = append(below, k)
				}
			}
		}
		slices.SortFunc(below, func(a, b *engine.Container) int {
			return cmp.Or(cmp.Compare(a.App.Job.Number, b.App.Job.Number), cmp.Compare(a.Number, b.Number))
		})
		for _, k := range below {
			if s.calc.Less(s.totals[p], in.max, in.used()) {
				s.killMarked(k, nil)
			}
		}
	}
}
