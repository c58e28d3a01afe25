package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"clusterreplay/workload"
)

// deadline returns when to give up: once no arrival or node event is left, the longest duration and an hour after
// the last progress. Slow heartbeats and rounds stretch the hour, and slowed containers are waited for.
func (r *Run) deadline(next Time) Time {
	c := r.Cluster
	if r.arriving != nil || c.nodeLife.next() != Never {
		return Never
	}
	const patientPeriods = 20
	patience := max(workload.Hour, patientPeriods*max(c.Heartbeat, r.rounds.period))
	progress := c.lastSuccess
	if r.Steward != nil {
		const longestBooking = 31 * workload.Day // one that repeats would be waited for without end
		progress = max(progress, min(r.stewardActs, progress+longestBooking))
	}
	deadline := progress + r.longest + patience
	if next > deadline && c.Eviction.Mode != Kill {
		deadline = max(deadline, c.Now, c.latestSlowedEnd(deadline))
	}
	return deadline
}

// latestSlowedEnd returns the latest planned end of a container that works at less than full speed.
// One whose pace was set after the deadline does not count, or a victim that is only ever restored would put it off for ever.
func (c *Cluster) latestSlowedEnd(deadline Time) (latest Time) {
	for _, n := range c.Nodes {
		for k := range n.Containers() {
			if k.pace != nil && k.pace.speed > 0 && k.pace.since <= deadline {
				latest = max(latest, k.pace.end)
			}
		}
	}
	return latest
}

func (c *Cluster) liveJobs() []*Job {
	jobs := slices.DeleteFunc(slices.Clone(c.jobs.bySlot), func(job *Job) bool { return job == nil })
	slices.SortFunc(jobs, func(a, b *Job) int { return cmp.Compare(a.Number, b.Number) })
	return jobs
}

// stop ends every job that is left. The policy hears nothing of it, so that it admits no others meanwhile.
func (c *Cluster) stop(status Status) {
	jobs := c.liveJobs()
	reasons := make([]string, len(jobs))
	for i, job := range jobs {
		if reasons[i] = "the run was interrupted"; status == Stuck {
			reasons[i] = c.whyStuck(job)
		}
	}
	c.observer = nil
	for i, job := range jobs {
		c.endJob(job, status, reasons[i], Unfinished)
	}
}

func (c *Cluster) explainStall() string {
	note := fmt.Sprintf("gave up at %d s with %d jobs stuck: nothing has completed since %d s", c.Now/workload.Second, c.jobs.live, c.lastSuccess/workload.Second)
	var victims []string
	for _, job := range c.liveJobs() {
		if c.goesRound(job) && !slices.Contains(victims, job.Queue.Path) {
			victims = append(victims, job.Queue.Path)
		}
	}
	if len(victims) > 0 {
		note += fmt.Sprintf("; preemption went round in circles, killing containers of %v before they could finish", victims)
	}
	return note
}

func (c *Cluster) goesRound(job *Job) bool { return job.killedAt > c.lastSuccess && job.setbacks > 1 }

func (c *Cluster) whyStuck(job *Job) string {
	app := job.App
	switch {
	case c.Total.IsZero():
		return "the cluster has no resources left"
	case c.goesRound(job):
		return "its containers are preempted again and again before they finish"
	case job.held != "":
		return job.held
	}
	for _, ask := range app.Asks {
		switch {
		case ask.Count == 0 && ask.withheld == 0:
		case c.slots(ask.Request) == 0:
			return fmt.Sprintf("a container of %s fits no node of its partition", c.Describe(ask.Size))
		case ask.InGang():
			return cmp.Or(c.checkWidth(ask.row.gang), errors.New("its gang could not be gathered")).Error()
		case c.Share(ask.Size, ask.Partition) > c.reach(job.Queue, ask.Partition):
			return fmt.Sprintf("a container of %s is above the maximum of %s", c.Describe(ask.Size), job.Queue.Path)
		case !slices.ContainsFunc(c.Nodes, func(n *Node) bool { return c.CanGrant(n, ask) }):
			return fmt.Sprintf("no node has room for a container of %s, and what holds the room never ends", c.Describe(ask.Size))
		default:
			return fmt.Sprintf("the policy withholds a container of %s although a node has room: a limit of %s, a reservation or a job ahead is in the way", c.Describe(ask.Size), job.Queue.Path)
		}
	}
	if job.owedCount > 0 {
		return "what was taken from its containers was never given back"
	}
	return "its containers started too late to finish before the run gave up"
}
