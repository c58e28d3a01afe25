package policytest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"clusterreplay/badinput"
	"clusterreplay/engine"
	"clusterreplay/metrics"
	"clusterreplay/policies"
	"clusterreplay/settings"
	"clusterreplay/settings/assemble"
	"clusterreplay/workload"
)

// Scenario is the input of one run. The settings are the built-in ones, with a leaf for each queue that a job names.
// Only Jobs and Nodes are required, so a test can also write one by hand.
type Scenario struct {
	Jobs       []*workload.Job // in the order of submission
	Nodes      []workload.Node
	NodeEvents []workload.NodeEvent

	Dialect     settings.Dialect // for a policy that reads either
	Shares      string           // as for --shares
	Sets        []string         // as for --set
	Preemption  *bool
	KillWait    *engine.Time
	Heartbeat   engine.Time
	SkipNothing bool
}

// Replay is all that came of a run.
type Replay struct {
	Scenario Scenario
	Settings *settings.Settings
	Records  []engine.Record
	*metrics.Result
	Tables map[string][]byte // by file name
}

// Play replays the scenario once. A policy that breaks one of the engine's rules gives a *Violation.
func (s Scenario) Play(ctx context.Context, definition policies.Definition) (*Replay, error) {
	configured, err := s.configure(ctx, definition)
	if err != nil {
		return nil, err
	}
	setup, err := assemble.EngineSetup(configured, s.Nodes, s.Heartbeat)
	if err != nil {
		return nil, err
	}
	setup.NodeEvents, setup.SkipNothing = s.NodeEvents, s.SkipNothing
	cluster := engine.NewCluster(setup)
	policy, err := definition.New(cluster, configured)
	if err != nil {
		return nil, err
	}
	var journal engine.Memory
	run := engine.Run{Cluster: cluster, Jobs: workload.List(s.Jobs...), Policy: policy, PolicyName: definition.Name, Journal: &journal}
	played, err := run.Play(ctx)
	if _, ok := errors.AsType[*engine.PolicyError](err); ok {
		return nil, KeepsTheRules.broken("%v", err)
	} else if err != nil {
		return nil, err
	}
	replay := &Replay{Scenario: s, Settings: configured, Records: journal.Records}
	return replay, replay.measure(metrics.Options{Tree: setup.Queues, Scale: setup.Scale, Heartbeat: setup.Heartbeat}, played.End)
}

func (s Scenario) configure(ctx context.Context, definition policies.Definition) (*settings.Settings, error) {
	builder := workload.NewBuilder(workload.SameJob)
	defer builder.Close()
	for _, job := range s.Jobs {
		if err := builder.Add(job, badinput.Place{File: "job " + job.Name}); err != nil {
			return nil, err
		}
	}
	trace, err := builder.Finish(ctx)
	if err != nil {
		return nil, err
	}
	if definition.Dialect != settings.Either {
		s.Dialect = definition.Dialect
	}
	configured, err := assemble.Settings(assemble.Inputs{
		Dialect: s.Dialect, Sets: s.Sets, Preemption: s.Preemption, KillWait: s.KillWait, Shares: s.Shares,
		Profile: trace.Profile, Nodes: s.Nodes, NodeEvents: s.NodeEvents,
	})
	return configured, errors.Join(err, trace.Close())
}

func (r *Replay) measure(options metrics.Options, end engine.Time) (err error) {
	dir, err := os.MkdirTemp("", "policytest")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	recorder, err := metrics.NewRecorder(dir, options)
	if err != nil {
		return err
	}
	defer recorder.Abort()
	if err = recorder.Take(r.Records); err != nil {
		return err
	}
	if r.Result, err = recorder.Close(end, false); err != nil {
		return err
	}
	r.Tables = map[string][]byte{}
	for _, file := range metrics.Files() {
		if r.Tables[file], err = os.ReadFile(filepath.Join(dir, file)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Scenario) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "dialect %q, heartbeat %d ms, shares %q, set %q\n", s.Dialect, s.Heartbeat, s.Shares, s.Sets)
	if s.KillWait != nil && s.Preemption != nil {
		fmt.Fprintf(&text, "preemption %t, kill wait %d ms\n", *s.Preemption, *s.KillWait)
	}
	for _, n := range s.Nodes {
		fmt.Fprintf(&text, "node %+v\n", n)
	}
	for _, e := range s.NodeEvents {
		fmt.Fprintf(&text, "at %d ms %s %+v, timeout %d ms\n", e.Time, e.Kind, e.Node, e.Timeout)
	}
	for _, job := range s.Jobs {
		fmt.Fprintf(&text, "at %d ms %s of %s in %s, priority %d, AM %v: %+v\n", job.Submit, job.Name, job.User, job.Queue, job.Priority, job.AM, job.Rows)
	}
	return text.String()
}
