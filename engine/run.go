package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"clusterreplay/workload"
)

// Run is one replay of jobs on a new Cluster.
type Run struct {
	Cluster *Cluster
	Jobs    workload.Source
	Policy  Policy

	// The rest is optional.
	PolicyName string // for errors
	Journal    Journal
	Steward    Steward
	// Progress is called now and then with the number of containers completed, ApplicationMasters apart.
	Progress func(completed int64)

	arriving    *workload.Job
	longest     Time // duration so far
	stewardAt   Time
	stewardActs Time // when it next will or, if never, last did
	rounds      rounds
	sweeps      sweeps
}

// Result is what a run has to say beyond its Journal.
type Result struct {
	End Time
	// Notes are for the user: the policy's advice, and why the run gave up.
	Notes []string
	// Warnings are about input that had no effect.
	Warnings []string
}

// Play replays to the end. If the context is cancelled, the jobs left end as Interrupted, the Journal is
// complete up to that point, and the error is the context's. A policy that breaks a rule gives a *PolicyError.
func (r *Run) Play(ctx context.Context) (result Result, err error) {
	c := r.Cluster
	defer func() {
		if cause := recover(); cause != nil {
			err = newPolicyError(r.PolicyName, c.Now, cause)
		}
		if failed := c.closeJournal(); failed != nil && (err == nil || errors.Is(err, ctx.Err())) {
			err = failed
		}
	}()
	r.connect()
	if r.arriving, err = r.Jobs.Next(); err != nil {
		return result, err
	}
	for instants := 1; ; instants++ {
		if err := cmp.Or(r.instant(), c.journalErr()); err != nil {
			return result, err
		}
		if r.over() {
			break
		}
		if err = ctx.Err(); err != nil {
			c.stop(Interrupted)
			break
		}
		next := r.nextInstant()
		deadline := r.deadline(next)
		if c.Now = min(next, deadline); next > deadline {
			result.Notes = append(result.Notes, c.explainStall())
			c.stop(Stuck)
			break
		}
		if instants%64 == 0 && r.Progress != nil {
			r.Progress(c.jobs.completed)
		}
	}
	r.conclude(&result)
	return result, err
}

// instant does all that happens at one time, in the order that makes a replay agree with Hadoop's.
func (r *Run) instant() error {
	c := r.Cluster
	c.completeDue()
	if r.over() {
		return nil
	}
	c.finishDueSaves()
	r.changeCluster()
	if err := r.arrivals(); err != nil {
		return err
	}
	c.sendAsks()
	r.housekeeping()
	c.evictDue()
	c.afterKills()
	c.sendAsks()
	r.heartbeats()
	c.sendAsks()
	if len(c.jobs.recycled) > 0 {
		c.jobs.endInstant()
	}
	return nil
}

func (r *Run) over() bool { return r.arriving == nil && r.Cluster.jobs.live == 0 }

func (r *Run) connect() {
	c := r.Cluster
	c.Observe(r.Policy)
	c.anticipator, _ = r.Policy.(Anticipator)
	c.jobs.admitter, _ = r.Policy.(Admitter)
	c.jobs.sizer, _ = r.Policy.(Sizer)
	c.jobs.limiter, _ = r.Policy.(Limiter)
	c.nodeLife.deferrer, _ = r.Policy.(KillDeferrer)
	c.jobs.steward = r.Steward
	if r.Steward == nil {
		r.stewardAt = Never
	}
	r.rounds, r.sweeps = newRounds(r.Policy), newSweeps(r.Policy)

	c.openJournal(r.Journal)
	for _, p := range c.Partitions {
		record := c.record(PartitionRecord)
		record.Partition, record.Text = p.ID, p.Label
	}
	for _, q := range c.Queues {
		c.recordQueue(q)
	}
	for _, n := range c.Nodes {
		c.recordNode(n)
	}
}

func (r *Run) changeCluster() {
	c := r.Cluster
	nodesChange := c.nodeLife.next() <= c.Now
	if nodesChange {
		c.applyNodeEvents()
	}
	if r.Steward != nil && (nodesChange || c.Now >= r.stewardAt) {
		if r.stewardAt, r.stewardActs = r.Steward.Step(), c.Now; r.stewardAt != Never {
			r.stewardActs = r.stewardAt
		}
	}
}

func (r *Run) arrivals() (err error) {
	c := r.Cluster
	for err == nil && r.arriving != nil && r.arriving.Submit <= c.Now {
		job := r.arriving
		if job.Submit < c.Now || len(job.Rows) == 0 {
			return fmt.Errorf("job %s has no rows, or is out of the order of submission", job.Name)
		}
		for i := range job.Rows {
			r.longest = max(r.longest, job.Rows[i].Duration)
		}
		c.submit(job)
		c.lastSuccess = c.Now
		r.arriving, err = r.Jobs.Next()
	}
	return err
}

// nextInstant returns the first time at which anything can happen.
func (r *Run) nextInstant() Time {
	c := r.Cluster
	next := min(c.ends.next(), c.saves.next(), c.evictions.next(), c.nodeLife.next(), r.stewardAt, r.nextRound(), r.nextSweep())
	if r.arriving != nil {
		next = min(next, r.arriving.Submit)
	}
	if g := c.suspect(); g != nil {
		next = min(next, g.blockedAt)
	}
	return max(next, c.Now+1)
}

func (r *Run) conclude(result *Result) {
	c := r.Cluster
	result.End = c.Now
	if ignored := c.nodeLife.ignored; ignored > 0 {
		result.Warnings = []string{fmt.Sprintf("node events that did nothing, since they add a node that is present or name one that is not: %d", ignored)}
	}
	if adviser, ok := r.Policy.(Adviser); ok {
		result.Notes = append(result.Notes, adviser.Advice()...)
	}
}
