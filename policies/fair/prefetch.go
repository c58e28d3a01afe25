package fair

import (
	"clusterreplay/engine"
	"clusterreplay/policies/internal/nodeset"
)

// Applications and nodes are mostly out of the cache when their turn comes, and each miss would be waited for in turn.
// Wherever it is known who is next, they are read beforehand in short loops, so that the misses overlap: one field in
// each cache line, and one loop for each step along the pointers. None of this changes anything.

type prefetcher struct {
	coming     []*app
	sum        int64 // keeps the reads from being optimised away
	readBefore int   // the word of nodes up to which this sweep has been read ahead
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

// prefetchApps reads all that a check or an offer reads of their own.
func (s *scheduler) prefetchApps(apps []*app) {
	var sum int64
	for _, a := range apps {
		sum += int64(a.slot) + a.used.Memory + int64(a.key.High) + a.least.Memory
	}
	s.sum = sum
}

// prefetchAsks is for applications that are about to be offered a node, or to have room made.
func (s *scheduler) prefetchAsks(apps []*app) {
	var sum int64
	for _, a := range apps {
		if !a.gone {
			sum += a.Prefetch()
		}
	}
	s.sum = sum
}

// prefetchClaimed is for the next few words of nodes in a sweep.
func (s *scheduler) prefetchClaimed(word int) {
	const words = 4
	var sum int64
	s.readBefore, s.coming = min(word+words, len(s.claimed)), s.coming[:0]
	for i := word; i < s.readBefore; i++ {
		for rest := s.claimed[i]; rest != 0; rest &= rest - 1 {
			n := &s.nodes[nodeset.First(i, rest)]
			if n.holder != nil {
				s.coming = append(s.coming, n.holder)
			}
			if len(n.earmarks) > 0 {
				sum += n.earmarks[0].serial + n.earmarks[len(n.earmarks)-1].serial + n.earmarked.Memory
			}
		}
	}
	for i := word; i < s.readBefore; i++ {
		for rest := s.claimed[i]; rest != 0; rest &= rest - 1 {
			const first = 3
			earmarks := s.nodes[nodeset.First(i, rest)].earmarks
			for j := range min(len(earmarks), first) {
				s.coming = append(s.coming, earmarks[j].app)
			}
		}
	}
	s.prefetchApps(s.coming)
	s.prefetchAsks(s.coming)
	s.sum += sum
}
