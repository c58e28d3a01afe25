package fair

import (
	"clusterreplay/engine"
	"clusterreplay/resource"
)

// Only an application that is above its fair share can give a victim. Each node keeps the sum of what those that
// may be hold there, so that the search can pass over a node without walking its containers.

// offering is what of an application counts in its nodes' spare: a bit for each resource type, and one for its
// ApplicationMaster. It is never less than the application could give. The types differ only where victims shrink.
type offering uint8

const (
	nothing    offering = 0
	itsAM      offering = 1 << resource.NumTypes
	everyType           = itsAM - 1
	everything          = itsAM | everyType
)

// signs returns 1 for each type that is offered, and otherwise 0.
func (o offering) signs() resource.Vector {
	return resource.Vector{Memory: int64(o >> resource.Memory & 1), VCores: int64(o >> resource.VCores & 1), GPUs: int64(o >> resource.GPUs & 1)}
}

func product(a, b resource.Vector) resource.Vector {
	return resource.Vector{Memory: a.Memory * b.Memory, VCores: a.VCores * b.VCores, GPUs: a.GPUs * b.GPUs}
}

// donor is an application as a source of victims.
type donor struct {
	holdings []holding // its containers that are neither marked nor being saved, with gaps
	listed   int32     // how many they are
	tasks    int32     // its containers that count for smallest, listed or not
	marked   resource.Vector
	smallest resource.Vector // no container but the ApplicationMaster is smaller, in any type
	wasted   int32           // containers walked since it was last reconsidered
}

// countSpare adds to a container's node what the offering covers of an amount, which is negative to take it out.
func (s *scheduler) countSpare(k *engine.Container, offers offering, amount resource.Vector) {
	spare := &s.spare[k.Node.ID]
	switch {
	case k.IsAM:
		spare, amount = &s.spareAMs[k.Node.ID], amount.Times(int64(offers/itsAM))
	case offers != everything:
		amount = product(amount, offers.signs())
	}
	*spare = spare.Add(amount)
}

// offerHolding changes what one unmarked container offers.
func (s *scheduler) offerHolding(k *engine.Container, was, now offering) {
	if was != nothing {
		s.countSpare(k, was, k.Held.Times(-1))
	}
	if s.states[k.Slot] &^= isOffered; now != nothing {
		s.countSpare(k, now, k.Held)
		s.barren.restore(k.Node.ID)
		if k.IsAM || now != itsAM {
			s.states[k.Slot] |= isOffered
		}
	}
}

// offerHoldings is offerHolding for all of an application's. Mostly they are alike, and need not be read.
func (s *scheduler) offerHoldings(a *app, was, now offering) {
	each := product(a.smallest, now.signs().Sub(was.signs()))
	offered, raised := state(0), now&^was != nothing
	if now&everyType != nothing {
		offered = isOffered
	}
	if len(a.holdings) > 4*int(a.listed) {
		s.makeRoomToList(a, 0)
	}
	states, spare := s.states, s.spare
	for _, h := range a.holdings {
		switch {
		case h.slot == 0:
		case a.alike && (!a.hasAM || states[h.slot]&isAM == 0):
			if states[h.slot], spare[h.node] = offered, spare[h.node].Add(each); raised {
				s.barren.restore(h.node)
			}
		default:
			s.offerHolding(s.cluster.Container(h.slot), was, now)
		}
	}
}

// couldOffer returns what an application could give now, and the share level at which that would be more, or −1.
func (s *scheduler) couldOffer(a *app) (offers offering, more float64) {
	share, more := a.share.level, -1.0
	consider := func(what offering, least resource.Vector) {
		if level := s.levelWithout(a, least); level >= share {
			offers |= what
		} else {
			more = resource.Greater(more, level)
		}
	}
	switch {
	case a.smallest == resource.Unlimited:
	case s.cluster.Eviction.Mode == engine.Shrink:
		for t := range resource.NumTypes {
			consider(1<<t, resource.Vector{}.With(t, min(a.smallest.Get(t), 1)))
		}
	default:
		if consider(everyType, a.smallest); offers != nothing {
			return everything, more // so that its ApplicationMaster needs no watching
		}
	}
	if a.hasAM && a.AM != nil {
		consider(itsAM, a.AM.Size)
	}
	return offers, more
}

// assess raises what an application offers, if its usage or share calls for that. Lowering it can wait; see reconsider.
func (s *scheduler) assess(a *app) {
	if a.offers != everything && a.listed > 0 && s.preemption && !a.leaf.conf.Protected {
		offers, more := s.couldOffer(a)
		s.offer(a, offers|a.offers, more)
	}
}

// reconsider lowers what an application offers, once the walks that it has caused have cost as much as that does.
func (s *scheduler) reconsider(a *app, walked int) {
	if a.wasted += int32(walked); a.wasted >= a.listed {
		if offers, more := s.couldOffer(a); offers&a.offers != a.offers {
			s.offer(a, offers&a.offers, more)
		}
		a.wasted = 0
	}
}

func (s *scheduler) offer(a *app, offers offering, more float64) {
	if offers != everything && a.hasPeers() && more >= 0 {
		a.setAlarm(couldGive, falling(more))
	}
	was := a.offers
	switch a.offers = offers; {
	case was == offers:
	case was^offers != itsAM || a.AM == nil || a.AM.Size != a.amSize:
		s.offerHoldings(a, was, offers)
	case !s.hasMark(a.AM):
		s.offerHolding(a.AM, was, offers)
	}
}

// stirKeepers assesses the applications that a fall in their share may have made donors.
func (s *scheduler) stirKeepers(p *appShare) {
	for _, a := range s.ringing(p, couldGive, falling(p.level)) {
		s.assess(a)
	}
}
