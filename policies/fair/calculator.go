package fair

import (
	"cmp"
	"math"

	"clusterreplay/resource"
	"clusterreplay/settings/fairfile"
)

// level reduces an amount to the number by which a leaf's ResourceCalculator says that one is below another:
// its dominant share under drf, and otherwise its memory.
func (s *scheduler) level(order fairfile.Order, v resource.Vector) float64 {
	if order != fairfile.DRF {
		return float64(v.Memory)
	}
	level := resource.Greater(float64(v.Memory)/s.divisors[resource.Memory], float64(v.VCores)/s.divisors[resource.VCores])
	if v.GPUs > 0 {
		level = resource.Greater(level, float64(v.GPUs)/s.divisors[resource.GPUs])
	}
	return resource.Greater(level, 0)
}

// compare is ResourceCalculator.compare: under drf, by the shares from greatest to least.
func (s *scheduler) compare(order fairfile.Order, a, b resource.Vector) int {
	if order != fairfile.DRF {
		return cmp.Compare(a.Memory, b.Memory)
	}
	a1, a2, a3 := s.fallingShares(a)
	b1, b2, b3 := s.fallingShares(b)
	return cmp.Or(cmp.Compare(a1, b1), cmp.Compare(a2, b2), cmp.Compare(a3, b3))
}

func (s *scheduler) fallingShares(v resource.Vector) (first, second, third float64) {
	first = float64(v.Memory) / s.divisors[resource.Memory]
	second = float64(v.VCores) / s.divisors[resource.VCores]
	third = float64(v.GPUs) / s.divisors[resource.GPUs]
	if second > first {
		first, second = second, first
	}
	if third > second {
		second, third = third, second
	}
	if second > first {
		first, second = second, first
	}
	return first, second, third
}

// addCapped adds an amount that is not negative, and stops at the greatest value.
func addCapped[T ~int64](a, b T) T {
	if a > math.MaxInt64-b {
		return math.MaxInt64
	}
	return a + b
}
