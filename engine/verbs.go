package engine

import (
	"slices"

	"clusterreplay/resource"
)

// CanGrant reports whether Grant would be legal.
func (c *Cluster) CanGrant(n *Node, ask *Ask) bool {
	return c.mayPlace(n, ask) && c.Fits(ask.Size, n.Free)
}

func (c *Cluster) mayPlace(n *Node, ask *Ask) bool {
	return ask.Count > 0 && n.State == Live && c.mayUse(ask.Partition, n.Partition)
}

// Grant starts one container of an ask on a node. A reservation there is left standing.
func (c *Cluster) Grant(n *Node, ask *Ask) *Container { return c.GrantAt(n, ask, Anywhere) }

// GrantAt is Grant for the key's ask for this host or rack, which it counts down along with the wider ones.
func (c *Cluster) GrantAt(n *Node, ask *Ask, at Locality) *Container {
	var draft Draft
	if draft.Fill(ask); at != Anywhere {
		draft.Size = ask.SizeAt(n, at)
	}
	return c.GrantDraft(n, &draft, at)
}

// GrantDraft is GrantAt for a container that was drafted earlier.
func (c *Cluster) GrantDraft(n *Node, draft *Draft, at Locality) *Container {
	c.checkGrant(n, draft.Ask, draft.Size)
	k := c.newContainer(n, draft)
	c.start(k, at)
	return k
}

// Fulfil turns a reservation into a running container, which keeps its number and time of creation.
func (c *Cluster) Fulfil(k *Container, at Locality) {
	checkReservation(k, "fulfilled")
	c.checkGrant(k.Node, k.Ask, k.Size)
	displaceReservation(k)
	*c.containers.reservedAt.Reach(int32(k.Slot)) = k.Start
	k.IsReserved, k.traits, k.Start = false, k.traits|wasReserved, c.Now
	c.start(k, at)
}

// SizeAt returns the size of the key's ask at this locality, as seen from a node.
func (a *Ask) SizeAt(n *Node, at Locality) resource.Vector {
	if at == Anywhere {
		return a.Size
	}
	place := a.Rack(n)
	if at == OnHost {
		place = a.Host(n)
	}
	if place == nil {
		return a.Size
	}
	return place.Size
}

func (c *Cluster) checkGrant(n *Node, ask *Ask, size resource.Vector) {
	if !c.mayPlace(n, ask) {
		c.refusePlace(n, ask)
	}
	if !c.Fits(size, n.Free) {
		illegal("overfilled node %s: it has %s free, and job %s was granted %s", n.Name, c.Describe(n.Free), ask.App.Job.Spec.Name, c.Describe(size))
	}
}

func (c *Cluster) refusePlace(n *Node, ask *Ask) {
	job := ask.App.Job.Spec.Name
	switch {
	case ask.Count <= 0:
		illegal("gave job %s a container that it does not ask for", job)
	case n.State != Live:
		illegal("gave job %s a container on node %s, which takes none", job, n.Name)
	default:
		illegal("gave job %s a container on node %s, outside the partition that it asks for", job, n.Name)
	}
}

func (c *Cluster) start(k *Container, at Locality) {
	ask := k.Ask
	if at != Anywhere {
		ask.countDown(k.Node, at)
	}
	changeCount(ask, -1)
	c.place(k)
	k.order = c.granted
	c.granted++
	c.recordStart(k)
	c.began(k)
	c.event.WasReserved = k.traits&wasReserved != 0
	c.emitContainer(Granted, k)
}

func (a *Ask) countDown(n *Node, at Locality) {
	kept := a.Places[:0]
	for _, place := range a.Places {
		if (place.Host == n && at == OnHost) || (place.Host == nil && place.Rack == n.Rack) {
			if place.Count--; place.Count <= 0 {
				continue
			}
		}
		kept = append(kept, place)
	}
	a.Places = slices.Clip(kept)
}

// Reserve notes that a node is kept for an ask. It is for the policy to honour that.
func (c *Cluster) Reserve(n *Node, ask *Ask) *Container {
	if !c.mayPlace(n, ask) {
		c.refusePlace(n, ask)
	}
	checkUnreserved(n)
	var draft Draft
	draft.Fill(ask)
	k := c.newContainer(n, &draft)
	placeReservation(k)
	c.emitContainer(Reserved, k)
	return k
}

// Unreserve cancels a reservation.
func (c *Cluster) Unreserve(k *Container) {
	checkReservation(k, "cancelled")
	displaceReservation(k)
	c.emitContainer(Unreserved, k)
	c.containers.put(k)
}

// MoveReservation takes a reservation to another node.
func (c *Cluster) MoveReservation(k *Container, to *Node) {
	checkReservation(k, "moved")
	checkUnreserved(to)
	from := k.Node
	displaceReservation(k)
	k.Node, k.Partition = to, to.Partition
	placeReservation(k)
	c.event.Ask, c.event.Container, c.event.Node = k.Ask, k, from
	c.emitApp(ReservationMoved, k.App)
}

// Hold gives the reason for which a limit keeps an application from getting any container; "" ends that.
// The reason shows in the tables, and a gang that is held does not gather.
func (c *Cluster) Hold(app *App, why string) {
	if app.Job.held != why {
		app.Job.held = why
		c.recordJob(HoldRecord, app.Job).Text = why
		c.gangs.review = true
	}
}

// Wake counts a change in the policy's own state as an Event, so that the next round and sweep are not skipped.
func (c *Cluster) Wake() { c.changes++ }

func checkAlive(k *Container, verb string) {
	if k == nil || k.App == nil {
		illegal("%s a container that has ended", verb)
	}
}

func checkReservation(k *Container, verb string) {
	if k == nil || k.App == nil || !k.IsReserved {
		illegal("%s a reservation that does not exist", verb)
	}
}

func checkUnreserved(n *Node) {
	if n.Reservation != nil {
		illegal("reserved node %s, which is reserved already", n.Name)
	}
}
