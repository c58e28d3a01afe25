package fair

import (
	"math"
	"slices"

	"clusterreplay/engine"
)

// patience is the state of delay scheduling for a key that names hosts or racks. For any other key, it would decide nothing.
type patience struct {
	offers  int
	level   engine.Locality // the farthest that the key accepts
	offered bool
}

// countless stands for any number of offers that is past both delays. They all act alike, so counting can rest there.
const countless = math.MaxInt

func isWanted(p *engine.Place) bool { return p != nil && p.Count > 0 }

// placesAllow is the part of FSAppAttempt.hasContainerForNode that keeps to asks which are not relaxed.
func placesAllow(ask *engine.Ask, n *engine.Node) bool {
	if rack := ask.Rack(n); isWanted(rack) {
		return !rack.Strict || isWanted(ask.Host(n))
	}
	return !ask.Strict
}

// chooseLocality counts an offer, and returns which of the key's asks takes it, if any.
func (s *scheduler) chooseLocality(a *app, ask *engine.Ask, n *engine.Node) (at engine.Locality, chosen bool) {
	level := s.countOffer(a, ask.Data.(*patience))
	switch rack := ask.Rack(n); {
	case isWanted(rack) && isWanted(ask.Host(n)):
		return engine.OnHost, true
	case rack != nil && rack.Strict:
		return at, false
	case isWanted(rack) && level != engine.OnHost:
		return engine.OnRack, true
	default:
		return engine.Anywhere, !ask.Strict && (level == engine.Anywhere || len(ask.Places) == 0)
	}
}

// countOffer is FSAppAttempt.getAllowedLocalityLevel.
func (s *scheduler) countOffer(a *app, p *patience) engine.Locality {
	if !s.delayScheduling() || p.isAtRest() {
		return engine.Anywhere
	}
	s.counted = true
	if p.offers != countless {
		p.offers++
	}
	nodes, delay := float64(s.cluster.Present), s.nodeDelay
	if p.level == engine.OnRack {
		delay = s.rackDelay
	}
	switch {
	case !p.offered:
		p.offered = true
	case p.level != engine.Anywhere && float64(p.offers) > nodes*delay:
		p.level, p.offers = p.level+1, 0
	case p.level == engine.Anywhere && float64(p.offers) > float64(s.mostNodes)*max(s.nodeDelay, s.rackDelay):
		p.offers = countless
		s.appMoved(a)
	}
	return p.level
}

// grantedAt narrows the level to that of a grant. Hadoop does not start the count of offers again.
func (p *patience) grantedAt(at engine.Locality) { p.level = min(p.level, at) }

func (p *patience) isAtRest() bool { return p.level == engine.Anywhere && p.offers == countless }

// isCountingOffers reports whether an offer could change an application even if it declines.
func (s *scheduler) isCountingOffers(a *app) bool {
	return s.delayScheduling() && slices.ContainsFunc(a.Live, func(ask *engine.Ask) bool {
		p, located := ask.Data.(*patience)
		return located && !p.isAtRest()
	})
}
