package fair

import (
	"clusterreplay/engine"
	"clusterreplay/policies/internal/ranking"
	"clusterreplay/resource"
)

// app is Hadoop's FSAppAttempt. A replay spends much of its time waiting for memory, so what is read together lies together.
type app struct {
	*engine.App // nil once it has gone
	leaf        *queue
	bin         *bin // while it waits for an offer
	share       *appShare
	usedLevel   float64 // the level of its usage
	slot        int32

	runnable, gone bool
	located        bool // some key names hosts or racks
	strict         bool // some ask is not relaxed
	gated          bool // its ApplicationMaster has not been granted yet
	touched, moved bool // since the last update; since it was last seated
	belowMin       bool // minStarve is not zero
	clearing       bool // it is in its leaf's toClear
	dormant        bool // in its cohort
	earmarked      bool // earmarkedOn is not empty
	lapsed         bool // its earmarks may be due to be dropped
	hasAM          bool // it has had one
	class          int8
	offers         offering
	alike          bool // its containers, the ApplicationMaster apart, all hold one amount
	oneSize        bool // least is most
	tiesWithAll    bool // its rank does

	used        resource.Vector // as Used, which lies elsewhere
	demand      resource.Vector // frozen at the last update
	lastAtShare engine.Time
	weight      float32
	lastPick    int32 // from 1, in the search of the node at hand

	cohort     *cohort         // while it waits for its next check
	key        ranking.Key     // its rank when it was last seated; Low is always its age: by start time, then submission
	alarms     [alarms]uint64  // 0 if not set
	fairStarve resource.Vector // stays as it is until the next check, as does minStarve

	least       resource.Vector // no ask of its own has been smaller, in any type
	earmarkedOn []engine.NodeID
	reservedOn  *[]engine.NodeID // and some nodes that no longer are; nil if none is
	donor
	reservations int32
	admitted     uint32 // its place among those that became runnable

	most      resource.Vector // no ask of its own has been larger
	minStarve resource.Vector
	amSize    resource.Vector
	_         [16]byte // fills the cache line
}

func appOf(a *engine.App) *app { return a.Data.(*app) }

func (s *scheduler) addApp(added *engine.App) {
	if added.Start != s.started {
		s.starts, s.started = s.starts+1, added.Start
	}
	a := s.apps.take()
	a.App, a.leaf, a.gated, a.key.Low = added, queueOf(added.Queue), added.AwaitsAM(), s.starts<<32+uint64(added.Job.Number)
	a.class, a.lastAtShare, a.least, a.smallest = noClass, added.Start, resource.Unlimited, resource.Unlimited
	a.weight, a.share = s.weightFor(a.demand), &s.noShare
	added.Data = a
	s.touch(a)
	s.limiter.Add(added)
}

func (s *scheduler) makeRunnable(a *app) {
	s.admitted++
	a.runnable, a.admitted = true, s.admitted
	a.leaf.runnable++
	s.joinShares(a)
	s.touch(a)
	s.appMoved(a)
}

func (s *scheduler) leaveLeaf(a *app) {
	q := a.leaf
	s.stopWatching(a)
	s.unseat(a)
	q.asked, q.amUsed = q.asked.Sub(a.demand), q.amUsed.Sub(a.amSize)
	if a.runnable {
		q.runnable--
		s.leaveShares(a)
	}
	s.touchLeaf(q)
	s.queueMoved(q)
}

func (s *scheduler) removeApp(a *app) {
	s.cancelReservations(a, nil)
	s.leaveLeaf(a)
	a.gone = true
	s.reviewEarmarks(a)
	if s.limiter.Remove(a.App); a.Job.Done {
		s.cluster.Recycle(a.Job)
	}
	a.App, s.apps.departed = nil, append(s.apps.departed, a)
}

func (s *scheduler) moveApp(a *app) {
	from, kept := a.leaf, a.share.amount
	s.leaveLeaf(a)
	s.changeLanes(a, queueOf(a.Queue), a.gated)
	s.setOwnShare(a, kept) // until the next update
	a.leaf.asked, a.leaf.amUsed = a.leaf.asked.Add(a.demand), a.leaf.amUsed.Add(a.amSize)
	if a.runnable {
		s.makeRunnable(a)
	}
	s.usageChanged(a)
	s.reviewEarmarks(a)
	for id := range s.reservedBy(a) {
		s.claimed.Add(id)
		s.noteMaximum(id)
	}
	s.limiter.Move(a.App, from.Queue)
}

// hasUnmetDemand compares frozen demand with present usage, so a new ask usually waits for the next update.
func (a *app) hasUnmetDemand() bool { return a.runnable && a.demand != a.used }

// isShort is FSAppAttempt.isStarved, which knows no threshold or timeout.
func (a *app) isShort() bool {
	return a.usedLevel < a.share.level || a.belowMin
}
