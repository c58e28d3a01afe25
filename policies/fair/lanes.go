package fair

import (
	"cmp"
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// Hadoop preempts for applications whose ApplicationMasters maxAMShare will not let in, and their earmarks pile up by
// the hundred on each node. So a node keeps those apart, in a lane for each leaf, which a heartbeat can pass over whole.

// lane is some of a node's earmarks, oldest first.
type lane struct {
	earmarks []earmark
	lapsing  bool // one may be due to be dropped
}

// gatedLane is the earmarks of one leaf's applications that await their ApplicationMasters.
type gatedLane struct {
	lane
	leaf  *queue
	least resource.Vector // of those
}

// laneOf returns the lane in which an application's earmark belongs.
func (n *node) laneOf(a *app) *lane {
	if !a.gated {
		return &n.lane
	}
	i := slices.IndexFunc(n.gated, func(l gatedLane) bool { return l.leaf == a.leaf })
	if i < 0 {
		n.gated = slices.DeleteFunc(n.gated, func(l gatedLane) bool { return len(l.earmarks) == 0 })
		i, n.gated = len(n.gated), append(n.gated, gatedLane{leaf: a.leaf, least: a.least})
	}
	n.gated[i].least = n.gated[i].least.Min(a.least)
	return &n.gated[i].lane
}

// lanes yields all of a node's.
func (n *node) lanes(yield func(*lane) bool) {
	for i, more := 0, yield(&n.lane); more && i < len(n.gated); i++ {
		more = yield(&n.gated[i].lane)
	}
}

// earmarkOf returns where an application's earmark is, or −1 if it has none.
func (n *node) earmarkOf(a *app) (*lane, int) {
	if !a.earmarked || n.earmarkers&a.bit() == 0 {
		return nil, -1
	}
	l := n.laneOf(a)
	for i := range l.earmarks {
		if l.earmarks[i].app == a {
			return l, i
		}
	}
	return nil, -1
}

func (n *node) hasEarmark(a *app) bool {
	_, i := n.earmarkOf(a)
	return i >= 0
}

// bit stands for the application, and for some others, in node.earmarkers.
func (a *app) bit() uint32 { return 1 << (a.slot & 31) }

// after returns the earmarks that were made later than this one.
func (l *lane) after(serial int64) []earmark {
	if len(l.earmarks) == 0 || l.earmarks[0].serial > serial {
		return l.earmarks
	}
	i, _ := slices.BinarySearchFunc(l.earmarks, serial+1, func(e earmark, serial int64) int { return cmp.Compare(e.serial, serial) })
	return l.earmarks[i:]
}

// nextEarmark returns the node's oldest, after this one, whose application might have a use for it. If there is none, it returns nil.
func (s *scheduler) nextEarmark(n *engine.Node, serial int64) (next *earmark) {
	state := &s.nodes[n.ID]
	if !state.useful.Fits(n.Free) && !s.cluster.SkipNothing {
		return nil
	}
	next = s.firstUsable(state.after(serial), n)
	for i := range state.gated {
		if l := &state.gated[i]; len(l.earmarks) > 0 && (s.canRunAM(l.leaf, l.least) || s.cluster.SkipNothing) {
			if e := s.firstUsable(l.after(serial), n); e != nil && (next == nil || e.serial < next.serial) {
				next = e
			}
		}
	}
	return next
}

// firstUsable allows for the rule that an application cannot reserve where it has an earmark.
func (s *scheduler) firstUsable(earmarks []earmark, n *engine.Node) *earmark {
	for i := range earmarks {
		if s.usefulTo(earmarks[i].app).Fits(n.Free) || s.cluster.SkipNothing {
			return &earmarks[i]
		}
	}
	return nil
}

// changeLanes gives an application another leaf, or lets it through the gate, and takes its earmarks along.
func (s *scheduler) changeLanes(a *app, leaf *queue, gated bool) {
	s.changing = s.changing[:0]
	for _, id := range a.earmarkedOn {
		l, i := s.nodes[id].earmarkOf(a)
		s.changing = append(s.changing, l.earmarks[i])
		l.earmarks = slices.Delete(l.earmarks, i, i+1)
	}
	a.leaf, a.gated = leaf, gated
	for i, id := range a.earmarkedOn {
		l, e := s.nodes[id].laneOf(a), s.changing[i]
		l.earmarks, l.lapsing = slices.Insert(l.earmarks, len(l.earmarks)-len(l.after(e.serial)), e), l.lapsing || a.lapsed
	}
}
