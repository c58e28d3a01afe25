package drf

import (
	"container/heap"
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// lenders lists the possible victims of one partition and round, as far as anyone looks:
// first those that have a warning, oldest warning first, and then the others, youngest first.
type lenders struct {
	warned   []engine.Ref // of all partitions; those whose warning has lapsed linger
	opened   bool
	listed   []*engine.Container
	first    int // those before it are of no more use in this round
	rest     byYoungest
	searches int64
}

func (l *lenders) reset() { l.opened, l.listed, l.first, l.rest = false, l.listed[:0], 0, l.rest[:0] }

// list makes a container a possible victim in its present leaf and partition. An ApplicationMaster never is.
func (s *scheduler) list(k *engine.Container) {
	a := s.accountOf(k)
	if !s.preempts || k.IsAM || a.queue.Protected {
		return
	}
	if len(a.running) >= a.tidyAt {
		a.running = slices.DeleteFunc(a.running, func(ref engine.Ref) bool { return ref.Get() == nil })
		a.tidyAt = 2*len(a.running) + 16
	}
	a.running = append(a.running, k.Ref())
}

// warningWaits is for how many kill waits a warning stands, so that a later claim need not wait again.
const warningWaits = 4

// isWarned reports whether a container's warning stands.
func (s *scheduler) isWarned(k *engine.Container) bool {
	return s.markOf(k).warnedAt != engine.Never && s.cluster.Now < s.lapseOf(k)
}

// lapseOf returns the first time at which a container's warning no longer stands.
func (s *scheduler) lapseOf(k *engine.Container) engine.Time {
	return s.markOf(k).warnedAt + warningWaits*s.killWait + s.cluster.Heartbeat + 1
}

// candidate returns the possible victim at a place in the list, or nil past its end.
func (s *scheduler) candidate(i int, p engine.PartitionID) *engine.Container {
	l := &s.lenders
	if !l.opened {
		s.openLenders(p)
	}
	for i >= len(l.listed) && len(l.rest) > 0 {
		top := &l.rest[0]
		if top.leaf.hasSurplus() {
			l.listed = append(l.listed, top.youngest)
		}
		if top.leaf.hasSurplus() && s.advance(top) {
			heap.Fix(&l.rest, 0)
		} else {
			heap.Pop(&l.rest)
		}
	}
	if i < len(l.listed) {
		return l.listed[i]
	}
	return nil
}

func (s *scheduler) openLenders(p engine.PartitionID) {
	l := &s.lenders
	l.opened = true
	l.warned = slices.DeleteFunc(l.warned, func(ref engine.Ref) bool { return ref.Get() == nil || !s.isWarned(ref.Get()) })
	for _, ref := range l.warned {
		if k := ref.Get(); k.Partition == p && s.markOf(k).claim == nil {
			l.listed = append(l.listed, k)
			s.nextRound = min(s.nextRound, s.lapseOf(k)) // in another order, a search that fails may succeed
		}
	}
	for _, q := range s.queues {
		if at := (cursor{leaf: q.in[p], left: len(q.in[p].running)}); at.left > 0 && at.leaf.hasSurplus() && s.advance(&at) {
			l.rest = append(l.rest, at)
		}
	}
	heap.Init(&l.rest)
}

// cursor walks back through a leaf's containers.
type cursor struct {
	leaf     *account
	left     int
	youngest *engine.Container
}

func (s *scheduler) advance(at *cursor) bool {
	for at.left > 0 {
		at.left--
		if k := at.leaf.running[at.left].Get(); k != nil && s.markOf(k).claim == nil && s.accountOf(k) == at.leaf {
			at.youngest = k
			return true
		}
	}
	return false
}

type byYoungest []cursor

func (h byYoungest) Len() int           { return len(h) }
func (h byYoungest) Less(i, j int) bool { return h[i].youngest.Start > h[j].youngest.Start }
func (h byYoungest) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *byYoungest) Push(item any)     { *h = append(*h, item.(cursor)) }

func (h *byYoungest) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
}

// keeps returns what a queue will use once its victims have gone.
func (a *account) keeps() resource.Vector { return a.load().Used.Sub(a.pledged) }

func (a *account) hasSurplus() bool { return !a.keeps().Fits(a.guarantee) }

// lends reports whether a leaf may lose an amount to a queue: it must be above its guarantee without the part named
// first, as must all above it that do not hold that queue. It may lose a container that is partly within its guarantee,
// since that does not leave it starved, but not its last.
func (a *account) lends(without, amount resource.Vector, gainer *account) bool {
	if gainer.contains(a) || (a.guaranteeShare > 0 && a.keeps() == amount) {
		return false
	}
	for ; !a.contains(gainer); a = a.parent {
		if a.keeps().Sub(without).Fits(a.guarantee) {
			return false
		}
	}
	return true
}

// anyLeafLends spares a search all the containers, where the queues above them have nothing to give.
// The rest of a gang that has a victim may be taken all the same.
func (s *scheduler) anyLeafLends(gainer *account) bool {
	return s.pledgedGangs > 0 || s.cluster.SkipNothing || slices.ContainsFunc(s.queues, func(q *queue) bool {
		a := q.in[gainer.partition]
		return len(a.running) > 0 && a.lends(resource.Vector{}, resource.Unlimited, gainer)
	})
}

// mayTake reports whether a container can be a victim for a queue. A gang must lie wholly above the guarantee.
func (s *scheduler) mayTake(k *engine.Container, gainer *account) bool {
	a, app := s.accountOf(k), appOf(k.App)
	switch {
	case k.IsAM || a.queue.Protected || k.Held.IsZero() || !s.markOf(k).pledge.IsZero() || !k.Leaving().IsZero():
		return false
	case !k.Ask.InGang():
		return a.lends(resource.Vector{}, k.Held, gainer)
	case app.gangVictims > 0:
		return !gainer.contains(a)
	default:
		return a.lends(app.tasks().Sub(k.Held), app.tasks(), gainer)
	}
}
