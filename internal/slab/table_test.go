package slab_test

import (
	"testing"

	"clusterreplay/internal/slab"
)

func TestItemsStayWhereTheyAreAsTheTableGrows(t *testing.T) {
	var table slab.Table[int32]
	first := table.Reach(0)
	if far := table.Reach(5000); *far != 0 || table.Len() <= 5000 {
		t.Fatalf("item 5000 is %d, in a table of %d", *far, table.Len())
	}
	for i := range table.Len() {
		*table.At(i) = i + 1
	}
	for i := range table.Len() {
		if got := *table.Reach(i); got != i+1 {
			t.Fatalf("item %d is %d", i, got)
		}
	}
	if first != table.At(0) {
		t.Error("the first item has moved")
	}
}
