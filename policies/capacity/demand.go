package capacity

import (
	"cmp"
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// demand is the users of a leaf who have something pending in one partition. Each round cuts that to their limits.
// Of thousands of users most hold nothing and have the same limit, so those are only counted, by what they want.
type demand struct {
	changed    []*user // since the last round
	alike      []tally
	particular []*user
}

// tally is a number of users who want the same.
type tally struct {
	pending resource.Vector
	users   int64
}

// userDemand is how a user stands in a demand.
type userDemand struct {
	changed bool
	place   int32           // in particular, from 1
	tallied resource.Vector // in alike, unless zero
}

// noteUser follows a change in what an application's user holds or wants in a partition.
func (a *app) noteUser(p engine.PartitionID) {
	if own := &a.user.in[p].userDemand; !own.changed {
		d := &a.queue.leaf.in[p].demand
		own.changed, d.changed = true, append(d.changed, a.user)
	}
}

// catchUpUsers brings a leaf's demand, and its order of precedence, up to date.
func (s *scheduler) catchUpUsers(l *leaf, p engine.PartitionID) {
	s.fileTenants(l)
	d := &l.in[p].demand
	for _, u := range d.changed {
		if d.file(u, p); l.hasTenants {
			s.fileUser(l, u, p)
		}
	}
	d.changed = d.changed[:0]
}

func (d *demand) file(u *user, p engine.PartitionID) {
	own, tallied := &u.in[p], zero
	own.changed = false
	if u.weight == 1 && own.used.IsZero() && own.covered.IsZero() {
		tallied = own.pending
	}
	if tallied != own.tallied {
		d.count(own.tallied, -1)
		d.count(tallied, +1)
		own.tallied = tallied
	}
	switch particular, last := tallied != own.pending, len(d.particular)-1; {
	case particular && own.place == 0:
		d.particular, own.place = append(d.particular, u), int32(last+2)
	case !particular && own.place != 0:
		d.particular[own.place-1], d.particular[last].in[p].place = d.particular[last], own.place
		d.particular, own.place = d.particular[:last], 0
	}
}

func (d *demand) count(pending resource.Vector, users int64) {
	if pending.IsZero() {
		return
	}
	i, found := slices.BinarySearchFunc(d.alike, pending, func(t tally, v resource.Vector) int {
		return cmp.Or(cmp.Compare(t.pending.Memory, v.Memory), cmp.Compare(t.pending.VCores, v.VCores), cmp.Compare(t.pending.GPUs, v.GPUs))
	})
	if !found {
		d.alike = slices.Insert(d.alike, i, tally{pending: pending})
	}
	if d.alike[i].users += users; d.alike[i].users == 0 {
		d.alike = slices.Delete(d.alike, i, i+1)
	}
}

// pendingWithinLimits is getTotalPendingResourcesConsideringUserLimit: all of it, and the part that no reservation stands for.
func (s *scheduler) pendingWithinLimits(q *queue, p engine.PartitionID) (pending, unreserved resource.Vector) {
	q.readLimit(p, plain)
	s.catchUpUsers(q.leaf, p)
	d := &q.leaf.in[p].demand
	if len(d.alike) > 0 {
		limit := s.baseLimit(q, p, plain).Max(zero)
		for _, t := range d.alike {
			pending = pending.Add(t.pending.Min(limit).Times(t.users))
		}
		unreserved = pending
	}
	for _, u := range d.particular {
		own := &u.in[p]
		room := s.userLimit(q, u, p, plain).Sub(own.used).Max(zero)
		pending, unreserved = pending.Add(own.pending.Min(room)), unreserved.Add(own.pending.Sub(own.covered).Min(room))
	}
	return pending, unreserved
}
