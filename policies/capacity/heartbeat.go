package capacity

import (
	"clusterreplay/engine"
	"clusterreplay/resource"
)

// offer is one pass of a node down the tree.
type offer struct {
	node      *engine.Node
	at, asked engine.PartitionID // the node's partition, and the one that a key must ask for
	mode      mode
	hasRoom   bool // for a new container; otherwise only what is owed can be given back

	headroom resource.Vector // of the leaf at hand
	excess   resource.Vector // of the user at hand, above the limit
	locality engine.Locality // of the grant

	withinLimit *user // the last in the leaf at hand who was found to be

	// restless: a counter has moved, so the same offer might end differently next time.
	restless bool
}

// result is how an offer ends.
type result uint8

const (
	nothing result = iota
	// blocked: the first application that could be served needs more than its leaf's headroom.
	// That room is kept from the applications and queues behind it.
	blocked
	granted
	reserved
	// The last check of a limit has failed. Nothing changes, but the heartbeat goes on as if it had passed.
	grantRefused
	reservationRefused
)

// Offer implements engine.Policy, as CapacityScheduler.allocateContainersToNode.
func (s *scheduler) Offer(n *engine.Node) {
	s.nodes.beat(s.cluster, n)
	switch {
	case n.Reservation != nil:
		s.offerReserved(n.Reservation)
	case s.skipsAfterAll(n):
		s.nodes.countSkipped()
	default:
		s.fill(n)
	}
	s.review(n)
}

// fill offers a node until nothing is granted or the heartbeat has had its number of containers.
// By default that is one, unless they were asked for by host or rack.
func (s *scheduler) fill(n *engine.Node) {
	o := &s.offer
	var anywhere, nearby int // refusals off the asked racks, and those on them since the last of these
	for count, offSwitch := 0, 0; count == 0 || (count < s.config.MaxAssignments && offSwitch < s.config.MaxOffSwitch); count++ {
		if o.hasRoom = s.hasRoom(n); !o.hasRoom && len(n.Owed) == 0 {
			return
		}
		o.node, o.at, o.restless = n, n.Partition, false
		s.nodes.failures.beginOffer(n.Partition)
		outcome := s.offerToRoot(plain, n.Partition)
		if outcome <= blocked && n.Partition != engine.DefaultPartition && s.cluster.Partitions[n.Partition].Shared {
			outcome = s.offerToRoot(borrowing, engine.DefaultPartition)
		}
		if outcome != granted && outcome != reserved {
			s.nodes.learn(o, outcome)
		}
		switch {
		case outcome == grantRefused && !o.restless:
			// It is refused again and again, until the heartbeat is over or a key ahead of it may borrow.
			again := min(s.nodes.failures.latest.repeats, s.config.MaxAssignments-count-1, s.config.MaxOffSwitch-offSwitch-1)
			s.nodes.failures.skip(s.nodes.failures.latest, n.ID, again)
			s.nodes.countSkipped()
			count, offSwitch = count+again, offSwitch+again
		case outcome == grantRefused:
			// Locality delays run out and start again. With no limit on assignments, Hadoop may never get out.
			const mostRefusals = 1000
			if nearby++; o.locality == engine.Anywhere {
				nearby, anywhere = 0, anywhere+1
			}
			if anywhere > mostRefusals || (nearby > 2*s.nodes.most && s.config.MaxAssignments > mostRefusals) {
				return
			}
		case outcome != granted:
			return
		}
		if o.locality == engine.Anywhere {
			offSwitch++
		}
	}
}

func (s *scheduler) hasRoom(n *engine.Node) bool {
	return s.calc.Fits(s.calc.Unit, s.roomOn(n))
}

// roomOn counts what lazy preemption could free.
func (s *scheduler) roomOn(n *engine.Node) resource.Vector {
	if s.config.Lazy {
		return n.Free.Add(s.nodes.state[n.ID].freeable)
	}
	return n.Free
}

func (s *scheduler) offerToRoot(m mode, asked engine.PartitionID) result {
	o := &s.offer
	if s.root.in[asked].load.Wanted == 0 && len(o.node.Owed) == 0 {
		return nothing
	}
	o.mode, o.asked = m, asked
	outcome, _ := s.offerToParent(s.root, s.totals[asked])
	return outcome
}

// offerReserved is all of a reserved node's heartbeat. No limit of a queue or user is checked.
func (s *scheduler) offerReserved(k *engine.Container) {
	ask, n, a := k.Ask, k.Node, appOf(k.App)
	if ask.Count == 0 {
		s.cluster.Unreserve(k)
		return
	}
	s.offer.restless = false
	at, _ := s.localityOn(n, ask, true)
	if s.offer.restless {
		s.nodes.wakeAt(s.nodes.now)
	}
	for _, victim := range s.victimsUnlessFits(a.queue, n, k.Size) {
		s.killMarked(victim, a.queue.engine)
	}
	if s.calc.Fits(k.Size, n.Free) {
		s.cluster.Fulfil(k, at)
		s.noteGrant(a.queue, n)
	}
}

func (s *scheduler) victimsUnlessFits(q *queue, n *engine.Node, size resource.Vector) []*engine.Container {
	if !s.config.Lazy || s.calc.Fits(size, n.Free) {
		return nil
	}
	return s.victimsFor(q, n, size)
}
