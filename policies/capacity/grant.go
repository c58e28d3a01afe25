package capacity

import (
	"clusterreplay/engine"
	"clusterreplay/resource"
)

// offerToApp is RegularContainerAllocator. A key that gets as far as the node and fails ends the application's turn.
func (s *scheduler) offerToApp(a *app) result {
	o := &s.offer
	if o.mode == borrowing && a.awaitsAM() && !s.config.AMsMayBorrow {
		return nothing
	}
	for _, ask := range a.engine.Live {
		if ask.Partition != o.asked || (!s.config.ContinueLooking && !s.wantsMore(a, ask)) {
			continue
		}
		room := o.headroom
		if s.config.ContinueLooking {
			room = room.Add(a.in[o.at].reserved)
		}
		if !s.calc.Fits(ask.Size, room) {
			return blocked
		}
		if len(s.shared) > 0 && o.asked == engine.DefaultPartition && s.waitsToBorrow(ask) {
			return nothing
		}
		var ready bool
		if o.locality, ready = s.localityOn(o.node, ask, false); !ready {
			return nothing
		}
		return s.tryOnNode(a, ask)
	}
	return nothing
}

// tryOnNode is assignContainer: it grants, reserves, or trades a reservation elsewhere for a grant here.
func (s *scheduler) tryOnNode(a *app, ask *engine.Ask) result {
	o, size := &s.offer, ask.Size
	n := o.node
	if !s.calc.Fits(size, n.Total) {
		s.nodes.failures.latest.oversized = s.nodes.failures.latest.oversized.Min(size)
		return nothing
	}
	need, mustTrade := size, false
	if s.config.ContinueLooking && (!s.calc.Fits(size, o.headroom) || !o.excess.IsZero()) {
		if lack := s.calc.Greater(s.total, size.Sub(o.headroom), o.excess); s.calc.AnyPositive(lack) {
			need, mustTrade = lack, true
		}
	}
	mustTrade = mustTrade || (s.config.ContinueLooking && !s.wantsMore(a, ask))
	victims := s.victimsUnlessFits(a.queue, n, size)
	if victims == nil && !s.calc.Fits(size, n.Free) {
		f := s.nodes.failures.latest
		if f.smallest = f.smallest.Min(size); mustTrade {
			return nothing
		}
		if !s.resetsCounters(ask) {
			f.refused = size // unless the reservation is made, which ends every failure
		}
		return s.reserve(a, ask)
	}
	var traded *engine.Container
	if mustTrade {
		if traded = s.reservationFor(ask, need); traded == nil {
			return nothing
		}
		s.readLimits(a)
	}
	return s.grant(a, ask, traded, victims)
}

// reservationFor returns the key's first reservation, in the order of the node table, that would cover a need.
func (s *scheduler) reservationFor(ask *engine.Ask, need resource.Vector) *engine.Container {
	if ask.Reservations > 0 && s.calc.Fits(need, ask.Size) {
		for _, k := range ask.App.Reservations {
			if k.Ask == ask {
				return k
			}
		}
	}
	return nil
}

func (s *scheduler) reserve(a *app, ask *engine.Ask) result {
	if s.resetCounters(ask); !s.accepts(a, ask.Size, zero) {
		return reservationRefused
	}
	s.cluster.Reserve(s.offer.node, ask)
	s.enforceMaxima(a.queue, s.offer.at)
	return reserved
}

func (s *scheduler) grant(a *app, ask *engine.Ask, traded *engine.Container, victims []*engine.Container) result {
	o, released := &s.offer, zero
	if traded != nil {
		released = traded.Size
	}
	for _, k := range victims {
		released = released.Add(k.Held)
	}
	if s.resetCounters(ask); !s.accepts(a, ask.Size, released) {
		return grantRefused
	}
	for _, k := range victims {
		s.killMarked(k, a.queue.engine)
	}
	if victims != nil && !s.cluster.CanGrant(o.node, ask) {
		return s.reserve(a, ask) // they are still being saved
	}
	if traded != nil {
		s.cluster.Unreserve(traded)
	}
	s.cluster.GrantAt(o.node, ask, o.locality)
	s.noteGrant(a.queue, o.node)
	if s.config.Lazy {
		s.enforceMaxima(a.queue, o.at)
	}
	return granted
}

// accepts is the check that CapacityScheduler.tryCommit makes before a grant or reservation takes effect.
func (s *scheduler) accepts(a *app, size, released resource.Vector) bool {
	o := &s.offer
	if !o.excess.IsZero() && s.less(s.userLimit(a.queue, a.user, o.at, o.mode), a.user.in[o.at].used.Sub(released)) {
		return false
	}
	return s.withinMaxima(a.queue, size.Sub(released))
}

func (s *scheduler) withinMaxima(q *queue, more resource.Vector) bool {
	for o := &s.offer; q != nil; q = q.parent {
		in := &q.in[o.at]
		most := in.max
		if o.mode == borrowing {
			most = s.totals[o.at]
		}
		if !s.calc.Fits(in.used().Add(more), most) {
			return false
		}
	}
	return true
}
