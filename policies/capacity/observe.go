package capacity

import (
	"clusterreplay/engine"
	"clusterreplay/resource"
)

// Observe implements engine.Observer.
func (s *scheduler) Observe(e *engine.Event) {
	s.nodes.failures.forget()
	switch e.Kind {
	case engine.Granted:
		s.granted(appOf(e.App), e.Container, e.WasReserved)
	case engine.Ended:
		s.ended(appOf(e.App), e.Container)
	case engine.Reserved:
		s.reserved(appOf(e.App), e.Container)
	case engine.Unreserved:
		s.unreserved(appOf(e.App), e.Container)
	case engine.AskChanged:
		s.askChanged(appOf(e.App), e.Ask, e.Count)
	case engine.AsksSent:
		s.asksSent(appOf(e.App))
	case engine.AppAdded:
		s.apps++
		s.newApp(e.App).enter()
		s.parallel.Add(e.App)
	case engine.AppRemoved:
		s.removed(appOf(e.App))
	case engine.AppMoved:
		s.moved(appOf(e.App), e.Queue)
	case engine.ReservationMoved:
		s.countBeats(e.Ask, e.Node, false)
		s.countBeats(e.Ask, e.Container.Node, e.Container.Node.State == engine.Live)
	case engine.Resized:
		s.resized(appOf(e.App), e.Container, e.Delta)
	case engine.NodeChanged:
		s.nodeChanged(e.Node, e.Delta)
	case engine.NodeRelabelled:
		s.relabelled(e.Node, e.Partition)
	case engine.QueueAdded:
		if e.Queue.Booked {
			s.addBooked(e.Queue)
		}
	case engine.QueueChanged:
		s.rebook(queueOf(e.Queue))
	case engine.QueueRemoved:
		s.removeQueue(queueOf(e.Queue))
	}
}

// Anticipate implements engine.Anticipator.
func (s *scheduler) Anticipate(ending []*engine.Container) {
	var sum int64
	for _, k := range ending {
		a := appOf(k.App)
		sum += int64(a.rank.major) + a.firstIn[0].reserved.Memory + int64(a.arrival) + k.Node.Total.Memory
	}
	s.prefetched = sum
}

func (s *scheduler) granted(a *app, k *engine.Container, wasReserved bool) {
	in := &a.in[k.Partition]
	in.used = in.used.Add(k.Size)
	if wasReserved {
		// The user's and the queues' usage had it already, and a fair leaf does not mark the application.
		s.bookReservation(a, k, -1)
	} else {
		s.charge(a, k.Partition, k.Size)
		a.beHolder()
		s.listBorrower(a, k)
	}
	if s.still {
		s.noteChange(a.queue)
		return
	}
	s.bookPending(a, k.Ask, -1)
	if len(a.engine.Live) == 0 {
		a.unregister()
	}
}

func (s *scheduler) ended(a *app, k *engine.Container) {
	s.release(a, k.Partition, k.Held)
	if int(k.Slot) < len(s.containers) {
		s.forgetContainer(a, k)
	}
	s.roomGrew(k.Node)
}

// release books that a running container holds less.
func (s *scheduler) release(a *app, p engine.PartitionID, amount resource.Vector) {
	a.in[p].used = a.in[p].used.Sub(amount)
	s.charge(a, p, zero.Sub(amount))
	s.noteChange(a.queue)
	a.checkHolding()
}

func (a *app) checkHolding() {
	if a.engine.Used.IsZero() && len(a.engine.Reservations) == 0 {
		a.queue.leaf.holders.remove(a)
	} else {
		a.beHolder()
	}
}

func (a *app) beHolder() {
	if l := a.queue.leaf; a.rosters[inHolders] == 0 {
		l.holders.add(a)
		for p := range l.in {
			l.in[p].noteBystander(a)
		}
	}
}

func (s *scheduler) reserved(a *app, k *engine.Container) {
	s.charge(a, k.Partition, k.Size)
	s.bookReservation(a, k, +1)
	s.listBorrower(a, k)
}

func (s *scheduler) unreserved(a *app, k *engine.Container) {
	s.charge(a, k.Partition, zero.Sub(k.Size))
	s.bookReservation(a, k, -1)
	if int(k.Slot) < len(s.containers) {
		s.forgetContainer(a, k)
	}
}

// bookReservation adds a reservation to the totals, or with sign −1 takes it out.
func (s *scheduler) bookReservation(a *app, k *engine.Container, sign int64) {
	a.bookReserved(k.Partition, k.Size.Times(sign))
	a.checkHolding()
	s.noteChange(a.queue)
	if k.Node != nil {
		s.countBeats(k.Ask, k.Node, sign > 0)
		keyOf(k.Ask).startCounting(s.nodes.present(s.cluster))
	}
}

func (a *app) bookReserved(p engine.PartitionID, change resource.Vector) {
	a.in[p].reserved = a.in[p].reserved.Add(change)
	for each := range a.in {
		a.restate(engine.PartitionID(each))
	}
}

func (s *scheduler) askChanged(a *app, ask *engine.Ask, change int) {
	a.in[ask.Partition].asked = true
	s.bookPending(a, ask, change)
	if ask.Count == change {
		a.register()
	} else if len(a.engine.Live) == 0 && !a.engine.Leaving {
		a.unregister()
	}
}

func (s *scheduler) asksSent(a *app) {
	if a.queue.SizeBasedWeight && !a.awaitsAM() {
		a.mark()
	}
	s.readLimits(a)
}

// bookPending follows a change in an ask's count.
func (s *scheduler) bookPending(a *app, ask *engine.Ask, change int) {
	q, p := a.queue, ask.Partition
	a.addPending(p, ask.Size.Times(int64(change)))
	s.noteChange(q)
	if wanted := q.in[p].load.Wanted; wanted == 0 || wanted == change {
		s.misplaceDemand(q, p)
	}
	if ask.Reservations > 0 && (ask.Count == 0 || change > 0) {
		keyOf(ask).wantsMoreAt = beat{}
		s.reviewReserved(ask)
	}
}

func (a *app) addPending(p engine.PartitionID, change resource.Vector) {
	if a.in[p].pending = a.in[p].pending.Add(change); a.state == active {
		a.user.in[p].pending = a.user.in[p].pending.Add(change)
		a.noteUser(p)
		a.restate(p)
	}
}

// misplaceDemand follows a leaf's beginning or ceasing to want anything in a partition.
func (s *scheduler) misplaceDemand(q *queue, p engine.PartitionID) {
	s.reviewDemand(p)
	if q.misplace(p); p == engine.DefaultPartition {
		for _, other := range s.shared {
			s.reviewDemand(other)
			q.misplace(other)
		}
	}
}

func (s *scheduler) removed(a *app) {
	e := a.engine
	s.apps--
	s.noteChange(a.queue)
	s.leave(a)
	s.parallel.Remove(e)
	if e.Job.Done {
		if a.unregister(); !s.haunted[e.Job] {
			s.cluster.Recycle(e.Job)
		}
	}
	e.Data, a.engine, s.spare = nil, nil, append(s.spare, a)
}
