package engine

import (
	"math"

	"clusterreplay/resource"
)

// pace is the progress of a container that has not simply run at full speed since its start.
type pace struct {
	given   Time    // the work that it started with
	left    float64 // ms of work at full speed, as of since
	since   Time
	speed   float64
	stalled Time // no work is done before this
	slowed  Time
	end     Time // as planned, while speed is above 0

	leaving  resource.Vector
	released bool // it gave way on a warning, and the policy has not acted on that yet

	passes   int // offers passed up since the last step back
	lastPass Time
}

// save is an amount that stops being held when its time comes.
type save struct {
	container Ref
	amount    resource.Vector
}

func (c *Cluster) paceOf(k *Container) *pace {
	if k.pace == nil {
		work := k.Ask.row.runTime
		k.pace = &pace{given: work, left: float64(work), since: k.Start, speed: 1, lastPass: -1}
	}
	k.pace.advance(c.Now)
	return k.pace
}

func (p *pace) advance(now Time) {
	worked := max(now-max(p.since, p.stalled), 0)
	p.left = max(p.left-float64(float64(worked)*p.speed), 0)
	if p.slowed += now - p.since; p.speed == 1 {
		p.slowed -= worked
	}
	p.since = now
}

// wholeMillis rounds up, but not for the error of a float.
func wholeMillis(ms float64) Time { return Time(resource.Trunc(math.Ceil(ms - 1e-6))) }

// replan moves a container's end after a change in what it has to work with.
func (c *Cluster) replan(k *Container) {
	p := k.pace
	size, working := c.Tree.Enforced(k.Size), k.Held.Sub(p.leaving)
	p.speed = 1
	for t := range resource.NumTypes {
		if size.Get(t) > 0 {
			p.speed = min(p.speed, float64(working.Get(t))/float64(size.Get(t)))
		}
	}
	if working.Memory < size.Memory {
		p.speed *= c.Eviction.ShortMemorySpeed
	}
	k.timer++
	if p.speed > 0 && k.Node.State != Silent {
		p.end = max(c.Now, p.stalled) + min(max(wholeMillis(p.left/p.speed), 1), Never/2)
		c.planEnd(k, p.end)
	}
}

func transferTime(secondsPerGiB float64, amount resource.Vector) Time {
	return wholeMillis(secondsPerGiB * float64(amount.Memory) * 1000 / 1024)
}

// noteProgress counts work that is kept as progress, unless the job goes on losing it with its ApplicationMaster.
func (c *Cluster) noteProgress(k *Container) {
	const hopeless = 100
	if p := k.pace; p.left < float64(p.given) && c.Now > p.stalled && p.speed > 0 && k.App.Job.setbacks < hopeless {
		c.lastSuccess = c.Now
	}
}

// beginSave stops a part of a container from working. It is freed once saved.
func (c *Cluster) beginSave(k *Container, amount resource.Vector) {
	p := c.paceOf(k)
	c.noteProgress(k)
	p.leaving = p.leaving.Add(amount)
	c.replan(k)
	if delay := transferTime(c.Eviction.Save, amount); delay > 0 {
		c.saves.add(c.Now+delay, save{k.Ref(), amount})
		c.event.Delta = resource.Vector{}
		c.emitContainer(Resized, k)
	} else {
		c.finishSave(k, amount)
	}
}

func (c *Cluster) finishDueSaves() {
	for c.saves.next() <= c.Now {
		for _, s := range c.saves.popDue(c.Now) {
			if k := s.container.Get(); k != nil && k.Node.State != Silent {
				c.finishSave(k, s.amount)
			}
		}
	}
}

func (c *Cluster) finishSave(k *Container, amount resource.Vector) {
	if c.Eviction.Mode == Checkpoint {
		c.lose(k, Checkpointed)
		return
	}
	k.pace.leaving = k.pace.leaving.Sub(amount)
	if k.App.Job.owedCount == 0 {
		k.App.Job.owedSince = c.changes
	}
	c.resize(k, resource.Vector{}.Sub(amount))
}

func (c *Cluster) resize(k *Container, change resource.Vector) {
	c.bookOwed(k, -1)
	k.Held = k.Held.Add(change)
	c.charge(k, change)
	c.recordUsage(k, change)
	c.bookOwed(k, +1)
	c.event.Delta = change
	c.emitContainer(Resized, k)
}

func (r *row) keepCheckpoint(work Time) {
	if r.checkpoints == nil {
		r.checkpoints = new([]Time)
	}
	*r.checkpoints = append(*r.checkpoints, work)
}

// restoreCheckpoint has a new container go on from the row's oldest saved one.
func (c *Cluster) restoreCheckpoint(k *Container) {
	r := k.Ask.row
	saved := *r.checkpoints
	work := saved[0]
	if *r.checkpoints = saved[1:]; len(saved) == 1 {
		r.checkpoints = nil
	}
	k.pace = &pace{given: work, left: float64(work), since: c.Now, stalled: c.Now + transferTime(c.Eviction.Restore, k.Size)}
	c.replan(k)
}

// workDone returns the work that a container loses if it dies now.
func (c *Cluster) workDone(k *Container) Time {
	if k.pace == nil {
		return c.Now - k.Start
	}
	p := c.paceOf(k)
	return p.given - wholeMillis(p.left)
}

// closePace settles the work of a container that is ending, and returns how much is lost and how long it was slowed.
func (c *Cluster) closePace(k *Container, outcome Outcome) (lost, slowed Time) {
	lost = c.workDone(k)
	if outcome == Completed || outcome == Checkpointed {
		lost = 0
	}
	p := k.pace
	if p == nil {
		if outcome == Lost {
			lost = k.Node.fate.silentAt - k.Start // it did no work while its node was silent
		}
		return lost, 0
	}
	if r := k.Ask.row; outcome == Checkpointed {
		r.keepCheckpoint(max(wholeMillis(p.left), 1))
	} else if outcome != Completed && p.given < r.runTime {
		r.keepCheckpoint(p.given) // the checkpoint that it began from still stands
	}
	if k.Held != k.Size {
		c.bookOwed(k, -1)
		c.recordUsage(k, k.Owed()) // the record of its end frees its whole size
	}
	return lost, p.slowed
}
