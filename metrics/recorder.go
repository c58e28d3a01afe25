package metrics

import (
	"cmp"
	"errors"

	"clusterreplay/engine"
)

// Recorder is the engine.Journal that measures a run and writes its tables.
type Recorder struct {
	run    *run
	closed bool
}

// NewRecorder starts the tables of one run in a folder that exists. Close or Abort must follow.
func NewRecorder(dir string, options Options) (*Recorder, error) {
	if options.Tree == nil {
		return nil, errors.New("metrics: Options.Tree is not set")
	}
	if err := options.Check(); err != nil {
		return nil, err
	}
	options.fillDefaults()
	r := &Recorder{run: newRun(dir, options)}
	if err := r.run.out.err(); err != nil {
		return nil, cmp.Or(err, r.run.out.close(true))
	}
	return r, nil
}

// Take implements engine.Journal. It fails once a table could not be written.
func (r *Recorder) Take(records []engine.Record) error {
	for i := range records {
		r.run.apply(&records[i])
	}
	return r.run.out.err()
}

// stop reports whether this was the first call.
func (r *Recorder) stop() (first bool) {
	first, r.closed = !r.closed, true
	return first
}

// Close finishes the tables of a run that stopped at end, and returns its figures.
// With partial, each table is marked as being of a run that was cut short.
func (r *Recorder) Close(end Time, partial bool) (*Result, error) {
	if !r.stop() {
		return nil, errors.New("metrics: the recorder is closed")
	}
	result, err := r.run.finish(end)
	if err = cmp.Or(err, r.run.out.close(partial)); err != nil {
		return nil, err
	}
	return result, nil
}

// Abort gives up on a run that failed, and leaves its tables incomplete. After Close it does nothing.
func (r *Recorder) Abort() {
	if r.stop() {
		_ = r.run.out.close(true) // the run's own error is the one to report
	}
}
