package capacity

import (
	"fmt"

	"clusterreplay/engine"
	"clusterreplay/settings/capacityfile"
)

// stalls is the evidence that the allocator has of preemption going nowhere. The monitor keeps its own.
type stalls struct {
	refilled, returned int // nodes granted on after a kill; to the victim's own leaf
	unkillable         bool
}

func (s *scheduler) noteKill(k *engine.Container) {
	s.nodes.state[k.Node.ID].takenFrom = appOf(k.App).queue
	s.nodes.cleared.Add(k.Node.ID)
}

func (s *scheduler) noteGrant(q *queue, n *engine.Node) {
	if s.nodes.cleared.Has(n.ID) {
		if s.stalls.refilled++; s.nodes.state[n.ID].takenFrom == q {
			s.stalls.returned++
		}
		s.nodes.cleared.Remove(n.ID)
	}
}

// Advice implements engine.Adviser: where Hadoop's own rules stalled preemption or made it go round, and what would end that.
func (s *scheduler) Advice() (advice []string) {
	say := func(format string, args ...any) { advice = append(advice, fmt.Sprintf(format, args...)) }
	met, settings := s.monitor.Stalls, s.config.Monitor
	if !met.OverBudget.IsZero() {
		say("the monitor spared containers of up to %s because each is larger than a whole round's budget; raise %s to %.2f or more",
			s.cluster.Describe(met.OverBudget), capacityfile.RoundBudget, s.cluster.Tree.Enforced(met.OverBudget).Share(s.total)+0.01)
	}
	const lacking = "%s stopped at debts that lacked one of the resource types; set %s to false"
	if met.Conservative {
		say(lacking, "preemption between queues", capacityfile.ConservativeDRF)
	}
	if met.IntraConservative {
		say(lacking, "intra-queue preemption", capacityfile.IntraConservativeDRF)
	}
	if met.BalanceExpired {
		say("the balancing selector warned containers that it can never kill, since a warning expires after %d ms; lower %s to that, or raise %s",
			2*settings.KillWait, capacityfile.BalanceWait, capacityfile.KillWait)
	}
	const enough = 10
	if r := s.stalls; r.returned >= enough && 2*r.returned > r.refilled {
		say("preemption went round: %d of %d times, the room that a kill freed went back to the victim's own queue, "+
			"since the monitor looks at totals and not at nodes; set %s to true, so that a victim dies only when its room will be used",
			r.returned, r.refilled, capacityfile.LazyPreemption)
	}
	if s.stalls.unkillable {
		say("the monitor picked borrowed containers that began as reservations, which Hadoop fails to kill, so their queues kept the room; " +
			"only making the label exclusive in the node table ends that")
	}
	return advice
}
