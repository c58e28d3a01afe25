package fair

import (
	"clusterreplay/engine"
	"clusterreplay/resource"
	"clusterreplay/settings/fairfile"
)

// updates lists what has changed since the last update. All else would come out as it is.
type updates struct {
	touchedApps   []*app
	touchedLeaves []*queue
	resplit       []*queue
	rescaled      bool // the cluster's size has changed
	splitter
	noShare    appShare
	sparePeers []*appShare

	round      int // updates so far
	lastUpdate engine.Time
}

// Period is yarn.scheduler.fair.update-interval-ms.
func (s *scheduler) Period() engine.Time { return s.updateInterval }

// RoundDue is FairScheduler's triggerUpdate, which a node causes by joining or leaving but not by changing its size.
func (s *scheduler) RoundDue() bool { return s.joinedOrLeft == s.cluster.Now }

// Round is FairScheduler.update, followed by the work of FSPreemptionThread.
func (s *scheduler) Round() (idleUntil engine.Time) {
	s.round, s.reserver.known = s.round+1, false
	s.rescale()
	if s.rescaled || s.cluster.SkipNothing {
		s.touchQueues()
	}
	if s.cluster.SkipNothing {
		for a := range s.apps.all {
			s.touch(a)
		}
	}
	if s.endRest(); len(s.touchedApps)+len(s.touchedLeaves)+len(s.resplit) > 0 {
		s.quietSince = s.cluster.Now
	}
	s.freezeDemand()
	s.shareOut()
	idleUntil = engine.Never
	if s.preemption {
		idleUntil = s.preempt()
	}
	s.touchedApps, s.lastUpdate = s.touchedApps[:0], s.cluster.Now
	return idleUntil
}

func (s *scheduler) touch(a *app) {
	if !a.touched {
		a.touched, s.touchedApps = true, append(s.touchedApps, a)
	}
}

func (s *scheduler) touchLeaf(q *queue) {
	if !q.touched {
		q.touched, s.touchedLeaves = true, append(s.touchedLeaves, q)
	}
}

func (s *scheduler) touchQueues() {
	s.rescaled, s.root.share = false, s.cluster.Total
	for _, q := range s.queues {
		if s.splitAgain(q); q.Leaf {
			s.touchLeaf(q)
		}
	}
}

// freezeDemand is updateDemand, for applications and then for queues.
func (s *scheduler) freezeDemand() {
	for _, a := range s.touchedApps {
		if a.touched = false; a.gone {
			continue
		}
		if a.dormant {
			s.rouse(a)
		}
		q, demand := a.leaf, a.used.Add(a.Pending)
		s.touchLeaf(q)
		if demand != a.demand {
			q.asked, a.demand = q.asked.Add(demand).Sub(a.demand), demand
			a.weight = s.weightFor(demand)
			s.appMoved(a)
		}
		s.joinPeers(a)
	}
	for _, leaf := range s.touchedLeaves {
		leaf.touched = false
		s.checkAgain(leaf)
		s.noteActivity(leaf)
		for q := leaf; q != nil; q = q.parent {
			s.capDemand(q)
		}
	}
	s.touchedLeaves = s.touchedLeaves[:0]
}

// capDemand passes on only memory and vcores, as Resources.add does in FSParentQueue.updateDemand.
func (s *scheduler) capDemand(q *queue) {
	was := q.demand
	if q.demand = q.asked.Min(q.max); q.demand != was && q.parent != nil {
		q.parent.asked = q.parent.asked.Add(resource.Vector{Memory: q.demand.Memory - was.Memory, VCores: q.demand.VCores - was.VCores})
		if q.parent.order == fairfile.Fair {
			s.queueMoved(q)
		}
	}
}
