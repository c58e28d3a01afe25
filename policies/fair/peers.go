package fair

import (
	"cmp"
	"math"
	"slices"

	"clusterreplay/policies/internal/ranking"
	"clusterreplay/resource"
	"clusterreplay/settings/fairfile"
)

// appShare is the fair share of an application, or of all its peers: the runnable ones of its leaf that have its weight.
// Peers are not told when it changes, but by their alarms.
type appShare struct {
	level   float64
	amount  resource.Vector
	assured resource.Vector       // the part below which an application is starved
	alarms  *[alarms]ranking.Line // nil unless it is of peers
	claim                         // that of peers on their leaf
}

// weightFor is FSAppAttempt.getWeight.
func (s *scheduler) weightFor(demand resource.Vector) float32 {
	if !s.sizeBasedWeight {
		return 1
	}
	return float32(math.Log1p(float64(demand.Memory)) / math.Ln2)
}

func (s *scheduler) newPeers() *appShare {
	if last := len(s.sparePeers) - 1; last >= 0 {
		p := s.sparePeers[last]
		*p, s.sparePeers = appShare{alarms: p.alarms}, s.sparePeers[:last]
		return p
	}
	p := &appShare{alarms: new([alarms]ranking.Line)}
	for kind := range p.alarms {
		p.alarms[kind] = ranking.NewLine(&s.apps.inAlarms[kind])
	}
	return p
}

func (a *app) hasPeers() bool { return a.share.alarms != nil }

// joinPeers is for each update that finds an application changed. Under fifo, each has a share of its own.
func (s *scheduler) joinPeers(a *app) {
	q := a.leaf
	if (a.hasPeers() && a.share.weight == a.weight) || !a.runnable || q.order == fairfile.FIFO {
		return
	}
	s.leavePeers(a)
	i, found := q.findPeers(a.weight)
	if !found {
		q.peers = slices.Insert(q.peers, i, s.newPeers())
		q.peers[i].weight, q.peers[i].max = a.weight, resource.Unlimited
	}
	a.share = q.peers[i]
	a.share.members++
	s.splitAgain(q)
	s.reviewEarmarks(a)
	s.appMoved(a)
}

// leavePeers leaves an application with no share.
func (s *scheduler) leavePeers(a *app) {
	q, p := a.leaf, a.share
	if a.hasPeers() {
		for kind := range alarms {
			a.clearAlarm(kind)
		}
		if p.members--; p.members == 0 {
			i, _ := q.findPeers(p.weight)
			q.peers, s.sparePeers = slices.Delete(q.peers, i, i+1), append(s.sparePeers, p)
		}
	}
	a.share = &s.noShare
}

func (q *queue) findPeers(weight float32) (int, bool) {
	return slices.BinarySearchFunc(q.peers, weight, func(p *appShare, weight float32) int { return cmp.Compare(p.weight, weight) })
}

// splitAmongPeers tells those whom the change may concern.
func (s *scheduler) splitAmongPeers(q *queue) {
	if s.sizeBasedWeight {
		s.claims = s.claims[:0]
		for _, p := range q.peers {
			s.claims = append(s.claims, &p.claim)
		}
		s.split(q.order, q.share, s.claims)
	} else {
		q.peers[0].part = s.splitEqually(q.order, q.share, q.peers[0].members)
	}
	for _, p := range q.peers {
		if p.part != p.amount {
			s.setAmount(p, q, p.part)
			s.stirContent(p)
			s.stirKeepers(p)
			s.stirClaimants(p)
		}
	}
}

func (s *scheduler) setAmount(share *appShare, q *queue, amount resource.Vector) {
	share.amount, share.level = amount, s.level(q.order, amount)
	share.assured = amount.Scale(float64(q.conf.FairShareThreshold))
	s.checkAgain(q)
}

// setOwnShare is for an application that has no peers.
func (s *scheduler) setOwnShare(a *app, amount resource.Vector) {
	if amount == a.share.amount {
		return
	}
	was := a.share.level
	if a.share == &s.noShare {
		a.share = new(appShare)
	}
	switch s.setAmount(a.share, a.leaf, amount); {
	case a.share.level < was:
		s.assess(a)
		s.reviewEarmarks(a)
	case was <= a.usedLevel && a.usedLevel < a.share.level:
		s.appMoved(a) // it may reserve now
	}
}
