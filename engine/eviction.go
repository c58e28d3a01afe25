package engine

import "clusterreplay/resource"

// Mode is what eviction does to a victim.
type Mode uint8

// The modes. Only Kill is stock Hadoop.
const (
	Kill       Mode = iota // the work is lost, and the container is asked for again
	Checkpoint             // the work is saved, and the rest is asked for again
	Suspend                // all is taken, and comes back on the same node
	Shrink                 // a part is taken, and comes back step by step: BIG-C's graceful preemption
)

func (m Mode) String() string { return [...]string{"kill", "checkpoint", "suspend", "shrink"}[m] }

// Eviction says what happens to victims. The zero value kills them.
type Eviction struct {
	Mode Mode
	// Save and Restore are seconds for each GiB of memory taken or given back.
	Save, Restore float64
	// ShortMemorySpeed multiplies the speed of a container that is owed memory.
	ShortMemorySpeed float64
	// StepVCores is the size of one step under Shrink, in whole cores.
	StepVCores int64
	// ResumeDelay is how many offers an owed container passes up, unless its leaf sets another number.
	ResumeDelay int
	// ProportionalOffer trims the capacity monitor's offers to the shape of what is pending.
	ProportionalOffer bool
	// ReleaseOnWarning has the mode act ReleaseDelay after a warning, whatever the policy does later.
	ReleaseOnWarning bool
	ReleaseDelay     Time
}

// Why goes with a step of preemption into the tables.
type Why struct {
	Rule string // a short name, the same for all steps of one kind
	For  *Queue // the queue that is meant to gain, or nil
	// Amount is what to take under Shrink; zero means all. The other modes always take all.
	Amount resource.Vector
}

type plannedEviction struct {
	victim    Ref
	why       Why
	voluntary bool
}

// Warn tells a container's job that it is a victim. A reservation can be warned too, to no effect.
func (c *Cluster) Warn(k *Container, why Why) {
	checkAlive(k, "warned")
	c.recordPreemption(ActionWarned, k, &why, k.Size)
	if c.Eviction.ReleaseOnWarning && !k.IsReserved {
		c.evictions.add(c.Now+c.Eviction.ReleaseDelay, plannedEviction{k.Ref(), why, true})
	}
}

// EvictAt evicts a running container in the Kills step at a time, now at the earliest, unless it has ended by then.
// Evictions due together happen in the order of these calls. None can be withdrawn.
func (c *Cluster) EvictAt(k *Container, at Time, why Why) {
	checkAlive(k, "evicted")
	if at < c.Now {
		illegal("planned an eviction for %d ms, which is past", at)
	}
	k.Doomed = true
	planned := c.evictions.enter(at)
	planned.victim, planned.voluntary = k.Ref(), false
	planned.why.Rule, planned.why.For, planned.why.Amount = why.Rule, why.For, why.Amount
}

// Evict acts on a victim now, as the Mode says; a reservation is dropped. The room is free at once unless it has
// to be saved. The containers of a job that so loses its ApplicationMaster run on until the step is over.
func (c *Cluster) Evict(k *Container, why Why) {
	checkAlive(k, "evicted")
	c.evict(k, &why)
}

func (c *Cluster) evict(k *Container, why *Why) {
	c.evicted++
	released := c.Eviction.ReleaseOnWarning && k.pace != nil && k.pace.released
	switch {
	case k.IsReserved:
		c.recordPreemption(ActionUnreserved, k, why, k.Size)
		c.Unreserve(k)
	case released && !k.Leaving().IsZero():
		c.kill(k, why) // its save was too slow
	case released:
		k.pace.released = false // it has already given what the warning asked for
	default:
		c.take(k, why)
	}
}

func (c *Cluster) evictDue() {
	for c.evictions.next() <= c.Now {
		due := c.evictions.popDue(c.Now)
		c.prefetchVictims(due)
		for i := range due {
			c.evictAsPlanned(&due[i])
		}
	}
}

func (c *Cluster) evictAsPlanned(planned *plannedEviction) {
	switch k := planned.victim.Get(); {
	case k == nil:
	case planned.voluntary:
		if c.take(k, &planned.why); planned.victim.Get() != nil && k.pace != nil {
			k.pace.released = true
		}
	default:
		k.Doomed = false
		c.changes++ // it may be a victim again, whether or not anything is left to take
		c.evict(k, &planned.why)
	}
}

// ModeFor returns what evicting this container does: an ApplicationMaster or a member of a gang is
// always killed, and one with GPUs is suspended rather than shrunk.
func (c *Cluster) ModeFor(k *Container) Mode {
	mode := c.Eviction.Mode
	switch {
	case mode == Kill || k.traits&savable == 0 || k.Node.State == Silent:
		return Kill
	case mode != Checkpoint && (k.Node.State == Draining || !c.Fits(k.Size, k.Node.Total)):
		return Kill // its node could never give it back
	case mode == Shrink && k.Size.GPUs > 0:
		return Suspend
	default:
		return mode
	}
}

func (c *Cluster) take(k *Container, why *Why) {
	mode := c.ModeFor(k)
	if mode == Kill {
		c.kill(k, why)
		return
	}
	amount, action := k.Held.Sub(k.Leaving()), ActionSuspended
	switch mode {
	case Checkpoint:
		action = ActionCheckpointed
	case Shrink:
		if action = ActionShrunk; !why.Amount.IsZero() {
			amount = amount.Min(c.Tree.Enforced(why.Amount)).Max(resource.Vector{})
		}
	}
	if !amount.IsZero() {
		c.recordPreemption(action, k, why, amount)
		c.beginSave(k, amount)
	}
}

func (c *Cluster) kill(k *Container, why *Why) {
	c.recordPreemption(ActionKilled, k, why, k.Size)
	k.App.Job.killedAt = c.Now
	k.App.Job.setbacks++
	c.lose(k, Preempted)
}

// ShrinkStep returns the most that one step takes from a container or gives back: BIG-C's pr_number cores,
// with their part of its memory.
func (c *Cluster) ShrinkStep(k *Container) resource.Vector {
	if c.ModeFor(k) != Shrink {
		return k.Size
	}
	return c.stepOf(k.Size)
}

func (c *Cluster) stepOf(size resource.Vector) resource.Vector {
	if c.Eviction.Mode != Shrink || size.VCores == 0 {
		return size
	}
	cores := c.Eviction.StepVCores
	return resource.Vector{Memory: max(size.Memory*c.Scale/size.VCores*cores, 1), VCores: cores * c.Scale}
}
