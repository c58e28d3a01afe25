package engine

import (
	"cmp"
	"slices"

	"clusterreplay/workload"
)

// gangTable lists the gangs that are ready and not yet at work.
type gangTable struct {
	lines     []gangLine // one for each leaf with gangs waiting
	gathering []*gang    // oldest first
	parked    []*gang
	broken    []*gang     // lost a container in this step
	favoured  *gang       // found blocked: no other starts to gather in its partition before it is done
	review    bool        // something happened that may give another its turn
	freeSlots []freeSlots // for some kinds of the gangs that wait
	latestEnd Time        // of any container so far
}

// gangLine is a leaf's gangs that wait for one partition, in order of submission.
type gangLine struct {
	leaf      *Queue
	partition PartitionID
	gangs     []*gang
}

func (t *gangTable) isEmpty() bool { return len(t.lines)+len(t.gathering)+len(t.parked) == 0 }

func (l gangLine) takes(g *gang) bool { return g.job.Queue == l.leaf && g.partition == l.partition }

// enlist has a gang whose rows are ready wait for its turn.
func (c *Cluster) enlist(g *gang) {
	if g.state == gangIdle {
		c.withhold(g)
		c.gangs.wait(g)
	}
}

func (t *gangTable) lineOf(leaf *Queue, p PartitionID) int {
	return slices.IndexFunc(t.lines, func(line gangLine) bool { return line.leaf == leaf && line.partition == p })
}

func (t *gangTable) wait(g *gang) {
	at := t.lineOf(g.job.Queue, g.partition)
	if at < 0 {
		at, t.lines = len(t.lines), append(t.lines, gangLine{leaf: g.job.Queue, partition: g.partition})
	}
	line := &t.lines[at]
	i, _ := slices.BinarySearchFunc(line.gangs, g.job.Number+1, func(other *gang, n int) int { return cmp.Compare(other.job.Number, n) })
	line.gangs = slices.Insert(line.gangs, i, g)
	g.state, t.review = gangWaiting, true
}

func (t *gangTable) leaveLine(g *gang, leaf *Queue) {
	at := t.lineOf(leaf, g.partition)
	if line := &t.lines[at]; len(line.gangs) == 1 {
		t.lines, t.freeSlots = slices.Delete(t.lines, at, at+1), t.freeSlots[:0]
	} else {
		line.gangs = without(line.gangs, g)
	}
}

// requeue follows an application to its new leaf.
func (t *gangTable) requeue(app *App, from *Queue) {
	for _, g := range app.Job.gangs {
		if g.state == gangWaiting {
			t.leaveLine(g, from)
			t.wait(g)
		}
	}
}

// forget takes a gang off whichever list it is on. One that worked holds nothing by now.
func (t *gangTable) forget(g *gang) {
	switch g.state {
	case gangWaiting:
		t.leaveLine(g, g.job.Queue)
	case gangGathering:
		t.gathering = without(t.gathering, g)
	case gangParked:
		t.parked = without(t.parked, g)
	}
	if t.favoured == g {
		t.favoured = nil
	}
	g.state, g.workStart, t.review = gangIdle, workload.Unknown, true
}

func (t *gangTable) park(g *gang) {
	g.state, t.parked = gangParked, append(t.parked, g)
}

func (t *gangTable) unpark() {
	for _, g := range t.parked {
		t.wait(g)
	}
	t.parked = t.parked[:0]
}
