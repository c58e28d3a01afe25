package fair

import (
	"clusterreplay/engine"
	"clusterreplay/resource"
)

// ResumesOwed tells the engine that suspended and shrunken containers get their offers here, in the queues' order.
func (s *scheduler) ResumesOwed() {}

// offerToOwed serves a leaf's containers that are owed something on this node. If it has any, it gets no new one.
func (s *scheduler) offerToOwed(q *queue, n *engine.Node) (result outcome, owed bool) {
	c := s.cluster
	delay, load := c.Eviction.ResumeDelay, &s.root.In[engine.DefaultPartition]
	if wanted := load.Used.Add(load.Pending); wanted.Memory < c.Total.Memory && wanted.VCores < c.Total.VCores && wanted.GPUs <= c.Total.GPUs {
		delay = 0 // nobody else needs the room
	}
	resumption := c.OfferOwed(q.Queue, n, delay, func(_ *engine.Container, amount resource.Vector) bool { return q.hasRoomFor(amount) })
	if resumption == engine.Resumed {
		return wasGranted, true
	}
	return wasDeclined, resumption != engine.NothingOwed
}
