package engine

import (
	"cmp"
	"slices"
)

func (c *Cluster) addAttempt(job *Job) {
	app := &job.firstApp
	if job.App != nil {
		app = &App{Attempt: job.App.Attempt}
	}
	app.Job, app.Queue, app.Start, app.awaitsAM = job, job.Queue, c.Now, job.Spec.HasAM()
	app.Attempt, app.jobSlot = app.Attempt+1, job.slot
	app.Asks, app.Live, app.pool = app.oneAsk[:0], app.oneLive[:0], &c.containers
	job.App = app
	job.Queue.link(app)
	c.emitApp(AppAdded, app)
}

// removeAttempt follows Hadoop's doneApplicationAttempt: containers by number, then reservations, then asks.
func (c *Cluster) removeAttempt(app *App, outcome Outcome) {
	app.Leaving = true
	if app.AM != nil {
		c.end(app.AM, outcome)
	}
	if app.Job.rowsLeft > 0 {
		for _, k := range slices.SortedFunc(app.Containers(), byNumber) {
			c.end(k, outcome)
		}
	}
	for len(app.Reservations) > 0 {
		c.Unreserve(app.Reservations[0])
	}
	for _, g := range app.Job.gangs {
		c.gangs.forget(g)
	}
	for _, ask := range app.Asks {
		c.setAsk(ask, 0, 0)
		if ask.row != nil {
			ask.row.ask = nil
		}
	}
	c.Hold(app, "")
	app.Queue.unlink(app)
	c.emitApp(AppRemoved, app)
}

func byNumber(a, b *Container) int { return cmp.Compare(a.Number, b.Number) }

// afterKills ends the gangs that lost a member, and starts the jobs that lost their ApplicationMaster again.
// The three loops keep the order in which Hadoop's events would reach the scheduler.
func (c *Cluster) afterKills() {
	if len(c.gangs.broken) > 0 {
		c.disbandBroken()
	}
	orphaned := c.jobs.orphaned
	if len(orphaned) == 0 {
		return
	}
	for _, app := range orphaned {
		c.removeAttempt(app, Released)
	}
	for _, app := range orphaned {
		c.addAttempt(app.Job)
	}
	for _, app := range orphaned {
		c.beginAsking(app.Job)
	}
	c.jobs.orphaned = orphaned[:0]
}
