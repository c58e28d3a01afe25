package fair

import "clusterreplay/resource"

// reseat puts an application where it now belongs in its leaf.
func (s *scheduler) reseat(a *app) {
	if len(a.Live) == 0 || !a.hasUnmetDemand() {
		s.unseat(a)
		return
	}
	least, most := s.headSizes(a)
	s.classify(a, least)
	if kind := (binKind{wishFor(a.class, s.isEager(a, most)), least, a.class, a.gated}); a.bin == nil || a.bin.binKind != kind {
		s.leaveBin(a)
		if a.bin = s.binFor(a.leaf, kind); a.bin.IsEmpty() {
			s.openBin(a.bin)
		}
	}
	r := s.rankApp(a)
	if a.key.High, a.key.Middle = s.pack(a.leaf.order, r); a.used.IsZero() {
		a.bin.Enqueue(a.slot, a.key)
	} else {
		a.bin.Put(a.slot, a.key)
	}
	a.noteTies(r.tiesWithAll())
}

func (s *scheduler) unseat(a *app) {
	s.leaveBin(a)
	s.declassify(a)
	a.clearAlarm(couldReserve)
	a.noteTies(false)
}

func (a *app) noteTies(ties bool) {
	if ties != a.tiesWithAll {
		if a.tiesWithAll = ties; ties {
			a.leaf.circular++
		} else {
			a.leaf.circular--
		}
		a.leaf.disordered = true
	}
}

// headSizes bounds the size of an application's first eligible key, whatever the node.
func (s *scheduler) headSizes(a *app) (least, most resource.Vector) {
	const keysToRead = 8
	if len(a.Live) == 1 && !a.located {
		return a.Live[0].Size, a.Live[0].Size
	}
	least = resource.Unlimited
	for i, ask := range a.Live {
		if a.located || i == keysToRead {
			return a.least, a.most
		}
		least, most = least.Min(ask.Size), most.Max(ask.Size)
		if !a.leaf.capped && ask.Size.Fits(s.smallest) {
			break // it is eligible everywhere, so no later key is tried
		}
	}
	return least, most
}

// isEager reports whether an application may have a use for a node on which it does not fit.
func (s *scheduler) isEager(a *app, most resource.Vector) bool {
	if a.located && s.isCountingOffers(a) {
		return true
	}
	if !s.isWorthReserving(a.leaf, most) || (a.reservations >= s.reservationLimit && !a.located) {
		return false
	}
	short := a.isShort()
	if !short && a.hasPeers() {
		a.setAlarm(couldReserve, rising(a.usedLevel)+1) // the least level above its own
	}
	return short
}

// stirContent reconsiders the applications that a rise in their share may have made short.
func (s *scheduler) stirContent(p *appShare) {
	for _, a := range s.ringing(p, couldReserve, rising(p.level)) {
		s.appMoved(a)
	}
}
