package fair

import (
	"math"

	"clusterreplay/policies/internal/ranking"
)

// A change in the share of peers could concern any of them. So that not all are looked at, each sets alarms
// at the levels at which it would.

// alarm is a reason to hear of a change in the share.
type alarm int

const (
	couldReserve alarm = iota // if its share were higher
	couldGive                 // more, if its share were lower
	wouldLapse                // its earmarks, likewise
	alarms
)

// rising and falling order by a level. The bits of floats that are not negative are in the floats' order.
func rising(level float64) uint64  { return math.Float64bits(level) }
func falling(level float64) uint64 { return ^math.Float64bits(level) }

// setAlarm takes a level above 0. An alarm that rings too early does no harm, so none is ever put back.
func (a *app) setAlarm(kind alarm, level uint64) {
	if set := &a.alarms[kind]; *set == 0 || level < *set {
		*set = level
		a.share.alarms[kind].Put(a.slot, ranking.Key{High: level})
	}
}

func (a *app) clearAlarm(kind alarm) {
	if a.alarms[kind] != 0 {
		a.alarms[kind] = 0
		a.share.alarms[kind].Remove(a.slot)
	}
}

// ringing clears the alarms of peers as far as this level, and returns their applications.
func (s *scheduler) ringing(p *appShare, kind alarm, level uint64) []*app {
	s.coming = s.coming[:0]
	for line := &p.alarms[kind]; !line.IsEmpty() && line.First().High <= level; {
		slot := line.First().Member
		line.Remove(slot)
		s.coming = append(s.coming, s.apps.At(slot))
	}
	s.prefetchApps(s.coming)
	for _, a := range s.coming {
		a.alarms[kind] = 0
	}
	return s.coming
}
