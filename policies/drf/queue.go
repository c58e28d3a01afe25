package drf

import (
	"clusterreplay/engine"
	"clusterreplay/resource"
)

type queue struct {
	*engine.Queue
	parent *queue
	in     []*account // by partition
	gateState
}

// account is a queue's part in one partition.
type account struct {
	queue     *queue
	parent    *account
	partition engine.PartitionID
	slot      int  // in the parent's tournament
	unranked  bool // that does not have its latest standing

	guaranteeShare     float64
	guarantee, maximum resource.Vector

	inUseUntil engine.Time

	children tournament[*account]
	seats    tournament[*seat]

	turn     rank    // among the claimants of a round
	needs    []*need // a leaf's, oldest first
	needOf   map[resource.Vector]*need
	claims   []*claim        // a leaf's, oldest first; those that are over linger until the next round
	promised resource.Vector // the size of the claims in and below it
	pledged  resource.Vector // what it is about to lose to others' claims
	running  []engine.Ref    // a leaf's possible victims, oldest first; those that have ended linger
	tidyAt   int             // the length of running at which they are dropped
}

func (a *account) load() *engine.Load { return &a.queue.In[a.partition] }

func (a *account) contains(other *account) bool { return a.queue.Contains(other.queue.Queue) }

func (s *scheduler) addQueue(from *engine.Queue) {
	q := &queue{Queue: from}
	if from.Parent != nil {
		q.parent = s.queues[from.Parent.ID]
	}
	for _, p := range s.cluster.Partitions {
		a := &account{queue: q, partition: p.ID}
		if q.parent != nil {
			a.parent = q.parent.in[p.ID]
			a.slot = a.parent.children.enter(a)
		}
		q.in = append(q.in, a)
	}
	s.queues, s.termsStale = append(s.queues, q), true
}

func (s *scheduler) root(p engine.PartitionID) *account { return s.queues[0].in[p] }

func (s *scheduler) accountOf(k *engine.Container) *account {
	return s.queues[k.App.Queue.ID].in[k.Partition]
}

// catchUp brings guarantees, admissions and ranks up to date. They wait until they are needed.
func (s *scheduler) catchUp() {
	if s.termsStale {
		s.termsStale = false
		s.applyTerms()
	}
	if len(s.gate.recheck) > 0 {
		s.admitWaiting()
	}
	for _, a := range s.unranked {
		for a.unranked = false; a.parent != nil; a = a.parent {
			a.parent.children.set(a.slot, s.standingOf(a))
		}
	}
	s.unranked = s.unranked[:0]
}

func (s *scheduler) applyTerms() {
	c := s.cluster
	for _, q := range s.queues {
		for _, a := range q.in {
			partition, promise := c.Partitions[a.partition], c.Promise(q.Queue, a.partition)
			a.guaranteeShare, a.guarantee, a.maximum = promise.Guarantee, s.part(partition, promise.Guarantee), s.part(partition, promise.Maximum)
			if promise.Maximum == 1 {
				a.maximum = resource.Unlimited // the nodes are the limit, and some may be overcommitted
			}
			for t := range resource.NumTypes { // the share is of the loosest type
				if most := c.Tree.Enforced(q.Terms[partition.Label].Max).Get(t); most > 0 {
					a.maximum = a.maximum.With(t, min(most, a.maximum.Get(t)))
				}
			}
			s.unrank(a)
		}
		s.gate.lookAgain(q)
	}
}

// part returns the greatest amount whose dominant share is within a share of a partition.
func (s *scheduler) part(p *engine.Partition, share float64) resource.Vector {
	const tolerance = 1e-9
	return s.counted(p.Total.Scale(share + tolerance))
}

func (s *scheduler) unrank(a *account) {
	if !a.unranked {
		a.unranked, s.unranked = true, append(s.unranked, a)
	}
}

func (a *account) waiting() standing {
	if a.queue.Leaf {
		return a.seats.top()
	}
	return a.children.top()
}

func (s *scheduler) standingOf(a *account) standing {
	waiting := a.waiting()
	mayBorrow := a.partition == engine.DefaultPartition && s.nodes.someShared
	if waiting.rank == absent.rank || (!mayBorrow && !a.load().Used.Add(waiting.least).Fits(a.maximum)) {
		return absent
	}
	return standing{s.rankOf(a), waiting.least}
}

// The classes of queues, first to last. A parent has that of its first child.
const (
	entitled = iota // its guarantee covers another container, by ownRoom
	borrowing
	unguaranteed
)

// rankOf puts first, within its class, the queue that uses least for its guarantee.
func (s *scheduler) rankOf(a *account) rank {
	r := rank{unguaranteed, s.cluster.Share(a.load().Used, a.partition), int64(a.queue.ID)}
	if a.guaranteeShare > 0 {
		r.class, r.fill = borrowing, r.fill/a.guaranteeShare
	}
	switch waiting := a.waiting(); {
	case waiting.rank == absent.rank:
	case !a.queue.Leaf:
		r.class = waiting.class
	case waiting.least.Fits(a.ownRoom()):
		r.class = entitled
	}
	return r
}

// ownRoom returns what a leaf may take without borrowing. It may always have a first container, and complete a gang.
func (a *account) ownRoom() resource.Vector {
	used := a.load().Used
	if (used.IsZero() && a.guaranteeShare > 0) || a.seats.top().class == gathering {
		return resource.Unlimited
	}
	return a.guarantee.Sub(used)
}
