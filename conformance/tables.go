package conformance

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"clusterreplay/engine"
	"clusterreplay/workload"
)

// Row is a line of one of the oracle's tables, by column.
type Row map[string]string

// Tables are the decisions of one run: containers in the order of granting, and jobs in the order of submission.
type Tables struct {
	Containers, Jobs []Row
	CutAtMS          int64 // if above 0, they hold only what happened before this time
}

// Expected reads Hadoop's tables.
func (c *Case) Expected() (t Tables, err error) {
	note, err := c.Note()
	if t.CutAtMS = note.CutAtMS; err != nil {
		return t, err
	}
	if t.Containers, err = ReadRows(filepath.Join(c.Dir, expectedDir, "containers.csv")); err != nil {
		return t, err
	}
	t.Jobs, err = ReadRows(filepath.Join(c.Dir, expectedDir, "jobs.csv"))
	return t, err
}

// ReadRows reads a CSV file with a header.
func ReadRows(path string) ([]Row, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	lines, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(lines) == 0 {
		return nil, fmt.Errorf("%s is empty; record the case again", path)
	}
	rows := make([]Row, len(lines)-1)
	for i, cells := range lines[1:] {
		rows[i] = Row{}
		for j, column := range lines[0] {
			rows[i][column] = cells[j]
		}
	}
	return rows, nil
}

// tabulator is a Journal that makes the oracle's tables.
type tabulator struct {
	Tables
	queues, nodes map[int]string
	jobs          map[*workload.Job]Row
	preempted     map[*workload.Job]int
}

func newTabulator() *tabulator {
	return &tabulator{queues: map[int]string{}, nodes: map[int]string{}, jobs: map[*workload.Job]Row{}, preempted: map[*workload.Job]int{}}
}

func (t *tabulator) Take(batch []engine.Record) error {
	for i := range batch {
		t.take(&batch[i])
	}
	return nil
}

func (t *tabulator) take(r *engine.Record) {
	now := func() string { return strconv.FormatInt(int64(r.Time), 10) }
	switch r.Kind {
	case engine.QueueRecord:
		if r.Spec != nil {
			t.queues[int(r.Queue)] = r.Spec.Path
		}
	case engine.NodeRecord:
		t.nodes[int(r.Node)] = r.Text
	case engine.SubmitRecord, engine.RejectRecord:
		job := Row{"job": r.Job.Name, "submit_ms": now(), "preempted_containers": "0"}
		if t.Jobs, t.jobs[r.Job] = append(t.Jobs, job), job; r.Kind == engine.RejectRecord {
			job["status"], job["reason"] = engine.Rejected.String(), r.Text
		} else {
			job["queue"] = t.queues[int(r.Queue)]
		}
	case engine.JobEndRecord:
		job := t.jobs[r.Job]
		if job["status"], job["reason"] = r.Status.String(), r.Text; r.Status == engine.Finished {
			job["finish_ms"] = now()
		}
	case engine.StartRecord:
		k := Row{"job": r.Job.Name, "attempt": strconv.Itoa(int(r.Attempt)), "is_am": "true", "node": t.nodes[int(r.Node)], "start_ms": now()}
		if r.Row != engine.AMRow {
			k["stage"], k["is_am"] = r.Job.Rows[r.Row].Stage, "false"
		}
		if t.Containers = append(t.Containers, k); t.jobs[r.Job]["start_ms"] == "" {
			t.jobs[r.Job]["start_ms"] = now()
		}
	case engine.PreemptionRecord:
		if r.Action == engine.ActionWarned && r.Order >= 0 && t.Containers[r.Order]["warned_ms"] == "" {
			t.Containers[r.Order]["warned_ms"], t.Containers[r.Order]["rule"] = now(), r.Text
		}
	case engine.EndRecord:
		k := t.Containers[r.Order]
		if k["end_ms"], k["outcome"] = now(), r.Outcome.String(); r.Outcome == engine.Preempted {
			t.preempted[r.Job]++
			t.jobs[r.Job]["preempted_containers"] = strconv.Itoa(t.preempted[r.Job])
		}
	}
}
