// Package ranking keeps applications in order while their ranks change. It is the hottest code of a replay, so it holds
// no pointers and calls through no interface, as container/heap would.
package ranking

import "iter"

// Entry is a member of a Line. Members are small numbers.
type Entry struct {
	Key
	Member int32
}

const gap = -1 // in place of a member that has left the queue

// Places says where members stand, in Lines of which each member is in one at most. It lies apart from
// the applications so that moving an entry does not bring one into the cache.
type Places struct {
	at []int32 // 0: nowhere; otherwise 1 + its index in the heap, or −1 − its index in the queue
}

// Grow makes room for the members below this number.
func (p *Places) Grow(members int) {
	if missing := members - len(p.at); missing > 0 {
		p.at = append(p.at, make([]int32, missing)...)
	}
}

// Has reports whether a member is in one of the Lines.
func (p *Places) Has(member int32) bool { return p.at[member] != 0 }

// Line is members in the order of their keys. Most of a backlog joins in order and waits, so beside the heap
// there is a queue, in which joining and leaving cost nothing.
type Line struct {
	heap   []Entry
	places *Places
	count  int32
	head   int32   // in queue; neither it nor the last entry is a gap
	queue  []Entry // by rising key
}

// NewLine returns an empty Line.
func NewLine(places *Places) Line { return Line{places: places} }

// Use gives an empty Line, such as the zero one, its Places.
func (l *Line) Use(places *Places) { l.places = places }

// Len returns the number of members.
func (l *Line) Len() int { return int(l.count) }

// IsEmpty reports whether there is no member.
func (l *Line) IsEmpty() bool { return l.count == 0 }

// Room returns for how many members it holds on to memory.
func (l *Line) Room() int { return cap(l.heap) + cap(l.queue) }

// First returns the entry with the least key, which is good until the next change. The line must not be empty.
func (l *Line) First() *Entry {
	if len(l.queue) == 0 {
		return &l.heap[0]
	}
	if head := &l.queue[l.head]; len(l.heap) == 0 || head.Before(l.heap[0].Key) {
		return head
	}
	return &l.heap[0]
}

// Put adds a member or changes its key.
func (l *Line) Put(member int32, key Key) {
	switch at := l.places.at[member]; {
	case at > 0:
		settle(l.heap, l.places.at, int(at-1), member, key)
		return
	case at < 0:
		if l.queue[^at].Key == key {
			return
		}
		l.dequeue(^at)
	default:
		l.count++
	}
	l.heap = append(l.heap, Entry{})
	settle(l.heap, l.places.at, len(l.heap)-1, member, key)
}

// Enqueue is Put for a member that is likely to keep its key, and to come after the others that were enqueued.
func (l *Line) Enqueue(member int32, key Key) {
	if n := len(l.queue); l.places.at[member] != 0 || (n > 0 && key.Before(l.queue[n-1].Key)) {
		l.Put(member, key)
		return
	}
	l.places.at[member], l.queue = ^int32(len(l.queue)), append(l.queue, Entry{key, member})
	l.count++
}

// Remove takes a member out, if it is in.
func (l *Line) Remove(member int32) {
	if l.places.at[member] != 0 {
		l.remove(member)
	}
}

func (l *Line) remove(member int32) {
	at := l.places.at[member]
	l.places.at[member] = 0
	if l.count--; at < 0 {
		l.dequeue(^at)
		return
	}
	end := len(l.heap) - 1
	last := l.heap[end]
	if l.heap = l.heap[:end]; int(at) <= end {
		settle(l.heap, l.places.at, int(at-1), last.Member, last.Key)
	}
}

// Clear takes all members out.
func (l *Line) Clear() {
	for _, part := range [...][]Entry{l.heap, l.queue} {
		for i := range part {
			if member := part[i].Member; member != gap {
				l.places.at[member] = 0
			}
		}
	}
	l.heap, l.queue, l.head, l.count = l.heap[:0], l.queue[:0], 0, 0
}

func (l *Line) dequeue(i int32) {
	queue := l.queue
	queue[i].Member = gap
	for len(queue) > int(l.head) && queue[len(queue)-1].Member == gap {
		queue = queue[:len(queue)-1]
	}
	if len(queue) == int(l.head) {
		l.queue, l.head = queue[:0], 0
		return
	}
	for queue[l.head].Member == gap {
		l.head++
	}
	const slack = 32
	if l.queue = queue; len(queue) > 2*(l.Len()-len(l.heap))+slack {
		l.closeGaps()
	}
}

func (l *Line) closeGaps() {
	kept := l.queue[:0]
	for _, e := range l.queue[l.head:] {
		if e.Member != gap {
			l.places.at[e.Member], kept = ^int32(len(kept)), append(kept, e)
		}
	}
	l.queue, l.head = kept, 0
}

// Behind yields the entries that come directly behind a member: all others that do are behind one of these. So a walk
// that starts with First, and always takes the least of the entries that it has been given, goes through the line in order.
func (l *Line) Behind(member int32) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		inHeap, inQueue := l.behind(member)
		for i := 0; i < len(inHeap) || inQueue != nil; i++ {
			next := inQueue
			if i < len(inHeap) {
				next = &inHeap[i]
			} else {
				inQueue = nil
			}
			if !yield(next) {
				return
			}
		}
	}
}

func (l *Line) behind(member int32) (inHeap []Entry, inQueue *Entry) {
	at := l.places.at[member]
	if at > 0 {
		if at == 1 && len(l.queue) > 0 && l.First().Member == member {
			inQueue = &l.queue[l.head]
		}
		first := arity*int(at-1) + 1
		return l.heap[min(first, len(l.heap)):min(first+arity, len(l.heap))], inQueue
	}
	if len(l.heap) > 0 && l.First().Member == member {
		inHeap = l.heap[:1]
	}
	for i := int(^at) + 1; i < len(l.queue); i++ {
		if l.queue[i].Member != gap {
			return inHeap, &l.queue[i]
		}
	}
	return inHeap, nil
}
