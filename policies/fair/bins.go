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

func (b *bin) isEager() bool { return b.wish>>eagerShift != 0 }

// wants reports whether anyone in the bin has one of these wishes and could have a use for the node, or with nil for some node.
func (b *bin) wants(wishes wish, n *engine.Node) bool {
	switch {
	case b.wish&wishes == 0 || b.barred || b.IsEmpty():
		return false
	case n == nil:
		return true
	case b.isEager():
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

func (s *scheduler) leaveBin(a *app) {
	if b := a.bin; b != nil {
		b.Remove(a.slot)
		if a.bin = nil; b.IsEmpty() {
			b.barred = false
			if len(a.leaf.bins) > fewBins {
				a.leaf.bins = slices.DeleteFunc(a.leaf.bins, func(other *bin) bool { return other == b })
			}
			s.queueMoved(a.leaf)
		}
	}
}

// openBin follows a bin's gaining its first application, or the lifting of its bar.
func (s *scheduler) openBin(b *bin) {
	s.queueMoved(b.leaf)
	if s.classes[b.class].shared {
		s.useless.forget(bits.TrailingZeros64(b.wish)) // it may hold the only size of its class that some nodes fit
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
