package fair

import (
	"slices"

	"clusterreplay/internal/slab"
	"clusterreplay/policies/internal/ranking"
)

// appTable holds the applications by slot, and uses the memory of those that have gone again.
type appTable struct {
	slab.Table[app]
	slots    int32
	free     []*app
	departed []*app // gone, but some list may still name them
	lingered int    // of those, at the last look

	// Their places in each kind of line.
	inBin, inChecks, byStart ranking.Places
	inAlarms                 [alarms]ranking.Places
}

// first returns the application with the least key in a line, or nil.
func (t *appTable) first(line *ranking.Line) *app {
	if line.IsEmpty() {
		return nil
	}
	return t.At(line.First().Member)
}

// all yields those that have not gone, in the order of their memory.
func (t *appTable) all(yield func(*app) bool) {
	for slot := range t.slots {
		if a := t.At(slot); a.App != nil && !yield(a) {
			return
		}
	}
}

// take returns an empty application.
func (t *appTable) take() *app {
	if len(t.departed) > 2*t.lingered {
		t.collect()
	}
	if len(t.free) == 0 {
		t.grow()
	}
	a := t.free[len(t.free)-1]
	t.free = t.free[:len(t.free)-1]
	slot, holdings, earmarkedOn := a.slot, emptied(a.holdings), emptied(a.earmarkedOn)
	*a = app{}
	a.slot, a.holdings, a.earmarkedOn = slot, holdings, earmarkedOn
	return a
}

// emptied keeps only a small list, or each slot would in time hold on to room for the largest job.
func emptied[T any](list []T) []T {
	const small = 32
	if cap(list) > small {
		return nil
	}
	return list[:0]
}

func (t *appTable) collect() {
	t.departed = slices.DeleteFunc(t.departed, func(a *app) bool {
		named := a.touched || a.moved || a.earmarked || a.cohort != nil
		if !named {
			t.free = append(t.free, a)
		}
		return !named
	})
	t.lingered = len(t.departed)
}

func (t *appTable) grow() {
	a := t.Reach(t.slots)
	a.slot, t.free = t.slots, append(t.free, a)
	t.slots++
	slots := int(t.Len())
	t.inBin.Grow(slots)
	t.inChecks.Grow(slots)
	t.byStart.Grow(slots)
	for kind := range t.inAlarms {
		t.inAlarms[kind].Grow(slots)
	}
}
