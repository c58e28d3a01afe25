package fair

import (
	"clusterreplay/engine"
	"clusterreplay/resource"
	"clusterreplay/settings"
)

// site is what yarn-site.xml says to the Fair Scheduler.
type site struct {
	settings.Resources
	twoTypes bool // GPUs are not declared

	updateInterval  engine.Time
	sizeBasedWeight bool

	assignMultiple, dynamicMaxAssign bool
	maxAssign                        int64
	// nodeDelay and rackDelay are the offers to pass up, as fractions of the number of nodes.
	nodeDelay, rackDelay float64

	reservationThreshold resource.Vector
	reservableNodes      float32

	preemption           bool
	utilisationThreshold float32
	killWait, checkWait  engine.Time
	amPreemption         func(leaf string) bool
}

func readSite(s *settings.Settings) site {
	const f = settings.FairPrefix
	const defaultInterval = 500
	conf := site{
		Resources:            s.Resources(),
		updateInterval:       engine.Time(s.Int(f+"update-interval-ms", defaultInterval)),
		sizeBasedWeight:      s.Bool(f+"sizebasedweight", false),
		assignMultiple:       s.Bool(f+"assignmultiple", false),
		dynamicMaxAssign:     s.Bool(f+"dynamic.max.assign", true),
		maxAssign:            s.Int(f+"max.assign", -1),
		nodeDelay:            min(float64(s.Float32(f+"locality.threshold.node", -1)), 1),
		rackDelay:            min(float64(s.Float32(f+"locality.threshold.rack", -1)), 1),
		reservableNodes:      s.Float32(f+"reservable-nodes", 0.05),
		preemption:           s.Bool(f+"preemption", false),
		utilisationThreshold: s.Float32(f+"preemption.cluster-utilization-threshold", 0.8),
		killWait:             readWait(s, f+"waitTimeBeforeKill", 15000),
		checkWait:            readWait(s, f+"waitTimeBeforeNextStarvationCheck", 10000),
		amPreemption: func(leaf string) bool {
			if _, set := s.Lookup(f + "am.preemption." + leaf); set {
				return s.Bool(f+"am.preemption."+leaf, true)
			}
			return s.Bool(f+"am.preemption", true)
		},
	}
	conf.twoTypes = conf.Count() == 2
	if conf.updateInterval < 0 {
		conf.updateInterval = defaultInterval
	}
	conf.reservationThreshold = conf.Increment.Scale(float64(s.Float32("yarn.scheduler.reservation-threshold.increment-multiple", 2)))
	return conf
}

func readWait(s *settings.Settings, name string, otherwise int64) engine.Time {
	const ages = 1 << 50 // beyond any trace, and far from overflow
	wait := s.Int(name, otherwise)
	if wait < 0 {
		s.Fail(name, "%d is negative; give 0 or more milliseconds", wait)
	}
	return engine.Time(min(wait, ages))
}

// delayScheduling reports whether asks for hosts and racks make an application pass up other nodes.
func (s *site) delayScheduling() bool { return s.nodeDelay >= 0 && s.rackDelay >= 0 }
