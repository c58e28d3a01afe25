// Package resource holds the resource vector and the arithmetic that Hadoop's schedulers do on it.
package resource

import (
	"fmt"
	"math"
)

// Vector is an amount of each resource type, in the scheduler's units: MB, and cores and GPUs times
// replay.resource-scale. It is a struct, not an array, so that Go keeps it in registers.
type Vector struct{ Memory, VCores, GPUs int64 }

// Type names one component of a Vector.
type Type int

// The resource types, in Hadoop's order.
const (
	Memory Type = iota
	VCores
	GPUs
	NumTypes
)

// Unlimited is above every real amount in every type.
var Unlimited = Vector{math.MaxInt64, math.MaxInt64, math.MaxInt64}

// Get returns one component.
func (v Vector) Get(t Type) int64 {
	switch t {
	case Memory:
		return v.Memory
	case VCores:
		return v.VCores
	default:
		return v.GPUs
	}
}

// With returns v with one component replaced.
func (v Vector) With(t Type, amount int64) Vector {
	switch t {
	case Memory:
		v.Memory = amount
	case VCores:
		v.VCores = amount
	default:
		v.GPUs = amount
	}
	return v
}

// Add returns v + w.
func (v Vector) Add(w Vector) Vector {
	return Vector{v.Memory + w.Memory, v.VCores + w.VCores, v.GPUs + w.GPUs}
}

// Sub returns v − w, which may be negative.
func (v Vector) Sub(w Vector) Vector {
	return Vector{v.Memory - w.Memory, v.VCores - w.VCores, v.GPUs - w.GPUs}
}

// SubFloor is Hadoop's Resources.subtractNonNegative: it raises memory and vcores to 0, but not GPUs.
func (v Vector) SubFloor(w Vector) Vector {
	return Vector{max(v.Memory-w.Memory, 0), max(v.VCores-w.VCores, 0), v.GPUs - w.GPUs}
}

// Times returns n copies of v.
func (v Vector) Times(n int64) Vector {
	return Vector{v.Memory * n, v.VCores * n, v.GPUs * n}
}

// Scale is Hadoop's Resources.multiply: each component times x, truncated.
func (v Vector) Scale(x float64) Vector {
	return Vector{Trunc(float64(v.Memory) * x), Trunc(float64(v.VCores) * x), Trunc(float64(v.GPUs) * x)}
}

// Min returns the smaller amount of each type.
func (v Vector) Min(w Vector) Vector {
	return Vector{min(v.Memory, w.Memory), min(v.VCores, w.VCores), min(v.GPUs, w.GPUs)}
}

// Max returns the greater amount of each type.
func (v Vector) Max(w Vector) Vector {
	return Vector{max(v.Memory, w.Memory), max(v.VCores, w.VCores), max(v.GPUs, w.GPUs)}
}

// Fits reports whether v is at most room in every type.
func (v Vector) Fits(room Vector) bool {
	return v.Memory <= room.Memory && v.VCores <= room.VCores && v.GPUs <= room.GPUs
}

// IsZero reports whether every component is 0.
func (v Vector) IsZero() bool { return v.Memory|v.VCores|v.GPUs == 0 }

// Share returns v's greatest fraction of total, over the types that total has, and at least 0.
func (v Vector) Share(total Vector) float64 {
	share := 0.0
	if total.Memory > 0 {
		share = Greater(float64(v.Memory)/float64(total.Memory), share)
	}
	if total.VCores > 0 {
		share = Greater(float64(v.VCores)/float64(total.VCores), share)
	}
	if total.GPUs > 0 {
		share = Greater(float64(v.GPUs)/float64(total.GPUs), share)
	}
	return share
}

// Greater is max without its care for NaN, which costs as much as a division.
func Greater(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}

func (v Vector) String() string {
	if v.GPUs == 0 {
		return fmt.Sprintf("%d MB, %d vcores", v.Memory, v.VCores)
	}
	return fmt.Sprintf("%d MB, %d vcores, %d GPUs", v.Memory, v.VCores, v.GPUs)
}

// Trunc converts as Java's (long) does: toward zero, saturating, and NaN to 0. Go leaves the last two to the processor.
func Trunc(x float64) int64 {
	switch {
	case x >= math.MaxInt64:
		return math.MaxInt64
	case x > math.MinInt64:
		return int64(x)
	case x <= math.MinInt64:
		return math.MinInt64
	default:
		return 0
	}
}
