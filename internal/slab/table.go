// Package slab has a table that grows without moving what is in it.
package slab

const bits = 8

// Table is items by small numbers. Unlike a slice it leaves no garbage as it grows, and pointers into it stay good.
type Table[T any] struct{ slabs [][]T }

// At returns an item below Len.
func (t *Table[T]) At(i int32) *T { return &t.slabs[i>>bits][i&(1<<bits-1)] }

// Len returns the number of items, those never used included.
func (t *Table[T]) Len() int32 { return int32(len(t.slabs)) << bits }

// Reach returns an item, after growing the table as far as it if need be.
func (t *Table[T]) Reach(i int32) *T {
	for i >= t.Len() {
		t.slabs = append(t.slabs, make([]T, 1<<bits))
	}
	return t.At(i)
}
