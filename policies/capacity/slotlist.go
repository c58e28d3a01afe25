package capacity

import "slices"

// slotList is a list of applications that changes mostly near its ends, however long it is.
type slotList struct {
	items []int32
	head  int // the items before it are room
}

func (l *slotList) all() []int32 { return l.items[l.head:] }

func (l *slotList) insert(i int, slot int32) {
	if l.head == 0 || 2*i >= len(l.all()) {
		l.items = slices.Insert(l.items, l.head+i, slot)
		return
	}
	l.head--
	copy(l.all()[:i], l.all()[1:])
	l.all()[i] = slot
}

func (l *slotList) delete(i int) {
	if 2*i >= len(l.all()) {
		l.items = slices.Delete(l.items, l.head+i, l.head+i+1)
		return
	}
	copy(l.all()[1:], l.all()[:i])
	if l.head++; l.head > 2*len(l.all()) {
		room := len(l.all()) / 2
		l.items, l.head = append(l.items[:room], l.all()...), room
	}
}
