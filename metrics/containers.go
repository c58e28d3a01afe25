package metrics

import (
	"clusterreplay/engine"
	"clusterreplay/metrics/arrowtable"
	"clusterreplay/resource"
	"clusterreplay/workload"
)

func (r *run) containerStarted(record *engine.Record) {
	r.changePending(r.accountOf(record.Queue, record.Asked), record.Size, -1)
	r.changeUsed(record, record.Size)
	j := r.jobs.At(record.JobSlot)
	if j.containers++; j.containers == 1 {
		j.start = r.now
	}
	if j.firstTask == workload.Unknown && record.Row != engine.AMRow {
		j.firstTask = r.now
	}
	if r.Window.contains(r.now) {
		j.queue.Containers++
	}
}

func (r *run) containerEnded(record *engine.Record) {
	r.changeUsed(record, resource.Vector{}.Sub(record.Size))
	j, share := r.jobs.At(record.JobSlot), record.Size.Share(r.cluster.partitions[record.Partition].counted)
	j.slowed += record.Slowed
	if record.Row != engine.AMRow {
		if record.WorkStart != workload.Unknown && (j.workStart == workload.Unknown || record.WorkStart < j.workStart) {
			j.workStart = record.WorkStart
		}
		if record.Outcome == engine.Completed {
			j.volume += float64(share * float64(record.Job.Rows[record.Row].RunTime()))
		}
	}
	if q := j.queue; r.Window.contains(r.now) {
		q.Slowed += record.Slowed
		q.work += float64(share * float64(r.now-record.Start))
	}
	if record.Outcome != engine.Completed {
		r.chargeLoss(j, record, float64(share*float64(record.Lost)))
	}
	if r.out.containers != nil {
		row := r.out.containers.Next()
		r.identify(&row.ContainerID, record)
		row.Start, row.WorkStart, row.End = record.Start, record.WorkStart, r.now
		row.Outcome, row.Amount = record.Outcome.String(), r.amount(record.Size)
	}
}

// chargeLoss books the work that a container did in vain. work is its share × that time.
func (r *run) chargeLoss(j *job, record *engine.Record, work float64) {
	q := j.queue
	if !r.Window.contains(r.now) {
		q = &r.outside
	}
	switch outcome := record.Outcome; {
	case outcome == engine.Preempted:
		j.preempted, j.lost, j.nodeLostAt = j.preempted+1, j.lost+record.Lost, workload.Unknown
		q.PreemptedContainers, q.Lost, q.lostWork = q.PreemptedContainers+1, q.Lost+record.Lost, q.lostWork+work
		for a := j.queue.accounts[record.Partition]; a != nil; a = a.parent {
			a.lost.count(&r.grid, r.now, float64(record.Lost))
		}
	case outcome == engine.Lost || (outcome == engine.Released && j.nodeLostAt == r.now):
		j.failureLost, j.nodeLostAt = j.failureLost+record.Lost, r.now
		q.FailureContainers, q.FailureLost, q.failedWork = q.FailureContainers+1, q.FailureLost+record.Lost, q.failedWork+work
		r.cluster.failureLost.count(&r.grid, r.now, float64(record.Lost))
	case outcome == engine.Released:
		q.ReleasedContainers, q.ReleasedLost, q.lostWork = q.ReleasedContainers+1, q.ReleasedLost+record.Lost, q.lostWork+work
	}
}

func (r *run) identify(id *ContainerID, record *engine.Record) {
	id.Job, id.Stage, id.Attempt, id.IsAM = record.Job.Name, "", record.Attempt, record.Row == engine.AMRow
	if !id.IsAM {
		id.Stage = record.Job.Rows[record.Row].Stage
	}
	id.Queue, id.Node, id.GrantOrder = r.tree.byID[record.Queue].path, r.cluster.nodes[record.Node].name, Int(record.Order)
	if record.Order < 0 {
		id.GrantOrder = arrowtable.NullInt
	}
}
