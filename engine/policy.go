package engine

import (
	"clusterreplay/resource"
	"clusterreplay/workload"
)

// Policy is a scheduler. It may also implement any of the other interfaces in this file.
// All calls come from one goroutine.
type Policy interface {
	// Offer is one heartbeat of a live node: the policy grants or reserves what it likes there.
	Offer(*Node)
}

// Admitter places jobs. Without it, a job goes to the leaf that it names, or is rejected if there is none.
type Admitter interface {
	// Admit returns the job's leaf, or the reason to reject it. The job may yet be rejected for its
	// requests, so it counts as present only from its AppAdded event.
	Admit(*Job) (*Queue, error)
}

// Request is the size and partition of a container.
type Request struct {
	Size      resource.Vector
	Partition PartitionID
}

// Sizer rounds requests as its scheduler does. Without it they stand as written, and must fit some node.
type Sizer interface {
	// Size is called on submission for the ApplicationMaster and each row. An error rejects the job.
	Size(job *Job, asked Request) (Request, error)
}

// Limiter tells the engine which gangs could never be completed, beyond what the queue's maximum says.
type Limiter interface {
	// UserLimit returns the most that the job's user could ever hold in its leaf, in containers of this kind.
	UserLimit(*Job, Request) resource.Vector
}

// Observer follows the cluster's changes.
type Observer interface {
	// Observe is called just after each change, the policy's own included. The Event is reused.
	// Of the verbs, it may call only Hold, Wake and Recycle.
	Observe(*Event)
}

// Anticipator is an Observer that reads ahead, so that its own misses of the cache overlap.
type Anticipator interface {
	// Anticipate names some of the containers that may be about to end. It must change nothing.
	Anticipate([]*Container)
}

// Rounder does housekeeping, such as preemption, at each multiple of a period.
type Rounder interface {
	// Period is read once. With 0 there are no rounds.
	Period() Time
	// Round returns a time before which further rounds would do nothing, or Never. They are skipped
	// until then, unless there has been an Event since this one began.
	Round() (idleUntil Time)
}

// Hurrier is a Rounder that can call for a round between two multiples of its period.
type Hurrier interface {
	Rounder
	// RoundDue is asked in the housekeeping step of each other instant, if there has been an Event since the last round.
	RoundDue() bool
}

// Skipper spares heartbeats that would do nothing. Without it, every node with room or a reservation
// is offered while anything is pending.
//
// A sweep is the heartbeats of one instant. Whole sweeps are skipped until idleUntil, unless there has been
// an Event since the last one began, or a round since it ended. In some sweeps, and in all of them under
// SkipNothing, the engine offers every live node without asking; the decisions must be the same.
type Skipper interface {
	// NextNode returns the first node from this one on, in table order, whose heartbeat could matter now.
	// If there is none it returns NoNode, and the time at which one next could, or Never.
	// A sweep starts with from = 0 and ends when NoNode is returned.
	NextNode(from NodeID) (next NodeID, idleUntil Time)
}

// Resumer marks a policy that itself calls OfferOwed. For any other, the engine does so after each sweep.
type Resumer interface{ ResumesOwed() }

// KillDeferrer is a policy that only marks the victims of a shrunken node, as lazy preemption does.
type KillDeferrer interface {
	// DeferKill reports whether the policy took the container over. If not, the engine kills it.
	DeferKill(*Container) bool
}

// Adviser has something to tell the user after a run, such as a setting that stalled preemption.
type Adviser interface{ Advice() []string }

// Steward changes queues during a run, as the reservation system does. It is not part of the policy.
type Steward interface {
	// Step runs at time 0, at the time that it last returned, and after nodes change; always before arrivals.
	Step() (next Time)
	// Route returns the queue that an arriving job is to ask for, or the reason to reject it.
	Route(*workload.Job) (queue string, err error)
}
