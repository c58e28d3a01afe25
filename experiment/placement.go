package experiment

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"clusterreplay/badinput"
	"clusterreplay/engine"
	"clusterreplay/queues"
	"clusterreplay/report/words"
)

const defaultQueue = "root.default"

// checkQueues warns of the trace's queues that the settings lack. If they lack all, and have no rule that places
// jobs otherwise, they were written for another trace, and that is an error. It may use the run up.
func (p *Plan) checkQueues(ctx context.Context, run *engine.Run, tree *queues.Tree) error {
	known := map[string]bool{}
	var leaves, absent []string
	for _, q := range tree.Queues[1:] {
		known[q.Path], known[queues.Name(q.Path)] = true, true
		if q.Leaf {
			leaves = append(leaves, q.Path)
		}
	}
	jobs := 0
	for _, q := range p.trace.Profile.Queues {
		if !known[q.Name] && !known[queues.FullPath(q.Name)] {
			absent, jobs = append(absent, q.Name), jobs+q.Jobs
		}
	}
	if len(absent) == 0 {
		return nil
	}
	remedy := "use --queue-map " + absent[0] + "=" + strings.TrimPrefix(append(leaves, "NEW")[0], "root.") + ",..."
	if len(absent) == len(p.trace.Profile.Queues) {
		probe := &placement{tree: tree, anywhere: !slices.ContainsFunc(leaves, func(path string) bool { return path != defaultQueue })}
		run.Jobs, run.Journal = p.trace.Open(), probe
		defer run.Jobs.Close()
		if _, err := run.Play(ctx); interrupted(ctx, err) {
			return err
		} else if !probe.meant && (err == nil || errors.Is(err, errSeenEnough)) {
			return badinput.Errorf("no job's queue exists: the trace has %s, and the settings declare %s; %s, or leave out the queue file",
				words.List(absent), words.List(leaves), remedy)
		}
	}
	p.Warnings = append(p.Warnings, fmt.Sprintf("the settings lack the queues of %s (%s), which are placed or rejected as Hadoop would; to choose, %s",
		words.Count(jobs, "job"), words.List(absent), remedy))
	return nil
}

var errSeenEnough = errors.New("the probe has seen enough")

// placement is a Journal that looks for a job in a queue that the settings meant for it. Neither the default queue
// nor one made from the job's own word is, unless the settings have no queues of their own.
type placement struct {
	tree     *queues.Tree
	anywhere bool

	paths  []string // by queue
	placed int
	meant  bool
}

func (p *placement) Take(batch []engine.Record) error {
	const enough = 1000
	for i := range batch {
		switch r := &batch[i]; {
		case r.Kind == engine.QueueRecord && int(r.Queue) == len(p.paths):
			p.paths = append(p.paths, r.Spec.Path)
		case (r.Kind == engine.SubmitRecord || r.Kind == engine.RejectRecord) && r.Queue != queues.None:
			path, asked := p.paths[r.Queue], queues.FullPath(r.Job.Queue)
			_, parentDeclared := p.tree.Find(queues.ParentPath(path))
			unbidden := path == defaultQueue || path == asked && (!parentDeclared || queues.ParentPath(path) == queues.RootPath)
			p.meant = p.anywhere || !unbidden || asked == defaultQueue
			if p.placed++; p.meant || p.placed == enough {
				return errSeenEnough
			}
		}
	}
	return nil
}
