package fair

import (
	"math/bits"
	"slices"
	"sort"
)

// lineup lists the applications and queues whose place in their order is out of date.
type lineup struct {
	movedApps   []*app
	movedQueues []*queue
}

// place is a queue's part in the order of offers.
type place struct {
	rank     rank
	initials uint64 // the first bytes of its name, which mostly settle a tie
	wishes   wish   // of all that is in and below it
	passedUp wish   // those that its parent has counted
	moved    bool
	removed  bool

	// A parent's.
	wishing []*queue   // the children that have wishes, in order
	wishers *[64]int32 // how many have each
	circle  []*queue   // see circularChildren; empty when out of date

	// A leaf's.
	bins []*bin

	circular int // members whose rank ties with all
}

func (s *scheduler) appMoved(a *app) {
	if !a.moved && (a.class != noClass || len(a.Live) > 0) {
		a.moved, s.movedApps = true, append(s.movedApps, a)
	}
}

func (s *scheduler) queueMoved(q *queue) {
	if !q.moved {
		q.moved, s.movedQueues = true, append(s.movedQueues, q)
	}
}

func (s *scheduler) isLinedUp() bool { return len(s.movedApps)+len(s.movedQueues) == 0 }

// lineUp brings every order up to date.
func (s *scheduler) lineUp() {
	if !s.isLinedUp() {
		s.moveAll()
	}
}

func (s *scheduler) moveAll() {
	s.reserver.known = false
	for _, a := range s.movedApps {
		if a.moved = false; !a.gone {
			s.reseat(a)
		}
	}
	for _, q := range s.movedQueues {
		for q.moved = false; q.parent != nil; q = q.parent {
			s.replace(q)
		}
	}
	s.movedApps, s.movedQueues = s.movedApps[:0], s.movedQueues[:0]
}

func (q *queue) comesBefore(other *queue) bool {
	if order := q.rank.compare(&other.rank); order != 0 {
		return order < 0
	}
	return q.initials < other.initials || (q.initials == other.initials && q.Path < other.Path)
}

// replace puts a queue where it now belongs among its siblings, and passes its wishes up.
func (s *scheduler) replace(q *queue) {
	parent, was, tied := q.parent, q.passedUp, q.rank.tiesWithAll()
	if q.Leaf {
		q.wishes = q.leafWishes()
	}
	if q.rank = s.rankQueue(q); q.removed {
		q.rank = rank{}
	}
	parent.circle = parent.circle[:0]
	if q.passedUp = q.wishes; q.wishes != was {
		parent.countWishes(was, q.wishes)
	}
	if was|q.wishes != 0 {
		parent.reorder(q, was != 0)
	}
	switch ties := q.rank.tiesWithAll(); {
	case ties && !tied:
		parent.circular++
	case tied && !ties:
		if parent.circular--; parent.circular == 0 {
			sort.Slice(parent.wishing, func(i, j int) bool { return parent.wishing[i].comesBefore(parent.wishing[j]) })
		}
	}
}

func (q *queue) countWishes(was, now wish) {
	if q.wishers == nil {
		q.wishers = new([64]int32)
	}
	for gained := now &^ was; gained != 0; gained &= gained - 1 {
		q.wishers[bits.TrailingZeros64(gained)]++
	}
	q.wishes |= now
	for lost := was &^ now; lost != 0; lost &= lost - 1 {
		bit := bits.TrailingZeros64(lost)
		if q.wishers[bit]--; q.wishers[bit] == 0 {
			q.wishes &^= 1 << bit
		}
	}
}

func (q *queue) reorder(child *queue, wasWishing bool) {
	if !wasWishing {
		q.wishing = append(q.wishing, child)
	}
	list := q.wishing
	i := slices.Index(list, child)
	switch to := i; {
	case child.wishes == 0:
		q.wishing = slices.Delete(list, i, i+1)
	case i+1 < len(list) && list[i+1].comesBefore(child):
		to += 1 + countBefore(list[i+2:], child)
		copy(list[i:to], list[i+1:])
		list[to] = child
	case i > 0 && child.comesBefore(list[i-1]):
		to = countBefore(list[:i-1], child)
		copy(list[to+1:], list[to:i])
		list[to] = child
	}
}

func countBefore(sorted []*queue, q *queue) int {
	return sort.Search(len(sorted), func(i int) bool { return q.comesBefore(sorted[i]) })
}
