package engine

import (
	"slices"
	"sync/atomic"

	"clusterreplay/internal/slab"
	"clusterreplay/queues"
	"clusterreplay/workload"
)

// pagesAhead is how far the engine may run ahead of its Journal, as it does while a batch of rows is written.
const pagesAhead = 12

// transcriber turns pages of shorthand into a Journal's records, on a goroutine of its own.
type transcriber struct {
	journal        Journal
	written, blank chan *page // nil for a Builder's, which has no goroutine
	done           chan struct{}
	err            atomic.Pointer[error]

	jobs       slab.Table[knownJob]       // by slot
	containers slab.Table[knownContainer] // by Slot
	granted    int64
	prefetched int64
	records    [128]Record // few enough to stay in the nearest cache
}

type knownJob struct {
	spec  *workload.Job
	queue queues.ID
}

type knownContainer struct {
	startNote
	start Time
	order int64
}

// openJournal drops what has been recorded so far. closeJournal must follow.
func (c *Cluster) openJournal(journal Journal) {
	if c.page.clear(); journal == nil {
		return
	}
	t := &transcriber{journal: journal, written: make(chan *page, pagesAhead), blank: make(chan *page, pagesAhead+2), done: make(chan struct{})}
	c.transcriber = t
	go t.work()
}

func (c *Cluster) turnPage() {
	t := c.transcriber
	switch {
	case t == nil:
		c.page.clear()
	case t.written == nil:
		t.read(&c.page)
	default:
		next := t.blankPage()
		c.page, *next = *next, c.page
		t.written <- next
	}
}

func (t *transcriber) blankPage() *page {
	select {
	case p := <-t.blank:
		return p
	default:
		return new(page)
	}
}

// journalErr returns the Journal's error, if it has given one so far.
func (c *Cluster) journalErr() error {
	if t := c.transcriber; t != nil && t.err.Load() != nil {
		return *t.err.Load()
	}
	return nil
}

// closeJournal waits until the Journal has taken every record.
func (c *Cluster) closeJournal() error {
	if c.transcriber == nil {
		return nil
	}
	defer func() { c.transcriber = nil }()
	c.turnPage()
	close(c.transcriber.written)
	<-c.transcriber.done
	return c.journalErr()
}

func (t *transcriber) work() {
	defer close(t.done)
	for p := range t.written {
		t.read(p)
		select {
		case t.blank <- p:
		default:
		}
	}
}

// read leaves the page blank.
func (t *transcriber) read(p *page) {
	rest := *p
	for steps := range slices.Chunk(p.steps, len(t.records)) {
		if t.err.Load() != nil {
			break
		}
		if err := t.journal.Take(t.transcribe(steps, &rest)); err != nil {
			t.err.Store(new(err))
		}
	}
	p.clear()
}

// transcribe takes from the page's lists what the steps need.
func (t *transcriber) transcribe(steps []step, from *page) []Record {
	sum := int64(0)
	for _, s := range steps { // see prefetch.go
		sum += t.containers.Reach(int32(s.slot)).order
	}
	t.prefetched = sum
	for i := range steps {
		s, r := &steps[i], &t.records[i]
		r.Kind, r.Time, r.Partition = s.kind, s.time, s.partition
		switch s.kind {
		case StartRecord:
			t.started(s, take(&from.starts))
			r.Asked = t.describe(r, s.slot).asked
		case EndRecord:
			t.describe(r, s.slot)
			if r.Outcome, r.WorkStart, r.Lost, r.Slowed = Outcome(s.detail), r.Start, 0, 0; r.Outcome != Completed {
				r.Lost = r.Time - r.Start
			}
		case PreemptionRecord:
			t.describe(r, s.slot)
			reason := take(&from.reasons)
			if r.Action, r.Text, r.For, r.Lost = Action(s.detail), reason.rule, reason.gainer, 0; r.Action == ActionKilled {
				r.Lost = r.Time - r.Start
			}
		case PendingRecord:
			pending := take(&from.pending)
			r.Queue, r.Size, r.Count = pending.queue, pending.size, pending.count
		default:
			if *r = *take(&from.full); r.Kind == SubmitRecord || r.Kind == MoveRecord || r.Kind == JobEndRecord {
				t.follow(r)
			}
		}
	}
	return t.records[:len(steps)]
}

func take[T any](list *[]T) *T {
	first := &(*list)[0]
	*list = (*list)[1:]
	return first
}

func (t *transcriber) follow(r *Record) {
	job := t.jobs.Reach(r.JobSlot)
	if job.spec, job.queue = r.Job, r.Queue; r.Kind == JobEndRecord {
		job.spec = nil
	}
}

func (t *transcriber) started(s *step, note *startNote) {
	k := t.containers.At(int32(s.slot))
	k.startNote, k.start, k.order = *note, s.time, t.granted
	t.granted++
}

func (t *transcriber) describe(r *Record, slot Slot) *knownContainer {
	k := t.containers.At(int32(slot))
	job := t.jobs.At(k.job)
	r.Job, r.JobSlot, r.Queue = job.spec, k.job, job.queue
	r.Row, r.Attempt, r.Order, r.Node, r.Size, r.Start = k.row, k.attempt, k.order, k.node, k.size, k.start
	return k
}
