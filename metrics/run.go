package metrics

import (
	"clusterreplay/engine"
	"clusterreplay/internal/slab"
	"clusterreplay/resource"
)

// run is the measures' own picture of a replay, rebuilt from its journal.
type run struct {
	Options
	out *output
	now Time

	tree    queueTree
	cluster cluster
	jobs    slab.Table[job] // by slot
	outside queue           // takes the counts that fall outside the window

	dirty       []*account // changed in this instant
	grid        grid
	looks       looks
	sampler     sampler
	preemptions map[preemptionKind]*PreemptionTotalRow

	stages                  stageChains
	makespan                Time
	startError, finishError mean
}

func newRun(dir string, options Options) *run {
	r := &run{Options: options, preemptions: map[preemptionKind]*PreemptionTotalRow{}}
	r.out = newOutput(dir, &r.Options)
	r.tree = newQueueTree(&r.Options)
	r.grid = grid{width: r.Sample}
	return r
}

func (r *run) apply(record *engine.Record) {
	if record.Time > r.now {
		r.advance(record.Time)
	}
	switch record.Kind {
	case engine.StartRecord:
		r.containerStarted(record)
	case engine.EndRecord:
		r.containerEnded(record)
	case engine.PendingRecord:
		r.changePending(r.accountOf(record.Queue, record.Partition), record.Size, int64(record.Count))
	case engine.UsageRecord:
		r.changeUsed(record, record.Size)
	case engine.PreemptionRecord:
		r.preemptionStep(record)
	case engine.SubmitRecord:
		r.jobSubmitted(record)
	case engine.RejectRecord:
		r.jobRejected(record)
	case engine.HoldRecord:
		r.jobHeld(r.jobs.At(record.JobSlot), record.Text)
	case engine.MoveRecord:
		r.jobMoved(record)
	case engine.JobEndRecord:
		r.jobEnded(record)
	case engine.PartitionRecord:
		r.addPartition(record.Text)
	case engine.QueueRecord:
		r.queueChanged(record.Queue, record.Spec)
	case engine.NodeRecord:
		r.nodeChanged(record)
	}
}

// advance closes the present instant, whose last state holds until the next.
func (r *run) advance(next Time) {
	if r.tree.stale {
		r.recount()
		r.reshare()
	}
	for _, a := range r.dirty {
		r.settle(a)
	}
	r.dirty = r.dirty[:0]
	r.grid.reach(next)
	r.lookUntil(next)
	r.sampleUntil(next)
	r.cluster.usage.add(r.tree.root.used, r.cluster.total, r.tree.root.share.value, r.Window.overlap(r.now, next))
	r.now = next
}

func (r *run) amount(v resource.Vector) Amount {
	return Amount{MemoryMB: v.Memory, VCores: float64(v.VCores) / float64(r.Scale), GPUs: float64(v.GPUs) / float64(r.Scale)}
}

// finish writes the tables that need the whole run.
func (r *run) finish(end Time) (*Result, error) {
	end = max(end, r.now)
	r.advance(end)
	listed := r.tree.root.inOrder(nil)
	for _, q := range listed {
		for _, a := range q.accounts {
			if a.episode.open {
				r.endEpisode(a)
			}
		}
	}
	r.tree.root.addUp()
	if err := r.takePercentiles(); err != nil {
		return nil, err
	}
	result := &Result{}
	for _, q := range listed {
		row := q.row(r.Window, end)
		*r.out.queues.Next() = row
		result.Queues = append(result.Queues, row)
	}
	result.Summary = r.summarise(result.Queues, end)
	r.writeNodes()
	r.writePreemptionTotals()
	r.writeTimeline(listed)
	r.writeFairness()
	return result, nil
}

func (r *run) summarise(rows []QueueRow, end Time) Summary {
	s := Summary{
		Figures:     rows[0].Figures,
		Jain:        r.sampler.jain.value(),
		Contended:   Time(r.sampler.jain.weight) * r.Sample,
		Makespan:    r.makespan,
		End:         end,
		StartError:  r.startError.value().Round(),
		FinishError: r.finishError.value().Round(),
	}
	usage := r.cluster.usageAtLastFinish
	if r.makespan <= r.Window.From {
		usage = r.cluster.usage
	}
	s.Utilisation = usage.share.value()
	s.MemoryUtilisation, s.VCoreUtilisation, s.GPUUtilisation = usage.of(resource.Memory), usage.of(resource.VCores), usage.of(resource.GPUs)
	s.Starved, s.LongestStarvation, s.Episodes = 0, 0, 0
	for i := range rows {
		if leaf := &rows[i]; leaf.IsLeaf {
			s.Starved, s.Episodes = s.Starved+leaf.Starved, s.Episodes+leaf.Episodes
			s.LongestStarvation = max(s.LongestStarvation, leaf.LongestStarvation)
		}
	}
	return s
}
