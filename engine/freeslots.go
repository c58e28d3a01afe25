package engine

import (
	"slices"

	"clusterreplay/resource"
)

// freeSlots is how many containers of one kind the nodes' free room takes. A gang that was preempted waits until
// that is enough, and counting afresh after each end would cost a pass over all nodes.
type freeSlots struct {
	kind  Request
	count int64
}

// kindsFollowed bounds the work of each grant and end.
const kindsFollowed = 32

// fitsFreeNodes reports whether the free room, node by node, takes each row of a gang after some containers like it.
func (c *Cluster) fitsFreeNodes(g *gang, ahead int) bool {
	return !slices.ContainsFunc(g.rows, func(r *row) bool { return c.countFreeSlots(*r.kind()) < int64(ahead+r.wanted()) })
}

func (c *Cluster) countFreeSlots(kind Request) (count int64) {
	followed := &c.gangs.freeSlots
	if i := slices.IndexFunc(*followed, func(free freeSlots) bool { return free.kind == kind }); i >= 0 {
		return (*followed)[i].count
	}
	for _, n := range c.Nodes {
		count += c.slotsOn(n, kind, n.Free)
	}
	if len(*followed) < kindsFollowed && !c.SkipNothing {
		*followed = append(*followed, freeSlots{kind, count})
	}
	return count
}

func (c *Cluster) slotsOn(n *Node, kind Request, room resource.Vector) int64 {
	if n.State != Live || !c.mayUse(kind.Partition, n.Partition) {
		return 0
	}
	return c.howMany(kind.Size, room)
}

// followFreeSlots is for a node that had this much free before a container changed. A change of the node itself drops the counts.
func (c *Cluster) followFreeSlots(n *Node, before resource.Vector) {
	for i := range c.gangs.freeSlots {
		free := &c.gangs.freeSlots[i]
		free.count += c.slotsOn(n, free.kind, n.Free) - c.slotsOn(n, free.kind, before)
	}
}
