package engine

import (
	"clusterreplay/internal/slab"
	"clusterreplay/resource"
)

// Container is a running container or a reservation. Its memory is reused once it has ended,
// so keep a Ref, not a pointer, beyond its Ended or Unreserved event.
type Container struct {
	// The fields fill two cache lines exactly.
	App  *App
	Ask  *Ask
	Node *Node // nil only in a capacity snapshot
	pace *pace // set once it stops running at full speed

	Slot         Slot
	Number       int32  // within its application, from 1; a fulfilled reservation keeps its own
	older, newer Slot   // among its key's
	timer        uint32 // raised to cancel its planned end
	life         uint32 // raised when it ends

	Partition PartitionID // its node's
	Asked     PartitionID

	IsAM       bool
	IsReserved bool
	Doomed     bool // EvictAt has named it, and the time has not come
	traits     traits

	Size  resource.Vector
	Held  resource.Vector // what it is charged for: Size, unless suspended or shrunk
	Start Time            // when it was granted or, until then, reserved
	order int64
}

type traits uint8

const (
	wasReserved traits = 1 << iota
	savable            // it is neither an ApplicationMaster nor in a gang
)

// Slot is a small number that no other live container has, for a policy's side tables. None has 0.
type Slot int32

// Container returns the live container that has this Slot.
func (c *Cluster) Container(slot Slot) *Container { return c.containers.at(slot) }

// Leaving returns the part of Held that has been taken and is being saved. A policy counts it as obtained.
func (k *Container) Leaving() resource.Vector {
	if k.pace == nil {
		return resource.Vector{}
	}
	return k.pace.leaving
}

// HoldsInVain reports whether it has lost so much that it does no work, and yet keeps something.
func (k *Container) HoldsInVain() bool {
	return k.pace != nil && k.pace.speed == 0 && k.Held != k.pace.leaving
}

// Owed returns what has been taken from it and not given back.
func (k *Container) Owed() resource.Vector { return k.Size.Sub(k.Held) }

// Ref names a container for as long as it lives. Refs can be compared, and the zero Ref names none.
type Ref struct {
	container *Container
	life      uint32
}

// Ref returns a lasting name for k.
func (k *Container) Ref() Ref { return Ref{k, k.life} }

// Get returns the container, or nil if it has ended.
func (r Ref) Get() *Container {
	if r.container == nil || r.container.life != r.life {
		return nil
	}
	return r.container
}

// Draft is a container that has its number and no place yet. A policy that keeps its reservations to itself holds one for each.
type Draft struct {
	Ask    *Ask
	Size   resource.Vector
	Number int32
	IsAM   bool
}

// Fill makes it the next container of an ask. One that is never granted only uses up a number.
func (d *Draft) Fill(ask *Ask) {
	app := ask.App
	app.numbered++
	d.Ask, d.Size, d.Number, d.IsAM = ask, ask.Size, app.numbered, ask.row == nil && app.awaitsAM
}

// containerPool hands out containers, most recently freed first, so that none is allocated per event.
type containerPool struct {
	table      slab.Table[Container]
	last       Slot
	free       []Slot
	reservedAt slab.Table[Time] // by Slot, for those that were reserved
}

func (p *containerPool) at(slot Slot) *Container { return p.table.At(int32(slot)) }

func (p *containerPool) grow() {
	p.last++
	p.table.Reach(int32(p.last)).Slot, p.free = p.last, append(p.free, p.last)
}

func (p *containerPool) put(k *Container) {
	k.life++
	k.timer++
	k.App, k.pace = nil, nil
	p.free = append(p.free, k.Slot)
}

func (c *Cluster) newContainer(n *Node, from *Draft) *Container {
	p, ask := &c.containers, from.Ask
	if len(p.free) == 0 {
		p.grow()
	}
	k := p.at(p.free[len(p.free)-1])
	p.free = p.free[:len(p.free)-1]
	k.App, k.Ask, k.Node, k.Number, k.Partition, k.Asked = ask.App, ask, n, from.Number, ask.Partition, ask.Partition
	k.IsAM, k.IsReserved, k.Doomed, k.traits = from.IsAM, false, false, 0
	if ask.row != nil && ask.row.gang == nil {
		k.traits = savable
	}
	k.Size, k.Held, k.Start, k.order = from.Size, from.Size, c.Now, -1
	if n != nil {
		k.Partition = n.Partition
	}
	return k
}

// link keeps a key's containers by number. Only a fulfilled reservation has to go past others.
func (p *containerPool) link(k *Container) {
	ask := k.Ask
	k.older, k.newer = ask.newest, 0
	for k.traits&wasReserved != 0 && k.older != 0 && p.at(k.older).Number > k.Number {
		k.older, k.newer = p.at(k.older).older, k.older
	}
	if k.older != 0 {
		p.at(k.older).newer = k.Slot
	}
	if k.newer != 0 {
		p.at(k.newer).older = k.Slot
	} else {
		ask.newest = k.Slot
	}
}

func (p *containerPool) unlink(k *Container) {
	if k.older != 0 {
		p.at(k.older).newer = k.newer
	}
	if k.newer != 0 {
		p.at(k.newer).older = k.older
	} else {
		k.Ask.newest = k.older
	}
}
