package fair

import (
	"encoding/binary"

	"clusterreplay/engine"
	"clusterreplay/policies/internal/ranking"
	"clusterreplay/queues"
	"clusterreplay/resource"
	"clusterreplay/settings/fairfile"
)

// queue is Hadoop's FSQueue.
type queue struct {
	*engine.Queue
	parent *queue
	conf   *fairfile.Queue
	used   *resource.Vector // the engine's own figure
	weight float32
	max    resource.Vector // in force on the cluster as it is
	order  fairfile.Order
	capped bool // it or an ancestor has a maximum

	place
	portion

	// The rest is for leaves.
	runnable       int
	amUsed         resource.Vector
	amsPreemptable bool
	thresholdLevel float64 // of the least size that may reserve
	watch
}

func queueOf(q *engine.Queue) *queue { return q.Data.(*queue) }

func (s *scheduler) addQueue(added *engine.Queue) (err error) {
	q := &queue{Queue: added, conf: s.file.Queues[queues.Root], used: &added.In[engine.DefaultPartition].Used}
	if added.Parent == nil {
		s.root = q
	} else {
		q.parent = queueOf(added.Parent)
		if q.conf, err = s.file.Child(q.parent.conf, queues.Name(added.Path), added.Leaf); err != nil {
			return err
		}
		q.capped = q.parent.capped
	}
	q.order, q.max = q.conf.Order, q.conf.MaxOn(s.cluster.Total)
	q.capped = q.capped || q.conf.Max.Fixed != resource.Unlimited
	q.amsPreemptable, q.thresholdLevel = s.amPreemption(q.Path), s.level(q.order, s.reservationThreshold)
	var initials [8]byte
	copy(initials[:], queues.Name(q.Path))
	q.initials = binary.BigEndian.Uint64(initials[:])
	q.lastAtMin, q.wake = s.cluster.Now, engine.Never
	q.candidates, q.byStart = ranking.NewLine(&s.apps.inChecks), ranking.NewLine(&s.apps.byStart)
	added.Data, s.queues = q, append(s.queues, q)
	s.weigh(q)
	if q.Leaf {
		s.touchLeaf(q)
	}
	return nil
}

// weigh takes a queue's weight from the file or, if the reservation system made it, from its Terms.
func (s *scheduler) weigh(q *queue) {
	if q.weight = q.conf.Weight; q.Booked {
		q.weight = float32(q.Terms[""].Weight)
	}
	if q.parent != nil {
		q.joinClaim()
		q.parent.circle = q.parent.circle[:0]
		s.splitAgain(q.parent)
		s.queueMoved(q)
	}
}

func (s *scheduler) removeQueue(q *queue) {
	q.removed = true
	q.parent.circle = q.parent.circle[:0]
	s.queueMoved(q)
}

// hasRoomFor is FSQueue.fitsInMaxShare.
func (q *queue) hasRoomFor(size resource.Vector) bool {
	for ; q != nil && q.capped; q = q.parent {
		if !q.used.Add(size).Fits(q.max) {
			return false
		}
	}
	return true
}
