// Package workload describes what is replayed, whatever file it came from: jobs, nodes and changes to nodes.
package workload

import (
	"math"

	"clusterreplay/resource"
)

// Time is whole milliseconds: an instant counted from the start of the trace, or a length of time.
type Time int64

// Lengths of time, and two instants that stand for none.
const (
	Second Time = 1000
	Minute      = 60 * Second
	Hour        = 60 * Minute
	Day         = 24 * Hour

	Never   Time = math.MaxInt64
	Unknown Time = math.MinInt64
)

// RoundUp returns the first multiple of period at or after t, or Never if there is none.
func RoundUp(t, period Time) Time { return Time(resource.RoundUp(int64(t), int64(period))) }

// Size is an amount in real units, with fractions of a core or GPU.
type Size struct {
	MemoryMB     int64
	VCores, GPUs float64
}

// InUnits converts to the scheduler's units, scale to a core or GPU, rounding up.
func (s Size) InUnits(scale int64) resource.Vector {
	const slack = 1e-6 // 0.07 × 1000 is a hair above 70
	units := func(x float64) int64 { return int64(math.Ceil(float64(x*float64(scale)) - slack)) }
	return resource.Vector{Memory: s.MemoryMB, VCores: units(s.VCores), GPUs: units(s.GPUs)}
}

// Job is one application of a trace. Nothing changes it once a Source has handed it out.
type Job struct {
	Name     string
	Queue    string // as the trace spells it: a full path or a leaf's name
	User     string
	Group    string
	Priority int
	Submit   Time
	AM       Size // the ApplicationMaster; zero if the job has none
	Rows     []Row

	Reservation string // the advance booking that it runs in, if any

	// What the trace says really happened, or Unknown.
	RecordedStart, RecordedFinish Time
}

// HasAM reports whether the job's first container is an ApplicationMaster.
func (j *Job) HasAM() bool { return j.AM.MemoryMB > 0 }

// Row is a group of identical containers.
type Row struct {
	Stage    string   // never empty; rows may share it
	After    []string // stages of this job that must finish first; they exist and form no cycle
	Count    int      // at least 1
	Duration Time     // 0 runs for 1 ms
	Size     Size
	Gang     bool // gang rows of a job with the same After start together
	Label    string
	Hosts    []string
}

// RunTime is how long each container of the row runs.
func (r *Row) RunTime() Time { return max(r.Duration, 1) }

// Source hands out jobs by submit time, ties in the order of their first rows.
type Source interface {
	// Next returns nil after the last job.
	Next() (*Job, error)
	Close() error
}
