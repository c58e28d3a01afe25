package capacity

import (
	"clusterreplay/internal/slab"
	"clusterreplay/policies/internal/ranking"
	"clusterreplay/resource"
)

// rank is a place in an order of applications; the smaller comes first. No two applications have the same.
type rank struct{ major, minor uint64 }

func (a rank) key() ranking.Key { return ranking.Key{Middle: a.major, Low: a.minor} }

func (a rank) before(b rank) bool { return a.key().Before(b.key()) }

func (a rank) compare(b rank) int { return a.key().Compare(b.key()) }

// members gives applications and groups the small numbers by which a ranking.Line knows them.
type members struct {
	apps       slab.Table[app] // by slot
	slots      int32
	appPlaces  []ranking.Places // by partition
	numbered   []*group         // those that are in a line, by number
	freeGroups []int32
	tenancies  slab.Table[tenancy] // by slot
	inLines    ranking.Places
}

// line keeps applications in order, as a line of groups. So a change of rank costs a few steps, and a walk
// can pass over all the applications of a user who is at a limit, or of a size that the node cannot hold.
type line struct {
	groups ranking.Line
	*members
	partition int
}

// group is applications of one user in one line.
type group struct {
	apps     ranking.Line
	first    ranking.Key // its place in the line
	firstApp int32
	number   int32
	size     resource.Vector // if not zero, what they all would be offered for
}

func (m *members) newLine(partition int) line {
	return line{groups: ranking.NewLine(&m.inLines), members: m, partition: partition}
}

func (l *line) empty() bool { return l.groups.IsEmpty() }

func (l *line) add(g *group, a *app, r rank) {
	if a.in[l.partition].group = g; !g.apps.IsEmpty() {
		if a.rosters[inHolders] == 0 {
			g.apps.Enqueue(a.slot, r.key())
		} else {
			g.apps.Put(a.slot, r.key())
		}
		l.follow(g)
		return
	}
	if last := len(l.freeGroups) - 1; last >= 0 {
		g.number, l.freeGroups = l.freeGroups[last], l.freeGroups[:last]
	} else {
		g.number, l.numbered = int32(len(l.numbered)), append(l.numbered, nil)
		l.inLines.Grow(len(l.numbered))
	}
	l.numbered[g.number], g.first, g.firstApp = g, r.key(), a.slot
	g.apps.Use(&l.appPlaces[l.partition])
	g.apps.Put(a.slot, g.first)
	l.groups.Put(g.number, g.first)
}

func (l *line) move(a *app, r rank) {
	g := a.in[l.partition].group
	g.apps.Put(a.slot, r.key())
	l.follow(g)
}

func (l *line) remove(a *app) {
	g := a.in[l.partition].group
	a.in[l.partition].group = nil
	if g.apps.Remove(a.slot); g.apps.IsEmpty() {
		l.groups.Remove(g.number)
		l.numbered[g.number], l.freeGroups = nil, append(l.freeGroups, g.number)
	} else {
		l.follow(g)
	}
}

// follow gives a group the rank of its first application.
func (l *line) follow(g *group) {
	if first := g.apps.First(); first.Key != g.first {
		g.first, g.firstApp = first.Key, first.Member
		l.groups.Put(g.number, g.first)
	}
}
