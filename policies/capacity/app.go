package capacity

import (
	"math"

	"clusterreplay/engine"
	"clusterreplay/resource"
	"clusterreplay/settings/capacityfile"
)

// app is the policy's state for one attempt of a job. What is read together lies together, in whole cache lines.
type app struct {
	in     []appShare // by partition
	queue  *queue
	user   *user
	engine *engine.App
	rank   rank // in the leaf's order of service

	arrival uint64 // the minor part of its rank
	slot    int32
	rosters [numRosters]int32
	state   appState
	// checked: an offer has got as far as its user check. Before that, its asks do not make the leaf read its limits.
	checked bool
	hasAM   bool
	hasKey  bool // firstKey is in use
	firstIn [1]appShare

	firstKey  key
	priority  int
	am        engine.Request // its charge, from activation on
	activated int            // leaf.refreshes at that time
}

type appState uint8

const (
	waiting  appState = iota // for max-parallel-apps
	inactive                 // for the limits on ApplicationMasters
	active
)

// appShare is an application in one partition.
type appShare struct {
	group          *group // nil while it is in no line
	pending        resource.Vector
	used, reserved resource.Vector
	covered        resource.Vector // the part of pending that is reserved, as its user's total has it
	asked          bool            // ever
}

func appOf(a *engine.App) *app { return a.Data.(*app) }

// arrivals numbers the instants at which applications start, so that a start and a job's number fit one word.
type arrivals struct {
	last  engine.Time
	count uint64
}

// noDemand lies between the two: at equal starts, an application that neither has nor wants anything comes later.
const noDemand = 1 << 32

func (s *scheduler) spareApp() *app {
	if last := len(s.spare) - 1; last >= 0 {
		a := s.spare[last]
		s.spare = s.spare[:last]
		return a
	}
	m := &s.members
	a := m.apps.Reach(m.slots)
	if a.in, a.slot, m.slots = a.firstIn[:], m.slots, m.slots+1; len(s.totals) > 1 {
		a.in = make([]appShare, len(s.totals))
	}
	for p := range m.appPlaces {
		m.appPlaces[p].Grow(int(m.apps.Len()))
	}
	return a
}

func (s *scheduler) newApp(e *engine.App) *app {
	a := s.spareApp()
	in, slot, reserved := a.in, a.slot, a.firstKey.reserved[:0]
	*a = app{}
	a.in, a.slot, a.firstKey.reserved = in, slot, reserved
	clear(in)
	if e.Start != s.arrivals.last || s.still {
		s.arrivals = arrivals{e.Start, s.arrivals.count + 1}
	}
	e.Data, a.engine, a.arrival = a, e, s.arrivals.count*2*noDemand+uint64(e.Job.Number)
	a.priority, a.am, a.hasAM = e.Job.Spec.Priority, e.Job.AM, e.Job.Spec.HasAM()
	if !s.still {
		if a.priority = min(a.priority, s.config.MaxPriority); !a.hasAM {
			a.am = engine.Request{Size: s.calc.Unit}
		}
	}
	return a
}

func (a *app) awaitsAM() bool { return a.hasAM && a.engine.AM == nil && a.engine.AwaitsAM() }

// fifoRank is higher priority, then earlier submission.
func (a *app) fifoRank() rank {
	return rank{uint64(math.MaxInt64 - int64(a.priority)), uint64(a.engine.Job.Number)}
}

// firstRank is an application's rank on activation: FairOrderingPolicy has no figures for it yet.
func (a *app) firstRank() rank {
	if a.queue.Ordering == capacityfile.Fair {
		return rank{0, a.arrival | noDemand}
	}
	return a.fifoRank()
}

// serviceRank is its rank, or the one that it will have once it is active.
func (a *app) serviceRank() rank {
	if a.state == active {
		return a.rank
	}
	return a.firstRank()
}

// mark notes that a fair leaf's stored figures for the application are out of date.
func (a *app) mark() {
	if a.queue.Ordering == capacityfile.Fair && a.state == active {
		a.queue.leaf.marked.add(a)
	}
}

// rerank is FairOrderingPolicy's reordering: less memory in use first, by the figures of this moment.
func (q *queue) rerank() {
	if len(q.leaf.marked.apps) > 0 {
		q.rerankMarked()
	}
}

func (q *queue) rerankMarked() {
	l := q.leaf
	for _, a := range l.marked.apps {
		used, demand := a.engine.Used.Memory, a.engine.Used.Memory+a.engine.Pending.Memory
		a.rosters[inMarked], a.rank = 0, rank{uint64(used), a.arrival}
		if demand == 0 {
			a.rank.minor |= noDemand
		} else if q.SizeBasedWeight {
			a.rank.major = math.Float64bits(float64(used) / (math.Log1p(float64(demand)) / math.Ln2))
		}
		if l.byUsage {
			l.unfiled.add(a)
		}
		for p := range a.in {
			if a.in[p].group != nil {
				l.in[p].wanting.move(a, a.rank)
			} else {
				l.in[p].noteBystander(a)
			}
		}
	}
	l.marked.apps = l.marked.apps[:0]
}

// restate follows a change in what an application has pending or reserved in a partition.
// One that holds a reservation stays in line, since that may let an offer past a leaf that is at its limit.
func (a *app) restate(p engine.PartitionID) {
	in := &a.in[p]
	if !in.reserved.IsZero() || !in.covered.IsZero() {
		covered, own := in.pending.Min(in.reserved), &a.user.in[p]
		own.covered, in.covered = own.covered.Add(covered).Sub(in.covered), covered
		a.noteUser(p)
	}
	if a.state != active {
		return
	}
	a.queue.leaf.changes++
	var own *group // the one that it belongs in
	if a.isReserving() {
		own = &a.user.in[p].reserving
	} else if !in.pending.IsZero() {
		own = a.user.groupFor(p, a.awkwardSize(p))
	}
	if own == in.group {
		return
	}
	leaf := &a.queue.leaf.in[p]
	if g := in.group; g != nil {
		if leaf.wanting.remove(a); g.apps.IsEmpty() && !g.size.IsZero() {
			delete(a.user.in[p].bySize, g.size)
		}
	}
	if own != nil {
		leaf.wanting.add(own, a, a.rank)
	}
	leaf.noteBystander(a)
}

func (a *app) isReserving() bool { return !a.in[engine.DefaultPartition].reserved.IsZero() }

// awkwardSize returns the size that an offer to the application would be for, if some nodes are too small for it.
// A backlog of such jobs would otherwise be walked through on each of those nodes.
func (a *app) awkwardSize(p engine.PartitionID) resource.Vector {
	for _, ask := range a.engine.Live {
		if ask.Partition != p {
			continue
		}
		if !ask.Size.Fits(*a.queue.leaf.in[p].smallestNode) && !ask.NamesHosts() {
			return ask.Size
		}
		break
	}
	return zero
}
