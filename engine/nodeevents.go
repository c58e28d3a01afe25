package engine

import (
	"slices"

	"clusterreplay/queues"
	"clusterreplay/resource"
	"clusterreplay/workload"
)

// nodeLife plays the node events.
type nodeLife struct {
	events        []workload.NodeEvent // those still to come
	named         map[string]bool      // nodes that some event names: true if one decommissions it
	expiry, drain Time
	expiries      agenda[expiry]
	watched       []*Node // draining or overcommitted, so that their heartbeats may have work to do
	ignored       int
	deferrer      KillDeferrer
}

// nodeFate is what node events have set in motion on one node, since it joined.
type nodeFate struct {
	killAt      Time // for overcommitment; Hadoop never clears it
	removeAt    Time // while draining
	silentAt    Time
	totalBefore resource.Vector
	willDrain   bool
	visitors    []visitor // may have ended
}

// visitor is a job that has run on a node. The number tells it from a later one in the same memory.
type visitor struct {
	job    *Job
	number int
}

type expiry struct {
	node *Node
	fate *nodeFate // tells a node that has since left and returned
}

func newNodeLife(setup Setup) nodeLife {
	named := map[string]bool{}
	for _, event := range setup.NodeEvents {
		named[event.Node.Name] = named[event.Node.Name] || event.Kind == workload.Decommission
	}
	return nodeLife{events: setup.NodeEvents, named: named, expiry: setup.NodeExpiry, drain: setup.DrainTimeout}
}

func (l *nodeLife) newFate(name string) *nodeFate {
	willDrain, named := l.named[name]
	if !named {
		return nil
	}
	return &nodeFate{killAt: Never, willDrain: willDrain}
}

// MostNodes returns a number that Present will never exceed.
func (c *Cluster) MostNodes() int {
	most := len(c.Nodes)
	for name := range c.nodeLife.named {
		if c.nodeByName[name] == nil {
			most++
		}
	}
	return most
}

func (l *nodeLife) mayChange() bool { return len(l.named) > 0 }

func (l *nodeLife) eventsLeft() bool { return len(l.events) > 0 }

func (l *nodeLife) next() Time {
	if l.eventsLeft() {
		return min(l.events[0].Time, l.expiries.next())
	}
	return l.expiries.next()
}

// applyNodeEvents removes the failed nodes that have expired, and applies the events that are due.
func (c *Cluster) applyNodeEvents() {
	l := &c.nodeLife
	for l.next() <= c.Now {
		if l.expiries.next() <= c.Now {
			for _, e := range l.expiries.popDue(c.Now) {
				if e.node.fate == e.fate && e.node.State == Silent {
					c.removeNode(e.node)
					c.afterKills()
				}
			}
		} else {
			if !c.applyNodeEvent(&l.events[0]) {
				l.ignored++
			}
			l.events = l.events[1:]
		}
		c.afterKills()
		c.lastSuccess, c.gangs.review = c.Now, true
	}
}

// applyNodeEvent reports whether the event had a node to act on.
func (c *Cluster) applyNodeEvent(e *workload.NodeEvent) bool {
	n := c.nodeByName[e.Node.Name]
	if present := n != nil && n.State != Gone; present == (e.Kind == workload.Add) {
		return false
	}
	size := e.Node.Size.InUnits(c.Scale)
	switch e.Kind {
	case workload.Add:
		n = c.join(e.Node)
		c.announceNode(n, n.Total)
	case workload.Resize:
		for t, keep := range []bool{e.Keep.Memory, e.Keep.VCores, e.Keep.GPUs} {
			if keep {
				size = size.With(resource.Type(t), n.Total.Get(resource.Type(t)))
			}
		}
		c.resizeNode(n, size, e.Timeout)
	case workload.Grow:
		c.resizeNode(n, n.Total.Add(size), e.Timeout)
	case workload.Lose:
		c.silence(n, timeoutOr(e.Timeout, c.nodeLife.expiry))
	case workload.Decommission:
		c.decommission(n, timeoutOr(e.Timeout, c.nodeLife.drain))
	case workload.Recommission:
		if n.State == Draining {
			n.State = Live
			c.changeTotal(n, n.fate.totalBefore)
		}
	case workload.Relabel:
		partition, _ := c.FindPartition(e.Node.Label)
		c.relabel(n, partition)
	}
	return true
}

func timeoutOr(timeout, otherwise Time) Time {
	if timeout == workload.Unknown {
		return otherwise
	}
	return timeout
}

func (c *Cluster) announceNode(n *Node, change resource.Vector) {
	c.gangs.freeSlots = nil
	c.recordNode(n)
	c.event.Node, c.event.Delta = n, change
	c.emit(NodeChanged)
}

func (c *Cluster) setTotal(n *Node, total resource.Vector) {
	change := total.Sub(n.Total)
	c.growNode(n, change)
	c.announceNode(n, change)
}

// changeTotal is setTotal for a node that stays. RMNodeLabelsManager then announces its label afresh,
// which the Capacity Scheduler takes for a change of label.
func (c *Cluster) changeTotal(n *Node, total resource.Vector) {
	changed := total != n.Total
	if c.setTotal(n, total); !changed || c.Tree.Division == queues.ByFairShare {
		return
	}
	if n.Reservation != nil {
		c.Unreserve(n.Reservation)
	}
	c.event.Node, c.event.Partition = n, n.Partition
	c.emit(NodeRelabelled)
}

// silence stops a node's work and heartbeats. The scheduler learns of it only when the timeout has passed.
func (c *Cluster) silence(n *Node, timeout Time) {
	for k := range n.Containers() {
		if k.timer++; k.pace != nil {
			c.paceOf(k).speed = 0
		}
	}
	c.fallSilent(n)
	c.announceNode(n, resource.Vector{})
	c.nodeLife.expiries.add(c.Now+max(timeout, 0), expiry{n, n.fate})
}

func (c *Cluster) fallSilent(n *Node) {
	if n.State != Silent {
		n.State, n.fate.silentAt = Silent, c.Now
	}
}

func (c *Cluster) decommission(n *Node, timeout Time) {
	if n.State == Silent {
		return
	}
	if n.fate.removeAt = c.Now + timeout; timeout < 0 {
		n.fate.removeAt = Never
	}
	if n.State == Live {
		n.State, n.fate.totalBefore = Draining, n.Total
		c.announceNode(n, resource.Vector{})
		c.killStranded(n)
		c.nodeLife.watch(n)
	}
}

// removeNode follows Hadoop's removeNode: ApplicationMasters go last, then the reservation.
func (c *Cluster) removeNode(n *Node) {
	c.fallSilent(n)
	if len(n.Running) > 0 {
		c.lastSuccess = c.Now // they start afresh
	}
	for _, k := range slices.Backward(slices.Collect(n.Containers())) {
		if !k.IsAM {
			c.lose(k, Lost)
		}
	}
	for len(n.Running) > 0 {
		c.lose(c.Container(n.Running[0]), Lost)
	}
	if n.Reservation != nil {
		c.Unreserve(n.Reservation)
	}
	n.State = Gone
	c.Present--
	c.setTotal(n, resource.Vector{})
}

func (c *Cluster) relabel(n *Node, to PartitionID) {
	from := c.Partitions[n.Partition]
	if to == from.ID {
		return
	}
	if n.Reservation != nil {
		c.Unreserve(n.Reservation)
	}
	for k := range n.Containers() {
		c.bookContainer(k, -1)
	}
	from.Total, c.Partitions[to].Total = from.Total.Sub(n.Total), c.Partitions[to].Total.Add(n.Total)
	n.Partition, c.shares, c.nodeShapes, c.gangs.freeSlots = to, nil, nil, nil
	c.recordNode(n)
	for k := range n.Containers() {
		k.Partition = to
		c.bookContainer(k, +1)
	}
	c.event.Node, c.event.Partition = n, from.ID
	c.emit(NodeRelabelled)
}

func (f *nodeFate) noteVisitor(job *Job) {
	if !f.willDrain || (len(f.visitors) > 0 && f.visitors[len(f.visitors)-1].number == job.Number) {
		return
	}
	if len(f.visitors) == cap(f.visitors) {
		f.drained()
	}
	f.visitors = append(f.visitors, visitor{job, job.Number})
}

// drained forgets the visitors that have ended, and reports whether that was all of them.
func (f *nodeFate) drained() bool {
	f.visitors = slices.DeleteFunc(f.visitors, func(v visitor) bool { return v.job.Done || v.job.Number != v.number })
	return len(f.visitors) == 0
}
