package fair

import (
	"fmt"

	"clusterreplay/engine"
	"clusterreplay/queues"
	"clusterreplay/resource"
	"clusterreplay/settings/fairfile"
	"clusterreplay/snapshot"
)

// decider runs the scheduler on a snapshot, and notes what the engine's records leave out.
type decider struct {
	*scheduler
	stage   *snapshot.Stage
	round   *snapshot.Round
	changes int64
}

// decide answers `replay decide`.
func (b builder) decide(from *snapshot.Snapshot) (*snapshot.Decision, error) {
	file, err := fairfile.Parse(from.Settings)
	if err != nil {
		return nil, err
	}
	d := &decider{stage: from.Stage(file.Tree())}
	if d.scheduler, err = b.policy(d.stage.Cluster, from.Settings); err != nil {
		return nil, err
	}
	d.updateInterval = 0 // the snapshot's rounds are the only updates
	err = d.stage.Populate(d, snapshot.Rules{
		Leaf: func(path string) (*engine.Queue, error) { return d.leafAt(queues.FullPath(path)) },
		Size: func(leaf *engine.Queue, asked resource.Vector) resource.Vector {
			return d.normalise(queueOf(leaf), asked)
		},
	})
	if err != nil {
		return nil, err
	}
	d.adoptReservations()
	for i, now := range from.Rounds {
		d.round = d.stage.BeginRound(now)
		d.stage.EvictDue()
		d.update()
		d.stage.EvictDue()
		if from.Heartbeats == nil {
			d.heartbeatsUntilStill()
		} else {
			for _, name := range from.Heartbeats[i] {
				d.Offer(d.cluster.FindNode(name))
			}
		}
		d.stage.EndRound(d.round)
		for _, member := range d.stage.Apps {
			d.round.Apps[member.Job.Spec.Name].Reserved = int(appOf(member).reservations)
		}
	}
	d.stage.Decision.Notes = append(d.stage.Decision.Notes, d.preemptionAdvice()...)
	return d.stage.Decision, nil
}

// adoptReservations takes the snapshot's over from the engine.
func (d *decider) adoptReservations() {
	for _, n := range d.cluster.Nodes {
		if k := n.Reservation; k != nil {
			*d.newReservation(n.ID, &d.nodes[n.ID], appOf(k.App)) = engine.Draft{Ask: k.Ask, Size: k.Size, Number: k.Number, IsAM: k.IsAM}
			d.cluster.Unreserve(k)
		}
	}
	d.cancelled = func(n *engine.Node, draft *engine.Draft) {
		d.changes++
		d.round.Note(engine.ActionUnreserved, &engine.Container{App: draft.Ask.App, Node: n, Size: draft.Size, IsAM: draft.IsAM}, engine.Why{Rule: "no-longer-wanted"})
	}
}

// Observe counts the changes that a heartbeat makes.
func (d *decider) Observe(e *engine.Event) {
	d.changes++
	d.scheduler.Observe(e)
}

func (d *decider) heartbeatsUntilStill() {
	for before := int64(-1); before != d.changes+d.made; {
		before = d.changes + d.made
		for _, n := range d.cluster.Nodes {
			d.Offer(n)
		}
	}
}

func (d *decider) update() {
	notes, now := &d.stage.Decision.Notes, d.cluster.Now
	d.Round()
	switch {
	case !d.preemption && len(*notes) == 0:
		*notes = append(*notes, "preemption is off; set yarn.scheduler.fair.preemption to true")
	case d.preemption && !d.wasBusy:
		*notes = append(*notes, fmt.Sprintf("at %g s the cluster's utilisation is not above yarn.scheduler.fair.preemption.cluster-utilization-threshold, %g, "+
			"so nobody is checked for starvation", float64(now)/1000, d.utilisationThreshold))
	}
	starvedBelow := map[*queue]bool{}
	for _, member := range d.stage.Apps {
		a := appOf(member)
		d.round.Apps[a.Job.Spec.Name].Starved = a.cohort != nil && a.cohort.round == d.scheduler.round
		for q := a.leaf; q != nil && a.lacksAnything(); q = q.parent {
			starvedBelow[q] = true
		}
	}
	d.reportShares(d.root, d.cluster.Total, starvedBelow)
}

// reportShares works out the steady shares on its way: the same split, among all children whether they are active or not.
func (d *decider) reportShares(q *queue, steady resource.Vector, starved map[*queue]bool) {
	d.round.Shares = append(d.round.Shares, snapshot.Shares{
		Queue: q.Path, Minimum: q.conf.Min, Used: *q.used, Demand: q.demand, FairShare: q.share, SteadyFairShare: steady, Starved: starved[q],
	})
	var children []*queue
	for _, child := range q.Children {
		children = append(children, queueOf(child))
	}
	d.splitAmongQueues(q.order, steady, children)
	for _, child := range children {
		d.reportShares(child, child.claim.part, starved)
	}
}
