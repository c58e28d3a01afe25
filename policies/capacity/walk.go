package capacity

import "clusterreplay/policies/internal/ranking"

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
	w.line, w.group = l, l.numbered[l.groups.First().Member]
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
			w.frontier.Push(l.numbered[behind.Member].firstApp, behind.Key)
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
