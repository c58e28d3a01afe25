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

// members gives applications and groups the small numbers by which a ranking.Line knows them.
type members struct {
	apps       slab.Table[app] // by slot
	slots      int32
	appPlaces  []ranking.Places // by partition
	groups     []*group         // those that are in a line
	freeGroups []int32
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
	user     *user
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
		g.number, l.members.groups = int32(len(l.members.groups)), append(l.members.groups, nil)
		l.inLines.Grow(len(l.members.groups))
	}
	l.members.groups[g.number], g.first, g.firstApp = g, r.key(), a.slot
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
		l.members.groups[g.number], l.freeGroups = nil, append(l.freeGroups, g.number)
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

// walk goes through a line in order without changing it. Mostly the first application is the only one that it visits.
type walk struct {
	line     *line
	group    *group
	slot     int32
	frontier ranking.Heap // those directly behind the ones visited
}

// first starts a walk, and returns nil if the line is empty.
func (w *walk) first(l *line) *app {
	if l.empty() {
		return nil
	}
	w.line, w.group = l, l.members.groups[l.groups.First().Member]
	w.frontier = w.frontier[:0]
	w.slot = w.group.firstApp
	return l.apps.At(w.slot)
}

// next returns the application after the present one, or nil. With skipGroup, it leaves out those that are behind
// the present one in its group's line; others of that group may still come.
func (w *walk) next(skipGroup bool) *app {
	g, l := w.group, w.line
	if l.groups.Len() > 1 && w.slot == g.firstApp {
		for behind := range l.groups.Behind(g.number) {
			w.frontier.Push(l.members.groups[behind.Member].firstApp, behind.Key)
		}
	}
	if !skipGroup {
		for behind := range g.apps.Behind(w.slot) {
			w.frontier.Push(behind.Member, behind.Key)
		}
	}
	if len(w.frontier) == 0 {
		return nil
	}
	a := l.apps.At(w.frontier.Pop())
	w.slot, w.group = a.slot, a.in[l.partition].group
	return a
}
