package resource

import (
	"math/rand/v2"
	"testing"
)

func TestTheShortCutInCompareAgreesWithTheShares(t *testing.T) {
	r, c := rand.New(rand.NewPCG(1, 1)), Calculator{Dominant: true}
	vector := func(from int64) Vector { return Vector{from + r.Int64N(4), from + r.Int64N(4), from + r.Int64N(4)} }
	for range 20000 {
		basis, a, b := vector(0), vector(-1), vector(-1)
		if got, want := c.Compare(basis, a, b), compareShares(basis, a, b); got != want {
			t.Fatalf("against %v, %v and %v compare as %d, want %d", basis, a, b, got, want)
		}
		if ruler := c.Ruler(basis); ruler.Less(a, b) != c.Less(basis, a, b) || ruler.Lesser(a, b) != c.Lesser(basis, a, b) {
			t.Fatalf("against %v, a ruler does not order %v and %v as its calculator does", basis, a, b)
		}
		if got, want := c.AboveZero(basis, a), compareShares(basis, a, Vector{}) > 0; got != want {
			t.Fatalf("against %v, %v is above zero: %v, want %v", basis, a, got, want)
		}
	}
}

func TestRoundingIsHadoops(t *testing.T) {
	unit := Vector{Memory: 1024, VCores: 1}
	memory, dominant := Calculator{Unit: unit}, Calculator{Dominant: true, Unit: unit}
	for name, c := range map[string]struct{ got, want Vector }{
		"memory alone gives one vcore":      {memory.Normalise(Vector{1500, 4, 0}, Unlimited), Vector{2048, 1, 0}},
		"a request is cut to the maximum":   {dominant.Normalise(Vector{2500, 0, 1}, Vector{3000, 4, 4}), Vector{3000, 1, 1}},
		"a debt is rounded toward zero":     {dominant.Down(Vector{-1500, -1, 0}), Vector{-1024, -1, 0}},
		"memory is damped to the nearest":   {memory.Damp(Vector{2, 2, 0}, 0.2), Vector{}},
		"narrowing keeps 100 × 0.07 at 7":   {dominant.Damp(Vector{100, 1, 0}, 0.07), Vector{7, 1, 0}},
		"the lesser is one of the two":      {dominant.Lesser(Vector{100, 10, 0}, Vector{10, 5, 0}, Vector{40, 1, 0}), Vector{40, 1, 0}},
		"a division by no users gives none": {dominant.DivideUp(Vector{100, 1, 0}, 0), Vector{}},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}
