package drf

import (
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// NextNode implements engine.Skipper. A heartbeat matters only if the node has room for something, or owes it.
func (s *scheduler) NextNode(from engine.NodeID) (engine.NodeID, engine.Time) {
	s.catchUp()
	least, owed := resource.Unlimited, false
	for _, root := range s.queues[0].in {
		waiting, beyondHeadroom := root.waiting(), s.nodes.someShared || !root.promised.IsZero()
		if beyondHeadroom || waiting.before(limit(waiting, s.lendable(root.partition))) {
			least = least.Min(waiting.least)
		}
		owed = owed || root.load().Owed > 0
	}
	next := engine.NoNode
	if least != resource.Unlimited {
		if n := s.nextWithRoom(from, least); n != nil {
			next = n.ID
		}
	}
	for id := from; owed && id != next && int(id) < len(s.cluster.Nodes); id++ {
		if len(s.cluster.Nodes[id].Owed) > 0 {
			return id, engine.Never
		}
	}
	return next, engine.Never
}

// limit returns the rank from which on no queue can get anything: with nothing left to lend, that of the first borrower.
func limit(waiting standing, lendable resource.Vector) rank {
	if waiting.least.Fits(lendable) {
		return absent.rank
	}
	return rank{class: borrowing, fill: -1}
}

// Offer implements engine.Policy: claims come first, then what is owed, then all others by rank.
func (s *scheduler) Offer(n *engine.Node) {
	s.passed = s.passed[:0]
	s.fulfilClaims(n)
	if len(n.Owed) > 0 {
		s.giveBack(n)
	}
	s.fill(n, n.Partition)
	if s.cluster.Partitions[n.Partition].Shared {
		s.fill(n, engine.DefaultPartition)
	}
}

func (s *scheduler) fill(n *engine.Node, asked engine.PartitionID) {
	for {
		s.catchUp()
		found := search{passed: s.passed, abroad: asked != n.Partition, lendable: s.lendable(n.Partition)}
		if !found.in(s.root(asked), s.open(n)) {
			return
		}
		s.cluster.Grant(n, found.ask)
	}
}

// search looks for the ask that is to have some room.
type search struct {
	passed   []*engine.Queue
	lendable resource.Vector
	abroad   bool // the room lies in another partition, so maxima do not apply
	ask      *engine.Ask
}

func (f *search) in(a *account, room resource.Vector) bool {
	if !f.abroad {
		room = room.Min(a.maximum.Sub(a.load().Used))
	}
	if !a.queue.Leaf {
		return a.children.first(room, limit(a.children.top(), f.lendable), func(child *account) bool { return f.in(child, room) })
	}
	room = room.Min(f.lendable.Max(a.ownRoom()))
	return !slices.Contains(f.passed, a.queue.Queue) && a.seats.first(room, absent.rank, func(seat *seat) bool {
		for _, ask := range seat.app.Live {
			if ask.Partition == a.partition && ask.Size.Fits(room) {
				f.ask = ask
				return true
			}
		}
		return false
	})
}

// ResumesOwed implements engine.Resumer.
func (s *scheduler) ResumesOwed() {}

// giveBack offers a node to its suspended and shrunk containers. A leaf that still has one there gets nothing new on it.
func (s *scheduler) giveBack(n *engine.Node) {
	allowed := func(k *engine.Container, amount resource.Vector) bool {
		return amount.Fits(s.open(n)) && s.accountOf(k).mayGrowBy(amount)
	}
	for k := range n.Containers() {
		leaf, result := k.App.Queue, engine.Resumed
		if k.Held == k.Size || slices.Contains(s.passed, leaf) {
			continue
		}
		for result == engine.Resumed {
			result = s.cluster.OfferOwed(leaf, n, s.resumeDelay(), allowed)
		}
		if result == engine.NotResumed {
			s.passed = append(s.passed, leaf)
		}
	}
}

// resumeDelay is waived while the cluster has room for all that is asked.
func (s *scheduler) resumeDelay() int {
	var demand resource.Vector
	for _, load := range s.cluster.Root().In {
		demand = demand.Add(load.Used).Add(load.Pending)
	}
	if s.cluster.Fits(demand, s.cluster.Total) {
		return 0
	}
	return s.cluster.Eviction.ResumeDelay
}

// mayGrowBy reports whether a queue and all above it would stay within their maxima.
func (a *account) mayGrowBy(amount resource.Vector) bool {
	for a != nil && a.load().Used.Add(amount).Fits(a.maximum) {
		a = a.parent
	}
	return a == nil
}
