package monitor

import "clusterreplay/engine"

// Outcome is what a round decided, to be carried out in the order of its fields.
type Outcome struct {
	Warnings []Pick
	Drops    []Pick // reservations to cancel
	Kills    []Pick
	// IdleUntil is the time before which further rounds would decide nothing new, if nothing changes.
	IdleUntil engine.Time
}

// warnOrKill warns the picks that are not on the watch list, and kills those that have been on it long enough.
// A kill thus needs the container to be picked again, though not in every round between.
func (m *Monitor) warnOrKill(previous engine.Time) {
	now, o := m.cluster.Now, &m.outcome
	// Entries expire by the ordinary wait, even those that need the longer one of the balancing selector.
	lifetime := 2 * m.KillWait
	for rest := m.picks; len(rest) > 0; {
		rule, wait, count := rest[0].Why.Rule, m.KillWait, 1
		for count < len(rest) && rest[count].Why.Rule == rule {
			count++
		}
		if Rule(rule) == Balance {
			wait = m.Balance.KillWait
		}
		for _, pick := range byApp(rest[:count]) {
			switch note := m.notes.of(pick.container()); {
			case !note.watched || note.warned+lifetime < previous:
				m.Stalls.BalanceExpired = m.Stalls.BalanceExpired || (note.watched && wait > lifetime+m.Interval)
				note.watched, note.warned, note.gainer, o.Warnings = true, now, pick.Why.For, append(o.Warnings, pick)
				o.IdleUntil = min(o.IdleUntil, now+min(wait, lifetime+1))
			case note.warned+wait <= now:
				// The main selector acts for no one queue, so the tables stay with the one named in the warning.
				guessed := Rule(rule) == OverIdeal || Rule(rule) == Balance
				if guessed && note.gainer != nil && note.gainer.In[pick.container().Partition].Wanted > 0 {
					pick.Why.For = note.gainer
				}
				note.watched, o.Kills, o.IdleUntil = false, append(o.Kills, pick), now
			default:
				o.IdleUntil = min(o.IdleUntil, note.warned+min(wait, lifetime+1))
			}
		}
		rest = rest[count:]
	}
}

// note is what the monitor remembers of a container.
type note struct {
	of       engine.Ref
	pickedIn int64 // a round
	warned   engine.Time
	gainer   *engine.Queue
	watched  bool
	moved    bool
}

// notes are kept by Container.Slot, and those of ghosts by its complement.
type notes struct{ live, ghosts []note }

func (n *notes) of(k *engine.Container) *note {
	if k.Slot < 0 {
		return &n.ghosts[^k.Slot]
	}
	if missing := int(k.Slot) + 1 - len(n.live); missing > 0 {
		n.live = append(n.live, make([]note, missing)...)
	}
	found := &n.live[k.Slot]
	if ref := k.Ref(); found.of != ref {
		*found = note{of: ref}
	}
	return found
}

// Ghost returns a lasting copy of a reservation that is about to be cancelled but that Hadoop goes on listing
// as a borrower. It keeps its place on the watch list.
func (m *Monitor) Ghost(k *engine.Container) *engine.Container {
	ghost := *k
	ghost.Slot = ^engine.Slot(len(m.notes.ghosts))
	m.notes.ghosts = append(m.notes.ghosts, *m.notes.of(k))
	return &ghost
}

// IsGhost reports whether a container came from Ghost.
func IsGhost(k *engine.Container) bool { return k.Slot < 0 }
