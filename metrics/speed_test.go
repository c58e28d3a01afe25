package metrics_test

import (
	"fmt"
	"slices"
	"testing"

	"clusterreplay/engine"
	"clusterreplay/metrics"
	"clusterreplay/queues"
	"clusterreplay/workload"
)

// inTurn grants first come, first served, whatever the queue.
type inTurn struct {
	cluster *engine.Cluster
	asks    []*engine.Ask
}

func (p *inTurn) Observe(e *engine.Event) {
	if e.Kind == engine.AskChanged && e.Count > 0 {
		p.asks = append(p.asks, e.Ask)
	}
}

func (p *inTurn) Offer(n *engine.Node) {
	for len(p.asks) > 0 && p.cluster.CanGrant(n, p.asks[0]) {
		if p.cluster.Grant(n, p.asks[0]); p.asks[0].Count == 0 {
			p.asks = p.asks[1:]
		}
	}
}

// BenchmarkRecorder times measuring and writing alone, on the journal of a cluster that is overloaded half the time.
func BenchmarkRecorder(b *testing.B) {
	const jobs, containers = 50_000, 500_000
	for _, shape := range []struct{ queues, nodes int }{{10, 500}, {1000, 500}, {1000, 10_000}} {
		b.Run(fmt.Sprintf("%d queues, %d nodes", shape.queues, shape.nodes), func(b *testing.B) {
			tree := queues.NewTree(queues.ByCapacity)
			for i := range shape.queues {
				tree.Add(leaf(fmt.Sprint("root.q", i), 1))
			}
			var trace []*workload.Job
			for i, submit := 0, 0.0; i < jobs; i++ {
				submit += []float64{0.15, 0.5}[int(submit/600)%2]
				trace = append(trace, job(fmt.Sprint("j", i), fmt.Sprint("q", i*7%shape.queues), submit, tasks([]int{1, 4, 10, 25}[i%4], 1+i%3/2, engine.Time(30+37*i%541))))
			}
			cluster := engine.NewCluster(engine.Setup{Queues: tree, Nodes: nodes(slices.Repeat([]int{max(16_000/shape.nodes, 2)}, shape.nodes)...)})
			var journal engine.Memory
			played, err := (&engine.Run{Cluster: cluster, Jobs: workload.List(trace...), Policy: &inTurn{cluster: cluster}, Journal: &journal}).Play(b.Context())
			must(b, err)
			dir := b.TempDir()
			for b.Loop() {
				recorder, err := metrics.NewRecorder(dir, metrics.Options{Tree: tree})
				must(b, err)
				err = recorder.Take(journal.Records)
				must(b, err)
				_, err = recorder.Close(played.End, false)
				must(b, err)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/containers, "ns/container")
		})
	}
}
