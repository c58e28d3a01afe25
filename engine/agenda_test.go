package engine

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTheAgendaIsAStableSortByTime(t *testing.T) {
	type entry struct {
		at     Time
		serial int
	}
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		spread := 1 + random.Int64N(1<<random.IntN(18)) // from all in one run to many collisions among the recent ones
		var a agenda[entry]
		var want []entry
		now := Time(0)
		for serial := 0; serial < 20_000; {
			for range random.IntN(4000) {
				e := entry{now + Time(random.Int64N(spread)), serial}
				a.add(e.at, e)
				want, serial = append(want, e), serial+1
			}
			slices.SortStableFunc(want, func(a, b entry) int { return cmp.Compare(a.at, b.at) })
			for keep := random.IntN(len(want) + 1); len(want) > keep; {
				now = a.next()
				got := a.popDue(now)
				if now != want[0].at || len(got) == 0 || got[len(got)-1].at != now || !slices.Equal(got, want[:len(got)]) {
					t.Fatalf("seed %d: the agenda gives %v, and not %v next", seed, got, want[0])
				}
				want = want[len(got):]
			}
		}
	}
}
