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
	appShare   resource.Vector // of each application, where all have the same
	appAssured resource.Vector
	appLevel   float64
	byStart    ranking.Line // its runnable applications, under fifo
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

// leaveShares lets an application keep the share that it has, until the next update.
func (s *scheduler) leaveShares(a *app) {
	a.ownShare, a.ownLevel, a.sharesAlike = a.fairShare(), a.shareLevel(), false
	if a.leaf.order == fairfile.FIFO {
		a.leaf.byStart.Remove(a.slot)
	}
	s.splitAgain(a.leaf)
}

// sharesEqually reports whether all runnable applications of a leaf have the same share.
func (s *scheduler) sharesEqually(q *queue) bool {
	return q.order != fairfile.FIFO && !s.sizeBasedWeight
}

func (s *scheduler) adoptShare(a *app) {
	if !a.sharesAlike && a.runnable && s.sharesEqually(a.leaf) {
		a.sharesAlike = true
		s.reviewEarmarks(a)
		s.appMoved(a)
	}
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
		s.setShare(s.apps.first(&q.byStart), q.share) // FifoPolicy leaves the others whatever they had
	case s.sizeBasedWeight:
		s.splitBySize(q)
	default:
		if share := s.splitEqually(q.order, q.share, int64(q.runnable)); share != q.appShare {
			q.appShare, q.appAssured, q.appLevel = share, q.assured(share), s.level(q.order, share)
			s.stirContent(q)
			s.stirKeepers(q)
			s.stirClaimants(q)
			s.checkAgain(q)
		}
	}
}

func (s *scheduler) setShare(a *app, share resource.Vector) {
	if share == a.ownShare {
		return
	}
	was := a.ownLevel
	a.ownShare, a.ownLevel = share, s.level(a.leaf.order, share)
	switch s.checkAgain(a.leaf); {
	case a.ownLevel < was:
		s.assess(a)
		s.reviewEarmarks(a)
	case was <= a.usedLevel && a.usedLevel < a.ownLevel:
		s.appMoved(a) // it may reserve now
	}
}
