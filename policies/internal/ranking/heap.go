package ranking

import "math/bits"

// Key is a rank: one long number, so that two compare without a branch. The smaller comes first.
type Key struct{ High, Middle, Low uint64 }

// precedes returns 1 if k is the smaller, and otherwise 0.
func (k Key) precedes(other Key) int {
	_, borrow := bits.Sub64(k.Low, other.Low, 0)
	_, borrow = bits.Sub64(k.Middle, other.Middle, borrow)
	_, borrow = bits.Sub64(k.High, other.High, borrow)
	return int(borrow)
}

// Before reports whether k is the smaller.
func (k Key) Before(other Key) bool { return k.precedes(other) != 0 }

// Compare is for slices.SortFunc.
func (k Key) Compare(other Key) int { return other.precedes(k) - k.precedes(other) }

// Heap is entries of which only the first can leave, so that it needs no Places.
type Heap []Entry

// Push adds a member.
func (h *Heap) Push(member int32, key Key) {
	*h = append(*h, Entry{})
	settle(*h, nil, len(*h)-1, member, key)
}

// Pop takes the first member out.
func (h *Heap) Pop() (member int32) {
	end := len(*h) - 1
	member, last := (*h)[0].Member, &(*h)[end]
	if *h = (*h)[:end]; end > 0 {
		settle(*h, nil, 0, last.Member, last.Key)
	}
	return member
}

// arity makes a heap shallow, since each level is another miss of the cache.
const arity = 4

// settle puts a member in the hole at i, or as far above or below it as its key demands. at, unless nil, is Places.at.
func settle(heap []Entry, at []int32, i int, member int32, key Key) {
	start := i
	fill := func(from int) {
		if heap[i] = heap[from]; at != nil {
			at[heap[i].Member] = int32(i + 1)
		}
		i = from
	}
	for first := arity*i + 1; first < len(heap); first = arity*i + 1 {
		least := first
		if first+arity <= len(heap) {
			four := heap[first : first+arity]
			a, b := four[1].precedes(four[0].Key)&1, 2+four[3].precedes(four[2].Key)&1
			least += a + (b-a)&-four[b].precedes(four[a].Key)
		} else {
			for other := first + 1; other < len(heap); other++ {
				least += (other - least) & -heap[other].precedes(heap[least].Key)
			}
		}
		if !heap[least].Before(key) {
			break
		}
		fill(least)
	}
	for i <= start && i > 0 && key.Before(heap[(i-1)/arity].Key) {
		fill((i - 1) / arity)
	}
	if heap[i].Key, heap[i].Member = key, member; at != nil {
		at[member] = int32(i + 1)
	}
}
