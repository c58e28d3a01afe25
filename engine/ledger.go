package engine

import (
	"slices"

	"clusterreplay/resource"
)

// This file keeps the totals of nodes, applications and queues in step with containers and asks.

// charge books a change in what a running container holds.
func (c *Cluster) charge(k *Container, change resource.Vector) {
	if n := k.Node; n != nil {
		if n.Free = n.Free.Sub(change); len(c.gangs.freeSlots) > 0 {
			c.followFreeSlots(n, n.Free.Add(change))
		}
	}
	k.App.Used = k.App.Used.Add(change)
	for q := k.App.Queue; q != nil; q = q.Parent {
		load := &q.In[k.Partition]
		load.Used = load.Used.Add(change)
	}
}

// bookPending books a change in an ask's count.
func bookPending(ask *Ask, change int) {
	amount := ask.Size.Times(int64(change))
	ask.App.Pending = ask.App.Pending.Add(amount)
	for q := ask.App.Queue; q != nil; q = q.Parent {
		load := &q.In[ask.Partition]
		load.Pending = load.Pending.Add(amount)
		load.Wanted += change
	}
}

// bookReserved adds a reservation to the totals, or with sign −1 takes it out.
func bookReserved(k *Container, sign int) {
	amount := k.Size.Times(int64(sign))
	k.App.Reserved = k.App.Reserved.Add(amount)
	k.Ask.Reservations += sign
	for q := k.App.Queue; q != nil; q = q.Parent {
		load := &q.In[k.Partition]
		load.Reserved = load.Reserved.Add(amount)
	}
}

// bookOwed adds what a container is owed, if anything, or with sign −1 takes it out. The measures count it as pending.
func (c *Cluster) bookOwed(k *Container, sign int) {
	if k.Held == k.Size {
		return
	}
	c.owed += sign
	if sign > 0 {
		c.addDebt(k)
	} else {
		k.Node.removeDebt(k)
	}
	k.App.Job.owedCount += int32(sign)
	for q := k.App.Queue; q != nil; q = q.Parent {
		q.In[k.Partition].Owed += sign
	}
	c.recordPending(k.App.Queue, Request{k.Owed(), k.Partition}, sign)
}

// bookContainer adds a running container to the totals, or with sign −1 takes it out, around a change of queue or partition.
func (c *Cluster) bookContainer(k *Container, sign int) {
	amount := k.Held.Times(int64(sign))
	c.charge(k, amount)
	c.recordUsage(k, amount)
	c.bookOwed(k, sign)
}

// bookApp does the same for all that an application has and wants.
func (c *Cluster) bookApp(app *App, sign int) {
	for k := range app.Containers() {
		c.bookContainer(k, sign)
	}
	for _, k := range app.Reservations {
		bookReserved(k, sign)
	}
	for _, ask := range app.Asks {
		bookPending(ask, sign*ask.Count)
		c.recordPending(app.Queue, ask.Request, sign*(ask.Count+int(ask.withheld)))
	}
}

func changeCount(ask *Ask, change int) {
	was, app := ask.Count, ask.App
	ask.Count += change
	bookPending(ask, change)
	if was == 0 && ask.Count > 0 {
		app.Live = insertByKey(app.Live, ask)
	} else if was > 0 && ask.Count == 0 {
		app.Live = without(app.Live, ask)
	}
}

// setAsk shows the policy count containers. The measures see the withheld ones too.
func (c *Cluster) setAsk(ask *Ask, count, withheld int) {
	c.recordPending(ask.App.Queue, ask.Request, count+withheld-ask.Count-int(ask.withheld))
	ask.withheld = int32(withheld)
	if change := count - ask.Count; change != 0 {
		changeCount(ask, change)
		c.event.Ask, c.event.Count = ask, change
		c.emitApp(AskChanged, ask.App)
	}
}

// place puts a container on its node and in its application.
func (c *Cluster) place(k *Container) {
	if k.Node != nil {
		k.Node.Running = append(k.Node.Running, k.Slot)
	}
	if k.IsAM {
		k.App.AM, k.App.awaitsAM = k, false
	}
	c.containers.link(k)
	c.charge(k, k.Held)
}

func (c *Cluster) displace(k *Container) {
	if k.Node != nil {
		k.Node.Running = without(k.Node.Running, k.Slot)
	}
	if k.IsAM && k.App.AM == k {
		k.App.AM = nil
	}
	c.containers.unlink(k)
	c.charge(k, resource.Vector{}.Sub(k.Held))
}

func placeReservation(k *Container) {
	k.IsReserved = true
	list := k.App.Reservations
	i := len(list)
	if k.Node != nil {
		k.Node.Reservation = k
		for i > 0 && reservedBefore(k, list[i-1]) {
			i--
		}
	}
	k.App.Reservations = slices.Insert(list, i, k)
	bookReserved(k, +1)
}

func reservedBefore(a, b *Container) bool {
	return a.Ask.Key < b.Ask.Key || (a.Ask.Key == b.Ask.Key && b.Node != nil && a.Node.ID < b.Node.ID)
}

func displaceReservation(k *Container) {
	if k.Node != nil {
		k.Node.Reservation = nil
	}
	if list := k.App.Reservations; list[0] == k && len(list) > 1 {
		k.App.Reservations = list[1:] // a sweep cancels hundreds in the order of the list
	} else {
		k.App.Reservations = without(list, k)
	}
	bookReserved(k, -1)
}
