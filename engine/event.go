package engine

import "clusterreplay/resource"

// EventKind says what changed, and so which fields of an Event are set.
type EventKind uint8

// The kinds of Event. An event about a Container also sets its Ask, App and Node; one about an Ask, its App.
const (
	// AppAdded: App entered the scheduler. It is a new job if App.Attempt is 1.
	AppAdded EventKind = iota
	// AppRemoved: App left, after its containers, reservations and asks. A new attempt follows unless its Job is Done.
	AppRemoved
	// AppMoved: App went from Queue to App.Queue, with its containers and asks.
	AppMoved
	// AskChanged: Ask was sent or withdrawn, and its Count moved by Count. A grant does not cause this event.
	AskChanged
	// AsksSent: App's AskChanged events of one call to the scheduler are over.
	AsksSent
	// Granted: Container started, and its Ask's Count fell by 1. See WasReserved.
	Granted
	// Reserved: Container is a new reservation.
	Reserved
	// Unreserved: the reservation Container was cancelled.
	Unreserved
	// ReservationMoved: the reservation Container went from Node to Container.Node.
	ReservationMoved
	// Ended: Container ended and gave back what it Held.
	Ended
	// Resized: Container's Held changed by Delta. That is zero when only Leaving changed.
	Resized
	// NodeChanged: Node joined, left, or changed its State, or its Total by Delta. Its containers end before it leaves.
	NodeChanged
	// NodeRelabelled: Node went from Partition to Node.Partition, with its containers. After a resize the two may be the same.
	NodeRelabelled
	// QueueAdded: Queue is new.
	QueueAdded
	// QueueChanged: Queue has new Terms.
	QueueChanged
	// QueueRemoved: the empty leaf Queue left its parent.
	QueueRemoved
	// Overcommitted: Container was warned, because its node has shrunk. The engine kills it if that lasts.
	Overcommitted
	// Disbanded: the gang of Ask gave back its containers and reservations, and waits for another turn.
	Disbanded
)

// Event is one change to a Cluster. Fields that its Kind does not name hold nothing of use.
type Event struct {
	Kind        EventKind
	WasReserved bool // the granted container fulfils the node's reservation
	Partition   PartitionID
	Count       int
	App         *App
	Ask         *Ask
	Container   *Container
	Node        *Node
	Queue       *Queue
	Delta       resource.Vector
}

// emit announces c.event, whose other fields the caller has set.
func (c *Cluster) emit(kind EventKind) {
	c.changes++
	if c.observer != nil {
		c.event.Kind = kind
		c.observer.Observe(&c.event)
	}
}

func (c *Cluster) emitApp(kind EventKind, app *App) {
	c.event.App = app
	c.emit(kind)
}

func (c *Cluster) emitContainer(kind EventKind, k *Container) {
	e := &c.event
	e.App, e.Ask, e.Container, e.Node = k.App, k.Ask, k, k.Node
	c.emit(kind)
}

func (c *Cluster) emitQueue(kind EventKind, q *Queue) {
	c.event.Queue = q
	c.emit(kind)
}
