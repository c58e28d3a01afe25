package drf

import (
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// victim is a container and what would be taken from it.
type victim struct {
	*engine.Container
	amount resource.Vector
}

// mark is what the policy knows of a container that it has considered as a victim.
type mark struct {
	warnedAt engine.Time // engine.Never if it has no warning
	claim    *claim      // nil while it is pledged on trial
	pledge   resource.Vector
	lender   *account
}

func (s *scheduler) isMarked(k *engine.Container) bool {
	return int(k.Slot) < len(s.marks) && s.marks[k.Slot] != nil
}

// markOf is for reading.
func (s *scheduler) markOf(k *engine.Container) mark {
	if !s.isMarked(k) {
		return mark{warnedAt: engine.Never}
	}
	return *s.marks[k.Slot]
}

// markFor is for writing.
func (s *scheduler) markFor(k *engine.Container) *mark {
	if !s.isMarked(k) {
		s.marks = append(s.marks, make([]*mark, max(int(k.Slot)+1-len(s.marks), 0))...)
		s.marks[k.Slot] = &mark{warnedAt: engine.Never}
	}
	return s.marks[k.Slot]
}

// pledge books a victim as good as gone, so that no other claim counts on it or on its queue's surplus.
func (s *scheduler) pledge(v victim, c *claim) {
	own := s.markFor(v.Container)
	own.claim, own.lender = c, s.accountOf(v.Container)
	s.bookPledge(v.Container, v.amount)
	if app := appOf(v.App); v.Ask.InGang() {
		if app.gangVictims++; app.gangVictims == 1 {
			app.gangLender, app.gangPledge = own.lender, app.tasks()
			app.gangLender.addPledged(app.gangPledge)
			s.pledgedGangs++
		}
	}
}

// unpledge takes back some or all of a pledge.
func (s *scheduler) unpledge(k *engine.Container, amount resource.Vector) {
	own := s.markFor(k)
	if s.bookPledge(k, resource.Vector{}.Sub(amount.Min(own.pledge))); !own.pledge.IsZero() {
		return
	}
	if c := own.claim; c != nil {
		c.victims, own.claim = slices.DeleteFunc(c.victims, func(other *engine.Container) bool { return other == k }), nil
	}
	if app := appOf(k.App); k.Ask.InGang() {
		if app.gangVictims--; app.gangVictims == 0 {
			app.gangLender.addPledged(resource.Vector{}.Sub(app.gangPledge))
			s.pledgedGangs--
		}
	}
}

func (s *scheduler) bookPledge(k *engine.Container, change resource.Vector) {
	own, node := s.markFor(k), &s.nodes.all[k.Node.ID]
	own.pledge, node.pledged = own.pledge.Add(change), node.pledged.Add(change)
	if !k.Ask.InGang() {
		own.lender.addPledged(change)
	}
}

func (a *account) addPledged(change resource.Vector) {
	for ; a != nil; a = a.parent {
		a.pledged = a.pledged.Add(change)
	}
}

// release takes note that a container has given up an amount, whether or not it was evicted. It reports whether it has a mark.
func (s *scheduler) release(k *engine.Container, amount resource.Vector) bool {
	if !s.isMarked(k) {
		return false
	}
	own := s.markFor(k)
	if own.warnedAt = engine.Never; !own.pledge.IsZero() { // a further step needs a new warning
		s.unpledge(k, amount)
	}
	return true
}

func (s *scheduler) pledgedTo(c *claim) (sum resource.Vector) {
	for _, k := range c.victims {
		sum = sum.Add(s.markOf(k).pledge)
	}
	return sum
}
