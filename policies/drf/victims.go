package drf

import (
	"math"
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// sitesCompared is how many nodes with several victims are weighed against each other.
const sitesCompared = 16

// site is a node on which a container would fit, and who would have to go.
type site struct {
	node    *engine.Node
	victims []victim
	ready   engine.Time // when they could go
	loss    float64     // the work that they have done: share × ms
	share   float64     // by which that grows
}

// finder looks for sites for containers of one size.
type finder struct {
	*scheduler
	size      resource.Vector
	partition engine.PartitionID
	gainer    *account
	openFrom  engine.NodeID // no node before it has open room

	holdsUntil engine.Time // no comparison of two sites so far comes out otherwise before this
}

// find returns a node that has room, or else one where victims could make it, or nil.
func (f *finder) find() *site {
	dead := &f.deadEnds
	if f.cluster.SkipNothing {
		dead.forget()
	}
	if !dead.noNodeHas(f.size) {
		if n := f.openNode(f.openFrom, f.size, f.partition); n != nil {
			f.openFrom = n.ID
			return &site{node: n}
		}
		if f.openFrom == 0 {
			dead.sizes = append(dead.sizes, f.size)
		}
	}
	if f.openFrom = engine.NodeID(len(f.cluster.Nodes)); slices.Contains(dead.gainers, f.gainer) {
		return nil
	}
	best, anyVictim := f.bestSite()
	if !anyVictim {
		dead.gainers = append(dead.gainers, f.gainer)
	}
	return best
}

// bestSite returns, of the nodes of the first possible victims, the one where room can be had soonest and then
// with the least work lost, or nil.
func (f *finder) bestSite() (best *site, anyVictim bool) {
	if !f.anyLeafLends(f.gainer) {
		f.candidate(math.MaxInt, f.partition) // the order of ties depends on when they are listed
		return nil, false
	}
	l := &f.lenders
	l.searches++
	for i, compared := l.first, 0; compared < sitesCompared; i++ {
		k := f.candidate(i, f.partition)
		if k == nil {
			break
		}
		if i == l.first && (f.markOf(k).claim != nil || !f.accountOf(k).hasSurplus()) {
			l.first++
		}
		node := &f.nodes.all[k.Node.ID]
		if node.seenIn == l.searches || k.Node.State != engine.Live || !f.mayTake(k, f.gainer) {
			continue
		}
		node.seenIn, anyVictim = l.searches, true
		at := f.clear(k)
		if at == nil {
			continue
		}
		if compared++; best == nil || f.isBetter(at, best) {
			best = at
		}
		if len(at.victims) == 1 && !at.victims[0].Ask.InGang() {
			break // all further victims are older
		}
	}
	return best, anyVictim
}

// isBetter compares two sites, and notes when that could change: as warnings run out, or as one's loss overtakes the other's.
func (f *finder) isBetter(a, b *site) bool {
	now := f.cluster.Now
	if a.ready != b.ready {
		if later := max(a.ready, b.ready); later < now+f.killWait {
			f.holdsUntil = min(f.holdsUntil, later)
		}
		return a.ready < b.ready
	}
	const ages = 1 << 50
	if wait := (b.loss - a.loss) / (a.share - b.share); wait >= 0 && wait < ages {
		f.holdsUntil = min(f.holdsUntil, now+engine.Time(wait))
	}
	return a.loss < b.loss
}

// openNode returns the first node of a partition, from one on, that has a size free and unclaimed.
func (s *scheduler) openNode(from engine.NodeID, size resource.Vector, p engine.PartitionID) *engine.Node {
	n := s.nextWithRoom(from, size)
	for n != nil && (n.Partition != p || !size.Fits(s.open(n))) {
		n = s.nextWithRoom(n.ID+1, size)
	}
	return n
}

// clear makes room on a victim's node: with it, then with others that have a warning, then with the youngest.
// It returns nil if that cannot be done.
func (f *finder) clear(first *engine.Container) *site {
	if !f.cluster.Fits(f.size, first.Node.Total) && !f.cluster.SkipNothing {
		return nil
	}
	at := &site{node: first.Node}
	f.take(at, first)
	for _, warnedOnly := range []bool{true, false} {
		for _, slot := range slices.Backward(at.node.Running) {
			k := f.cluster.Container(slot)
			if f.missing(at.node).IsZero() {
				break
			}
			if (!warnedOnly || f.isWarned(k)) && f.mayTake(k, f.gainer) {
				f.take(at, k)
			}
		}
	}
	fits := f.missing(at.node).IsZero()
	for _, v := range slices.Backward(at.victims) { // a large victim may have made a smaller one needless
		if f.unpledge(v.Container, v.amount); fits && !f.missing(at.node).IsZero() {
			f.pledge(v, nil)
		}
	}
	at.victims = slices.DeleteFunc(at.victims, func(v victim) bool { return f.markOf(v.Container).pledge.IsZero() })
	for _, v := range at.victims {
		f.unpledge(v.Container, v.amount)
		f.weigh(at, v)
	}
	if !fits {
		return nil
	}
	return at
}

// missing returns what a node lacks for one more container, once its victims have gone.
func (f *finder) missing(n *engine.Node) resource.Vector {
	return f.cluster.Tree.Enforced(f.size.Sub(f.spare(n))).Max(resource.Vector{})
}

// take pledges a container on trial, if it has something that is missing.
func (f *finder) take(at *site, k *engine.Container) {
	useful := k.Held.Min(f.missing(at.node))
	if useful.IsZero() {
		return
	}
	v := victim{k, k.Held}
	if f.cluster.ModeFor(k) == engine.Shrink {
		v.amount = useful
	}
	f.pledge(v, nil)
	at.victims = append(at.victims, v)
}

// weigh adds a victim's cost to its site. A gang's comes with the last of its members to be taken off trial.
func (f *finder) weigh(at *site, v victim) {
	now, lost := f.cluster.Now, v.amount
	if app := appOf(v.App); v.Ask.InGang() {
		if lost = app.tasks(); app.gangVictims > 0 {
			lost = resource.Vector{}
		}
	}
	share := f.cluster.Share(lost, f.partition)
	at.loss, at.share = at.loss+float64(share*float64(now-v.Start)), at.share+share
	warnedAt := now
	if f.isWarned(v.Container) {
		warnedAt = f.markOf(v.Container).warnedAt
	}
	at.ready = max(at.ready, now, warnedAt+f.killWait)
}
