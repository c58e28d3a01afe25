package snapshot_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"clusterreplay/badinput"
	"clusterreplay/engine"
	"clusterreplay/resource"
	"clusterreplay/snapshot"
)

const good = `{"policy": "capacity",
"settings": {"yarn.resource-types": "gpus"},
"partitions": [{"name": "x", "exclusive": false, "total": {"memory_mb": 50}}],
"nodes": [{"name": "n1", "label": "x", "total": {"memory_mb": 10, "gpus": 2}}],
"queues": [{"path": "root"},
  {"path": "root.a"}],
"apps": [{"id": "one", "queue": "root.a",
  "containers": [{"resource": {"memory_mb": 3, "gpus": 1}, "count": 2, "node": "n1"}],
  "requests": [{"resource": {"memory_mb": 4}, "label": "x"}]}]}`

func stage(text string) (*snapshot.Stage, error) {
	s, err := snapshot.Parse("s.json", []byte(text))
	if err != nil {
		return nil, err
	}
	st := s.Stage(s.Tree())
	return st, st.Populate(nil, snapshot.Rules{})
}

func TestASnapshotBecomesAClusterAndADecision(t *testing.T) {
	st, err := stage(good)
	if err != nil {
		t.Fatal(err)
	}
	c := st.Cluster
	load := c.FindQueue("root.a").In[1]
	if c.Total.Memory != 50 || !c.Partitions[1].Shared || load.Used != (resource.Vector{Memory: 6, GPUs: 2}) || load.Pending.Memory != 4 {
		t.Errorf("total %v, partition %+v, load %+v", c.Total, c.Partitions[1], load)
	}
	round := st.BeginRound(3000)
	for k := range st.Apps[0].Containers() {
		c.Warn(k, engine.Why{Rule: "test"})
	}
	st.EndRound(round)
	text, _ := json.Marshal(st.Decision)
	if want := `"nodes":{"n1":{"killed":0,"unreserved":0,"warned":2}}`; !strings.Contains(string(text), want) {
		t.Errorf("%s lacks %s", text, want)
	}
	if text := st.Decision.Explain(); !strings.Contains(text, "warned  2 × 3/0/1") {
		t.Errorf("the explanation does not group the two victims:\n%s", text)
	}
}

func manyPartitions() (text string) {
	for i := range 1000 {
		text += fmt.Sprintf(`{"name": "p%d", "total": {"memory_mb": 1}},`, i)
	}
	return text
}

func TestAFaultIsNamedWithItsLine(t *testing.T) {
	for _, fault := range []struct{ old, new, want string }{
		{`"partitions": [`, `"partitions": [` + manyPartitions(), "s.json:4: nodes: the snapshot has more than the limit of 1000 labels"},
		{`"policy": "capacity",`, ``, "s.json:1: policy: it is missing"},
		{`"gpus"},`, `3},`, "s.json:2: settings"},
		{`"gpus"},`, `"fpga"},`, `s.json:4: nodes[0].total: unknown resource type "gpus"`},
		{`"root.a"}]`, `"root.b.a"}]`, "s.json:6: queues[1].path"},
		{`"queue": "root.a"`, `"queue": "root"`, "s.json:7: apps[0].queue: root: there is no such leaf"},
		{`"node": "n1"`, `"node": "n2"`, `s.json:8: apps[0].containers[0].node: there is no node "n2"`},
		{`"count": 2`, `"count": 2, "reserved": true`, "s.json:8: apps[0].containers[0]: node n1 would hold two"},
		{`"count": 2`, `"count": 900000000`, "s.json:8: apps[0].containers[0].count: the snapshot has over"},
		{`"count": 2`, `"cuont": 2`, `s.json:8: unknown field "cuont"`},
		{`{"memory_mb": 4}`, `{"memory_mb": 4.5}`, `s.json:9: {"memory_mb": 4.5} is not an amount`},
		{`"x"}]}]}`, `"y"}]}]}`, "s.json:9: apps[0].requests[0].label"},
		{`"x"}]}]}`, `"x"}]`, "s.json:9: the file is empty or cut off"},
	} {
		_, err := stage(strings.Replace(good, fault.old, fault.new, 1))
		if !badinput.Is(err) || !strings.HasPrefix(err.Error(), fault.want) {
			t.Errorf("with %s: got %v, want %s", fault.new, err, fault.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(good)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := stage(text); err != nil && !badinput.Is(err) {
			t.Errorf("%v is not marked as bad input", err)
		}
	})
}
