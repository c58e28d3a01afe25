package capacity

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestASlotListKeepsItsOrderAndLetsGoOfItsRoom(t *testing.T) {
	var list slotList
	var want []int32
	d := dice{rand.New(rand.NewPCG(1, 2))}
	for slot := range int32(5000) {
		if len(want) < 40 && (len(want) == 0 || d.chance(55)) {
			i := oneOf(d, d.IntN(len(want)+1), len(want))
			list.insert(i, slot)
			want = slices.Insert(want, i, slot)
		} else {
			i := oneOf(d, d.IntN(len(want)), 0)
			list.delete(i)
			want = slices.Delete(want, i, i+1)
		}
		if !slices.Equal(list.all(), want) || len(list.items) > 120 {
			t.Fatalf("it has %v in %d items, want %v", list.all(), len(list.items), want)
		}
	}
}
