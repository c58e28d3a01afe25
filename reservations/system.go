package reservations

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"clusterreplay/engine"
	"clusterreplay/queues"
	"clusterreplay/reservations/plan"
	"clusterreplay/resource"
	"clusterreplay/settings"
	"clusterreplay/workload"
)

// System is the reservation system of one run.
type System struct {
	cluster   *engine.Cluster
	followers []*follower
	step      workload.Time
	fallback  bool
	declared  map[string]bool // the last parts of the declared queues' paths

	reservations []*reservation // in the order of the table
	byName       map[string]*reservation
	unsubmitted  []*reservation // by submit time
	// byAsked and byQueue are what the queue that a job names, and a child queue, belong to.
	byAsked     map[string]*follower
	byQueue     map[queues.ID]*reservation
	byQueueLock sync.Mutex    // for the Journal's goroutine, which reads it
	due         workload.Time // when the followers next have something to do
}

// reservation is a Request and what became of it.
type reservation struct {
	*Request
	follower *follower     // nil if its queue is not reservable
	booking  *plan.Booking // nil until it is accepted
	refusal  error
	capacity resource.Vector // of the plan, when it was submitted

	child *engine.Queue // while a window is open
	opens workload.Time // when its next window does
	usage
}

// New returns the system for a cluster that has these settings, or nil if there is no request and no reservable queue.
func New(cluster *engine.Cluster, s *settings.Settings, requests []Request) (*System, error) {
	childless := func(q queues.Queue) bool { return !q.Leaf && len(q.Children) == 0 }
	if len(requests) == 0 && !slices.ContainsFunc(s.Queues.Queues, childless) {
		return nil, nil
	}
	reservable, err := readTerms(s)
	if err != nil || len(requests)+len(reservable) == 0 {
		return nil, err
	}
	system := &System{
		cluster: cluster, fallback: s.Bool("replay.reservation.fallback", false), step: defaultTerms(s, "").Step,
		declared: map[string]bool{}, byName: map[string]*reservation{}, byAsked: map[string]*follower{},
		byQueue: map[queues.ID]*reservation{},
	}
	for _, q := range cluster.Queues {
		system.declared[queues.Name(q.Path)] = true
	}
	for _, terms := range reservable {
		system.followers = append(system.followers, newFollower(system, terms))
	}
	for i := range requests {
		r := &reservation{Request: &requests[i], follower: system.followerOf(requests[i].Queue)}
		system.reservations, system.byName[r.Name] = append(system.reservations, r), r
	}
	system.unsubmitted = slices.Clone(system.reservations)
	slices.SortStableFunc(system.unsubmitted, func(a, b *reservation) int { return cmp.Compare(a.Submit, b.Submit) })
	return system, system.checkQueues(s)
}

// checkQueues warns of requests for a queue that is not reservable. If all are such, the settings do not suit the table.
func (s *System) checkQueues(site *settings.Settings) error {
	astray := slices.DeleteFunc(slices.Clone(s.reservations), func(r *reservation) bool { return r.follower != nil })
	if len(astray) == 0 {
		return nil
	}
	first, path := astray[0], queues.FullPath(astray[0].Queue)
	remedy := "name a queue of the queue file"
	if id, found := s.cluster.Tree.Lookup(first.Queue); found {
		path = s.cluster.Queues[id].Path
		if remedy = "use --set " + settings.CapacityPrefix + path + ".reservable=true"; site.Dialect == settings.Fair {
			remedy = "use --set allocations." + path + ".reservation=true"
		}
	}
	place := first.Place
	place.Column = "queue"
	err := place.Errorf("%s is not a reservable queue; %s", path, remedy)
	if len(astray) == len(s.reservations) {
		return err
	}
	site.Warnf("%v (%d requests are refused for their queue)", err, len(astray))
	return nil
}

// followerOf returns the follower of the queue that a job or request names, or nil.
func (s *System) followerOf(asked string) *follower {
	f, known := s.byAsked[asked]
	if !known {
		id, _ := s.cluster.Tree.Lookup(asked)
		if i := slices.IndexFunc(s.followers, func(f *follower) bool { return f.queue.ID == id }); i >= 0 {
			f = s.followers[i]
		}
		s.byAsked[asked] = f
	}
	return f
}

// Step implements engine.Steward. The followers run at multiples of the time step, where they have something to do,
// and at once for a booking that starts before the next.
func (s *System) Step() workload.Time {
	now := s.cluster.Now
	if s.due = min(s.due, workload.RoundUp(now, s.step)); s.due <= now {
		s.follow()
	}
	urgent := false
	for ; len(s.unsubmitted) > 0 && s.unsubmitted[0].Submit <= now; s.unsubmitted = s.unsubmitted[1:] {
		if r := s.unsubmitted[0]; s.submit(r) {
			urgent, s.due = urgent || r.Arrival < now+s.step, min(s.due, workload.RoundUp(r.Arrival, s.step))
		}
	}
	if urgent {
		s.follow()
	}
	if len(s.unsubmitted) > 0 {
		return min(s.due, s.unsubmitted[0].Submit)
	}
	return s.due
}

func (s *System) follow() {
	s.due = engine.Never
	for _, f := range s.followers {
		if next := f.run(workload.RoundUp(s.cluster.Now, s.step)); next != engine.Never {
			s.due = min(s.due, workload.RoundUp(next, s.step))
		}
	}
}

func (s *System) submit(r *reservation) (accepted bool) {
	if r.follower == nil {
		r.refusal = fmt.Errorf("%s is not a reservable queue", r.Queue)
		return false
	}
	r.capacity = r.follower.plan.Capacity
	if r.booking, r.refusal = r.follower.plan.Book(r.inUnits(s.cluster.Scale), r.Submit); r.refusal != nil {
		return false
	}
	r.follower.await(r, r.Arrival)
	return true
}

// Route implements engine.Steward. Outside a reservable queue, a job's reservation counts for nothing.
func (s *System) Route(job *workload.Job) (string, error) {
	f := s.followerOf(job.Queue)
	if f == nil {
		return job.Queue, nil
	}
	if job.Reservation == "" {
		return f.rest.Path, nil
	}
	r := s.byName[job.Reservation]
	switch why := s.absence(r, f); {
	case why == "":
		return r.child.Path, nil
	case s.fallback:
		return f.rest.Path, nil
	default:
		return "", fmt.Errorf("its reservation %s %s", job.Reservation, why)
	}
}

// absence says why a reservation has no child in a reservable queue now, or is empty if it has one.
func (s *System) absence(r *reservation, f *follower) string {
	switch now := s.cluster.Now; {
	case r == nil:
		return "is not in the table of reservations"
	case r.refusal != nil:
		return "was refused: " + r.refusal.Error()
	case r.follower != f:
		return "is for the queue " + r.Queue
	case r.child != nil:
		return ""
	case r.booking == nil:
		return "has not been submitted yet"
	case r.booking.DroppedAt <= now:
		return "was dropped when the cluster shrank"
	case now < r.Deadline:
		return "has not begun"
	case r.Period > 0:
		return "is between two of its windows"
	default:
		return "is over"
	}
}
