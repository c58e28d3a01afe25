package metrics

import (
	"cmp"
	"slices"

	"clusterreplay/resource"
)

// sizeSet counts pending containers by size. It keeps them from the largest to the smallest:
// by share, then memory, cores and GPUs. The smallest come and go most often, and at the end they move no others.
type sizeSet struct{ entries []sizeEntry }

type sizeEntry struct {
	size  resource.Vector
	share float64
	count int64
}

func largerFirst(a, b sizeEntry) int {
	if a.share != b.share {
		return cmp.Compare(b.share, a.share)
	}
	return cmp.Or(cmp.Compare(b.size.Memory, a.size.Memory), cmp.Compare(b.size.VCores, a.size.VCores), cmp.Compare(b.size.GPUs, a.size.GPUs))
}

// change returns +1 if the size is new to the set, −1 if it is now gone, and otherwise 0.
func (s *sizeSet) change(size resource.Vector, count int64, total resource.Vector) int64 {
	i, found := s.find(size, total)
	if !found {
		s.entries = slices.Insert(s.entries, i, sizeEntry{size, size.Share(total), count})
		return +1
	}
	if s.entries[i].count += count; s.entries[i].count != 0 {
		return 0
	}
	s.entries = slices.Delete(s.entries, i, i+1)
	return -1
}

// find looks among the smallest first, which takes no division. Mostly there are no others.
func (s *sizeSet) find(size, total resource.Vector) (place int, found bool) {
	const few = 8
	for i := max(len(s.entries)-few, 0); i < len(s.entries); i++ {
		if s.entries[i].size == size {
			return i, true
		}
	}
	return slices.BinarySearchFunc(s.entries, sizeEntry{size: size, share: size.Share(total)}, largerFirst)
}

// reorder must follow a change of the total, before the set is used again.
func (s *sizeSet) reorder(total resource.Vector) {
	for i := range s.entries {
		s.entries[i].share = s.entries[i].size.Share(total)
	}
	slices.SortFunc(s.entries, largerFirst)
}

func (s *sizeSet) isEmpty() bool { return len(s.entries) == 0 }

func (s *sizeSet) smallest() resource.Vector { return s.entries[len(s.entries)-1].size }
