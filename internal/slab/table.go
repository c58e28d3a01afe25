// Package slab has a table that grows without moving what is in it.
package slab

import "unsafe"

const bits = 8

// Table is items by small numbers. Unlike a slice it leaves no garbage as it grows, and pointers into it stay good.
type Table[T any] struct{ slabs [][]T }

// At returns an item below Len.
func (t *Table[T]) At(i int32) *T { return &t.slabs[i>>bits][i&(1<<bits-1)] }

// Len returns the number of items, those never used included.
func (t *Table[T]) Len() int32 { return int32(len(t.slabs)) << bits }

// Reach returns an item, after growing the table as far as it if need be.
func (t *Table[T]) Reach(i int32) *T {
	if i >= t.Len() {
		t.grow(i)
	}
	return t.At(i)
}

func (t *Table[T]) grow(i int32) {
	for i >= t.Len() {
		slab := make([]T, 1<<bits)
		// A fresh page that is read before it is written faults twice, and the second time stops every core.
		clear(unsafe.Slice((*byte)(unsafe.Pointer(&slab[0])), len(slab)*int(unsafe.Sizeof(slab[0]))))
		t.slabs = append(t.slabs, slab)
	}
}
