package drf_test

import (
	"testing"

	"clusterreplay/policytest"
	"clusterreplay/workload"
)

func nodesOf(cores ...int) (list []workload.Node) {
	for i, each := range cores {
		list = append(list, workload.Node{Name: string(rune('a' + i)), Size: size(each, each)})
	}
	return list
}

// While large has a warning it is tried first, and then root.b has nothing more to lend. Youngest first, both can go.
func TestAWarningLapsesWhileNothingHappens(t *testing.T) {
	r := play(t, policytest.Scenario{Nodes: nodesOf(3, 3, 4), Jobs: []*workload.Job{
		job("brief", "root.b", 0, 1, size(3, 3), 25), job("base", "root.b", 1, 1, size(3, 3), 3000),
		job("large", "root.b", 2, 1, size(3, 3), 3000), job("small", "root.b", 4, 1, size(1, 1), 3000),
		job("first", "root.a", 20, 1, size(3, 3), 5), job("wide", "root.a", 40, 1, size(4, 4), 100),
	}})
	expect(t, r, 40, 97, "1 small warned at 82, 1 large warned at 82, 1 small killed at 97, 1 large killed at 97, 1 large started at 97, 1 wide started at 97")
}

// At first large and small have done least work, and once they are taken root.b has nothing more to lend.
// Later old has, and then both of the gang's containers find a place.
func TestAGangsCheapestVictimsChangeWhileNothingHappens(t *testing.T) {
	gang := job("gang", "root.a", 310, 2, size(4, 4), 100)
	gang.Rows[0].Gang = true
	r := play(t, policytest.Scenario{Nodes: nodesOf(3, 3, 4, 4), Jobs: []*workload.Job{
		job("base", "root.b", 0, 2, size(3, 3), 3000), job("old", "root.b", 2, 1, size(1, 1), 3000), job("brief", "root.b", 4, 1, size(3, 3), 301),
		job("large", "root.b", 300, 1, size(3, 3), 3000), job("small", "root.b", 302, 1, size(1, 1), 3000), gang,
	}})
	expect(t, r, 310, 401, "1 old warned at 401, 1 small warned at 401, 1 large warned at 401")
}
