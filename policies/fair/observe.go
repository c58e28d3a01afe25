package fair

import (
	"clusterreplay/engine"
)

// Observe notes what has changed. The work that follows from it waits for the next offer or update.
func (s *scheduler) Observe(e *engine.Event) {
	switch e.Kind {
	case engine.Granted:
		s.granted(appOf(e.App), e.Container)
	case engine.Ended:
		s.ended(appOf(e.App), e.Container)
	case engine.Resized:
		s.resizedContainer(appOf(e.App), e)
	case engine.Overcommitted:
		s.setMark(appOf(e.App), e.Container, e.Container.Held) // FairScheduler handles it as MARK_CONTAINER_FOR_PREEMPTION
	case engine.Disbanded:
		s.cancelReservations(appOf(e.App), e.Ask)
	case engine.AskChanged:
		s.askChanged(appOf(e.App), e.Ask, e.Count)
	case engine.AppAdded:
		s.addApp(e.App)
	case engine.AppRemoved:
		s.removeApp(appOf(e.App))
		s.loosened = true
	case engine.AppMoved:
		s.moveApp(appOf(e.App))
		s.loosened = true
	case engine.NodeChanged:
		s.nodeChanged(e.Node, e.Delta)
	case engine.QueueAdded:
		if err := s.addQueue(e.Queue); err != nil {
			panic(err) // placement asks the file first, so only a Steward can cause this
		}
	case engine.QueueChanged:
		s.weigh(queueOf(e.Queue))
	case engine.QueueRemoved:
		s.removeQueue(queueOf(e.Queue))
	case engine.AsksSent, engine.Reserved, engine.Unreserved, engine.ReservationMoved, engine.NodeRelabelled:
	}
}

func (s *scheduler) usageChanged(a *app) {
	a.used, a.usedLevel = a.Used, s.level(a.leaf.order, a.Used)
	s.touch(a)
	s.appMoved(a)
	s.queueMoved(a.leaf)
	s.nearMaximum = s.nearMaximum || !a.leaf.hasRoomFor(s.mostReserved)
}

func (s *scheduler) granted(a *app, k *engine.Container) {
	s.usageChanged(a)
	if k.IsAM {
		a.amSize, a.leaf.amUsed = a.amSize.Add(k.Size), a.leaf.amUsed.Add(k.Size)
		s.changeLanes(a, a.leaf, false)
	}
	if k.Ask.Count == 0 {
		s.watchReservations(a)
	}
	if a.earmarked {
		s.redeem(a, k)
	}
	s.addHolding(a, k)
}

func (s *scheduler) ended(a *app, k *engine.Container) {
	s.usageChanged(a)
	s.roomGrew(k.Node)
	s.removeHolding(a, k)
}

func (s *scheduler) resizedContainer(a *app, e *engine.Event) {
	s.usageChanged(a)
	s.roomGrew(e.Node)
	s.reviewEarmarks(a)
	k := e.Container
	if a.alike = false; !s.hasMark(k) {
		s.countSpare(k, a.offers, e.Delta)
	}
	// What is being saved counts as marked, and what has gone no longer does.
	switch givenBack := e.Delta.Memory > 0 || e.Delta.VCores > 0 || e.Delta.GPUs > 0; {
	case givenBack:
	case k.Leaving().IsZero():
		s.unlistHolding(a, k)
		s.listHolding(a, k)
	default:
		s.setMark(a, k, k.Leaving())
	}
}

func (s *scheduler) askChanged(a *app, ask *engine.Ask, change int) {
	s.touch(a)
	s.appMoved(a)
	least, located := a.least, a.located
	a.least, a.most = a.least.Min(ask.Size), a.most.Max(ask.Size)
	for i := range ask.Places {
		p := &ask.Places[i]
		a.least, a.most, a.strict = a.least.Min(p.Size), a.most.Max(p.Size), a.strict || p.Strict
	}
	if a.strict = a.strict || ask.Strict; ask.Data == nil && (ask.Strict || ask.NamesHosts()) {
		ask.Data, a.located = &patience{}, true
	}
	a.oneSize = a.least == a.most
	if asksAgain := len(a.Live) == 1 && ask.Count == change; asksAgain || a.least != least || a.located != located {
		s.watchEarmarks(a)
	}
	if ask.Count == 0 {
		s.watchReservations(a)
	} else if ask.InGang() {
		a.lastAtShare = s.cluster.Now // its wait for a turn was no starvation, or it would preempt before its first offer
	}
}
