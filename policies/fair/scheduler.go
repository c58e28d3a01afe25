package fair

import (
	"fmt"

	"clusterreplay/engine"
	"clusterreplay/policies/internal/runnable"
	"clusterreplay/resource"
	"clusterreplay/settings"
	"clusterreplay/settings/fairfile"
)

// scheduler is the state of one run.
type scheduler struct {
	cluster *engine.Cluster
	site
	file  *fairfile.Allocations
	steps Steps

	root     *queue
	queues   []*queue // by ID
	limiter  *runnable.Limiter
	admitted uint32      // applications that have become runnable
	starts   uint64      // distinct times at which applications have started
	started  engine.Time // the last of those

	apps appTable
	containers
	fleet
	reservations
	reserver reserver
	wishes
	lineup
	walk
	updates
	checks
	cooling
	rest
	search
	prefetcher

	unread     unread
	freeBefore resource.Vector // in the cluster, before this heartbeat
	counted    bool            // delay scheduling has counted an offer in this sweep
}

// The engine finds these by type, so a slip in a signature would otherwise go unnoticed.
var _ interface {
	engine.Policy
	engine.Admitter
	engine.Sizer
	engine.Observer
	engine.Anticipator
	engine.Hurrier
	engine.Skipper
	engine.Resumer
	engine.Adviser
} = (*scheduler)(nil)

func newScheduler(c *engine.Cluster, from *settings.Settings) (*scheduler, error) {
	file, err := fairfile.Parse(from)
	if err != nil {
		return nil, err
	}
	s := &scheduler{cluster: c, site: readSite(from), file: file}
	s.best, s.trial = new(choice), new(choice)
	s.wake, s.mostNodes = engine.Never, c.MostNodes()
	s.limiter = runnable.New(c, runnable.Rules{
		QueueLimit: func(q *engine.Queue) int { return queueOf(q).conf.MaxRunning },
		UserLimit:  file.MaxRunningFor,
		Setting:    "maxRunningApps",
		Admit:      func(a *engine.App) { s.makeRunnable(appOf(a)) },
	})
	for _, q := range c.Queues {
		if err := s.addQueue(q); err != nil {
			return nil, fmt.Errorf("the cluster's queues are not those of the allocation file: %w", err)
		}
	}
	for _, n := range c.Nodes {
		s.nodeChanged(n, n.Total)
	}
	s.resized = true
	s.rescale()
	return s, nil
}
