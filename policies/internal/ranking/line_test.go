package ranking_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"clusterreplay/policies/internal/ranking"
)

// walk goes through a line as its users do.
func walk(line *ranking.Line) (members []int32) {
	var frontier ranking.Heap
	if !line.IsEmpty() {
		frontier.Push(line.First().Member, line.First().Key)
	}
	for len(frontier) > 0 {
		members = append(members, frontier.Pop())
		for behind := range line.Behind(members[len(members)-1]) {
			frontier.Push(behind.Member, behind.Key)
		}
	}
	return members
}

func TestALineIsItsMembersSortedByKey(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		members := 1 + random.Int32N(1<<random.IntN(10))
		var places ranking.Places
		places.Grow(int(members))
		line, keys := ranking.NewLine(&places), map[int32]ranking.Key{}
		for step := range uint64(3000) {
			member := random.Int32N(members)
			key := ranking.Key{High: random.Uint64N(2), Middle: random.Uint64N(3), Low: step}
			switch dice := random.IntN(1000); {
			case dice < 250:
				line.Put(member, key)
				keys[member] = key
			case dice < 650:
				if dice > 255 {
					key.High, key.Middle = 1, 1 // in order, as a backlog is
				}
				line.Enqueue(member, key)
				keys[member] = key
			case dice < 999:
				if dice < 700 && !line.IsEmpty() {
					member = line.First().Member
				}
				line.Remove(member)
				delete(keys, member)
			default:
				line.Clear()
				clear(keys)
			}
			if _, in := keys[member]; places.Has(member) != in || line.Len() != len(keys) {
				t.Fatalf("seed %d, step %d: it has %d members, want %d; %d is in: %v", seed, step, line.Len(), len(keys), member, places.Has(member))
			}
			if step%20 != 0 {
				continue
			}
			want := slices.SortedFunc(maps.Keys(keys), func(a, b int32) int { return keys[a].Compare(keys[b]) })
			if got := walk(&line); !slices.Equal(got, want) {
				t.Fatalf("seed %d, step %d: a walk gives %v, want %v", seed, step, got, want)
			}
		}
	}
}

func TestTheQueueOfALineDoesNotGrowWithThoseThatHavePassedThrough(t *testing.T) {
	var places ranking.Places
	places.Grow(3)
	line := ranking.NewLine(&places)
	line.Enqueue(2, ranking.Key{}) // it stays at the head
	for i := range int32(100_000) {
		line.Enqueue(i%2, ranking.Key{Low: uint64(i) + 1})
		line.Remove(1 - i%2)
	}
	if got := walk(&line); line.Room() > 1000 || !slices.Equal(got, []int32{2, 1}) {
		t.Errorf("it holds %v in room for %d", got, line.Room())
	}
}
