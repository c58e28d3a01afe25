package runnable

import (
	"container/heap"
	"container/list"

	"clusterreplay/engine"
)

// admitAfter follows updateRunnabilityOnAppRemoval: only the applications behind a limit that gone had filled can start now.
func (l *Limiter) admitAfter(gone *engine.App, leaf *engine.Queue) {
	if len(l.waiting) == 0 {
		return
	}
	lists := &l.lists
	*lists = (*lists)[:0]
	var queue, user *quota // the limits that were full
	if highest := l.highestFreed(leaf); highest != nil {
		queue = l.ofQueue(highest)
		l.gather(highest, lists)
	}
	if own := l.ofUser(gone); own.running == own.limit-1 {
		user = own
		lists.add(own.waiting.Front(), own)
	}
	hasRoom := func(q *quota) bool { return q != nil && !q.full() }
	var admitted []*engine.App
	for len(*lists) > 0 && (*lists)[0].next != nil && (hasRoom(queue) || hasRoom(user)) {
		at := heap.Pop(lists).(cursor)
		if at.owner != user && !hasRoom(queue) {
			continue // only the user's list is left in play, so the order of ties no longer matters
		}
		lists.add(at.next.Next(), at.owner)
		// An application in two lists fills both limits, so it cannot be admitted twice.
		if app := at.next.Value.(*engine.App); l.obstacle(app) == nil {
			l.count(app, app.Queue, +1)
			admitted = append(admitted, app)
		}
	}
	for _, app := range admitted {
		l.stopWaiting(app, app.Queue)
		l.cluster.Hold(app, "")
		l.Admit(app)
	}
}

// highestFreed returns the highest queue from a leaf up that has one place left, or nil.
func (l *Limiter) highestFreed(leaf *engine.Queue) (highest *engine.Queue) {
	for q := leaf; q != nil; q = q.Parent {
		if own := l.ofQueue(q); own.running == own.limit-1 {
			highest = q
		}
	}
	return highest
}

// gather pushes empty lists too: they shape the heap, which decides among equal start times.
func (l *Limiter) gather(q *engine.Queue, lists *byStart) {
	own := l.ofQueue(q)
	if own.full() {
		return
	}
	if q.Leaf {
		lists.add(own.waiting.Front(), own)
	}
	for _, child := range q.Children {
		l.gather(child, lists)
	}
}

// cursor is the rest of one list of waiting applications.
type cursor struct {
	next  *list.Element
	owner *quota
	start engine.Time // of next
}

// byStart is Hadoop's MultiListStartTimeIterator. container/heap breaks ties as Java's PriorityQueue does.
type byStart []cursor

// add is heap.Push without its allocation.
func (h *byStart) add(next *list.Element, owner *quota) {
	if *h = append(*h, cursor{next, owner, engine.Never}); next != nil {
		(*h)[len(*h)-1].start = next.Value.(*engine.App).Start
		heap.Fix(h, len(*h)-1)
	}
}

func (h *byStart) Len() int           { return len(*h) }
func (h *byStart) Less(i, j int) bool { return (*h)[i].start < (*h)[j].start }
func (h *byStart) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *byStart) Push(item any)      { *h = append(*h, item.(cursor)) }

func (h *byStart) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
