package resource

import (
	"cmp"
	"math"
)

// Calculator compares and rounds amounts as the Capacity Scheduler does. Methods that take a basis
// weigh the types by their share of it, and leave out those that it lacks.
type Calculator struct {
	// Dominant is DominantResourceCalculator. Otherwise it is DefaultResourceCalculator, which sees only memory.
	Dominant bool
	// HasGPUs says that the third type is declared, whether or not any node has it.
	HasGPUs bool
	// Unit is the minimum allocation, and the step of rounding.
	Unit Vector
}

// Fits reports whether size fits room.
func (c *Calculator) Fits(size, room Vector) bool {
	return size.Memory <= room.Memory && (!c.Dominant || (size.VCores <= room.VCores && size.GPUs <= room.GPUs))
}

// AnyPositive reports whether some type that counts is above 0.
func (c *Calculator) AnyPositive(v Vector) bool {
	return v.Memory > 0 || (c.Dominant && (v.VCores > 0 || v.GPUs > 0))
}

// AllPositive reports whether every type that counts is above 0.
func (c *Calculator) AllPositive(v Vector) bool {
	return v.Memory > 0 && (!c.Dominant || (v.VCores > 0 && (v.GPUs > 0 || !c.HasGPUs)))
}

// Compare orders two amounts by their shares of the basis, sorted from the greatest down.
func (c *Calculator) Compare(basis, a, b Vector) int {
	if !c.Dominant {
		return cmp.Compare(a.Memory, b.Memory)
	}
	// Mostly one amount is no greater in any type, which settles it without a division.
	if basis.Memory > 0 && basis.VCores > 0 && (basis.GPUs > 0 || a.GPUs == b.GPUs) {
		switch below, above := a.Fits(b), b.Fits(a); {
		case below && above:
			return 0
		case below:
			return -1
		case above:
			return +1
		}
	}
	return compareShares(basis, a, b)
}

func compareShares(basis, a, b Vector) int {
	if basis.IsZero() {
		switch below, above := a.Fits(b), b.Fits(a); {
		case below == above:
			return 0
		case below:
			return -1
		default:
			return +1
		}
	}
	a1, a2, a3 := sortedShares(a, basis)
	b1, b2, b3 := sortedShares(b, basis)
	if a1 == b1 {
		if a1, b1 = a2, b2; a1 == b1 {
			a1, b1 = a3, b3
		}
	}
	return cmp.Compare(a1, b1)
}

func sortedShares(v, basis Vector) (first, second, third float64) {
	first, second, third = shareOf(v.Memory, basis.Memory), shareOf(v.VCores, basis.VCores), shareOf(v.GPUs, basis.GPUs)
	if second > first {
		first, second = second, first
	}
	if third > second {
		if second, third = third, second; second > first {
			first, second = second, first
		}
	}
	return first, second, third
}

func shareOf(amount, total int64) float64 {
	if total == 0 {
		return -math.MaxFloat64 // last, and the same on both sides
	}
	return float64(amount) / float64(total)
}

// Less reports whether a comes before b by Compare.
func (c *Calculator) Less(basis, a, b Vector) bool { return c.Compare(basis, a, b) < 0 }

// AboveZero reports whether v comes after the zero vector by Compare.
func (c *Calculator) AboveZero(basis, v Vector) bool {
	return (v.Memory > 0 && basis.Memory > 0) || (!v.IsZero() && c.Compare(basis, v, Vector{}) > 0)
}

// Lesser returns one of the two whole, and a on a tie.
func (c *Calculator) Lesser(basis, a, b Vector) Vector {
	if c.Compare(basis, a, b) <= 0 {
		return a
	}
	return b
}

// Greater returns one of the two whole, and a on a tie.
func (c *Calculator) Greater(basis, a, b Vector) Vector {
	if c.Compare(basis, a, b) >= 0 {
		return a
	}
	return b
}

// Ruler is a Calculator with one basis, for the comparisons that are made most often.
type Ruler struct {
	calc  Calculator
	basis Vector
	plain bool // both memory and cores count
}

// Ruler binds the Calculator to a basis.
func (c *Calculator) Ruler(basis Vector) Ruler {
	return Ruler{*c, basis, c.Dominant && basis.Memory > 0 && basis.VCores > 0}
}

// Less is Calculator.Less. Mostly one amount is ahead in both memory and cores, which settles it.
func (r *Ruler) Less(a, b Vector) bool {
	if r.plain && a.GPUs == b.GPUs {
		if a.Memory >= b.Memory && a.VCores >= b.VCores {
			return false
		}
		if a.Memory <= b.Memory && a.VCores <= b.VCores {
			return true
		}
	}
	return r.calc.Compare(r.basis, a, b) < 0
}

// Lesser is Calculator.Lesser.
func (r *Ruler) Lesser(a, b Vector) Vector {
	if r.Less(b, a) {
		return b
	}
	return a
}

// Ratio returns the greatest quotient a / b over the types that count, in float32, with 0 / 0 as 0.
func (c *Calculator) Ratio(a, b Vector) float32 {
	ratio := quotient(a.Memory, b.Memory)
	if c.Dominant {
		if r := quotient(a.VCores, b.VCores); r > ratio {
			ratio = r
		}
		if r := quotient(a.GPUs, b.GPUs); r > ratio {
			ratio = r
		}
	}
	return ratio
}

func quotient(a, b int64) float32 {
	if a|b == 0 {
		return 0
	}
	return float32(a) / float32(b)
}

// Divide returns a's dominant share of the basis over b's.
func (c *Calculator) Divide(basis, a, b Vector) float32 {
	return c.DivideBy(basis, a, c.Divisor(basis, b))
}

// Divisor is the half of a Divide that depends on b, for one that is used again and again.
type Divisor float64

// Divisor prepares b for DivideBy with the same basis.
func (c *Calculator) Divisor(basis, b Vector) Divisor {
	if !c.Dominant {
		return Divisor(b.Memory)
	}
	return Divisor(b.Share(basis))
}

// DivideBy finishes a Divide.
func (c *Calculator) DivideBy(basis, a Vector, b Divisor) float32 {
	if !c.Dominant {
		return quotient(a.Memory, int64(b))
	}
	return float32(a.Share(basis) / float64(b))
}
