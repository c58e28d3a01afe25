package snapshot

import (
	"clusterreplay/engine"
	"clusterreplay/queues"
	"clusterreplay/resource"
)

// Decision is a policy's answer to a Snapshot.
type Decision struct {
	Rounds []*Round
	// Notes say in words why less happens than one might expect, such as preemption being off.
	Notes []string

	snapshot *Snapshot
}

// Round is what happens at one time.
type Round struct {
	Time   engine.Time
	Steps  []Step
	Apps   map[string]*AppState // by id; all are present
	Plans  []Plan               // capacity: one for each queue and partition
	Shares []Shares             // fair: one for each queue
}

// Step is one action on a run of like containers.
type Step struct {
	Action engine.Action
	Count  int
	Victim
	Rule string
	For  string // the queue that is meant to gain, if known
}

// Victim is what the containers of a Step have in common.
type Victim struct {
	App, Queue, Node string
	Size             resource.Vector
	IsAM             bool
}

// AppState is an application at the end of a round.
type AppState struct {
	Starved           bool // for the policy to set
	Granted, Reserved int
}

// Plan is the capacity monitor's view of one queue in one partition.
type Plan struct {
	Queue, Partition                   string
	Guaranteed, Used, Pending          resource.Vector
	Ideal, Owed                        resource.Vector
	UntouchableExtra, PreemptableExtra resource.Vector
}

// Shares is the fair update's view of one queue.
type Shares struct {
	Queue                      string
	Minimum, Used, Demand      resource.Vector
	FairShare, SteadyFairShare resource.Vector
	Starved                    bool
}

// BeginRound moves the clock, and returns the Round for the policy to fill in.
func (st *Stage) BeginRound(now engine.Time) *Round {
	st.SetTime(now)
	round := &Round{Time: now, Apps: map[string]*AppState{}}
	for _, app := range st.Apps {
		round.Apps[app.Job.Spec.Name] = &AppState{}
	}
	st.Decision.Rounds = append(st.Decision.Rounds, round)
	return round
}

// Note adds an action that did not go through the Cluster's Warn or Evict: one that is decided while the
// cluster stands still, or a reservation that is cancelled.
func (r *Round) Note(action engine.Action, k *engine.Container, why engine.Why) {
	step := Step{Action: action, Rule: why.Rule, Victim: Victim{App: k.App.Job.Spec.Name, Queue: k.App.Queue.Path, Size: k.Size, IsAM: k.IsAM}}
	if k.Node != nil {
		step.Node = k.Node.Name
	}
	if why.For != nil {
		step.For = why.For.Path
	}
	r.add(step)
}

func (r *Round) add(step Step) {
	if n := len(r.Steps); n > 0 {
		last := &r.Steps[n-1]
		if step.Count = last.Count; step == *last {
			last.Count++
			return
		}
	}
	step.Count = 1
	r.Steps = append(r.Steps, step)
}

// EndRound adds what went through Warn and Evict since the last round, and counts what each application holds.
func (st *Stage) EndRound(round *Round) {
	c := st.Cluster
	for _, r := range st.Records() {
		if r.Kind != engine.PreemptionRecord {
			continue
		}
		step := Step{Action: r.Action, Rule: r.Text, Victim: Victim{App: r.Job.Name, Queue: c.Queues[r.Queue].Path, Size: r.Size, IsAM: r.Row == engine.AMRow}}
		if r.Node != engine.NoNode {
			step.Node = c.Nodes[r.Node].Name
		}
		if r.For != queues.None {
			step.For = c.Queues[r.For].Path
		}
		round.add(step)
	}
	for _, app := range st.Apps {
		state := round.Apps[app.Job.Spec.Name]
		for range app.Containers() {
			state.Granted++
		}
	}
}
