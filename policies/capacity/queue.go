package capacity

import (
	"slices"

	"clusterreplay/engine"
	"clusterreplay/policies/capacity/monitor"
	"clusterreplay/queues"
	"clusterreplay/resource"
	"clusterreplay/settings/capacityfile"
)

// queue is the policy's state for one queue.
type queue struct {
	in      []queueShare // by partition
	parent  *queue
	leaf    *leaf // nil for a parent
	changed bool  // since the last round
	*capacityfile.Queue

	children []*queue
	engine   *engine.Queue
	figures  *monitor.Queue
}

// queueShare is a queue in one partition.
type queueShare struct {
	load     *engine.Load
	max      resource.Vector
	killable resource.Vector // in and below it
	standing standing
	userCap  resource.Vector // what user-limit-factor allows, in a leaf
	offered  [2]siblings     // its children that have a use for a plain offer, and for one to borrow

	guaranteed       resource.Vector
	floor            resource.Vector // the guarantee, but at least one unit
	leaving          resource.Vector // being saved
	abs, absMax      float32         // the guarantee and the maximum as fractions of the partition
	claim            capacityfile.Claim
	declared, access bool // it has settings for the partition; its jobs may ask for it
}

// used counts reservations from the moment that they are made.
func (in *queueShare) used() resource.Vector { return in.load.Used.Add(in.load.Reserved) }

// leaf is what only a leaf has.
type leaf struct {
	in []leafShare // by partition
	// seenLimit is what its parent last handed down to an offer that reached a user check.
	seenLimit resource.Vector
	active    int // applications
	marked    roster
	holders   roster // the applications that hold something
	runnable  roster
	precedence
	users

	apps, maxApps, maxUserApps int
	refreshes                  int
	severalPriorities          bool // since it was last empty
	heldBy                     string
}

// leafShare is a leaf in one partition.
type leafShare struct {
	wanting line // active applications that an offer here must consider
	// firstBystander is at most the rank of any application that holds something and is not in that line.
	firstBystander rank
	// atLimits is the leaf's changes when an offer, of each mode, last found every user in that line at the limit.
	atLimits [2]int64
	noneOver int64 // likewise, when the intra-queue selector last found no user over it
	userTotals
	demand    demand
	userOrder []*user // those with runnable applications, by precedence

	inactive     line // runnable applications whose ApplicationMasters would be charged here
	amUsed       resource.Vector
	smallestAM   resource.Vector  // of any that has been in that line, in each type
	smallestNode *resource.Vector // the scheduler's
	borrowers    []*engine.Container
	givenLimit   *resource.Vector // by a snapshot, for all users
}

func queueOf(q *engine.Queue) *queue { return q.Data.(*queue) }

// addQueue leaves the queue without a guarantee until its parent is refreshed.
func (s *scheduler) addQueue(e *engine.Queue, settings *capacityfile.Queue) {
	partitions := s.cluster.Partitions
	q := &queue{Queue: settings, engine: e, in: make([]queueShare, len(partitions)), figures: s.table.Add(e, settings)}
	if e.Data = q; e.Parent == nil {
		s.root = q
	} else {
		q.parent = queueOf(e.Parent)
		q.parent.children = append(q.parent.children, q)
	}
	if e.Leaf {
		q.leaf = &leaf{in: make([]leafShare, len(partitions)), users: users{byNumber: map[int]*user{}, version: 1, changes: 1}}
		intra := s.config.Monitor.IntraQueue
		q.leaf.hasTenants, q.leaf.unfiled.which = intra.Enabled, inUnfiled
		q.leaf.byUsage = intra.Enabled && intra.UserLimitFirst && q.Ordering == capacityfile.Fair
		q.leaf.marked.which, q.leaf.holders.which, q.leaf.runnable.which = inMarked, inHolders, inRunnable
	}
	for p, partition := range partitions {
		in := &q.in[p]
		in.load, in.access, in.standing.place = &e.In[p], settings.MayAccess(partition.Label), [2]int32{nowhere, nowhere}
		in.claim, in.declared = settings.Claims[partition.Label]
		if q.leaf != nil {
			q.leaf.in[p].wanting, q.leaf.in[p].inactive = s.members.newLine(p), s.members.newLine(p)
			q.leaf.in[p].smallestAM, q.leaf.in[p].smallestNode = resource.Unlimited, &s.smallest[p]
		}
	}
}

// addBooked enters a child that the reservation system made.
func (s *scheduler) addBooked(e *engine.Queue) {
	settings, err := s.config.Create(queueOf(e.Parent).Queue, queues.Name(e.Path), e.Leaf)
	if err != nil {
		panic(err) // it has the settings of its parent, which Parse has checked
	}
	s.addQueue(e, settings)
	s.rebook(queueOf(e))
}

// rebook gives a booked queue its weight as its capacity, and all of its parent as its maximum.
func (s *scheduler) rebook(q *queue) {
	q.Absolute = false
	for p := range q.in {
		terms, declared := q.engine.Terms[s.cluster.Partitions[p].Label]
		in := &q.in[p]
		in.declared = declared
		in.claim = capacityfile.Claim{Fraction: float32(terms.Weight), Weight: -1, MaxFraction: 1, AMFraction: q.AMFraction}
	}
	s.refresh(q.parent)
}

func (s *scheduler) removeQueue(q *queue) {
	for p := range q.in {
		s.reorder(q.parent, engine.PartitionID(p)) // which drops it, since it wants nothing
	}
	q.parent.children = slices.DeleteFunc(q.parent.children, func(child *queue) bool { return child == q })
	q.Remove()
	s.table.Remove(q.figures)
	s.refresh(q.parent)
}

// noteChange has the next round read a queue's figures again, and its ancestors'.
func (s *scheduler) noteChange(q *queue) {
	for ; q != nil && !q.changed; q = q.parent {
		q.changed, s.changed = true, append(s.changed, q)
	}
}
