package fair

import (
	"cmp"
	"slices"
)

// A weight or minimum of 0 can give a drf rank that ties with all others, so that a comes before b, b before c and c
// before a. The order is then whatever Hadoop's TreeSet makes of the members as they were added.

// circularChildren returns all of a parent's children in that order.
func (q *queue) circularChildren() []*queue {
	if len(q.circle) == 0 {
		for _, child := range q.Children {
			q.circle = append(q.circle, queueOf(child))
		}
		sortAsTreeSet(q.circle, (*queue).comesBefore)
	}
	return q.circle
}

// circularApps returns the applications of a leaf that pass a test, in that order.
func (s *scheduler) circularApps(q *queue, test func(*app) bool) []*app {
	var apps []*app
	for member := range q.Apps() {
		if a := appOf(member); test(a) {
			apps = append(apps, a)
		}
	}
	slices.SortFunc(apps, func(a, b *app) int { return cmp.Compare(a.admitted, b.admitted) })
	sortAsTreeSet(apps, func(a, b *app) bool {
		return cmp.Or(new(s.rankApp(a)).compare(new(s.rankApp(b))), cmp.Compare(a.key.Low, b.key.Low)) < 0
	})
	return apps
}

// sortAsTreeSet inserts the items one by one into a red-black tree, and reads it from left to right.
func sortAsTreeSet[T any](items []T, before func(a, b T) bool) {
	tree := redBlackTree[T]{nodes: make([]treeNode[T], 1, len(items)+1), before: before}
	root := 0
	for _, item := range items {
		root = tree.insert(root, item)
		tree.nodes[root].red = false
	}
	tree.appendTo(items[:0], root)
}

// redBlackTree holds its nodes by index. Node 0 is the black leaf.
type redBlackTree[T any] struct {
	nodes  []treeNode[T]
	before func(a, b T) bool
}

type treeNode[T any] struct {
	item     T
	children [2]int
	red      bool
}

// insert returns the new top of a subtree.
func (t *redBlackTree[T]) insert(top int, item T) int {
	if top == 0 {
		t.nodes = append(t.nodes, treeNode[T]{item: item, red: true})
		return len(t.nodes) - 1
	}
	side := 1
	if t.before(item, t.nodes[top].item) {
		side = 0
	}
	child := t.insert(t.nodes[top].children[side], item)
	t.nodes[top].children[side] = child
	outer, inner := t.nodes[child].children[side], t.nodes[child].children[1-side]
	if !t.nodes[child].red || (!t.nodes[outer].red && !t.nodes[inner].red) {
		return top
	}
	t.nodes[top].red = true
	if sibling := t.nodes[top].children[1-side]; t.nodes[sibling].red {
		t.nodes[child].red, t.nodes[sibling].red = false, false
		return top
	}
	if t.nodes[inner].red {
		t.nodes[top].children[side] = t.raise(child, 1-side)
	}
	top = t.raise(top, side)
	t.nodes[top].red = false
	return top
}

// raise rotates a node's child on one side into its place, and returns that child.
func (t *redBlackTree[T]) raise(top, side int) int {
	child := t.nodes[top].children[side]
	t.nodes[top].children[side], t.nodes[child].children[1-side] = t.nodes[child].children[1-side], top
	return child
}

func (t *redBlackTree[T]) appendTo(items []T, top int) []T {
	if top == 0 {
		return items
	}
	n := &t.nodes[top]
	return t.appendTo(append(t.appendTo(items, n.children[0]), n.item), n.children[1])
}
