package engine

import (
	"slices"

	"clusterreplay/resource"
)

// reviewGangs is the gangs' part of an Asks step. It lets only so many ask that all could be completed together.
func (c *Cluster) reviewGangs() {
	t := &c.gangs
	if g := c.suspect(); g != nil && c.Now >= g.blockedAt {
		c.unblock(g)
	}
	c.giveTurns()
	if c.isIdle() && len(t.parked) > 0 {
		t.unpark()
		c.giveTurns()
	}
}

// isIdle reports whether no container works and no gang gathers.
func (c *Cluster) isIdle() bool { return c.working == 0 && len(c.gangs.gathering) == 0 }

func (c *Cluster) giveTurns() {
	t := &c.gangs
	for p := 0; p < len(c.Partitions) && t.review; p++ {
		if t.favoured == nil || !c.mayUse(PartitionID(p), t.favoured.partition) {
			c.giveTurnsIn(PartitionID(p))
		}
	}
	t.review = false
}

// giveTurnsIn lets waiting gangs ask, from the leaf that has least for its guarantee, until one does not fit.
func (c *Cluster) giveTurnsIn(p PartitionID) {
	for {
		next, least := (*gang)(nil), 0.0
		for _, line := range c.gangs.lines {
			if line.partition != p {
				continue
			}
			if g := c.firstInLine(line); g != nil {
				if fill := c.fill(g, resource.Vector{}); next == nil || fill < least {
					next, least = g, fill
				}
			}
		}
		if next == nil || (!c.fitsBeside(next, c.gangs.gathering) && !c.makeWayFor(next, least)) {
			return
		}
		c.beginGathering(next)
	}
}

// firstInLine returns the gang of a leaf that should ask next, if any should.
//
// One that must wait for room holds containers idle and has others preempted, each a whole gang's work. So unless
// there is room for it, or its leaf's guarantee covers it, only one gathers in a leaf, and none that was preempted.
func (c *Cluster) firstInLine(line gangLine) *gang {
	const slack = 1 + 1e-9
	p := line.partition
	total, all, own := c.Partitions[p].Total, &c.Root().In[p], &line.leaf.In[p]
	room := total.Sub(all.Used).Sub(all.Pending)
	covered := total.Scale(c.Promise(line.leaf, p).Guarantee * slack).Sub(own.Used).Sub(own.Pending)
	idle := c.isIdle()
	for _, g := range line.gangs {
		free := idle || c.Fits(g.size, covered) || (c.Fits(g.size, room) && (!g.preempted || c.fitsFreeNodes(g, all.Wanted)))
		switch {
		case !free && g.preempted:
		case g.job.held != "":
		case c.nodeLife.mayChange() && c.checkWidth(g) != nil:
		case !free && slices.ContainsFunc(c.gangs.gathering, line.takes):
			return nil
		default:
			return g
		}
	}
	return nil
}

// fill returns what a gang's leaf uses and visibly asks for, less an amount, as a multiple of its guarantee.
func (c *Cluster) fill(g *gang, less resource.Vector) float64 {
	const tiny = 1e-9 // orders the leaves that have no guarantee
	leaf := g.job.Queue
	load := &leaf.In[g.partition]
	return c.Share(load.Used.Add(load.Pending).Sub(less), g.partition) / max(c.Promise(leaf, g.partition).Guarantee, tiny)
}

// fitsBeside reports whether a gang could be completed together with the others, within the cluster and all limits.
func (c *Cluster) fitsBeside(g *gang, others []*gang) bool {
	const whole = 1 + 1e-9
	leaf, alone := g.job.Queue, true
	width, ofUser := g.width, g.size
	for _, other := range others {
		if other.partition == g.partition {
			width, alone = width+other.width, false
			if other.job.Queue == leaf && other.job.User == g.job.User {
				ofUser = ofUser.Add(other.size)
			}
		}
	}
	if alone || width > whole {
		return alone
	}
	for q := leaf; c.Promise(q, g.partition).Maximum < 1; q = q.Parent {
		below := g.size
		for _, other := range others {
			if other.partition == g.partition && q.Contains(other.job.Queue) {
				below = below.Add(other.size)
			}
		}
		if c.Share(below, g.partition) > c.reach(q, g.partition) {
			return false
		}
	}
	return c.Fits(ofUser, c.userLimit(g))
}

// makeWayFor sends back gangs that hold nothing yet and whose leaves have more, youngest first, if that lets g ask.
// Otherwise one leaf's backlog would hide the others' need from the policy.
func (c *Cluster) makeWayFor(g *gang, fill float64) bool {
	staying := slices.Clone(c.gangs.gathering)
	var leaving []*gang
	for i, other := range slices.Backward(c.gangs.gathering) {
		if other.held > 0 || other.partition != g.partition || other.job.Queue == g.job.Queue {
			continue
		}
		given := other.size
		for _, earlier := range leaving {
			if earlier.job.Queue == other.job.Queue {
				given = given.Add(earlier.size)
			}
		}
		if c.fill(other, given) <= fill {
			continue
		}
		leaving, staying = append(leaving, other), slices.Delete(staying, i, i+1)
		if c.fitsBeside(g, staying) {
			for _, other := range leaving {
				c.giveBack(other)
				c.gangs.wait(other)
			}
			return true
		}
	}
	return false
}

func (c *Cluster) beginGathering(g *gang) {
	t := &c.gangs
	t.forget(g)
	c.measure(g)
	g.state, g.held, g.blockedAt = gangGathering, 0, c.gangDeadline()
	t.gathering = append(t.gathering, g)
	for _, r := range g.rows {
		c.sendRow(g.job, r)
	}
	c.emitApp(AsksSent, g.job.App)
}
