package engine

import (
	"cmp"
	"slices"

	"clusterreplay/queues"
	"clusterreplay/resource"
)

// OvercommitRule names, in the tables, the preemption that a shrunken node causes and no policy chose.
const OvercommitRule = "node-overcommitted"

// resizeNode follows AbstractYarnScheduler.updateNodeResource. A negative timeout sets no deadline.
func (c *Cluster) resizeNode(n *Node, total resource.Vector, timeout Time) {
	if total = total.Max(resource.Vector{}); total == n.Total {
		return
	}
	c.changeTotal(n, total)
	c.killStranded(n)
	if timeout >= 0 {
		n.fate.killAt = c.Now + timeout
	}
	if n.fate.killAt == Never {
		return
	}
	c.nodeLife.watch(n)
	if timeout == 0 {
		c.killOvercommitted(n)
		return
	}
	for _, k := range c.overcommitVictims(n) {
		c.recordPreemption(ActionWarned, k, &Why{Rule: OvercommitRule}, k.Size)
		c.emitContainer(Overcommitted, k)
	}
}

// overcommitted looks at the types that the scheduler's calculator counts, which under Fair is memory alone.
func (c *Cluster) overcommitted(free resource.Vector) bool {
	if c.Tree.Division == queues.ByFairShare {
		return free.Memory < 0
	}
	return !c.Fits(resource.Vector{}, free)
}

// overcommitVictims follows SchedulerNode.getContainersToKill: ApplicationMasters last, otherwise newest first.
func (c *Cluster) overcommitVictims(n *Node) []*Container {
	created := func(k *Container) Time {
		if k.traits&wasReserved == 0 || c.Tree.Division == queues.ByFairShare { // which makes a new RMContainer for a reservation that is fulfilled
			return k.Start
		}
		return *c.containers.reservedAt.At(int32(k.Slot))
	}
	order := slices.SortedFunc(n.Containers(), func(a, b *Container) int {
		if a.IsAM != b.IsAM {
			if a.IsAM {
				return +1
			}
			return -1
		}
		return cmp.Or(cmp.Compare(created(b), created(a)), cmp.Compare(b.App.Job.Number, a.App.Job.Number), byNumber(b, a))
	})
	order = slices.DeleteFunc(order, func(k *Container) bool { return k.Held.IsZero() })
	count := 0
	for free := n.Free; count < len(order) && c.overcommitted(free); count++ {
		free = free.Add(order[count].Held)
	}
	return order[:count]
}

func (c *Cluster) killOvercommitted(n *Node) {
	for _, k := range c.overcommitVictims(n) {
		if d := c.nodeLife.deferrer; d == nil || !d.DeferKill(k) {
			c.kill(k, &Why{Rule: OvercommitRule})
			c.lastSuccess = c.Now // it starts afresh
		}
	}
}

// killStranded kills the containers that could never get back what was taken from them.
func (c *Cluster) killStranded(n *Node) {
	if c.Eviction.Mode != Suspend && c.Eviction.Mode != Shrink {
		return
	}
	for _, k := range slices.Collect(n.Containers()) {
		if k.Held.Sub(k.Leaving()) != k.Size && (!c.Fits(k.Size, n.Total) || (n.State == Draining && k.pace.speed == 0)) {
			c.kill(k, &Why{Rule: OvercommitRule})
		}
	}
}

func (l *nodeLife) watch(n *Node) {
	if !slices.Contains(l.watched, n) {
		l.watched = append(l.watched, n)
	}
}

// tendAt returns when a node's heartbeat next has work for the engine, as things stand.
func (c *Cluster) tendAt(n *Node) Time {
	switch {
	case n.State == Draining && (!n.Free.IsZero() || n.fate.drained()):
		return c.Now
	case n.State == Draining:
		return n.fate.removeAt
	case n.State == Live && c.overcommitted(n.Free):
		return n.fate.killAt
	default:
		return Never
	}
}

// nextTending returns the earliest tendAt, and stops watching the nodes that only a new event could give one.
func (c *Cluster) nextTending() Time {
	next := Never
	c.nodeLife.watched = slices.DeleteFunc(c.nodeLife.watched, func(n *Node) bool {
		at := c.tendAt(n)
		next = min(next, at)
		return at == Never && n.State != Draining
	})
	return next
}

// tend is the engine's part of the heartbeat of a node that is draining or overcommitted.
func (c *Cluster) tend(n *Node) {
	switch {
	case c.tendAt(n) > c.Now:
	case n.State == Live:
		c.killOvercommitted(n)
	case c.Now >= n.fate.removeAt || n.fate.drained():
		c.removeNode(n)
	default:
		c.changeTotal(n, n.Total.Sub(n.Free))
	}
}
