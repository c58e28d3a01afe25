package monitor

import (
	"cmp"
	"slices"
	"unicode/utf16"

	"clusterreplay/engine"
	"clusterreplay/resource"
	"clusterreplay/settings/capacityfile"
)

// Table is the figures of every queue in every partition. The allocator or a snapshot fills it; a row keeps its
// figures from round to round, so only those that changed need be set again.
type Table struct {
	Root   *Queue
	Total  resource.Vector
	Totals []resource.Vector // by partition

	partitions []*engine.Partition
	byID       []*Queue
	leaves     []*Queue             // depth first; nil when the tree has changed
	hashed     []engine.PartitionID // in hash order
}

// Queue is one queue of a Table.
type Queue struct {
	In       []Row // by partition
	Engine   *engine.Queue
	Settings *capacityfile.Queue

	parent    *Queue
	depth     int
	rank      int // its priority, where that counts
	hashPlace int // among the leaves
}

// Figures are what a round reads of one queue in one partition.
type Figures struct {
	Used resource.Vector // with reservations
	// Pending is cut to the user limits, and Unreserved is the part of it that no reservation stands for.
	// A parent's are summed from its children's.
	Pending, Unreserved resource.Vector
	Reserved            resource.Vector
	Obtained            resource.Vector // marked killable or being saved: as good as given up
	Guaranteed, Max     resource.Vector
	Fraction            float32 // of the partition: the absolute capacity
}

// Row is a queue's Figures and what the last plan made of them.
type Row struct {
	busy     bool // a row that uses and wants nothing has no part in any plan
	queue    *Queue
	children []*Row
	Figures

	Ideal, Owed resource.Vector
	// Untouchable and Preemptable split what it uses beyond its guarantee.
	Untouchable, Preemptable resource.Vector
	// ResumesAtOnce waives the delay of BIG-C's resumption.
	ResumesAtOnce bool

	partition    engine.PartitionID
	busyChildren []*Row
	fill         float32 // Ideal over Guaranteed, while it is hungry
	roomLeft     bool    // its children left both memory and vcores unassigned
	servedIn     int64   // the last round in which it was hungry
	examinedIn   int64   // the last round in which the intra-queue selector looked into it
	claimed      resource.Vector
	quota        resource.Vector
	hasQuota     bool
}

// NewTable returns a table without queues.
func NewTable(partitions []*engine.Partition) *Table {
	t := &Table{partitions: partitions, Totals: make([]resource.Vector, len(partitions))}
	labelledFirst := slices.Concat(partitions[1:], partitions[:1])
	for _, p := range inHashOrder(labelledFirst, func(p *engine.Partition) string { return p.Label }) {
		t.hashed = append(t.hashed, p.ID)
	}
	return t
}

// Add enters a queue as the last child of its parent. Queues must come in the order of their IDs.
func (t *Table) Add(q *engine.Queue, settings *capacityfile.Queue) *Queue {
	added := &Queue{In: make([]Row, len(t.partitions)), Engine: q, Settings: settings, rank: settings.Rank()}
	if q.Parent == nil {
		t.Root = added
	} else {
		added.parent = t.byID[q.Parent.ID]
		added.depth = added.parent.depth + 1
	}
	for p := range added.In {
		row := &added.In[p]
		if row.queue, row.partition = added, engine.PartitionID(p); added.parent != nil {
			added.parent.In[p].children = append(added.parent.In[p].children, row)
		}
	}
	t.byID, t.leaves = append(t.byID, added), nil
	return added
}

// Remove takes a leaf from its parent.
func (t *Table) Remove(leaf *Queue) {
	for p := range leaf.In {
		above := &leaf.parent.In[p]
		above.children = slices.DeleteFunc(above.children, func(row *Row) bool { return row.queue == leaf })
	}
	t.leaves = nil
}

// Set gives a queue its figures in a partition, whose total must be up to date.
func (t *Table) Set(q *Queue, p engine.PartitionID, f *Figures) {
	row := &q.In[p]
	row.Figures = *f
	if f.Guaranteed.IsZero() {
		row.Guaranteed = t.Totals[p].Scale(float64(f.Fraction))
	}
	if f.Max.IsZero() && t.partitions[p].Shared {
		row.Max = t.Totals[p]
	}
	if row.busy = !q.Engine.Leaf || !f.Used.IsZero() || !f.Pending.IsZero(); !row.busy {
		row.Ideal, row.Owed, row.Untouchable, row.Preemptable, row.claimed, row.hasQuota = zero, zero, zero, zero, zero, false
	}
}

func (t *Table) queueOf(k *engine.Container) *Queue { return t.byID[k.App.Queue.ID] }
func (t *Table) rowOf(k *engine.Container) *Row     { return &t.queueOf(k).In[k.Partition] }

// order lists the leaves again, if the tree has changed.
func (t *Table) order() {
	if t.leaves != nil {
		return
	}
	t.leaves = t.Root.In[0].appendLeaves([]*Queue{})
	for i, leaf := range inHashOrder(t.leaves, func(q *Queue) string { return q.Engine.Path }) {
		leaf.hashPlace = i
	}
}

func (r *Row) appendLeaves(leaves []*Queue) []*Queue {
	if r.queue.Engine.Leaf {
		return append(leaves, r.queue)
	}
	for _, child := range r.children {
		leaves = child.appendLeaves(leaves)
	}
	return leaves
}

// inHashOrder returns items as a java.util.HashSet of their names would, which decides who pays when the budget runs out.
func inHashOrder[T comparable](items []T, name func(T) string) []T {
	buckets := uint32(16)
	for 4*len(items) > 3*int(buckets) {
		buckets *= 2
	}
	bucket := make(map[T]uint32, len(items))
	for _, item := range items {
		hash := uint32(0)
		for _, unit := range utf16.Encode([]rune(name(item))) {
			hash = 31*hash + uint32(unit)
		}
		bucket[item] = (hash ^ hash>>16) % buckets
	}
	return slices.SortedStableFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(bucket[a], bucket[b]) })
}
