package fair

import (
	"math"

	"clusterreplay/resource"
	"clusterreplay/settings/fairfile"
)

// rank is a member's standing in its queue's order, reduced to numbers that are compared in turn. Smaller comes first.
// Ages break the ties of applications, and paths those of queues.
type rank struct {
	tier    int64
	x, y, z float64
}

// compare takes NaN as a tie, as Hadoop's comparators do.
func (r *rank) compare(other *rank) int {
	switch {
	case r.tier != other.tier:
		return int(r.tier - other.tier)
	case r.x < other.x:
		return -1
	case r.x > other.x:
		return +1
	case r.y < other.y:
		return -1
	case r.y > other.y:
		return +1
	case r.z < other.z:
		return -1
	case r.z > other.z:
		return +1
	default:
		return 0
	}
}

// tiesWithAll reports whether the rank has a NaN, which can make an order circular. No part is negative.
func (r rank) tiesWithAll() bool { return math.IsNaN(r.x + r.y + r.z) }

var noMinimum resource.Vector

func (s *scheduler) rankApp(a *app) rank {
	return s.rankIn(a.leaf.order, &s.basis, &a.used, &noMinimum, a.demand.Memory, a.weight)
}

func (s *scheduler) rankQueue(q *queue) rank {
	return s.rankIn(q.parent.order, &s.cluster.Total, q.used, &q.conf.Min, q.demand.Memory, q.weight)
}

// pack turns an application's rank, which is never needy, into two words. With a NaN in it, they mean nothing.
func (s *scheduler) pack(order fairfile.Order, r rank) (high, middle uint64) {
	switch {
	case order != fairfile.DRF:
		return uint64(r.tier)<<1 + uint64(r.y), rising(r.z)
	case s.twoTypes:
		return rising(r.x), rising(r.y)
	default:
		narrow := func(x float64) uint64 { return uint64(math.Float32bits(float32(x))) }
		return narrow(r.x)<<32 + narrow(r.y), narrow(r.z)
	}
}

// rankIn takes what the orders look at in Hadoop's Schedulable. demand is of memory.
func (s *scheduler) rankIn(order fairfile.Order, total, used, minimum *resource.Vector, demand int64, weight float32) rank {
	switch {
	case order == fairfile.DRF && s.twoTypes:
		return rankByTwoTypes(total, used, minimum, weight)
	case order == fairfile.DRF:
		return rankByThreeTypes(*total, *used, *minimum, weight)
	case order == fairfile.Fair:
		return rankByMemory(used.Memory, min(minimum.Memory, demand), demand, weight)
	default:
		return rank{}
	}
}

// The tiers of an order.
const (
	needy = iota // below its minimum share
	sated
	wantsNothing
)

// rankByMemory is FairSharePolicy.FairShareComparator.
func rankByMemory(memory, minimum, demand int64, weight float32) (r rank) {
	used := float64(memory)
	switch {
	case demand == 0:
		r.tier = wantsNothing
	case memory < minimum:
		r.tier, r.x = needy, used/float64(minimum)
	default:
		r.tier = sated
	}
	if weight > 0 {
		r.z = used / float64(weight)
	} else {
		r.y, r.z = 1-float64(weight), used
	}
	return r
}

// rankByTwoTypes is DominantResourceFairnessComparator2.
func rankByTwoTypes(total, used, minimum *resource.Vector, weight float32) (r rank) {
	memory, vcores := float64(used.Memory), float64(used.VCores)
	x, y := memory/float64(total.Memory), vcores/float64(total.VCores)
	byVCores := y > x
	if (byVCores && used.VCores < minimum.VCores) || (!byVCores && used.Memory < minimum.Memory) {
		r.tier, x, y = needy, memory/float64(minimum.Memory), vcores/float64(minimum.VCores)
	} else if r.tier = sated; weight != 1 {
		x, y = x/float64(weight), y/float64(weight)
	}
	if r.x, r.y = x, y; byVCores {
		r.x, r.y = y, x
	}
	return r
}

// rankByThreeTypes is DominantResourceFairnessComparatorN, which works in float32.
func rankByThreeTypes(total, used, minimum resource.Vector, weight float32) (r rank) {
	var shares, keys [resource.NumTypes]float32
	dominant := resource.Memory
	for t := range resource.NumTypes {
		if shares[t] = float32(used.Get(t)) / float32(total.Get(t)); shares[t] > shares[dominant] {
			dominant = t
		}
	}
	if r.tier = sated; used.Get(dominant) < minimum.Get(dominant) {
		r.tier = needy
	}
	for t := range resource.NumTypes {
		if keys[t] = shares[t] / weight; r.tier == needy {
			keys[t] = float32(used.Get(t)) / float32(minimum.Get(t))
		}
		for i := t; i > 0 && shares[i] > shares[i-1]; i-- {
			shares[i], shares[i-1], keys[i], keys[i-1] = shares[i-1], shares[i], keys[i-1], keys[i]
		}
	}
	if total.GPUs == 0 && used.GPUs == 0 {
		keys[resource.GPUs] = 0 // all members tie here, so this NaN makes no circle
	}
	r.x, r.y, r.z = float64(keys[0]), float64(keys[1]), float64(keys[2])
	return r
}
