package traces_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clusterreplay/traces"
	"clusterreplay/workload"
)

const nodeTable = "Our cluster\nNode;Count;Rack;Memory (GB);vCores;GPUs;Label;Exclusive\nn;2;/r;1,5;4;;;\n;;;;;;;\ng;;;64;16;2;gpu;FALSE\n"

func TestANodeTable(t *testing.T) {
	small := workload.Size{MemoryMB: 1536, VCores: 4}
	want := []workload.Node{
		{Name: "n-1", Rack: "/r", Size: small}, {Name: "n-2", Rack: "/r", Size: small},
		{Name: "g", Rack: workload.DefaultRack, Size: workload.Size{MemoryMB: 65536, VCores: 16, GPUs: 2}, Label: "gpu", Shared: true},
	}
	for _, source := range []string{save(t, "nodes", nodeTable)[0], "2x1.5gb,4vcores,rack=/r+1x64gb,16vcores,2gpus,name=g,label=gpu,shared"} {
		if got, err := traces.ReadNodes(t.Context(), source, traces.Options{}); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %v, %v", got, err)
		}
	}
}

func TestFaultsInANodeTable(t *testing.T) {
	const header = "node,memory_mb,vcores"
	for text, want := range map[string]string{
		header + "\n":                                       "there are no nodes",
		"node,memory_mb\nn,1\n":                             "nodes:1: there is no column vcores",
		header + "\nn,-1,1\n":                               "nodes:2: column memory_mb",
		header + "\nn,1,\n":                                 "nodes:2: column vcores",
		header + "\nn,1,1\nn,1,1\n":                         "nodes:3: there are two nodes named n",
		header + ",count\nn,1,1,2000000000\n":               "nodes:2: column count",
		header + ",cont\nn,1,1,20\n":                        "column cont: there is no such column; rename it to count",
		header + ",label,exclusive\nn,1,1,x,no\nm,1,1,x,\n": "nodes:3: label x is exclusive on some",
	} {
		_, err := traces.ReadNodes(t.Context(), save(t, "nodes", text)[0], traces.Options{})
		wantRefusal(t, err, want)
	}
	_, err := traces.ReadNodes(t.Context(), "100x64gb", traces.Options{})
	wantRefusal(t, err, "--nodes", "both memory and vcores")
}

const eventTable = "time,node,event,memory_mb,vcores,label,timeout\n20,a,Resize,,2,,0\n1m,a,grow,-1GB,,,\n20,b,add,1024,1,x,\n５.５,b,decommission,,,,-1\n"

func eventsIn(t *testing.T, path string, origin workload.Time) string {
	t.Helper()
	events, err := traces.ReadNodeEvents(t.Context(), path, traces.Options{}, origin)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, e := range events {
		line := fmt.Sprintf("%d %s %s %d/%g%s", e.Time, e.Kind, e.Node.Name, e.Node.Size.MemoryMB, e.Node.Size.VCores, e.Node.Label)
		if e.Timeout != workload.Unknown {
			line += fmt.Sprint(" within ", e.Timeout)
		}
		if e.Kind == workload.Resize {
			line += fmt.Sprint(" keeping ", e.Keep)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestNodeEventsComeByTimeThenInFileOrder(t *testing.T) {
	for _, c := range []struct {
		text   string
		origin workload.Time
		want   string
	}{
		{eventTable, 999, "5500 decommission b 0/0 within -1000; 20000 resize a 0/2 within 0 keeping {true false true}; 20000 add b 1024/1x; 60000 grow a -1024/0"},
		{"time,node,event\n2024-03-01 09:01,a,lose\n", 1709283600_000, "60000 lose a 0/0"},
		{machines, 750_000, "0 resize 8 131072/32 keeping {false false false}; 50000 lose 7 65536/16 within 0; 150000 add 7 32768/16"},
		{`{"time":"0","machine_id":"1","type":"1"}{"time":"5000000","machine_id":"1","type":"2"}`, 0, "5000 lose 1 0/0 within 0"},
	} {
		if got := eventsIn(t, save(t, "events", c.text)[0], c.origin); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestWrittenFailuresAreReadBack(t *testing.T) {
	node, path := workload.Node{Name: "=n", Size: workload.Size{MemoryMB: 8, VCores: 0.5}, Label: "x"}, filepath.Join(t.TempDir(), "events.csv")
	events := []workload.NodeEvent{{Time: 1001, Kind: workload.Lose, Node: node, Timeout: 7}, {Time: 2000, Kind: workload.Add, Node: node, Timeout: workload.Unknown}}
	if err := traces.WriteNodeEvents(path, events); err != nil {
		t.Fatal(err)
	}
	if got, want := eventsIn(t, path, 0), "1001 lose =n 0/0 within 7; 2000 add =n 8/0.5x"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFaultsInNodeEvents(t *testing.T) {
	for row, want := range map[string]string{
		"1,a,explode,,,":       "events:2: column event",
		"-1,a,lose,,,":         "events:2: column time",
		"2024-03-01,a,lose,,,": "events:2: column time: this is a date, but the trace has none",
		"1,,lose,,,":           "events:2: column node",
		"1,a,lose,,,-5":        "events:2: column timeout",
		"1,a,add,1024,,":       "events:2: column vcores",
		"1,a,add,-1,1,":        "events:2: column memory_mb",
		"1,a,resize,,,":        "events:2: column memory_mb: resize gives no amount",
	} {
		_, err := traces.ReadNodeEvents(t.Context(), save(t, "events", "time,node,event,memory_mb,vcores,timeout\n"+row)[0], traces.Options{}, 0)
		wantRefusal(t, err, want)
	}
}

func TestNodeEventsKeepToTheLimitOnLabels(t *testing.T) {
	text := "time,node,event,label\n"
	for i := range workload.MaxLabels + 1 {
		text += fmt.Sprintf("1,a,relabel,l%d\n", i)
	}
	_, err := traces.ReadNodeEvents(t.Context(), save(t, "events", text)[0], traces.Options{}, 0)
	wantRefusal(t, err, "events:1002: column label: the events name more than the limit of 1000 labels")
}
