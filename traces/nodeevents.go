package traces

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"clusterreplay/traces/table"
	"clusterreplay/workload"
)

var nodeEventColumns = []table.Column{
	{Name: "time", Kind: table.Time, Required: true},
	{Name: "node", Required: true},
	{Name: "event", Required: true},
	{Name: "memory_mb", Kind: table.Memory, Aliases: memoryAliases},
	{Name: "vcores", Kind: table.Number, Aliases: coreAliases},
	{Name: "gpus", Kind: table.Number, Aliases: gpuAliases},
	{Name: "rack"},
	{Name: "label"},
	{Name: "timeout", Kind: table.Time},
	{Name: "exclusive"},
}

// ReadNodeEvents reads a table of node events, or Google's machine events, and returns them by time, ties in file order.
// Seconds in the table count from the start of the replay. Dates and Google's times are on the trace's own clock,
// on which the replay starts at origin. Of the options, only the settings count.
func ReadNodeEvents(ctx context.Context, path string, options Options, origin workload.Time) ([]workload.NodeEvent, error) {
	r := newReading(ctx, Options{Settings: options.Settings})
	defer r.close()
	if err := cmp.Or(options.checkSettings(), r.files.add(path)); err != nil {
		return nil, err
	}
	events, err := r.readNodeEvents(origin)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	slices.SortStableFunc(events, func(a, b workload.NodeEvent) int { return cmp.Compare(a.Time, b.Time) })
	return events, nil
}

func (r *reading) readNodeEvents(origin workload.Time) (events []workload.NodeEvent, err error) {
	var logs []*input
	for _, in := range r.files.inputs {
		if _, err := r.recognise(in); err != nil {
			return nil, err
		}
		if in.table == machineTable && in.format.events != nil {
			logs = append(logs, in)
		}
	}
	if len(logs) > 0 {
		return logs[0].format.events.changes(r, logs, origin)
	}
	labels := map[string]bool{"": true}
	for _, in := range r.files.inputs {
		if events, err = r.readEventTable(in, origin, events, labels); err != nil {
			return nil, err
		}
	}
	return events, nil
}

func (r *reading) readEventTable(in *input, origin workload.Time, events []workload.NodeEvent, labels map[string]bool) ([]workload.NodeEvent, error) {
	err := r.readAnyTable(in, table.Layout{Columns: nodeEventColumns}, func(t *table.Reader) {
		for t.Next() {
			if events = append(events, nodeEventOf(t, origin)); len(events) > workload.MaxNodeEvents {
				t.Failf(nil, "there are more than the limit of %d node events; replay a shorter stretch", workload.MaxNodeEvents)
			}
			if labels[events[len(events)-1].Node.Label] = true; len(labels) > workload.MaxLabels+1 {
				t.Failf(t.Field("label"), "the events name more than the limit of %d labels; use fewer", workload.MaxLabels)
			}
		}
		t.CheckSerialDates()
		refuseMisspelt(t)
	})
	return events, err
}

func nodeEventOf(t *table.Reader, origin workload.Time) workload.NodeEvent {
	when, kind, memory, cores, gpus := t.Field("time"), t.Field("event"), t.Field("memory_mb"), t.Field("vcores"), t.Field("gpus")
	t.Need(when, t.Field("node"), kind)
	e := workload.NodeEvent{
		Time: t.Instant(when, 0), Kind: workload.NodeEventKind(strings.ToLower(t.Text(kind))),
		Timeout: t.SignedLength(t.Field("timeout"), workload.Unknown), Place: t.Place(),
		Node: workload.Node{
			Name: t.Text(t.Field("node")), Rack: t.Text(t.Field("rack")), Label: t.Text(t.Field("label")), Shared: !t.Bool(t.Field("exclusive"), true),
			Size: workload.Size{
				MemoryMB: t.SignedMegabytes(memory, 0),
				VCores:   t.Between(cores, 0, -workload.MaxCores, workload.MaxCores),
				GPUs:     t.Between(gpus, 0, -workload.MaxCores, workload.MaxCores),
			},
		},
	}
	if t.IsDate(when) || e.Time >= unixTimes {
		if e.Time -= origin; origin < unixTimes {
			t.Failf(when, "this is a date, but the trace has none; write seconds from the start of the replay")
		}
	}
	if e.Time < 0 || e.Time > workload.MaxTime {
		t.Failf(when, "%.40s is before the replay starts or over 100 years into it; put the cluster at time 0 in the node table", t.Text(when))
	}
	switch e.Kind {
	case workload.Add:
		t.Need(memory, cores)
		t.Megabytes(memory, 0)
		t.Between(cores, 0, 0, workload.MaxCores)
		t.Between(gpus, 0, 0, workload.MaxCores)
	case workload.Resize, workload.Grow:
		if t.Blank(memory) && t.Blank(cores) && t.Blank(gpus) {
			t.Failf(memory, "%s gives no amount; fill in memory_mb, vcores or gpus", e.Kind)
		}
		if e.Kind == workload.Resize {
			e.Keep.Memory, e.Keep.VCores, e.Keep.GPUs = t.Blank(memory), t.Blank(cores), t.Blank(gpus)
		}
	case workload.Lose:
		t.Length(t.Field("timeout"), 0)
	case workload.Decommission, workload.Recommission, workload.Relabel:
	default:
		t.Failf(kind, "there is no event %.40q; use add, resize, grow, lose, decommission, recommission or relabel", t.Text(kind))
	}
	return e
}
