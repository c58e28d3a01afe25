package fair

import (
	"math"

	"clusterreplay/resource"
)

// This file is yarn.scheduler.fair.sizebasedweight, under which each application has a share of its own.

func (s *scheduler) reweigh(a *app) {
	if s.sizeBasedWeight {
		a.weight = s.weightFor(a.demand)
		s.splitAgain(a.leaf)
	}
}

// weightsKnown is a prime, since whole weights end in many zero bits.
const weightsKnown = 1021

// splitBySize mostly gives applications of one weight one claim between them. With two, each would get the same part.
func (s *scheduler) splitBySize(q *queue) {
	apps, own := s.sized[:0], s.sizedClaims[:0]
	for member := range q.Apps() {
		if a := appOf(member); a.runnable {
			i := &s.byWeight[math.Float32bits(a.weight)%weightsKnown]
			if *i >= len(own) || own[*i].weight != a.weight {
				*i, own = len(own), append(own, claim{weight: a.weight, max: resource.Unlimited})
			}
			own[*i].members++
			apps = append(apps, sizedApp{a, *i})
		}
	}
	claims := s.claims[:0]
	for i := range own {
		claims = append(claims, &own[i])
	}
	s.split(q.order, q.share, claims)
	for _, a := range apps {
		s.setShare(a.app, own[a.claim].part)
	}
	s.sized, s.sizedClaims, s.claims = apps, own, claims
}

type sizedApp struct {
	app   *app
	claim int
}

// weightFor is FSAppAttempt.getWeight.
func (s *scheduler) weightFor(demand resource.Vector) float32 {
	if !s.sizeBasedWeight {
		return 1
	}
	return float32(math.Log1p(float64(demand.Memory)) / math.Ln2)
}
