package metrics

import (
	"math"

	"clusterreplay/engine"
	"clusterreplay/metrics/arrowtable"
	"clusterreplay/queues"
	"clusterreplay/workload"
)

// job is what is kept of a live job.
type job struct {
	queue                       *queue
	containers                  int64
	start, firstTask, workStart Time
	volume                      float64 // share × duration of its completed tasks
	slowed                      Time

	order             int64
	preempted         int64
	lost, failureLost Time
	nodeLostAt        Time // when a node's leaving last took a container, and so may cause others to be released

	isHeld          bool
	held, heldSince Time
	heldReason      string
}

func newJob(q *queue, order int64) job {
	const never = workload.Unknown
	return job{queue: q, order: order, start: never, firstTask: never, workStart: never, nodeLostAt: never}
}

func (r *run) jobSubmitted(record *engine.Record) {
	*r.jobs.Reach(record.JobSlot) = newJob(r.tree.byID[record.Queue], record.Order)
}

func (r *run) jobRejected(record *engine.Record) {
	j, path := newJob(r.tree.root, record.Order), queues.FullPath(record.Job.Queue)
	if record.Queue != queues.None {
		j.queue = r.tree.byID[record.Queue]
		path = j.queue.path
	}
	r.jobLeft(&j, record, path, engine.Rejected)
}

func (r *run) jobMoved(record *engine.Record) {
	j, reason := r.jobs.At(record.JobSlot), ""
	if j.isHeld {
		reason = j.heldReason
	}
	r.jobHeld(j, "")
	j.queue = r.tree.byID[record.Queue]
	r.jobHeld(j, reason)
}

func (r *run) jobEnded(record *engine.Record) {
	j := r.jobs.At(record.JobSlot)
	r.jobHeld(j, "")
	r.jobLeft(j, record, j.queue.path, record.Status)
	if record.Status == engine.Finished {
		r.makespan, r.cluster.usageAtLastFinish = r.now, r.cluster.usage
	}
}

func (r *run) jobLeft(j *job, record *engine.Record, path string, status engine.Status) {
	spec := record.Job
	row := JobRow{
		Job: spec.Name, Queue: path, User: spec.User, SubmitOrder: j.order, Status: status.String(), Reason: record.Text,
		Submit: spec.Submit, Start: j.start, WorkStart: j.workStart, Finish: workload.Unknown,
		Wait: workload.Unknown, Response: workload.Unknown, Slowdown: arrowtable.NullFloat(),
		Containers: j.containers, PreemptedContainers: j.preempted, Lost: j.lost, FailureLost: j.failureLost, Slowed: j.slowed,
		Held: j.held, HeldReason: j.heldReason, RecordedStart: spec.RecordedStart, RecordedFinish: spec.RecordedFinish,
	}
	if j.firstTask != workload.Unknown {
		row.Wait = j.firstTask - spec.Submit
	}
	switch status {
	case engine.Finished:
		const shortest = float64(10 * workload.Second) // or the tiniest jobs would swamp the mean
		row.Finish, row.Response = r.now, r.now-spec.Submit
		row.Slowdown = Float(max(1, float64(row.Response)/max(float64(r.stages.longest(spec)), j.volume, shortest)))
	case engine.Failed:
		row.Finish = r.now
	}
	if r.out.jobs != nil {
		*r.out.jobs.Next() = row
	}
	if r.Window.contains(spec.Submit) {
		r.countJob(j.queue, &row, status)
	}
}

func (r *run) countJob(q *queue, row *JobRow, status engine.Status) {
	q.Jobs++
	switch status {
	case engine.Finished:
		q.Finished++
		*r.out.spill.Next() = jobTimes{q.number, float64(row.Wait), float64(row.Response), float64(row.Slowdown)}
		if row.RecordedStart != workload.Unknown {
			r.startError.add(math.Abs(float64(row.WorkStart-row.RecordedStart)), 1)
		}
		if row.RecordedFinish != workload.Unknown {
			r.finishError.add(math.Abs(float64(row.Finish-row.RecordedFinish)), 1)
		}
	case engine.Failed:
		q.Failed++
	case engine.Rejected:
		q.Rejected++
	case engine.Stuck:
		q.Stuck++
	case engine.Interrupted:
		q.Interrupted++
	}
}
