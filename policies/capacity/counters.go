package capacity

import (
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// key is the counters that Hadoop keeps for one key of one application.
type key struct {
	// offers is the scheduling opportunities, for the locality delay, and missed the offers since the last success
	// in the default partition. Both are only compared with the number of nodes, so they stop just above that.
	offers, missed int

	// Each heartbeat of a reserved node that leaves it reserved counts as a re-reservation. Those are never run,
	// so the count is beatsBefore, less this.
	uncounted   int64
	reserved    []engine.NodeID // those that have heartbeats, in table order
	wantsMoreAt beat            // not before this, as far as is known
}

func keyOf(ask *engine.Ask) *key {
	if ask.Data == nil {
		if a := appOf(ask.App); a.hasKey {
			ask.Data = new(key)
		} else {
			a.hasKey, ask.Data = true, &a.firstKey
		}
	}
	return ask.Data.(*key)
}

// waitsToBorrow counts an offer to a key of the default partition. It borrows only after as many as there are nodes.
func (s *scheduler) waitsToBorrow(ask *engine.Ask) bool {
	k, f := keyOf(ask), s.nodes.failures.latest
	if k.missed < s.nodes.most {
		k.missed++
		f.counted = append(f.counted, k)
	}
	if s.offer.mode != borrowing || k.missed >= s.cluster.Present {
		return false
	}
	f.repeats = min(f.repeats, s.cluster.Present-1-k.missed)
	return true
}

// localityOn is delay scheduling: it counts an offer, and returns the nearest of the key's asks that may take the node.
func (s *scheduler) localityOn(n *engine.Node, ask *engine.Ask, isReserved bool) (at engine.Locality, ready bool) {
	if !ask.NamesHosts() {
		return engine.Anywhere, true
	}
	k, nodes, config := keyOf(ask), s.cluster.Present, s.config
	if k.offers <= s.nodes.most {
		k.offers++
		s.offer.restless = true
	}
	if ask.Rack(n) != nil {
		if ask.Host(n) != nil {
			return engine.OnHost, true
		}
		if k.offers > min(nodes, config.NodeLocalityDelay) {
			return engine.OnRack, true
		}
	}
	delay := float32(config.NodeLocalityDelay + config.RackLocalityDelay)
	if config.RackLocalityDelay < 0 {
		delay = float32(ask.Count) * min(float32(len(ask.Places))/float32(nodes), 1)
	}
	return engine.Anywhere, isReserved || len(ask.Places) == 0 || float32(k.offers) > min(float32(nodes), delay)
}

// resetsCounters reports whether resetCounters could do anything, on some node of the partition at hand.
func (s *scheduler) resetsCounters(ask *engine.Ask) bool {
	return ask.NamesHosts() || (len(s.shared) > 0 && s.offer.at == engine.DefaultPartition)
}

// resetCounters follows a new grant or reservation, even one that is then refused.
func (s *scheduler) resetCounters(ask *engine.Ask) {
	if ask.Data == nil {
		return
	}
	o, k := &s.offer, keyOf(ask)
	if o.locality == engine.OnHost || (o.locality == engine.OnRack && s.config.RackLocalityFullReset) {
		o.restless, k.offers = true, 0
		s.reviewReserved(ask)
		s.nodes.failures.forget()
	}
	if o.at == engine.DefaultPartition && k.missed > 0 {
		f := s.nodes.failures.latest
		k.missed, f.counted = 0, slices.DeleteFunc(f.counted, func(other *key) bool { return other == k })
		s.nodes.wakeAt(s.nodes.now)
		s.nodes.failures.forget()
	}
}

// wantsMore is shouldAllocOrReserveNewContainer: whether a key may have more than its reservations stand for.
// The longer those have been passed over, the more it may, and the sooner the smaller its containers are.
func (s *scheduler) wantsMore(a *app, ask *engine.Ask) bool {
	if ask.Count > ask.Reservations {
		return true
	}
	k, now := keyOf(ask), s.nodes.present(s.cluster)
	if !now.before(k.wantsMoreAt) || s.cluster.SkipNothing {
		k.wantsMoreAt = s.nextWantsMore(a, ask, now)
	}
	if k.wantsMoreAt == now {
		return true
	}
	s.nodes.failures.latest.endBy(k.wantsMoreAt)
	return false
}

// nextWantsMore returns now if a key wants more, and otherwise a later beat, before which it will not.
func (s *scheduler) nextWantsMore(a *app, ask *engine.Ask, now beat) beat {
	k, top := keyOf(ask), a.queue.MaxAllocation
	haste := 1 - min(s.calc.Ratio(ask.Size, top), s.calc.Ratio(top.Sub(s.calc.Unit), top))
	count, lacking := k.passedOverAt(now), int64(ask.Reservations-ask.Count+1)
	if resource.Trunc(float64(float32(count)/float32(ask.Reservations)*haste)) >= lacking {
		return now
	}
	if !(haste > 0) || len(k.reserved) == 0 {
		return never
	}
	const early = 1 - 1e-6 // allows for the rounding above
	enough := resource.Trunc(min(float64(lacking)*float64(ask.Reservations)/float64(haste)*early, 1<<40))
	return k.beatAfter(now, max(enough-count, 1))
}

// beatsBefore counts the heartbeats that the reserved nodes would have had, had they been reserved from the start.
func (k *key) beatsBefore(at beat) int64 {
	earlier, _ := slices.BinarySearch(k.reserved, at.node)
	return at.sweep*int64(len(k.reserved)) + int64(earlier)
}

func (k *key) passedOverAt(now beat) int64 {
	return k.beatsBefore(now) - k.uncounted
}

func (k *key) startCounting(now beat) { k.uncounted = k.beatsBefore(now) }

// beatAfter returns the beat by which the reserved nodes have had this many more heartbeats.
func (k *key) beatAfter(now beat, more int64) beat {
	last, each := k.beatsBefore(now)+more-1, int64(len(k.reserved))
	return beat{last / each, k.reserved[last%each] + 1}
}

// countBeats starts or stops counting a reserved node's heartbeats for a key.
func (s *scheduler) countBeats(ask *engine.Ask, n *engine.Node, counts bool) {
	k, now := keyOf(ask), s.nodes.present(s.cluster)
	was := k.beatsBefore(now)
	if i, listed := slices.BinarySearch(k.reserved, n.ID); counts && !listed {
		k.reserved = slices.Insert(k.reserved, i, n.ID)
	} else if listed && !counts {
		k.reserved = slices.Delete(k.reserved, i, i+1)
	}
	k.uncounted += k.beatsBefore(now) - was
	k.wantsMoreAt = beat{}
	s.review(n)
}
