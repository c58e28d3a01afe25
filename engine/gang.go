package engine

import (
	"fmt"
	"slices"

	"clusterreplay/resource"
	"clusterreplay/workload"
)

// gang is the gang rows of a job that wait for the same stages. Its containers idle until the last is granted.
type gang struct {
	job       *Job
	rows      []*row
	state     gangState
	missing   int // containers still to gather
	held      int
	preempted bool // it has lost a container before
	workStart Time // workload.Unknown until it has gathered

	partition PartitionID
	size      resource.Vector
	// width is its part of the empty cluster, counted in containers so that it allows for how they pack.
	width float64
	// blockedAt is when all that worked at its last grant will have ended. If it has gained nothing by then, others block it.
	blockedAt Time
}

type gangState uint8

const (
	gangIdle      gangState = iota // not ready, or over
	gangWaiting                    // for its turn to ask
	gangGathering                  // asking
	gangWorking
	gangParked // until another job ends or nothing is running
)

// formGangs groups a job's gang rows, and rejects the job if a gang could never gather. A lone container is no gang.
func (c *Cluster) formGangs(job *Job) error {
	for i := range job.rows {
		r := &job.rows[i]
		if !r.spec.Gang {
			continue
		}
		at := slices.IndexFunc(job.gangs, func(g *gang) bool { return sameStages(g.rows[0].spec.After, r.spec.After) })
		if at < 0 {
			at, job.gangs = len(job.gangs), append(job.gangs, &gang{job: job, partition: r.kind().Partition, workStart: workload.Unknown})
		}
		job.gangs[at].rows = append(job.gangs[at].rows, r)
	}
	job.gangs = slices.DeleteFunc(job.gangs, func(g *gang) bool { return len(g.rows) == 1 && g.rows[0].spec.Count == 1 })
	for _, g := range job.gangs {
		for _, r := range g.rows {
			r.gang = g
		}
		if c.measure(g); !c.nodeLife.eventsLeft() {
			if err := c.checkWidth(g); err != nil {
				return err
			}
		}
	}
	return nil
}

func sameStages(a, b []string) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(name string) bool { return !slices.Contains(b, name) })
}

func (c *Cluster) measure(g *gang) {
	g.missing, g.size, g.width = 0, resource.Vector{}, 0
	for _, r := range g.rows {
		g.missing += r.wanted()
		if r.kind().Partition == g.partition {
			g.size = g.size.Add(r.kind().Size.Times(int64(r.wanted())))
			g.width += float64(r.wanted()) / float64(max(c.slots(*r.kind()), 1))
		}
	}
}

func (c *Cluster) checkWidth(g *gang) error {
	for _, r := range g.rows {
		if slots := c.slots(*r.kind()); int64(r.left) > slots {
			return fmt.Errorf("its gang needs %d containers of %s at once, and the cluster holds %d", r.left, c.Describe(r.kind().Size), slots)
		}
	}
	need, leaf := g.size, g.job.Queue
	if g.job.Spec.HasAM() && g.job.AM.Partition == g.partition {
		need = need.Add(g.job.AM.Size)
	}
	if c.Share(need, g.partition) > c.reach(leaf, g.partition) {
		return fmt.Errorf("its gang needs %s at once, which is above the maximum of %s", c.Describe(need), leaf.Path)
	}
	if limit := c.userLimit(g); !c.Fits(need, limit) {
		return fmt.Errorf("its gang needs %s at once, and one user may hold %s in %s", c.Describe(need), c.Describe(limit), leaf.Path)
	}
	return nil
}

// reach returns the greatest share of a partition that a queue can hold, counting what it may borrow.
func (c *Cluster) reach(q *Queue, p PartitionID) float64 {
	const slack = 1e-9
	reach := c.Promise(q, p).Maximum + slack
	for _, other := range c.Partitions {
		if other.ID != p && c.mayUse(p, other.ID) {
			reach += c.Share(other.Total, p)
		}
	}
	return reach
}

func (c *Cluster) userLimit(g *gang) resource.Vector {
	if c.jobs.limiter == nil {
		return resource.Unlimited
	}
	return c.jobs.limiter.UserLimit(g.job, *g.rows[0].kind())
}

// gathered counts a grant, and starts the work if it was the last.
func (c *Cluster) gathered(g *gang) {
	g.held++
	g.blockedAt = c.gangDeadline()
	if g.missing--; g.missing > 0 {
		return
	}
	c.gangs.forget(g)
	g.state, g.workStart = gangWorking, c.Now
	for _, k := range g.members() {
		c.working++
		if k.Node.State != Silent {
			c.planEnd(k, c.Now+k.Ask.row.runTime)
		}
	}
}

// members returns the gang's running containers by number.
func (g *gang) members() []*Container {
	members := make([]*Container, 0, g.held)
	for _, r := range g.rows {
		if r.ask != nil {
			members = slices.AppendSeq(members, r.ask.Containers())
		}
	}
	slices.Reverse(members)
	slices.SortFunc(members, byNumber)
	return members
}

// giveBack releases all that a gang holds and takes its asks from the policy's sight.
func (c *Cluster) giveBack(g *gang) {
	for _, k := range g.members() {
		c.end(k, Released)
	}
	app := g.job.App
	for _, k := range slices.Clone(app.Reservations) {
		if k.Ask.row != nil && k.Ask.row.gang == g {
			c.Unreserve(k)
		}
	}
	for _, r := range g.rows {
		if c.event.Ask = r.ask; r.ask != nil {
			c.emitApp(Disbanded, app)
		}
	}
	c.gangs.forget(g)
	c.withhold(g)
}

func (c *Cluster) withhold(g *gang) {
	c.measure(g)
	before := c.changes
	for _, r := range g.rows {
		c.setAsk(g.job.askFor(r), 0, r.wanted())
	}
	if c.changes != before {
		c.emitApp(AsksSent, g.job.App)
	}
}

// disbandBroken stops the gangs that have lost a container. They do not ask again at once, or two could preempt each other for ever.
func (c *Cluster) disbandBroken() {
	for _, g := range c.gangs.broken {
		if g.state == gangGathering || g.state == gangWorking {
			c.giveBack(g)
			c.gangs.park(g)
			g.preempted = true
		}
	}
	c.gangs.broken = c.gangs.broken[:0]
}
