package engine

import (
	"cmp"
	"slices"

	"clusterreplay/resource"
)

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
	i := firstOwed(leaf, n)
	if i < 0 {
		return NothingOwed
	}
	k := n.Owed[i]
	amount, fits := c.nextStepBack(n, i)
	if !fits || (allowed != nil && !allowed(k, amount)) {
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

// debt is what an offer needs to know of a container that is owed something, so that it need not read all of a node's.
type debt struct {
	leaf   *Queue
	since  int64 // its job's owedSince
	number int32
	least  resource.Vector // its next step back is no smaller
}

// addDebt takes jobs in the order in which they became owed, then containers by number.
func (c *Cluster) addDebt(k *Container) {
	n, d := k.Node, debt{k.App.Queue, k.App.Job.owedSince, k.Number, k.Owed().Min(c.stepOf(k.Size))}
	i, _ := slices.BinarySearchFunc(n.debts, &d, func(a debt, b *debt) int {
		return cmp.Or(cmp.Compare(a.since, b.since), cmp.Compare(a.number, b.number))
	})
	n.Owed, n.debts = slices.Insert(n.Owed, i, k), slices.Insert(n.debts, i, d)
}

func (n *Node) removeDebt(k *Container) {
	i := slices.Index(n.Owed, k)
	n.Owed, n.debts = slices.Delete(n.Owed, i, i+1), slices.Delete(n.debts, i, i+1)
}

func firstOwed(leaf *Queue, n *Node) int {
	for i := 0; i < len(n.debts) && leaf.In[n.Partition].Owed > 0; i++ {
		if n.debts[i].leaf == leaf {
			return i
		}
	}
	return -1
}

// nextStepBack returns what n.Owed[i] would get, if that fits.
func (c *Cluster) nextStepBack(n *Node, i int) (amount resource.Vector, fits bool) {
	if !c.Fits(n.debts[i].least, n.Free) {
		return amount, false
	}
	k := n.Owed[i]
	amount = k.Owed().Min(c.ShrinkStep(k))
	return amount, c.Fits(amount, n.Free)
}

// CouldResume reports whether the next step back of some container fits its node.
func (c *Cluster) CouldResume(n *Node) bool {
	for i := range n.debts {
		if _, fits := c.nextStepBack(n, i); fits {
			return true
		}
	}
	return false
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
