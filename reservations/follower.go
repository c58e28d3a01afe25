package reservations

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"clusterreplay/engine"
	"clusterreplay/queues"
	"clusterreplay/reservations/plan"
	"clusterreplay/resource"
	"clusterreplay/workload"
)

// follower is AbstractSchedulerPlanFollower for one reservable queue: it turns the plan into the shares of child queues.
type follower struct {
	system       *System
	cluster      *engine.Cluster
	plan         *plan.Plan
	moveOnExpiry bool
	basis        basis

	queue, rest *engine.Queue  // the reservable queue and its default child
	open        []*reservation // those that have a child, oldest first
	waiting     []*reservation // for their next window: the soonest last, and of equals the one that has waited longest
}

// basis is what a plan's capacity was worked out from.
type basis struct {
	total  resource.Vector
	queues int
}

func newFollower(system *System, terms terms) *follower {
	id, _ := system.cluster.Tree.Find(terms.path)
	return &follower{
		system: system, cluster: system.cluster, queue: system.cluster.Queues[id],
		plan: plan.New(terms.Rules), moveOnExpiry: terms.moveOnExpiry,
	}
}

func (f *follower) await(r *reservation, opens workload.Time) {
	r.opens = opens
	i, _ := slices.BinarySearchFunc(f.waiting, opens, func(other *reservation, t workload.Time) int { return cmp.Compare(t, other.opens) })
	f.waiting = slices.Insert(f.waiting, i, r)
}

// run makes the children what the plan says for a time, and returns when that next changes.
func (f *follower) run(t workload.Time) (next workload.Time) {
	if f.rest == nil {
		f.rest = f.addChild(queues.Name(f.queue.Path)+"-default", f.terms(1, 1))
	}
	// Only nodes and the policy's own new queues change it, and it is costly with many children.
	if basis := (basis{f.cluster.Partitions[0].Total, len(f.cluster.Queues) - len(f.system.byQueue)}); basis != f.basis {
		f.plan.Capacity, f.basis = f.capacity(), basis
	}
	f.open = slices.DeleteFunc(f.open, func(r *reservation) bool { return f.closeIfOver(r, t) })
	next = f.openDue(t)
	var booked resource.Vector
	for _, r := range f.open {
		amount, _ := r.booking.At(t)
		booked = booked.Add(amount)
	}
	if f.plan.Overbooked(booked) {
		f.plan.Replan(f.cluster.Now)
	}
	left := 1.0
	for _, r := range f.open {
		amount, until := r.booking.At(t)
		if r.booking.DroppedAt != workload.Never {
			amount, until = resource.Vector{}, t+1 // it closes on the next run
		}
		share := f.share(amount)
		f.setShare(r.child, share)
		left, next = left-share, min(next, until)
	}
	const noise = 1e-6 // of adding up float32 shares
	if left < noise {
		left = 0
	}
	f.setShare(f.rest, left)
	return next
}

// capacity is the queue's guarantee as its scheduler rounds it. Under Fair, Hadoop leaves out the cores
// unless the order is drf, and so refuses every request; here they are in proportion to the memory.
func (f *follower) capacity() resource.Vector {
	total, guarantee := f.cluster.Partitions[0].Total, f.cluster.Promise(f.queue, 0).Guarantee
	if f.cluster.Tree.Division == queues.ByCapacity {
		return total.Scale(float64(float32(guarantee)))
	}
	for t := range resource.NumTypes {
		const noise = 1e-6
		total = total.With(t, int64(math.Ceil(float64(float64(total.Get(t))*guarantee)-noise)))
	}
	return total
}

func (f *follower) share(amount resource.Vector) float64 {
	capacity := f.plan.Capacity
	if capacity.Memory <= 0 || capacity.VCores <= 0 {
		return 0
	}
	return min(float64(f.plan.Calculator.Divide(capacity, amount, capacity)), 1)
}

// openDue gives a child to each booking whose window has begun, and returns when the next one does.
func (f *follower) openDue(t workload.Time) workload.Time {
	for len(f.waiting) > 0 {
		r := f.waiting[len(f.waiting)-1]
		if r.opens > t {
			return r.opens
		}
		if f.waiting = f.waiting[:len(f.waiting)-1]; r.booking.DroppedAt == workload.Never && r.booking.Covers(t) {
			amount, _ := r.booking.At(t)
			r.child = f.addChild(f.childName(r), f.terms(f.share(amount), 0))
			f.system.byQueueLock.Lock()
			f.open, f.system.byQueue[r.child.ID] = append(f.open, r), r
			f.system.byQueueLock.Unlock()
		} else {
			f.awaitRepeat(r, t)
		}
	}
	return engine.Never
}

func (f *follower) awaitRepeat(r *reservation, t workload.Time) {
	if start, _ := r.booking.Window(t); start > t && r.booking.DroppedAt == workload.Never {
		f.await(r, start)
	}
}

// closeIfOver removes the child of a booking whose window has ended, or that was dropped.
func (f *follower) closeIfOver(r *reservation, t workload.Time) bool {
	dropped := r.booking.DroppedAt != workload.Never
	if !dropped && r.booking.Covers(t) {
		return false
	}
	for _, app := range slices.Collect(r.child.Apps()) {
		switch {
		case f.moveOnExpiry:
			f.cluster.MoveApp(app, f.rest)
		case dropped:
			f.cluster.Fail(app.Job, "its reservation "+r.Name+" was dropped when the cluster shrank")
		default:
			f.cluster.Fail(app.Job, "its reservation "+r.Name+" reached its deadline")
		}
	}
	f.cluster.RemoveQueue(r.child)
	r.child = nil
	f.awaitRepeat(r, t)
	return true
}

// childName is the reservation's own, unless another queue has it: jobs may name that one by its last part.
func (f *follower) childName(r *reservation) string {
	name := strings.ReplaceAll(r.Name, ".", "_dot_")
	for {
		_, sibling := f.cluster.Tree.Find(f.queue.Path + "." + name)
		if !sibling && !f.system.declared[name] {
			return name
		}
		name = "reservation_" + name
	}
}

func (f *follower) addChild(name string, terms map[string]queues.Terms) *engine.Queue {
	return f.cluster.AddQueue(queues.Spec{
		Path: f.queue.Path + "." + name, Leaf: true, Booked: true, Protected: f.queue.Protected, FIFO: f.queue.FIFO,
		Terms: terms,
	})
}

func (f *follower) setShare(child *engine.Queue, share float64) {
	if child.Terms[""].Weight != share {
		terms := maps.Clone(child.Terms)
		terms[""] = queues.Weighted(share)
		f.cluster.SetTerms(child, terms)
	}
}

// terms gives a child its share of the default partition, which alone is planned, and a weight in the queue's other ones.
func (f *follower) terms(share, elsewhere float64) map[string]queues.Terms {
	terms := map[string]queues.Terms{}
	for label := range f.queue.Terms {
		terms[label] = queues.Weighted(elsewhere)
	}
	terms[""] = queues.Weighted(share)
	return terms
}
