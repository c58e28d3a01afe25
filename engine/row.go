package engine

import "clusterreplay/workload"

// row is the progress of one row of a job.
type row struct {
	firstAsk Ask

	left, running int32 // containers that have not completed; those of them that run
	runTime       Time
	gang          *gang
	ask           *Ask    // of the present attempt, once sent
	checkpoints   *[]Time // the work left in each container that was saved; nil if there is none
	index         int32
	stage         int32
	waitsFor      int32 // unfinished stages
	isDue         bool
	hasHosts      bool
	spec          *workload.Row
}

func (r *row) wanted() int { return int(r.left - r.running) }

// kind is the size and partition of its containers, in every attempt.
func (r *row) kind() *Request { return &r.firstAsk.Request }

type stage struct {
	rowsLeft int
	waiting  []int32 // rows
}

func (j *Job) linkStages() {
	var index map[string]int32
	for i := range j.rows {
		for _, name := range j.rows[i].spec.After {
			if index == nil {
				index = j.numberStages()
			}
			if s, ok := index[name]; ok {
				j.stages[s].waiting = append(j.stages[s].waiting, int32(i))
				j.rows[i].waitsFor++
			}
		}
	}
}

func (j *Job) numberStages() map[string]int32 {
	index := make(map[string]int32, len(j.rows))
	j.stages = make([]stage, len(j.rows))
	for i := range j.rows {
		r := &j.rows[i]
		if _, seen := index[r.spec.Stage]; !seen {
			index[r.spec.Stage] = int32(i)
		}
		r.stage = index[r.spec.Stage]
		j.stages[r.stage].rowsLeft++
	}
	return index
}
