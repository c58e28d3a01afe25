package engine

import (
	"cmp"
	"slices"
)

// beginAsking requests the ApplicationMaster at once or, if the job has none, its rows at the next Asks step.
func (c *Cluster) beginAsking(job *Job) {
	if !job.Spec.HasAM() {
		c.askForAllRows(job)
		return
	}
	app := job.App
	ask := &Ask{App: app, Request: job.AM, Key: AMKey}
	app.Asks = append(app.Asks, ask)
	c.setAsk(ask, 1, 0)
	c.emitApp(AsksSent, app)
}

func (c *Cluster) askForAllRows(job *Job) {
	for i := range job.rows {
		c.askAgain(job, &job.rows[i])
	}
}

// askAgain has a row sent at the next Asks step, if it is ready.
func (c *Cluster) askAgain(job *Job, r *row) {
	if r.isDue || r.waitsFor > 0 {
		return
	}
	r.isDue, job.due = true, append(job.due, r.index)
	if !job.asking {
		job.asking, c.jobs.asking = true, append(c.jobs.asking, job)
	}
}

// sendAsks is the Asks step: one call to the scheduler for each job whose needs have changed, in submission order.
func (c *Cluster) sendAsks() {
	if asking := c.jobs.asking; len(asking) > 0 {
		slices.SortFunc(asking, func(a, b *Job) int { return cmp.Compare(a.Number, b.Number) })
		for _, job := range asking {
			c.sendDueRows(job)
		}
		c.jobs.asking = asking[:0]
	}
	if !c.gangs.isEmpty() {
		c.reviewGangs()
	}
}

func (c *Cluster) sendDueRows(job *Job) {
	listening := !job.Done && !job.App.AwaitsAM()
	before := c.changes
	if len(job.due) > 1 {
		slices.Sort(job.due)
	}
	for _, i := range job.due {
		r := &job.rows[i]
		r.isDue = false
		switch {
		case !listening || r.wanted() == 0:
		case r.gang != nil:
			c.enlist(r.gang)
		default:
			c.sendRow(job, r)
		}
	}
	job.asking, job.due = false, job.due[:0]
	if c.changes != before {
		c.emitApp(AsksSent, job.App)
	}
}

func (c *Cluster) sendRow(job *Job, r *row) {
	ask := job.askFor(r)
	if r.hasHosts {
		ask.Places = c.placesFor(r, ask.Places)
	}
	c.setAsk(ask, r.wanted(), 0)
}

// askFor returns the present attempt's ask for a row.
func (j *Job) askFor(r *row) *Ask {
	if r.ask == nil {
		if r.ask = &r.firstAsk; r.ask.App != nil {
			r.ask = new(Ask)
		}
		r.ask.App, r.ask.Request, r.ask.Key, r.ask.row = j.App, *r.kind(), int(r.index)+1, r
		j.App.Asks = insertByKey(j.App.Asks, r.ask)
	}
	return r.ask
}

// placesFor returns a row's asks for those of its hosts that are in the cluster, and for their racks.
// An earlier ask that none of these replaces, because its host has left, stays as it is.
func (c *Cluster) placesFor(r *row, earlier []Place) []Place {
	places := []Place{} // never nil: offers count from the start, even if the hosts join later
	for _, name := range r.spec.Hosts {
		if n := c.nodeByName[name]; n != nil && n.State != Gone {
			rack := Place{Rack: n.Rack, Size: r.kind().Size, Count: r.wanted()}
			host := rack
			host.Host = n
			places = append(places, host, rack)
		}
	}
	places = append(places, earlier...)
	slices.SortStableFunc(places, comparePlaces)
	return slices.CompactFunc(places, func(a, b Place) bool { return comparePlaces(a, b) == 0 })
}

func comparePlaces(a, b Place) int {
	switch {
	case a.Host != nil && b.Host != nil:
		return cmp.Compare(a.Host.ID, b.Host.ID)
	case a.Host != nil:
		return -1
	case b.Host != nil:
		return +1
	default:
		return cmp.Compare(a.Rack, b.Rack)
	}
}
