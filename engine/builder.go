package engine

import (
	"slices"

	"clusterreplay/resource"
	"clusterreplay/workload"
)

// Builder puts a Cluster into a given state with no Run, as a snapshot needs. It checks nothing: a node may be
// overfull. The policy hears the usual events. Nothing ends by itself, and no job asks again.
type Builder struct{ Cluster *Cluster }

// Observe has a policy hear the cluster's events, if it is an Observer. Run does this itself.
func (c *Cluster) Observe(policy any) { c.observer, _ = policy.(Observer) }

// AddPartition declares a label, unless it is known.
func (b Builder) AddPartition(label string, shared bool) {
	c := b.Cluster
	c.declarePartition(workload.Node{Label: label, Shared: shared})
	for _, q := range c.Queues {
		q.In = append(q.In, make([]Load, len(c.Partitions)-len(q.In))...)
	}
}

// AddNode adds a node with this total in the scheduler's units, whatever its Size says.
func (b Builder) AddNode(spec workload.Node, total resource.Vector) {
	b.AddPartition(spec.Label, spec.Shared)
	n := b.Cluster.join(spec)
	b.Cluster.growNode(n, total.Sub(n.Total))
}

// SetTotal gives a partition a total other than the sum of its nodes.
func (b Builder) SetTotal(p PartitionID, total resource.Vector) {
	c := b.Cluster
	c.Total = c.Total.Sub(c.Partitions[p].Total).Add(total)
	c.Partitions[p].Total, c.shares = total, nil
}

// AddApp enters a job with no rows. If spec has an AM, am is its request.
func (b Builder) AddApp(spec *workload.Job, leaf *Queue, am Request) *App {
	c := b.Cluster
	job := c.newJob(spec)
	job.Queue, job.AM = leaf, am
	c.enter(job)
	c.addAttempt(job)
	return job.App
}

// Key returns the application's first ask with this key, which it makes, with a count of 0, if need be.
func (b Builder) Key(app *App, key int, kind Request) *Ask {
	if i := slices.IndexFunc(app.Asks, func(ask *Ask) bool { return ask.Key == key }); i >= 0 {
		return app.Asks[i]
	}
	return b.NewKey(app, key, kind)
}

// NewKey makes an ask with a count of 0, after any others with this key.
func (b Builder) NewKey(app *App, key int, kind Request) *Ask {
	ask := &Ask{App: app, Request: kind, Key: key}
	app.Asks = insertByKey(app.Asks, ask)
	return ask
}

// Send gives an ask that has none its count and places.
func (b Builder) Send(ask *Ask, count int, strict bool, places []Place) {
	ask.Strict, ask.Places = strict, slices.SortedStableFunc(slices.Values(places), comparePlaces)
	b.Cluster.setAsk(ask, count, 0)
	b.Cluster.emitApp(AsksSent, ask.App)
}

// Held describes a container or reservation for Place.
type Held struct {
	Node             *Node // may be nil
	Size             resource.Vector
	Asked            PartitionID
	IsAM, IsReserved bool
}

// Place adds a container or reservation under a key. Unlike a grant, it leaves the key's count alone.
func (b Builder) Place(ask *Ask, held Held) *Container {
	c := b.Cluster
	var draft Draft
	draft.Fill(ask)
	draft.Size, draft.IsAM = held.Size, held.IsAM
	k := c.newContainer(held.Node, &draft)
	if k.Asked = held.Asked; held.Node == nil {
		k.Partition = held.Asked
	}
	if held.IsReserved {
		placeReservation(k)
		c.emitContainer(Reserved, k)
		return k
	}
	c.place(k)
	c.event.WasReserved = false
	c.emitContainer(Granted, k)
	return k
}

// SetTime moves the clock.
func (b Builder) SetTime(now Time) { b.Cluster.Now = now }

// EvictDue is the Kills step. An application that loses its ApplicationMaster stays as it is.
func (b Builder) EvictDue() { b.Cluster.evictDue() }

// Records returns what has happened since the last call. The first call only starts the recording.
func (b Builder) Records() []Record {
	c := b.Cluster
	if c.transcriber == nil {
		c.transcriber = &transcriber{journal: new(Memory)}
		c.page.clear()
	}
	c.turnPage()
	memory := c.transcriber.journal.(*Memory)
	records := memory.Records
	memory.Records = nil
	return records
}

// Memory is a Journal that keeps every record, for small runs and tests.
type Memory struct{ Records []Record }

// Take implements Journal.
func (m *Memory) Take(records []Record) error {
	m.Records = append(m.Records, records...)
	return nil
}
