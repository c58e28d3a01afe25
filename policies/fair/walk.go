package fair

import (
	"slices"

	"clusterreplay/policies/internal/ranking"
)

// walk goes through a leaf's bins in the leaf's order, without changing them.
type walk struct {
	frontier ranking.Heap // those directly behind the ones that have declined
	walked   bool         // one has
	barred   []*bin
	loosened bool // a maximum or maxAMShare may have stopped barring one of them
}

// firstInBins starts a walk through those of a leaf's applications that have one of these wishes. It returns nil if there is none.
func (s *scheduler) firstInBins(q *queue, wishes wish) *app {
	s.walked, s.frontier = false, s.frontier[:0]
	if b := q.firstBin(wishes); b != nil {
		return s.apps.first(&b.Line)
	}
	return nil
}

// passOver returns the next in the walk, after one that has declined. If a limit of the leaf is the cause, the whole
// bin waits until that may have changed. Otherwise it may no longer be eager, unless it counts offers.
func (s *scheduler) passOver(a *app, wishes wish) *app {
	if !s.walked {
		for _, b := range a.leaf.bins {
			if b != a.bin && b.wish&wishes != 0 && !b.barred && !b.IsEmpty() {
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
		if b.wish>>eagerShift != 0 && (!a.located || !s.isCountingOffers(a)) {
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
	floor := s.classes[b.class].floor
	return !b.leaf.hasRoomFor(floor) || (b.awaitsAM && !s.canRunAM(b.leaf, floor))
}

func (s *scheduler) unbar(lifted func(*bin) bool) {
	s.barred = slices.DeleteFunc(s.barred, func(b *bin) bool {
		if b.barred && lifted(b) {
			b.barred = false
			s.queueMoved(b.leaf)
		}
		return !b.barred
	})
}
