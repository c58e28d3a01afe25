package fair

import (
	"math/bits"

	"clusterreplay/engine"
)

// sieveTests is the number of tests in a sieve.
const sieveTests = 64

// sieve remembers, for each of its tests, the nodes that failed it and have not changed for the better since.
// Nodes go by words of 64, as in a nodeset.Set.
type sieve struct {
	failed   [][sieveTests]uint64
	restored []uint64 // since the word was last read
	used     uint64   // tests
}

func (s *sieve) grow(nodes int) {
	for len(s.failed)*64 < nodes {
		s.failed, s.restored = append(s.failed, [sieveTests]uint64{}), append(s.restored, 0)
	}
}

// fail takes some nodes of one word, and one bit for each test.
func (s *sieve) fail(word int, nodes, tests uint64) {
	s.used |= tests
	for failed := &s.failed[word]; tests != 0; tests &= tests - 1 {
		failed[bits.TrailingZeros64(tests)%sieveTests] |= nodes
	}
}

func (s *sieve) restore(n engine.NodeID) { s.restored[n>>6] |= 1 << (n & 63) }

// forget is for a test that has changed its meaning.
func (s *sieve) forget(test int) {
	for word := range s.failed {
		s.failed[word][test] = 0
	}
}

// mayPass returns those nodes in one word that may pass any of the tests.
func (s *sieve) mayPass(word int, tests uint64) (nodes uint64) {
	failed := &s.failed[word]
	if restored := s.restored[word]; restored != 0 {
		s.restored[word] = 0
		for used := s.used; used != 0; used &= used - 1 {
			failed[bits.TrailingZeros64(used)%sieveTests] &^= restored
		}
	}
	for ; tests != 0; tests &= tests - 1 {
		nodes |= ^failed[bits.TrailingZeros64(tests)%sieveTests]
	}
	return nodes
}
