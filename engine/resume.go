package engine

import "clusterreplay/resource"

// Resumption is what came of OfferOwed.
type Resumption uint8

// The results of OfferOwed. After any but NothingOwed, the leaf gets no new container from this offer.
const (
	NothingOwed Resumption = iota
	NotResumed
	Resumed
)

// OfferOwed offers a node to the first container there that is owed something by suspension or shrinking and
// belongs to this leaf, as BIG-C does before any new request. The container passes up delay heartbeats before
// each step. allowed, unless nil, says whether the policy's limits let it have the amount.
//
// A heartbeat that is passed up counts as a change, so the sweeps go on. A Skipper must not skip a node that
// has any Owed, unless nothing has changed since its last heartbeat.
func (c *Cluster) OfferOwed(leaf *Queue, n *Node, delay int, allowed func(*Container, resource.Vector) bool) Resumption {
	k := firstOwed(leaf, n)
	if k == nil {
		return NothingOwed
	}
	amount := k.Owed().Min(c.ShrinkStep(k))
	if !c.Fits(amount, n.Free) || (allowed != nil && !allowed(k, amount)) {
		return NotResumed
	}
	p := k.pace
	if delay > 0 && p.lastPass == c.Now {
		return NotResumed
	}
	p.lastPass = c.Now
	if p.passes < delay {
		p.passes++
		c.changes++
		return NotResumed
	}
	p.advance(c.Now)
	c.noteProgress(k)
	p.passes, p.released = 0, false
	p.stalled = max(p.stalled, c.Now) + transferTime(c.Eviction.Restore, amount)
	c.recordPreemption(ActionResumed, k, &Why{Rule: "resume", For: leaf}, amount)
	c.resize(k, amount)
	c.replan(k)
	return Resumed
}

// firstOwed takes jobs in the order in which they became owed, then containers by number.
func firstOwed(leaf *Queue, n *Node) (first *Container) {
	if leaf.In[n.Partition].Owed == 0 {
		return nil
	}
	for i, in := range n.owedIn {
		if in != leaf {
			continue
		}
		if k := n.Owed[i]; first == nil || k.App.Job.owedSince < first.App.Job.owedSince || (k.App == first.App && k.Number < first.Number) {
			first = k
		}
	}
	return first
}

// resumeOwed gives back what fits, for a policy that does not do so itself.
func (c *Cluster) resumeOwed() {
	for _, n := range c.Nodes {
		if len(n.Owed) == 0 || n.State != Live || n.Reservation != nil {
			continue
		}
		for k := range n.Containers() {
			for again := k.Held != k.Size; again; {
				again = c.OfferOwed(k.App.Queue, n, c.Eviction.ResumeDelay, nil) == Resumed
			}
		}
	}
}
