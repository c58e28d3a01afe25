package fair

import (
	"cmp"
	"slices"

	"clusterreplay/policies/internal/ranking"
	"clusterreplay/resource"
	"clusterreplay/settings/fairfile"
)

// portion is a queue's demand and fair share, as of the last update.
type portion struct {
	touched, resplit bool
	active           bool            // it has a runnable application in or below it
	asked            resource.Vector // the sum of its members' demands
	demand, share    resource.Vector
	claim            *claim // on its parent; siblings with the same settings have one between them

	// A parent's.
	activeChildren []*queue
	claims         map[terms]*claim

	// A leaf's.
	peers   []*appShare  // by weight
	byStart ranking.Line // its runnable applications, under fifo
}

// terms are the settings that decide a queue's share.
type terms struct {
	weight float32
	min    resource.Vector
	max    fairfile.Amount
}

func (q *queue) joinClaim() {
	if q.claim = new(claim); q.Booked {
		return // its weight keeps changing
	}
	if q.parent.claims == nil {
		q.parent.claims = map[terms]*claim{}
	}
	key := terms{q.weight, q.conf.Min, q.conf.Max}
	q.claim = cmp.Or(q.parent.claims[key], q.claim)
	q.parent.claims[key] = q.claim
}

func (s *scheduler) splitAgain(q *queue) {
	if !q.resplit {
		q.resplit, s.resplit = true, append(s.resplit, q)
	}
}

func (s *scheduler) joinShares(a *app) {
	if q := a.leaf; q.order == fairfile.FIFO {
		q.byStart.Enqueue(a.slot, ranking.Key{Middle: uint64(a.Start), Low: uint64(a.admitted)})
	}
	s.splitAgain(a.leaf)
}

func (s *scheduler) leaveShares(a *app) {
	if s.leavePeers(a); a.leaf.order == fairfile.FIFO {
		a.leaf.byStart.Remove(a.slot)
	}
	s.splitAgain(a.leaf)
}

// noteActivity takes a leaf that has gained its first runnable application, or lost its last, into or out of the splits above it.
func (s *scheduler) noteActivity(q *queue) {
	for active := q.runnable > 0; q.parent != nil && active != q.active; q = q.parent {
		siblings := &q.parent.activeChildren
		if q.active = active; active {
			*siblings = append(*siblings, q)
		} else {
			i := slices.Index(*siblings, q)
			*siblings, q.share = slices.Delete(*siblings, i, i+1), resource.Vector{}
		}
		s.splitAgain(q.parent)
		active = len(*siblings) > 0
	}
}

// shareOut is recomputeShares, from the top down, wherever the amount or the members have changed.
func (s *scheduler) shareOut() {
	slices.SortFunc(s.resplit, func(a, b *queue) int { return cmp.Compare(a.ID, b.ID) })
	for _, q := range s.resplit {
		if q.resplit {
			s.splitShare(q)
		}
	}
	s.resplit = s.resplit[:0]
}

func (s *scheduler) splitShare(q *queue) {
	q.resplit, s.loosened = false, true
	if q.Leaf {
		s.splitAmongApps(q)
		return
	}
	s.splitAmongQueues(q.order, q.share, q.activeChildren)
	for _, child := range q.activeChildren {
		if child.share != child.claim.part {
			child.share = child.claim.part
			s.splitShare(child)
		}
	}
}

// splitAmongQueues leaves each queue's part in its claim.
func (s *scheduler) splitAmongQueues(order fairfile.Order, amount resource.Vector, members []*queue) {
	claims := s.claims[:0]
	for _, q := range members {
		if c := q.claim; c.members == 0 {
			c.weight, c.min, c.max = q.weight, q.conf.Min, q.max
			claims = append(claims, c)
		}
		q.claim.members++
	}
	s.split(order, amount, claims)
	for _, c := range claims {
		c.members = 0
	}
	s.claims = claims
}

func (s *scheduler) splitAmongApps(q *queue) {
	switch {
	case q.runnable == 0:
	case q.order == fairfile.FIFO:
		s.setOwnShare(s.apps.first(&q.byStart), q.share) // FifoPolicy leaves the others whatever they had
	default:
		s.splitAmongPeers(q)
	}
}
