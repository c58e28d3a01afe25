package fair

import (
	"math/bits"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// wish is a set of reasons to want a node, one bit each, so that a queue can hold all those of its applications.
// Each class of container size has two: to be granted one there, and to see any node that could ever hold one,
// as an application does that may reserve or is counting offers.
type wish = uint64

const (
	classes      = 31
	noClass      = -1
	eagerShift   = 32
	wishToResume = wish(1) << classes // a container is owed something
)

// wishes gives sizes their classes.
type wishes struct {
	classes    [eagerShift]sizeClass
	defined    int8  // classes so far
	everywhere wish  // those that every node answers
	useless    sieve // by bit: the nodes that answer no wish, or that no bin with it wants
}

// sizeClass stands for one size while there are classes enough, and then for several that are alike.
type sizeClass struct {
	floor  resource.Vector // none of its sizes is smaller, in any type
	apps   int
	shared bool
}

func wishFor(class int8, eager bool) wish {
	if eager {
		class += eagerShift
	}
	return 1 << (class & 63)
}

// answered returns those of the wishes that a node could answer.
func (s *scheduler) answered(n *engine.Node, wanted wish) (answered wish) {
	if s.cluster.SkipNothing {
		return wanted
	}
	answered = wanted & s.everywhere
	for rest := wanted &^ (answered | wishToResume); rest != 0; rest &= rest - 1 {
		bit, room := bits.TrailingZeros64(rest), &n.Free
		if bit >= eagerShift {
			room = &n.Total
		}
		if floor := &s.classes[bit&(eagerShift-1)].floor; floor.Fits(*room) {
			answered |= rest & -rest
		}
	}
	if wanted&wishToResume != 0 && s.cluster.CouldResume(n) {
		answered |= wishToResume
	}
	return answered
}

// leastOf returns a size that is no greater, in any type, than that of any of these wishes.
func (s *scheduler) leastOf(wishes wish) resource.Vector {
	least := resource.Unlimited
	for classes := (wishes | wishes>>eagerShift) & (wishToResume - 1); classes != 0; classes &= classes - 1 {
		least = least.Min(s.classes[bits.TrailingZeros64(classes)].floor)
	}
	return least
}

// classify moves an application to the class of a size.
func (s *scheduler) classify(a *app, size resource.Vector) {
	if a.class != noClass {
		if own := &s.classes[a.class]; own.floor == size || (own.shared && own.floor.Fits(size)) {
			return
		}
	}
	s.declassify(a)
	a.class = s.classOf(size, a.leaf)
	s.classes[a.class].apps++
}

func (s *scheduler) declassify(a *app) {
	if a.class != noClass {
		s.classes[a.class].apps--
		a.class = noClass
	}
}

// classOf keeps a size in one class for as long as the leaf has a bin of it.
func (s *scheduler) classOf(size resource.Vector, leaf *queue) int8 {
	for _, b := range leaf.bins {
		if b.size == size && !b.IsEmpty() {
			return b.class
		}
	}
	class := int8(noClass)
	for i := range s.defined {
		if s.classes[i].floor == size {
			return i
		}
		if s.classes[i].apps == 0 {
			class = i
		}
	}
	switch {
	case s.defined < classes:
		class = s.defined
		s.defined++
	case class == noClass:
		class = s.nearestClass(size)
		s.classes[class].shared = true
		s.noteReach(class)
		if size = size.Min(s.classes[class].floor); size == s.classes[class].floor {
			return class
		}
	default:
		s.classes[class].shared = false
	}
	s.classes[class].floor, s.reserver.wishes, s.reserver.least = size, 0, resource.Unlimited
	s.noteReach(class)
	s.useless.forget(int(class))
	s.useless.forget(int(class) + eagerShift)
	return class
}

func (s *scheduler) noteReach(class int8) {
	if s.everywhere &^= wishFor(class, true); s.classes[class].floor.Fits(s.smallest) && !s.classes[class].shared {
		s.everywhere |= wishFor(class, true)
	}
}

// nearestClass returns the class whose floor differs from a size by the least factor.
func (s *scheduler) nearestClass(size resource.Vector) (nearest int8) {
	factor := func(a, b int64) float64 { return (float64(max(a, b)) + 0.1) / (float64(min(a, b)) + 0.1) }
	least := 0.0
	for i := range s.defined {
		floor := s.classes[i].floor
		distance := factor(floor.Memory, size.Memory) * factor(floor.VCores, size.VCores) * factor(floor.GPUs, size.GPUs)
		if i == 0 || distance < least {
			nearest, least = i, distance
		}
	}
	return nearest
}
