package engine

import (
	"fmt"

	"clusterreplay/queues"
	"clusterreplay/workload"
)

// Job is a job of the trace from its submission to its end, over all its attempts.
type Job struct {
	// A job of one row and one attempt is a single piece of memory, with what each grant and end reads in the middle.
	firstApp App
	oneRow   [1]row

	App      *App    // the present attempt
	Number   int     // its place in the order of submission, from 0
	killedAt Time    // when it last lost a container to preemption
	due      []int32 // rows to send at the next Asks step
	oneDue   [1]int32
	setbacks int32 // containers lost to preemption since one of them completed
	rowsLeft int32
	asking   bool
	Done     bool

	Spec  *workload.Job
	Queue *Queue // its leaf, once placed
	Data  any    // the policy's own
	rows  []row
	slot  int32

	owedCount int32
	owedSince int64   // orders the jobs that are owed something
	held      string  // why the policy keeps it waiting
	stages    []stage // only if a row waits for one
	gangs     []*gang

	Asked string // the queue that it asks for
	User  int    // a small number for Spec.User
	AM    Request
}

// jobTable is the live jobs.
type jobTable struct {
	submitted int
	live      int
	bySlot    []*Job
	freeSlots []int32
	users     map[string]int
	completed int64  // containers
	asking    []*Job // to be heard at the next Asks step
	orphaned  []*App // lost their ApplicationMaster in this step
	jobPool

	admitter Admitter
	sizer    Sizer
	limiter  Limiter
	steward  Steward
}

func (c *Cluster) newJob(spec *workload.Job) *Job {
	t := &c.jobs
	user, known := t.users[spec.User]
	if !known {
		if t.users == nil {
			t.users = map[string]int{}
		}
		user = len(t.users)
		t.users[spec.User] = user
	}
	t.submitted++
	job := t.emptyJob()
	job.Spec, job.Asked, job.Number, job.User = spec, spec.Queue, t.submitted-1, user
	return job
}

func (c *Cluster) submit(spec *workload.Job) {
	job := c.newJob(spec)
	if err := c.accept(job); err != nil {
		r := c.record(RejectRecord)
		r.Job, r.Order, r.Text, r.Queue = spec, int64(job.Number), err.Error(), queues.None
		if job.Queue != nil {
			r.Queue = job.Queue.ID
		}
		return
	}
	c.enter(job)
	c.addAttempt(job)
	c.beginAsking(job)
}

// accept places a job and sizes its requests, or gives the reason to reject it.
func (c *Cluster) accept(job *Job) (err error) {
	if c.jobs.steward != nil {
		if job.Asked, err = c.jobs.steward.Route(job.Spec); err != nil {
			return err
		}
	}
	if job.Queue, err = c.leafFor(job); err != nil {
		job.Queue = nil
		return err
	}
	spec := job.Spec
	if spec.HasAM() {
		if job.AM, err = c.request(job, spec.AM, spec.Rows[0].Label); err != nil {
			return fmt.Errorf("its ApplicationMaster: %w", err)
		}
	}
	job.rows, job.due, job.rowsLeft = job.oneRow[:], job.oneDue[:0], int32(len(spec.Rows))
	if len(spec.Rows) > 1 {
		job.rows = make([]row, len(spec.Rows))
	}
	for i := range job.rows {
		r := &job.rows[i]
		r.spec, r.index = &spec.Rows[i], int32(i)
		r.left, r.runTime, r.hasHosts = int32(r.spec.Count), r.spec.RunTime(), len(r.spec.Hosts) > 0
		if *r.kind(), err = c.request(job, r.spec.Size, r.spec.Label); err != nil {
			return err
		}
	}
	job.linkStages()
	return c.formGangs(job)
}

func (c *Cluster) leafFor(job *Job) (*Queue, error) {
	if c.jobs.admitter != nil {
		leaf, err := c.jobs.admitter.Admit(job)
		if err == nil && (leaf == nil || !leaf.Leaf) {
			illegal("admitted job %s to something other than a leaf", job.Spec.Name)
		}
		return leaf, err
	}
	if leaf := c.FindQueue(job.Asked); leaf != nil && leaf.Leaf {
		return leaf, nil
	}
	return nil, fmt.Errorf("there is no leaf queue %s", job.Asked)
}

func (c *Cluster) request(job *Job, size workload.Size, label string) (Request, error) {
	partition, ok := c.FindPartition(label)
	if !ok {
		return Request{}, fmt.Errorf("no node has the label %s", label)
	}
	asked := Request{size.InUnits(c.Scale), partition}
	if c.jobs.sizer != nil {
		return c.jobs.sizer.Size(job, asked)
	}
	if c.slots(asked) == 0 && !c.nodeLife.eventsLeft() {
		return asked, fmt.Errorf("a container of %s fits no node", c.Describe(asked.Size))
	}
	return asked, nil
}

// enter gives an accepted job its slot.
func (c *Cluster) enter(job *Job) {
	t := &c.jobs
	if n := len(t.freeSlots); n > 0 {
		job.slot, t.freeSlots = t.freeSlots[n-1], t.freeSlots[:n-1]
		t.bySlot[job.slot] = job
	} else {
		job.slot, t.bySlot = int32(len(t.bySlot)), append(t.bySlot, job)
	}
	t.live++
	c.recordJob(SubmitRecord, job).Order = int64(job.Number)
}

// endJob takes a job out for good. Containers that it still has end with this outcome.
func (c *Cluster) endJob(job *Job, status Status, reason string, outcome Outcome) {
	job.Done = true
	c.removeAttempt(job.App, outcome)
	r := c.recordJob(JobEndRecord, job)
	r.Status, r.Text = status, reason
	t := &c.jobs
	t.live--
	t.bySlot[job.slot] = nil
	t.freeSlots = append(t.freeSlots, job.slot)
	c.gangs.unpark()
}

// Fail ends a job before its time, as when its advance reservation runs out.
func (c *Cluster) Fail(job *Job, reason string) {
	if job.Done {
		illegal("failed job %s, which has ended", job.Spec.Name)
	}
	c.endJob(job, Failed, reason, Released)
}
