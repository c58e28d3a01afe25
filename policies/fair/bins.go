package fair

import (
	"math/bits"
	"slices"

	"clusterreplay/engine"
	"clusterreplay/policies/internal/ranking"
	"clusterreplay/resource"
)

// bin is the applications of a leaf that have the same wish and ask for the same size, in the leaf's order.
// The first taker of a node is the first of some bin, however many others wait for what the node cannot give.
type bin struct {
	binKind
	barred bool // by a maximum or maxAMShare, so that its wish does not count
	ranking.Line
	leaf *queue
}

type binKind struct {
	wish     wish
	size     resource.Vector // none asks for less
	class    int8
	awaitsAM bool
}

// Each offer looks through a leaf's bins. So beyond fewBins an empty one is dropped, and beyond mostBins sizes share one.
const fewBins, mostBins = 16, 256

// wants reports whether anyone in the bin has one of these wishes and could have a use for the node, or with nil for some node.
func (b *bin) wants(wishes wish, n *engine.Node) bool {
	switch {
	case b.wish&wishes == 0 || b.barred || b.IsEmpty():
		return false
	case n == nil:
		return true
	case b.wish>>eagerShift != 0:
		return b.size.Fits(n.Total)
	default:
		return b.size.Fits(n.Free)
	}
}

func (q *queue) leafWishes() (wishes wish) {
	for _, b := range q.bins {
		if !b.barred && !b.IsEmpty() {
			wishes |= b.wish
		}
	}
	if q.In[engine.DefaultPartition].Owed > 0 {
		wishes |= wishToResume
	}
	return wishes
}

// firstBin returns the first of the bins that want a node, or nil.
func (q *queue) firstBin(wishes wish, n *engine.Node) (first *bin) {
	for _, b := range q.bins {
		if b.wants(wishes, n) && (first == nil || b.First().Before(first.First().Key)) {
			first = b
		}
	}
	return first
}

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

func (s *scheduler) leaveBin(a *app) {
	if b := a.bin; b != nil {
		b.Remove(a.slot)
		if a.bin = nil; b.IsEmpty() {
			if b.barred = false; len(a.leaf.bins) > fewBins {
				a.leaf.bins = slices.DeleteFunc(a.leaf.bins, func(other *bin) bool { return other == b })
			}
			s.queueMoved(a.leaf)
		}
	}
}

// openBin follows a bin's gaining its first application, or the lifting of its bar.
func (s *scheduler) openBin(b *bin) {
	if s.queueMoved(b.leaf); s.classes[b.class].shared {
		s.useless.forget(bits.TrailingZeros64(b.wish)) // it may hold the only size of its class that some nodes fit
	}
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

func (s *scheduler) binFor(q *queue, kind binKind) *bin {
	var spare *bin
	for _, b := range q.bins {
		if b.binKind == kind {
			return b
		}
		if b.IsEmpty() {
			spare = b
		}
	}
	if floor := s.classes[kind.class].floor; spare == nil && len(q.bins) >= mostBins && kind.size != floor {
		kind.size = floor
		return s.binFor(q, kind)
	}
	if spare == nil {
		spare = &bin{Line: ranking.NewLine(&s.apps.inBin), leaf: q}
		q.bins = append(q.bins, spare)
	}
	spare.binKind = kind
	return spare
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
