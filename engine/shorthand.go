package engine

import (
	"slices"

	"clusterreplay/queues"
	"clusterreplay/resource"
)

// Memory that one core writes and another reads is the dearest there is. So the engine takes the commonest records down
// in shorthand, leaving out what the transcriber has been told before, and writes only the others in full.

// page is a stretch of the journal. Each step that needs more takes the next item of one of the other lists.
type page struct {
	steps   []step
	starts  []startNote
	pending []pendingNote
	reasons []reasonNote
	full    []Record
}

const pageSteps = 8192

type step struct {
	time      Time
	slot      Slot
	partition PartitionID
	kind      RecordKind // or inFull
	detail    uint8      // the Outcome or Action
}

const inFull = ^RecordKind(0)

type startNote struct {
	size         resource.Vector
	job          int32
	row, attempt int32
	node         NodeID
	asked        PartitionID
}

type pendingNote struct {
	size  resource.Vector
	queue queues.ID
	count int32
}

type reasonNote struct {
	rule   string
	gainer queues.ID
}

func (p *page) clear() {
	p.steps, p.starts, p.pending, p.reasons, p.full = p.steps[:0], p.starts[:0], p.pending[:0], p.reasons[:0], p.full[:0]
}

// extend returns a new last item, to be filled in where it lies. To append a large struct, Go builds it on the stack and
// copies it, and the processor cannot start that copy until every earlier store has reached the cache.
func extend[T any](list *[]T) *T {
	n := len(*list)
	if n == cap(*list) {
		*list = slices.Grow(*list, 1)
	}
	*list = (*list)[:n+1]
	return &(*list)[n]
}

func (c *Cluster) note(kind RecordKind, slot Slot, p PartitionID, detail uint8) {
	if len(c.page.steps) >= pageSteps {
		c.turnPage()
	}
	s := extend(&c.page.steps)
	s.time, s.slot, s.partition, s.kind, s.detail = c.Now, slot, p, kind, detail
}

// record returns a Record to fill in, in full. It is not cleared, which the Record type allows for.
func (c *Cluster) record(kind RecordKind) *Record {
	c.note(inFull, 0, 0, 0)
	r := extend(&c.page.full)
	r.Kind, r.Time = kind, c.Now
	return r
}

func (c *Cluster) recordJob(kind RecordKind, job *Job) *Record {
	r := c.record(kind)
	r.Job, r.JobSlot, r.Queue = job.Spec, job.slot, job.Queue.ID
	return r
}

func (k *Container) row() int32 {
	if k.IsAM {
		return AMRow // a snapshot may have it under any key
	}
	return int32(k.Ask.Key - 1)
}

func (c *Cluster) recordContainer(kind RecordKind, k *Container) *Record {
	r := c.recordJob(kind, k.App.Job)
	r.Row, r.Attempt, r.Order = k.row(), k.App.Attempt, k.order
	r.Node, r.Partition, r.Size, r.Start = NoNode, k.Partition, k.Size, k.Start
	if k.Node != nil {
		r.Node = k.Node.ID
	}
	return r
}

func (c *Cluster) recordStart(k *Container) {
	c.note(StartRecord, k.Slot, k.Partition, 0)
	s := extend(&c.page.starts)
	s.size, s.job, s.row, s.attempt, s.node, s.asked = k.Size, k.App.jobSlot, k.row(), k.App.Attempt, k.Node.ID, k.Asked
}

// isPlain reports whether the transcriber has heard of a container's start, and it has run at full speed since.
func (k *Container) isPlain() bool { return k.pace == nil && k.order >= 0 }

func (c *Cluster) recordEnd(k *Container, outcome Outcome, workStart, lost, slowed Time) {
	if k.isPlain() && workStart == k.Start && outcome != Lost {
		c.note(EndRecord, k.Slot, k.Partition, uint8(outcome))
		return
	}
	r := c.recordContainer(EndRecord, k)
	r.Outcome, r.WorkStart, r.Lost, r.Slowed = outcome, workStart, lost, slowed
}

// recordPreemption takes the amount concerned, and under ActionKilled works out what is lost.
func (c *Cluster) recordPreemption(action Action, k *Container, why *Why, amount resource.Vector) {
	gainer := queues.None
	if why.For != nil {
		gainer = why.For.ID
	}
	if k.isPlain() && amount == k.Size {
		c.note(PreemptionRecord, k.Slot, k.Partition, uint8(action))
		c.page.reasons = append(c.page.reasons, reasonNote{why.Rule, gainer})
		return
	}
	r := c.recordContainer(PreemptionRecord, k)
	if r.Action, r.Text, r.For, r.Size, r.Lost = action, why.Rule, gainer, amount, 0; action == ActionKilled {
		r.Lost = c.workDone(k)
	}
}

func (c *Cluster) recordPending(q *Queue, kind Request, change int) {
	if change != 0 {
		c.note(PendingRecord, 0, kind.Partition, 0)
		c.page.pending = append(c.page.pending, pendingNote{kind.Size, q.ID, int32(change)})
	}
}

func (c *Cluster) recordUsage(k *Container, change resource.Vector) {
	r := c.record(UsageRecord)
	r.Queue, r.Node, r.Partition, r.Size = k.App.Queue.ID, k.Node.ID, k.Partition, change
}

func (c *Cluster) recordNode(n *Node) {
	r := c.record(NodeRecord)
	r.Node, r.Text, r.Partition, r.Size, r.Count = n.ID, n.Name, n.Partition, n.Total, 1
	if n.State == Gone {
		r.Count = 0
	}
}

func (c *Cluster) recordQueue(q *Queue) {
	spec := q.Spec
	r := c.record(QueueRecord)
	r.Queue, r.Spec = q.ID, &spec
}
