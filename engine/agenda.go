package engine

// agenda is a priority queue of things due at a time, first in, first out among equal times.
//
// Many containers end in the same millisecond, so the heap holds runs of entries with one time. An entry joins
// the latest run for its time, if the small table of recent runs still has it, and otherwise starts a later one.
type agenda[T any] struct {
	heap   []agendaRun
	chunks []agendaChunk // chunk 0 is unused, so that 0 means none
	items  []T
	free   [len(chunkSizes)]int32
	runs   int64
	due    []T
	recent [1 << recentBits]recentRun
}

const recentBits = 11

// chunkSizes are for a run's first chunk and for its later ones. Most runs are short, but most entries are in long ones.
var chunkSizes = [...]int32{4, 32}

type agendaRun struct {
	at     Time
	serial int64
	first  int32
}

// agendaChunk is a part of a run: items[from:to], with room up to end.
type agendaChunk struct {
	from, to, end int32
	next          int32
	class         int32 // in chunkSizes
}

type recentRun struct {
	at   Time
	last int32
}

func (a *agenda[T]) recentFor(at Time) *recentRun {
	return &a.recent[uint64(at)*0x9E3779B97F4A7C15>>(64-recentBits)]
}

func (a *agenda[T]) add(at Time, item T) { *a.enter(at) = item }

// enter adds an entry, and returns it to be filled in.
func (a *agenda[T]) enter(at Time) *T {
	recent := a.recentFor(at)
	if recent.last == 0 || recent.at != at {
		a.runs++
		*recent = recentRun{at, a.newChunk(0)}
		a.heap = pushRun(a.heap, agendaRun{at, a.runs, recent.last})
	} else if last := recent.last; a.chunks[last].to == a.chunks[last].end {
		recent.last = a.newChunk(1)
		a.chunks[last].next = recent.last
	}
	chunk := &a.chunks[recent.last]
	chunk.to++
	return &a.items[chunk.to-1]
}

func (a *agenda[T]) newChunk(class int32) int32 {
	size := chunkSizes[class]
	if i := a.free[class]; i != 0 {
		chunk := &a.chunks[i]
		a.free[class], chunk.next, chunk.to = chunk.next, 0, chunk.from
		return i
	}
	if len(a.chunks) == 0 {
		a.chunks = append(a.chunks, agendaChunk{})
	}
	from := int32(len(a.items))
	a.items = append(a.items, make([]T, size)...)
	a.chunks = append(a.chunks, agendaChunk{from: from, to: from, end: from + size, class: class})
	return int32(len(a.chunks) - 1)
}

// next returns the time of the first entry, or Never.
func (a *agenda[T]) next() Time {
	if len(a.heap) == 0 {
		return Never
	}
	return a.heap[0].at
}

// popDue removes some of the first entries that are due by now. They are good until the next call.
func (a *agenda[T]) popDue(now Time) []T {
	const enough = 32
	for a.due = a.due[:0]; len(a.due) < enough && a.next() <= now; {
		run := &a.heap[0]
		i := run.first
		chunk := &a.chunks[i]
		a.due = append(a.due, a.items[chunk.from:chunk.to]...)
		run.first, chunk.next, a.free[chunk.class] = chunk.next, a.free[chunk.class], i
		if run.first == 0 {
			if recent := a.recentFor(run.at); recent.last == i {
				recent.last = 0
			}
			a.heap = popRun(a.heap)
		}
	}
	return a.due
}

func (r agendaRun) before(other agendaRun) bool {
	return r.at < other.at || (r.at == other.at && r.serial < other.serial)
}

// pushRun and popRun are a heap of values: container/heap would allocate for each.
func pushRun(heap []agendaRun, run agendaRun) []agendaRun {
	heap = append(heap, run)
	i := len(heap) - 1
	for ; i > 0 && run.before(heap[(i-1)/2]); i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i] = run
	return heap
}

func popRun(heap []agendaRun) []agendaRun {
	n := len(heap) - 1
	run, i := heap[n], 0
	for child := 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && heap[child+1].before(heap[child]) {
			child++
		}
		if !heap[child].before(run) {
			break
		}
		heap[i] = heap[child]
	}
	heap[i] = run
	return heap[:n]
}
