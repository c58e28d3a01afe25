package fair

import (
	"slices"

	"clusterreplay/engine"
	"clusterreplay/policies/internal/ranking"
)

// walk goes through a leaf's bins in the leaf's order, without changing them.
type walk struct {
	frontier ranking.Heap // those directly behind the ones that have declined
	walked   bool         // one has
	offered  *engine.Node // nil to pass over no bin for its size
	unwanted bool         // in the offer at hand, no application of any leaf has been asked
	barred   []*bin
	loosened bool // a maximum or maxAMShare may have stopped barring one of them
}

// firstInBins starts a walk through those of a leaf's applications that may want a node. It returns nil if there is none.
func (s *scheduler) firstInBins(q *queue, wishes wish, n *engine.Node) *app {
	s.walked, s.frontier, s.offered = false, s.frontier[:0], n
	if s.cluster.SkipNothing {
		s.offered = nil
	}
	if b := q.firstBin(wishes, s.offered); b != nil {
		return s.apps.first(&b.Line)
	}
	return nil
}

// passOver returns the next in the walk, after one that has declined. If a limit of the leaf is the cause, the whole
// bin waits until that may have changed. Otherwise it may no longer be eager, unless it counts offers.
func (s *scheduler) passOver(a *app, wishes wish) *app {
	if !s.walked {
		for _, b := range a.leaf.bins {
			if b != a.bin && b.wants(wishes, s.offered) {
				s.frontier.Push(b.First().Member, b.First().Key)
			}
		}
	}
	if b := a.bin; !s.cluster.SkipNothing && s.isBarred(b) {
		b.barred, s.barred = true, append(s.barred, b)
		s.queueMoved(b.leaf)
	} else {
		for behind := range b.Behind(a.slot) {
			s.frontier.Push(behind.Member, behind.Key)
		}
		if b.isEager() && (!a.located || !s.isCountingOffers(a)) {
			s.appMoved(a)
		}
	}
	for s.walked = true; len(s.frontier) > 0; {
		if next := s.apps.At(s.frontier.Pop()); !next.bin.barred {
			return next
		}
	}
	return nil
}

func (s *scheduler) isBarred(b *bin) bool {
	return !b.leaf.hasRoomFor(b.size) || (b.awaitsAM && !s.canRunAM(b.leaf, b.size))
}

func (s *scheduler) unbar() {
	s.barred = slices.DeleteFunc(s.barred, func(b *bin) bool {
		if b.barred && !s.isBarred(b) {
			b.barred = false
			s.openBin(b)
		}
		return !b.barred
	})
}
