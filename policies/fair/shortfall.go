package fair

import (
	"math"
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// shortfall is containers of one ask for which room is to be made.
type shortfall struct {
	place   *engine.Place // nil for any node
	size    resource.Vector
	count   int64
	relaxed bool
}

// shortfallsOf is FSAppAttempt.getStarvedResourceRequests: the asks that an application's starvation stretches to.
func (s *scheduler) shortfallsOf(a *app, list []shortfall) []shortfall {
	rest := a.starvation()
	take := func(place *engine.Place, size resource.Vector, count int, strict bool) {
		if fit := containersIn(rest.Memory, size.Memory); fit > 0 && !rest.IsZero() {
			cutShort := fit < int64(count) // Hadoop's copy of the ask loses its relaxLocality
			list = append(list, shortfall{})
			lack := &list[len(list)-1]
			lack.place, lack.size, lack.count, lack.relaxed = place, size, min(fit, int64(count)), !strict || cutShort
			rest = rest.SubFloor(size.Times(lack.count))
		}
	}
	asks := a.Live
	if a.located {
		asks = a.Asks // asks for hosts and racks outlast a key that was served elsewhere, and Hadoop still preempts for them
	}
	for _, ask := range asks {
		if containersIn(rest.Memory, a.least.Memory) == 0 {
			break
		}
		for i := range ask.Places {
			if p := &ask.Places[i]; s.isInCluster(p) && !s.overlaps(ask.Places[:i], p, p.Size) {
				take(p, p.Size, p.Count, p.Strict)
			}
		}
		if ask.Count > 0 && (len(ask.Places) == 0 || !s.overlaps(ask.Places, nil, ask.Size)) {
			take(nil, ask.Size, ask.Count, ask.Strict)
		}
	}
	return list
}

// containersIn divides as DefaultResourceCalculator.ratio does: by memory alone, under every order, in float32.
func containersIn(memory, each int64) int64 {
	if memory == 0 {
		return 0
	}
	return min(resource.Trunc(float64(float32(memory)/float32(each))), math.MaxInt32)
}

func (s *scheduler) isInCluster(p *engine.Place) bool {
	if p.Host != nil {
		return p.Host.State != engine.Gone
	}
	return s.nodesInRack(p.Rack) > 0
}

// overlaps is VisitedResourceRequestTracker: an ask for a rack, or with nil for any node, repeats the narrower ones of its size.
func (s *scheduler) overlaps(earlier []engine.Place, wider *engine.Place, size resource.Vector) bool {
	if wider != nil && wider.Host != nil {
		return false
	}
	return slices.ContainsFunc(earlier, func(p engine.Place) bool {
		return p.Size == size && s.isInCluster(&p) && (wider == nil || (p.Host != nil && p.Host.Rack == wider.Rack))
	})
}

func covers(p *engine.Place, n *engine.Node) bool {
	return p.Host == n || (p.Host == nil && p.Rack == n.Rack)
}
