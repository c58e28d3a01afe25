// Package drf is hierarchical dominant-resource fairness, with preemption that knows about nodes.
//
// A heartbeat gives a node's room to the queue that uses least for its guarantee, level by level, and there to the job
// with the least dominant share (offer.go). Each round, a queue that is below its guarantee claims a place on some node
// for each container that it lacks (round.go, right.go), where the victims lose the least work (victims.go). They are warned at
// once, and evicted after the kill wait unless the need has passed. The place is kept for that queue (claim.go).
// A little room is held back from queues that borrow (headroom.go).
//
// It is a baseline for new policies, and uses only what they can: the engine's exported interface.
// It never looks at how long a container will run.
package drf

import (
	"clusterreplay/engine"
	"clusterreplay/policies"
	"clusterreplay/resource"
	"clusterreplay/settings"
)

// Definition is --policy drf.
var Definition = policies.Definition{
	Name:      "drf",
	Summary:   "hierarchical dominant-resource fairness; preempts where the least work is lost, and keeps the room",
	OnRequest: true,
	Dialect:   settings.Either,
	New:       newScheduler,
}

type scheduler struct {
	cluster  *engine.Cluster
	requests requests
	preempts bool
	killWait engine.Time
	headroom headroom

	queues     []*queue // by ID
	termsStale bool     // queues or totals have changed
	unranked   []*account
	gate       gate
	nodes      nodes
	marks      []*mark // by a container's Slot; nil for most

	claimants    []*account // scratch for a round
	nextRound    engine.Time
	lenders      lenders
	pledgedGangs int
	deadEnds     deadEnds
	passed       []*engine.Queue // leaves that get nothing more from this offer
}

func newScheduler(c *engine.Cluster, s *settings.Settings) (engine.Policy, error) {
	p := &scheduler{cluster: c, requests: newRequests(s), preempts: s.Preemption, killWait: s.KillWait, headroom: newHeadroom(c, s), termsStale: true}
	for _, q := range c.Queues {
		p.addQueue(q)
	}
	for _, n := range c.Nodes {
		p.nodeChanged(n)
	}
	return p, s.Err()
}

// Observe implements engine.Observer.
func (s *scheduler) Observe(e *engine.Event) {
	switch e.Kind {
	case engine.Granted:
		s.countWanted(e.Ask, -1)
		if s.list(e.Container); e.Container.IsAM {
			s.expectTasks(s.accountOf(e.Container))
		}
		s.usageChanged(e.Container)
	case engine.Ended:
		if k := e.Container; s.release(k, k.Held) {
			s.marks[k.Slot] = nil
		}
		s.nodes.noteRoom(e.Node)
		s.usageChanged(e.Container)
	case engine.Resized:
		if freed := (resource.Vector{}).Sub(e.Delta); freed.Max(resource.Vector{}) == freed {
			s.release(e.Container, freed)
			s.nodes.noteRoom(e.Node)
		}
		s.usageChanged(e.Container)
	case engine.AskChanged:
		s.countWanted(e.Ask, e.Count)
	case engine.AppAdded:
		e.App.Data = &app{App: e.App, queue: s.queues[e.App.Queue.ID]}
		s.arrive(appOf(e.App))
	case engine.AppRemoved:
		s.leave(appOf(e.App))
	case engine.AppMoved:
		s.move(appOf(e.App))
	case engine.NodeChanged, engine.NodeRelabelled:
		s.nodeChanged(e.Node)
		if e.Kind == engine.NodeRelabelled {
			for k := range e.Node.Containers() {
				s.list(k)
			}
		}
	case engine.QueueAdded:
		s.addQueue(e.Queue)
	case engine.QueueChanged, engine.QueueRemoved:
		s.termsStale = true
	}
}

// counted lifts the limit on the types that the scheduler does not enforce, so that Vector.Fits can test the room.
func (s *scheduler) counted(room resource.Vector) resource.Vector {
	if s.cluster.Tree.MemoryOnly {
		return resource.Unlimited.With(resource.Memory, room.Memory)
	}
	return room
}
