package engine

import "clusterreplay/workload"

// timer is a container's planned end. It is void once the container's own timer has moved on.
type timer struct {
	slot  Slot
	value uint32
}

// began sets a newly granted container to work.
func (c *Cluster) began(k *Container) {
	job, r := k.App.Job, k.Ask.row
	if fate := k.Node.fate; fate != nil {
		fate.noteVisitor(job)
	}
	if r == nil {
		c.askForAllRows(job)
		return
	}
	r.running++
	if r.gang != nil {
		c.gathered(r.gang)
		return
	}
	c.working++
	if r.checkpoints != nil {
		c.restoreCheckpoint(k)
		return
	}
	c.planEnd(k, c.Now+r.runTime)
}

func (c *Cluster) planEnd(k *Container, at Time) {
	c.gangs.latestEnd = max(c.gangs.latestEnd, min(at, c.Now+k.Ask.row.runTime))
	c.ends.add(at, timer{k.Slot, k.timer})
}

// completeDue is the Ends step.
func (c *Cluster) completeDue() {
	for c.ends.next() <= c.Now {
		due := c.ends.popDue(c.Now)
		c.prefetchEnds(due)
		for _, t := range due {
			if k := c.containers.at(t.slot); k.timer == t.value {
				c.complete(k)
			}
		}
	}
}

func (c *Cluster) complete(k *Container) {
	job, r := k.App.Job, k.Ask.row
	c.end(k, Completed)
	c.lastSuccess, job.setbacks = c.Now, 0
	c.jobs.completed++
	if r.left--; r.left > 0 {
		return
	}
	if job.rowsLeft--; job.rowsLeft == 0 {
		c.endJob(job, Finished, "", Completed)
		return
	}
	if job.stages == nil {
		return
	}
	s := &job.stages[r.stage]
	if s.rowsLeft--; s.rowsLeft == 0 {
		for _, i := range s.waiting {
			job.rows[i].waitsFor--
			c.askAgain(job, &job.rows[i])
		}
	}
}

// end takes a running container out of the cluster.
func (c *Cluster) end(k *Container, outcome Outcome) {
	workStart, lost, slowed := k.Start, Time(0), Time(0)
	if outcome != Completed || k.pace != nil {
		lost, slowed = c.closePace(k, outcome)
	}
	if r := k.Ask.row; r != nil {
		r.running--
		if r.gang != nil {
			workStart = r.gang.workStart
		}
		if workStart != workload.Unknown {
			c.working--
		}
	}
	c.gangs.review = true
	c.displace(k)
	c.recordEnd(k, outcome, workStart, lost, slowed)
	c.emitContainer(Ended, k)
	c.containers.put(k)
}

// lose ends a container against its job's will. The job makes up for it once the step's kills are over.
func (c *Cluster) lose(k *Container, outcome Outcome) {
	app, r, wasAM := k.App, k.Ask.row, k.IsAM
	c.end(k, outcome)
	switch {
	case wasAM:
		c.jobs.orphaned = append(c.jobs.orphaned, app)
	case r == nil:
	case r.gang != nil:
		c.gangs.broken = append(c.gangs.broken, r.gang)
	default:
		c.askAgain(app.Job, r)
	}
}
