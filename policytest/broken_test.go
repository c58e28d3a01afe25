package policytest_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"clusterreplay/engine"
	"clusterreplay/policies"
	"clusterreplay/policytest"
	"clusterreplay/settings"
)

// firstFit is sound. Each of the other policies adds one fault to it.
type firstFit struct {
	*engine.Cluster
	grants func(*engine.Node, *engine.Ask) bool
}

func (p firstFit) Offer(n *engine.Node) {
	for _, q := range p.Queues {
		for app := range q.Apps() {
			for i := len(app.Live) - 1; i >= 0; i-- {
				for ask := app.Live[i]; ask.Count > 0 && p.grants(n, ask); {
					p.Grant(n, ask)
				}
			}
		}
	}
}

func sound(c *engine.Cluster) engine.Policy { return firstFit{c, c.CanGrant} }

// withRounds also does something every 10 s.
type withRounds struct {
	engine.Policy
	round func()
}

func (withRounds) Period() engine.Time { return 10_000 }

func (p withRounds) Round() engine.Time {
	p.round()
	return 0
}

// lazy never offers the first node, unless the engine insists.
type lazy struct{ firstFit }

func (p lazy) NextNode(from engine.NodeID) (engine.NodeID, engine.Time) {
	if next := max(from, 1); int(next) < len(p.Nodes) {
		return next, 0
	}
	return engine.NoNode, engine.Never
}

// firstFault returns what the first scenario that fails has to say.
func firstFault(t *testing.T, options policytest.Options, build func(*engine.Cluster) engine.Policy) error {
	definition := policies.Definition{Name: "mine", New: func(c *engine.Cluster, _ *settings.Settings) (engine.Policy, error) { return build(c), nil }}
	for seed := range uint64(30) {
		if err := policytest.Random(seed, settings.Either).Check(t.Context(), definition, options); err != nil {
			return err
		}
	}
	return nil
}

func killsUnwarned(c *engine.Cluster) engine.Policy {
	return withRounds{sound(c), func() {
		if held := slices.Collect(c.Nodes[0].Containers()); len(held) > 0 && c.Now < 60_000 {
			c.Evict(held[0], engine.Why{})
		}
	}}
}

func TestBrokenPoliciesAreCaught(t *testing.T) {
	runs := 0
	for name, test := range map[string]struct {
		law     policytest.Law
		mention string
		build   func(*engine.Cluster) engine.Policy
	}{
		"overfills a node": {policytest.KeepsTheRules, "overfilled node", func(c *engine.Cluster) engine.Policy {
			return firstFit{c, func(n *engine.Node, ask *engine.Ask) bool { return n.Partition == ask.Partition }}
		}},
		"names a dead container": {policytest.KeepsTheRules, "a container that has ended", func(c *engine.Cluster) engine.Policy {
			var kept *engine.Container
			return withRounds{sound(c), func() {
				if kept != nil {
					c.Warn(kept, engine.Why{})
				} else if len(c.Nodes[0].Running) > 0 {
					kept = c.Container(c.Nodes[0].Running[0])
				}
			}}
		}},
		"panics": {policytest.KeepsTheRules, "policy mine, at 0.000 s of simulated time, panicked", func(c *engine.Cluster) engine.Policy {
			return withRounds{sound(c), func() { _ = c.Nodes[99] }}
		}},
		"forgets a user": {policytest.ServesAll, "stuck", func(c *engine.Cluster) engine.Policy {
			return firstFit{c, func(n *engine.Node, ask *engine.Ask) bool {
				return ask.App.Job.Spec.User != "bob" && c.CanGrant(n, ask)
			}}
		}},
		"kills unwarned": {policytest.PreemptsAsSet, "not warned", killsUnwarned},
		"keeps state between runs": {policytest.Repeats, "in a second run", func(c *engine.Cluster) engine.Policy {
			runs++
			return firstFit{c, func(n *engine.Node, ask *engine.Ask) bool {
				return c.Now >= engine.Time(runs)*5000 && c.CanGrant(n, ask)
			}}
		}},
		"skips too much": {policytest.SkipsSafely, "with nothing skipped", func(c *engine.Cluster) engine.Policy {
			return lazy{firstFit{c, c.CanGrant}}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			err := firstFault(t, policytest.Options{}, test.build)
			if v, ok := errors.AsType[*policytest.Violation](err); !ok || v.Law != test.law || !strings.Contains(v.Detail, test.mention) {
				t.Errorf("got %v; want %q with %q", err, test.law, test.mention)
			}
		})
	}
}

func TestAPolicyThatHangsIsCaught(t *testing.T) {
	err := firstFault(t, policytest.Options{Timeout: time.Millisecond}, func(c *engine.Cluster) engine.Policy {
		return withRounds{sound(c), func() { <-t.Context().Done() }}
	})
	if v, ok := errors.AsType[*policytest.Violation](err); !ok || v.Law != policytest.Ends {
		t.Errorf("got %v", err)
	}
}

func TestASoundPolicyAndAWaivedLawPass(t *testing.T) {
	if err := firstFault(t, policytest.Options{}, sound); err != nil {
		t.Error(err)
	}
	if err := firstFault(t, policytest.Options{Waive: []policytest.Law{policytest.PreemptsAsSet}}, killsUnwarned); err != nil {
		t.Error(err)
	}
}
