package engine

import (
	"clusterreplay/queues"
	"clusterreplay/resource"
	"clusterreplay/workload"
)

// Journal receives all that happens in a run, in order, on a goroutine beside the policy's. So it must not read
// the Cluster; records point to nothing that changes. Its last call is over when Play returns.
type Journal interface {
	// Take is given the next records, whose memory is reused afterwards. An error ends the run.
	Take([]Record) error
}

// RecordKind says what happened, and so which fields of a Record are set. Time always is.
type RecordKind uint8

// The kinds of Record. "The job" stands for Job, JobSlot and Queue; "the container" for the job,
// Row, Attempt, Order, Node, Partition, Size and Start. A journal opens with the partitions, queues and nodes.
const (
	// PartitionRecord: Partition has the label Text.
	PartitionRecord RecordKind = iota
	// QueueRecord: Queue is new or changed, and is now Spec; or it was removed, if Spec is nil.
	QueueRecord
	// NodeRecord: Node, named Text, now has the total Size in Partition. Count is 1, or 0 if it has left.
	NodeRecord
	// SubmitRecord: the job was accepted. Order is its place among all submitted, from 0.
	SubmitRecord
	// RejectRecord: Job was rejected for the reason Text. Order is as above; Queue is None if it was not placed.
	RejectRecord
	// HoldRecord: the job is kept waiting for the reason Text, or no longer is, if that is empty.
	HoldRecord
	// MoveRecord: the job is now in Queue. Usage and pending records carry its amounts over.
	MoveRecord
	// JobEndRecord: the job ended with Status, for the reason Text. Its JobSlot is free from now on.
	JobEndRecord
	// PendingRecord: the containers of Size that Queue wants in Partition changed by Count.
	PendingRecord
	// StartRecord: the container started, and so one less is pending in the partition Asked.
	StartRecord
	// EndRecord: the container ended with Outcome, freeing Size. Also WorkStart, Lost and Slowed.
	EndRecord
	// UsageRecord: what Queue holds on Node in Partition changed by Size, with no container starting or ending.
	UsageRecord
	// PreemptionRecord: Action was taken on the container, under the rule Text, for the queue For or None.
	// Size is the amount concerned. Also Lost.
	PreemptionRecord
)

// AMRow is the Row of an ApplicationMaster.
const AMRow = -1

// Record is one entry of a Journal. Fields that its Kind does not name hold nothing of use.
type Record struct {
	Kind    RecordKind
	Outcome Outcome
	Action  Action
	Status  Status
	JobSlot int32 // a small number that no other live job has

	Queue, For       queues.ID
	Node             NodeID
	Partition, Asked PartitionID
	Row, Attempt     int32
	Count            int32

	Time  Time
	Size  resource.Vector
	Job   *workload.Job
	Order int64 // of a container: its place in the order of granting, from 0; -1 for a reservation

	Start     Time
	WorkStart Time // Start, except in a gang; workload.Unknown if the gang never gathered
	Lost      Time // work that must be done again; a container's run time, unless it had been slowed
	Slowed    Time // time at less than full speed

	Text string
	Spec *queues.Spec
}

// Outcome is how a container ended.
type Outcome uint8

// The outcomes.
const (
	Completed    Outcome = iota
	Preempted            // killed
	Released             // given up, because its ApplicationMaster or gang went
	Lost                 // its node left
	Checkpointed         // saved, to go on in another container
	Unfinished           // still there when the run stopped
)

func (o Outcome) String() string {
	return [...]string{"completed", "preempted", "released", "lost", "checkpointed", "unfinished"}[o]
}

// Action is a step of preemption.
type Action uint8

// The actions.
const (
	ActionWarned Action = iota
	ActionKilled
	ActionUnreserved
	ActionCheckpointed
	ActionSuspended
	ActionShrunk
	ActionResumed
)

func (a Action) String() string {
	return [...]string{"warned", "killed", "unreserved", "checkpointed", "suspended", "shrunk", "resumed"}[a]
}

// Status is how a job ended.
type Status uint8

// The statuses.
const (
	Finished Status = iota
	Failed
	Rejected
	Stuck
	Interrupted
)

func (s Status) String() string {
	return [...]string{"finished", "failed", "rejected", "stuck", "interrupted"}[s]
}
