package engine

import (
	"iter"
	"slices"

	"clusterreplay/resource"
)

// App is one attempt of a Job: what the scheduler knows as an application.
type App struct {
	Start Time       // when this attempt entered the scheduler
	Asks  []*Ask     // all that it has ever sent, by key
	AM    *Container // its running ApplicationMaster, or nil

	Reservations []*Container // by key, then node table
	Reserved     resource.Vector

	older, newer *App
	pool         *containerPool
	oneAsk       [1]*Ask
	_            [8]byte // fills the cache line

	// What each grant and end reads comes last, next to its Job's first Ask.
	Used, Pending resource.Vector // over all partitions, as is Reserved
	Attempt       int32           // from 1
	jobSlot       int32
	oneLive       [1]*Ask
	Live          []*Ask // the asks with a Count above 0, by key; a grant may shorten it
	Data          any    // the policy's own
	Queue         *Queue
	Job           *Job
	numbered      int32 // containers and reservations so far
	awaitsAM      bool
	Leaving       bool // its containers and asks are being taken away, and AppRemoved follows
}

// AMKey is the key under which the ApplicationMaster is asked for. Row n of a job, from 1, has key n.
const AMKey = 0

// Ask is what an application wants under one key: Count containers on any node.
type Ask struct {
	App *App
	Request
	Key   int
	Count int
	row   *row // nil for an ApplicationMaster and in a snapshot

	Reservations int   // a reservation does not lower Count
	Data         any   // the policy's own
	newest       Slot  // of its running containers
	withheld     int32 // wanted by a gang that may not ask yet

	Strict bool // the ask for any node is not relaxed
	// Places are its asks for hosts, in table order, then for racks, by name.
	Places []Place
}

// Place is an ask for one host or rack. It is deleted when a grant counts it down to 0.
type Place struct {
	Host   *Node  // nil for a rack
	Rack   string // the rack, or the host's
	Size   resource.Vector
	Count  int
	Strict bool // not relaxed
}

// Locality says which of a key's asks a grant answers.
type Locality uint8

// The localities, nearest first.
const (
	OnHost Locality = iota
	OnRack
	Anywhere
)

// InGang reports whether its containers must all start together. The engine chooses when a gang asks.
func (a *Ask) InGang() bool { return a.row != nil && a.row.gang != nil }

// Host returns the ask for this node, or nil.
func (a *Ask) Host(n *Node) *Place {
	for i := range a.Places {
		if a.Places[i].Host == n {
			return &a.Places[i]
		}
	}
	return nil
}

// Rack returns the ask for this node's rack, or nil.
func (a *Ask) Rack(n *Node) *Place {
	for i := len(a.Places) - 1; i >= 0 && a.Places[i].Host == nil; i-- {
		if a.Places[i].Rack == n.Rack {
			return &a.Places[i]
		}
	}
	return nil
}

// Containers yields the running containers of this key, highest number first, but a Draft as if it were numbered
// when granted. The one yielded may be evicted.
func (a *Ask) Containers() iter.Seq[*Container] {
	return func(yield func(*Container) bool) {
		for slot := a.newest; slot != 0; {
			k := a.App.pool.at(slot)
			if slot = k.older; !yield(k) {
				return
			}
		}
	}
}

// Containers yields the running containers by falling key, then falling number: Hadoop's order of victims.
func (a *App) Containers() iter.Seq[*Container] {
	return func(yield func(*Container) bool) {
		for _, ask := range slices.Backward(a.Asks) {
			for k := range ask.Containers() {
				if !yield(k) {
					return
				}
			}
		}
	}
}

// AwaitsAM reports whether the attempt has an ApplicationMaster that has not been granted yet.
func (a *App) AwaitsAM() bool { return a.awaitsAM }

// insertByKey keeps asks in the order of their keys, and equal keys as they came.
func insertByKey(asks []*Ask, ask *Ask) []*Ask {
	if len(asks) == 0 || asks[len(asks)-1].Key <= ask.Key {
		return append(asks, ask)
	}
	i, _ := slices.BinarySearchFunc(asks, ask.Key+1, func(other *Ask, key int) int { return other.Key - key })
	return slices.Insert(asks, i, ask)
}

// without removes one item that is known to be there, keeping the order of the rest.
func without[T comparable](items []T, item T) []T {
	const long = 256
	i, last := slices.Index(items, item), len(items)-1
	if last > long && i < last/2 {
		copy(items[1:], items[:i])
		return items[1:]
	}
	if i < last {
		copy(items[i:], items[i+1:])
	}
	return items[:last]
}

// NamesHosts reports whether the key has, or once had, asks for hosts or racks.
func (a *Ask) NamesHosts() bool { return a.Places != nil }
