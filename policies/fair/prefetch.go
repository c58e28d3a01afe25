package fair

import "clusterreplay/engine"

// Applications and nodes are mostly out of the cache when their turn comes, and each miss would be waited for in turn.
// Wherever it is known who is next, they are read beforehand in short loops, so that the misses overlap: one field in
// each cache line. None of this changes anything.

type prefetcher struct {
	coming []*app
	sum    int64 // keeps the reads from being optimised away
}

// Anticipate implements engine.Anticipator.
func (s *scheduler) Anticipate(ending []*engine.Container) {
	var sum int64
	for _, k := range ending {
		a, n := s.ownerOf(k.Slot), &s.nodes[k.Node.ID]
		sum += int64(a.slot) + a.used.Memory + int64(a.listed) + int64(n.earmarkers) + n.useful.Memory
	}
	s.sum = sum
}

// prefetchApps reads what a check for starvation will.
func (s *scheduler) prefetchApps(apps []*app) {
	var sum int64
	for _, a := range apps {
		sum += int64(a.slot) + a.used.Memory + int64(a.key.High) + a.least.Memory
	}
	s.sum = sum
}
