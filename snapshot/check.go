package snapshot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"clusterreplay/engine"
	"clusterreplay/queues"
	"clusterreplay/resource"
	"clusterreplay/settings"
	"clusterreplay/workload"
)

// Limits on a snapshot.
const (
	maxContainers = 5_000_000
	maxCount      = 1 << 31
	maxTime       = 1 << 50
)

// checker keeps the first fault in a snapshot, while it fills in the defaults.
type checker struct {
	*Snapshot
	err        error
	nodes      map[string]bool // true once reserved
	labels     map[string]bool
	containers int
}

func (c *checker) require(ok bool, at where, format string, args ...any) {
	if !ok && c.err == nil {
		c.err = c.Errorf(at(), format, args...)
	}
}

// where gives a value's path, which is worked out only for a fault.
type where func() string

func at(format string, args ...any) where {
	return func() string { return fmt.Sprintf(format, args...) }
}

func (w where) field(name string) where { return func() string { return w() + "." + name } }

func (s *Snapshot) check() error {
	c := &checker{Snapshot: s, nodes: map[string]bool{}, labels: map[string]bool{"": true}}
	c.require(s.Policy != "", at("policy"), `it is missing; add "policy": "capacity" or "fair"`)
	types := slices.DeleteFunc(s.Settings.List("yarn.resource-types"), func(t string) bool { return t == "memory-mb" || t == "vcores" })
	c.require(len(types) <= 1, at("settings.yarn.resource-types"), "it lists %d types beyond memory and vcores; list one at most", len(types))
	if len(types) > 0 {
		s.otherType = types[0]
	}
	c.checkNodes()
	c.checkQueues()
	c.checkApps()
	c.checkRounds()
	return c.err
}

func (c *checker) checkAmount(a *Amount, at where) {
	if a == nil {
		return
	}
	c.require(resource.Vector{}.Fits(a.Vector), at, "it is negative; write 0 or more")
	for _, name := range a.others {
		c.require(name == c.otherType, at, "unknown resource type %q; use memory_mb, vcores, or a type listed in the setting yarn.resource-types", name)
	}
}

func (c *checker) checkNodes() {
	for i := range c.Nodes {
		n, here := &c.Nodes[i], at("nodes[%d]", i)
		_, repeated := c.nodes[n.Name]
		c.require(n.Name != "" && !repeated, here.field("name"), "%q is empty or repeated; give each node a name of its own", n.Name)
		c.require(n.Total != nil, here, "it has no total; add one")
		c.checkAmount(n.Total, here.field("total"))
		n.Rack = cmp.Or(n.Rack, workload.DefaultRack)
		c.nodes[n.Name], c.labels[n.Label] = false, true
	}
	for i, p := range c.Partitions {
		c.checkAmount(p.Total, at("partitions[%d].total", i))
		c.labels[p.Name] = true
	}
	c.require(len(c.labels) <= workload.MaxLabels+1, at("nodes"), "the snapshot has more than the limit of %d labels; use fewer", workload.MaxLabels)
}

func (c *checker) checkLabel(label string, at where) {
	c.require(c.labels[label] || c.Settings.Dialect == settings.Fair, at, "no partition is called %q; list it under partitions, or label a node with it", label)
}

func (c *checker) checkQueues() {
	c.require(len(c.Queues) > 0 || c.Policy != string(settings.Capacity), at("queues"), "it is missing; list every queue from root down")
	listed := map[string]bool{}
	for i, q := range c.Queues {
		here := at("queues[%d]", i)
		follows := listed[queues.ParentPath(q.Path)] && queues.Name(q.Path) != ""
		c.require(!listed[q.Path] && (follows || q.Path == queues.RootPath), here.field("path"),
			"%q is repeated, or its parent is not listed before it; list full paths once each, from root down", q.Path)
		listed[q.Path] = true
		for _, label := range slices.Sorted(maps.Keys(q.Partitions)) {
			f, here := q.Partitions[label], here.field("partitions."+label)
			c.checkLabel(label, here)
			for _, amount := range []*Amount{f.Guaranteed, f.Max, f.Used, f.Pending, f.Reserved, f.UserLimit} {
				c.checkAmount(amount, here)
			}
		}
	}
}

func (c *checker) checkApps() {
	ids := map[string]bool{}
	for i := range c.Apps {
		app, here := &c.Apps[i], at("apps[%d]", i)
		c.require(app.ID != "" && !ids[app.ID], here.field("id"), "%q is empty or repeated; give each application an id of its own", app.ID)
		c.require(app.Queue != "", here, "it has no queue; add a leaf's full path")
		ids[app.ID], app.User = true, cmp.Or(app.User, "user")
		for j := range app.Containers {
			c.checkContainers(&app.Containers[j], at("apps[%d].containers[%d]", i, j))
		}
		for j := range app.Requests {
			c.checkGroup(&app.Requests[j], at("apps[%d].requests[%d]", i, j))
		}
	}
}

func (c *checker) checkGroup(g *Group, here where) {
	g.Count, g.Key, g.Relax = cmp.Or(g.Count, new(1)), cmp.Or(g.Key, new(1)), cmp.Or(g.Relax, new(true))
	g.Location = cmp.Or(g.Location, anywhere)
	c.require(g.Resource != nil, here, "it has no resource; add the size of one container")
	c.require(*g.Count >= 0 && *g.Count < maxCount, here.field("count"), "%d is out of range; use 0 to %d", *g.Count, maxCount-1)
	c.checkAmount(g.Resource, here.field("resource"))
	c.checkLabel(g.Label, here.field("label"))
}

func (c *checker) checkContainers(g *Group, here where) {
	c.checkGroup(g, here)
	c.containers += *g.Count
	c.require(c.containers <= maxContainers, here.field("count"), "the snapshot has over %d containers, which is the limit", maxContainers)
	reserved, known := c.nodes[g.Node]
	if g.Node == "" {
		c.require(c.Settings.Dialect != settings.Fair, here, "it has no node; the fair policy needs one")
		return
	}
	c.require(known, here.field("node"), "there is no node %q; list it under nodes", g.Node)
	if g.Reserved && *g.Count > 0 {
		c.require(!reserved && *g.Count == 1, here, "node %s would hold two reservations; it can hold one", g.Node)
		c.nodes[g.Node] = true
	}
}

func (c *checker) checkRounds() {
	if c.Rounds == nil {
		c.Rounds = []engine.Time{0}
	}
	inRange := len(c.Rounds) > 0 && c.Rounds[0] >= 0 && c.Rounds[len(c.Rounds)-1] <= maxTime
	c.require(inRange && slices.IsSorted(c.Rounds), at("rounds_ms"), "list one or more times from 0 up, in ascending order")
	c.require(c.Heartbeats == nil || len(c.Heartbeats) == len(c.Rounds), at("heartbeats"),
		"it has %d lists for %d rounds; give one for each", len(c.Heartbeats), len(c.Rounds))
	for i, names := range c.Heartbeats {
		for j, name := range names {
			_, known := c.nodes[name]
			c.require(known, at("heartbeats[%d][%d]", i, j), "there is no node %q; list it under nodes", name)
		}
	}
}
