package reservations

import (
	"clusterreplay/engine"
	"clusterreplay/reservations/plan"
	"clusterreplay/resource"
	"clusterreplay/workload"
)

// usage is what a reservation's jobs did.
type usage struct {
	held  resource.Vector // in its child queue
	since workload.Time
	used  area

	jobs, late int // late ones did not finish by their deadline, or at all
	lastFinish workload.Time
}

// area is an amount times milliseconds, in each type.
type area [resource.NumTypes]float64

func (a *area) add(amount resource.Vector, length workload.Time) {
	for t := range resource.NumTypes {
		a[t] += float64(float64(amount.Get(t)) * float64(length))
	}
}

// Watch returns a Journal that tells the system what its reservations' jobs did, and passes everything on.
func (s *System) Watch(next engine.Journal) engine.Journal { return watcher{s, next} }

type watcher struct {
	*System
	next engine.Journal
}

func (w watcher) Take(batch []engine.Record) error {
	w.byQueueLock.Lock()
	for i := range batch {
		switch record := &batch[i]; record.Kind {
		case engine.StartRecord, engine.UsageRecord:
			w.hold(record, record.Size)
		case engine.EndRecord:
			w.hold(record, record.Size.Times(-1))
		case engine.JobEndRecord:
			w.ended(record, record.Status == engine.Finished)
		case engine.RejectRecord:
			w.ended(record, false)
		default:
		}
	}
	w.byQueueLock.Unlock()
	return w.next.Take(batch)
}

func (w watcher) hold(record *engine.Record, change resource.Vector) {
	if r := w.byQueue[record.Queue]; r != nil {
		r.used.add(r.held, record.Time-r.since)
		r.held, r.since = r.held.Add(change), record.Time
	}
}

// ended holds a job of a repeating reservation to the deadline of the window in which it was submitted, or else the next.
func (w watcher) ended(record *engine.Record, finished bool) {
	r := w.byName[record.Job.Reservation]
	if r == nil {
		return
	}
	windows := plan.Request{Arrival: r.Arrival, Deadline: r.Deadline, Period: r.Period}
	if _, deadline := windows.Window(record.Job.Submit); !finished || record.Time > deadline {
		r.late++
	}
	if r.jobs++; finished {
		r.lastFinish = record.Time
	}
}
