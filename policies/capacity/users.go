package capacity

import (
	"cmp"
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// This file is the bookkeeping of Hadoop's UsersManager; userlimit.go is what it computes.

// user is one user in one leaf.
type user struct {
	in     []userShare // by partition
	weight float32
	// counted: in the sums over active users. An active user who is forgotten stays out until once inactive.
	counted      bool
	known        bool // from a submission until the last runnable application ends
	registered   int  // jobs with a live key; with any, the user is active
	active       int  // applications
	inactive     int
	countedSince int64
	number       int // Job.User
	name         string

	tenants slotList // their runnable applications, by tenancy
	merged  int      // how many of those byPrecedence has yielded
}

// userShare is a user in one partition.
type userShare struct {
	used  resource.Vector // with reservations
	ratio float32         // of the partition
	userDemand
	wanting          group
	pending, covered resource.Vector // of the active applications
	amUsed           resource.Vector
	inactive         group
	reserving        group                      // wanting, for those that could trade a reservation to get past the limit
	bySize           map[resource.Vector]*group // wanting, for awkward sizes
	turn             userTurn
}

// users are a leaf's.
type users struct {
	version int64 // raised to drop the stored limits
	changes int64 // raised with it, and with what an application wants or is charged

	knownUsers int
	// Unless a weight is ragged, sums of them are exact in any order, and can be kept running.
	raggedWeights                bool
	countedWeights, knownWeights float32
	activeUsers                  int
	// onlyInactive have runnable applications but no active one. Hadoop counts them only when it computes a limit.
	onlyInactive, onlyInactiveSeen int

	byNumber map[int]*user
	byName   []*user
	sorted   int // its length when it was last sorted
}

// userTotals are the sums over a leaf's users in one partition, and the limits that follow from them.
type userTotals struct {
	countedUsed resource.Vector
	// ratios is a running sum of float32s. It drifts, and Hadoop's limits drift with it.
	ratios float32
	limits [3]storedLimit // by mode
}

func (l *users) dropLimits() { l.version, l.changes = l.version+1, l.changes+1 }

// userOf returns the job's user in a leaf, who is known from then on.
func (q *queue) userOf(job *engine.Job) *user {
	l := q.leaf
	u := l.byNumber[job.User]
	if u == nil {
		u = &user{number: job.User, name: job.Spec.User, weight: q.weightOf(job.Spec.User), in: make([]userShare, len(q.in))}
		l.raggedWeights = l.raggedWeights || u.weight*16 != float32(int(u.weight*16))
		l.byNumber[job.User], l.byName = u, append(l.byName, u)
	}
	if !u.known {
		u.known = true
		l.knownUsers++
		l.knownWeights += u.weight
		q.sumWeights()
	}
	return u
}

func (u *user) groupFor(p engine.PartitionID, size resource.Vector) *group {
	own := &u.in[p]
	if size.IsZero() {
		return &own.wanting
	}
	if own.bySize == nil {
		own.bySize = map[resource.Vector]*group{}
	}
	if own.bySize[size] == nil {
		own.bySize[size] = &group{size: size}
	}
	return own.bySize[size]
}

func (q *queue) weightOf(user string) float32 {
	if weight, ok := q.UserWeights[user]; ok {
		return weight
	}
	return 1
}

func (q *queue) forget(u *user) {
	u.known = false
	q.leaf.knownUsers--
	q.leaf.knownWeights -= u.weight
	q.count(u, false)
}

// countApps changes the numbers of a user's inactive and active applications.
func (l *users) countApps(u *user, inactive, active int) {
	if u.inactive > 0 && u.active == 0 {
		l.onlyInactive--
	}
	if u.inactive, u.active = u.inactive+inactive, u.active+active; u.inactive > 0 && u.active == 0 {
		l.onlyInactive++
	}
}

// register is activateApplication, for a key that has become live. It does nothing for a user with no active
// application, so one whose only application had to wait becomes active with its next new key.
func (a *app) register() {
	job, u, q := a.engine.Job, a.user, a.queue
	if job.Data != nil || u.active == 0 {
		return
	}
	job.Data = u
	if u.registered++; u.registered == 1 {
		q.leaf.activeUsers++
		q.leaf.dropLimits()
		q.count(u, true)
	}
}

// unregister is deactivateApplication. The loss of an ApplicationMaster does not call it.
func (a *app) unregister() {
	job, u, q := a.engine.Job, a.user, a.queue
	if job.Data == nil {
		return
	}
	job.Data = nil
	if u.registered--; u.registered == 0 {
		q.leaf.activeUsers--
		q.leaf.dropLimits()
		q.count(u, false)
	}
}

// count puts a user in the sums over active users, or takes them out.
func (q *queue) count(u *user, counted bool) {
	if l, sign := q.leaf, int64(-1); u.counted != counted {
		if counted {
			sign = +1
		}
		u.counted, u.countedSince = counted, l.version
		l.countedWeights += float32(u.weight * float32(sign))
		for p := range u.in {
			l.in[p].countedUsed = l.in[p].countedUsed.Add(u.in[p].used.Times(sign))
		}
	}
	q.sumWeights()
}

// sumWeights adds in Hadoop's order, on which a sum of float32s depends.
func (q *queue) sumWeights() {
	l := q.leaf
	if !l.raggedWeights {
		return
	}
	l.countedWeights, l.knownWeights = 0, 0
	var counted []*user
	for _, u := range l.sortedByName() {
		if u.known {
			l.knownWeights += u.weight
		}
		if u.counted {
			counted = append(counted, u)
		}
	}
	slices.SortFunc(counted, func(a, b *user) int { return cmp.Compare(a.countedSince, b.countedSince) })
	for _, u := range counted {
		l.countedWeights += u.weight
	}
}

func (l *users) sortedByName() []*user {
	if l.sorted < len(l.byName) {
		slices.SortFunc(l.byName, func(a, b *user) int { return cmp.Compare(a.name, b.name) })
		l.sorted = len(l.byName)
	}
	return l.byName
}

// charge books a change in what an application's user holds in a partition.
func (s *scheduler) charge(a *app, p engine.PartitionID, change resource.Vector) {
	s.chargeUser(a, p, change)
	a.mark()
}

func (s *scheduler) chargeUser(a *app, p engine.PartitionID, change resource.Vector) {
	l, own := a.queue.leaf, &a.user.in[p]
	totals := &l.in[p].userTotals
	if own.used = own.used.Add(change); a.user.counted {
		totals.countedUsed = totals.countedUsed.Add(change)
	}
	ratio := s.calc.Ratio(own.used, s.totals[p])
	totals.ratios += ratio - own.ratio
	own.ratio = ratio
	l.dropLimits()
	a.noteUser(p)
	a.queue.misplace(p)
}

func (s *scheduler) sumUsageRatios(q *queue) {
	for p := range q.in {
		sum := &q.leaf.in[p].ratios
		if *sum = 0; q.in[p].used().IsZero() {
			continue
		}
		for _, u := range q.leaf.sortedByName() {
			u.in[p].ratio = s.calc.Ratio(u.in[p].used, s.totals[p])
			*sum += u.in[p].ratio
		}
	}
}
