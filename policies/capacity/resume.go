package capacity

import (
	"clusterreplay/engine"
	"clusterreplay/resource"
)

// This file is the allocator's part in BIG-C's suspension and shrinking: what was taken comes back before anything new.

// ResumesOwed implements engine.Resumer.
func (s *scheduler) ResumesOwed() {}

func (s *scheduler) resized(a *app, k *engine.Container, change resource.Vector) {
	s.unflag(k)
	state := s.stateOf(k)
	s.bookObtained(a.queue, k.Partition, zero, k.Leaving().Sub(state.leaving))
	if state.leaving = k.Leaving(); !change.IsZero() {
		s.release(a, k.Partition, zero.Sub(change))
	}
	s.review(k.Node)
}

// offerOwed offers the node to the leaf's first container there that is owed something.
func (s *scheduler) offerOwed(q *queue) engine.Resumption {
	o, delay := &s.offer, q.ResumeDelay
	if q.figures.In[o.at].ResumesAtOnce {
		delay = 0
	} else if delay < 0 {
		delay = s.cluster.Eviction.ResumeDelay
	}
	return s.cluster.OfferOwed(q.engine, o.node, delay, func(k *engine.Container, amount resource.Vector) bool {
		u := appOf(k.App).user
		if (o.mode != plain && !isBorrower(k, o.at)) || !s.withinMaxima(q, amount) {
			return false
		}
		// Unlike BIG-C: the memory of containers that have lost their cores could keep their user over the limit for ever.
		return !s.less(s.userLimit(q, u, o.at, o.mode), u.in[o.at].used) || k.HoldsInVain()
	})
}
