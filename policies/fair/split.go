package fair

import (
	"cmp"
	"math"
	"math/bits"

	"clusterreplay/resource"
	"clusterreplay/settings/fairfile"
)

// claim is a number of members that are alike, in a split.
type claim struct {
	members  int64
	weight   float32
	min, max resource.Vector
	part     resource.Vector // the result, for each of them
}

// freeClaim is a claim on one type whose part depends on the ratio.
type freeClaim struct {
	*claim
	weight, min, max float64
}

// splitter holds the lists that a split needs, so that none is allocated.
type splitter struct {
	claims           []*claim
	free             []freeClaim
	weights, members float64 // of the free claims; weights is 0 if any has a bound
}

// halvings is ComputeFairShares.COMPUTE_FAIR_SHARES_ITERATIONS.
const halvings = 25

// split is SchedulingPolicy.computeShares: drf splits each type by itself, and fair only memory. Demand plays no part.
func (s *splitter) split(order fairfile.Order, amount resource.Vector, claims []*claim) {
	s.splitType(resource.Memory, amount.Memory, claims)
	if order == fairfile.DRF {
		s.splitType(resource.VCores, amount.VCores, claims)
		s.splitType(resource.GPUs, amount.GPUs, claims)
	}
}

// splitType is ComputeFairShares.computeSharesInternal. The parts may add up to more than the amount.
func (s *splitter) splitType(t resource.Type, amount int64, claims []*claim) {
	var fixed, ceiling int64
	s.free = s.free[:0]
	for _, c := range claims {
		switch least, most := c.min.Get(t), c.max.Get(t); {
		case most <= 0:
			c.part = c.part.With(t, 0)
		case c.weight <= 0:
			c.part, fixed = c.part.With(t, least), addCapped(fixed, timesCapped(least, c.members))
		default:
			s.free = append(s.free, freeClaim{c, float64(c.weight), float64(least), float64(most)})
			ceiling = addCapped(ceiling, timesCapped(most, c.members))
		}
	}
	s.weighFree()
	ratio := s.findRatio(min(max(amount-fixed, 0), ceiling))
	for i := range s.free {
		c := &s.free[i]
		c.part = c.part.With(t, c.partAt(ratio))
	}
}

func (s *splitter) weighFree() {
	s.weights, s.members = 0, 0
	for i := range s.free {
		c := &s.free[i]
		if c.min > 0 || c.max < math.MaxInt64 {
			s.weights = 0
			return
		}
		s.weights, s.members = s.weights+float64(c.weight*float64(c.members)), s.members+float64(c.members)
	}
}

// findRatio keeps Hadoop's search step for step, since a formula would round otherwise.
func (s *splitter) findRatio(goal int64) float64 {
	left, right := 0.0, 1.0
	for s.compareSum(right, goal) < 0 && !math.IsInf(right, 1) {
		right *= 2
	}
	for range halvings {
		mid := (left + right) / 2
		switch s.compareSum(mid, goal) {
		case 0:
			return mid
		case -1:
			left = mid
		default:
			right = mid
		}
	}
	return right
}

// compareSum compares the sum of the parts at a ratio with the goal. Without bounds, each member loses
// less than 1 to rounding, which settles most steps of the search with no sum.
func (s *splitter) compareSum(ratio float64, goal int64) int {
	const slack = 1 + 1e-6 // for the errors of floats
	if unrounded := s.weights * ratio; s.weights > 0 && unrounded*slack < float64(goal) {
		return -1
	} else if unrounded > (float64(goal)+s.members)*slack && goal < math.MaxInt64 {
		return +1
	}
	var sum int64
	for i := range s.free {
		c := &s.free[i]
		sum = addCapped(sum, timesCapped(c.partAt(ratio), c.members))
	}
	return cmp.Compare(sum, goal)
}

func (c *freeClaim) partAt(ratio float64) int64 {
	part := resource.Greater(c.weight*ratio, c.min)
	if part > c.max {
		part = c.max
	}
	return resource.Trunc(part)
}

// splitEqually returns the part of each of n members that have weight 1 and no bounds.
func (s *splitter) splitEqually(order fairfile.Order, amount resource.Vector, n int64) resource.Vector {
	part := resource.Vector{Memory: s.equalPart(amount.Memory, n)}
	if order == fairfile.DRF {
		part.VCores, part.GPUs = s.equalPart(amount.VCores, n), s.equalPart(amount.GPUs, n)
	}
	return part
}

// equalPart needs no search up to 2^halvings: the halvings then reach every whole number, and so end on the first that is enough.
func (s *splitter) equalPart(amount, n int64) int64 {
	if amount <= n<<halvings {
		return (amount + n - 1) / n
	}
	all := claim{members: n, weight: 1, max: resource.Unlimited}
	s.splitType(resource.Memory, amount, []*claim{&all})
	return all.part.Memory
}

func timesCapped(amount, n int64) int64 {
	if high, low := bits.Mul64(uint64(amount), uint64(n)); high == 0 && low <= math.MaxInt64 {
		return int64(low)
	}
	return math.MaxInt64
}
