package capacity

import (
	"cmp"
	"iter"
	"slices"

	"clusterreplay/engine"
	"clusterreplay/resource"
)

// The intra-queue selector serves a leaf's applications by priority, then submission. In a fair leaf under userlimit_first
// it puts users who hold less first, and one user's applications in the order of service. Between users who hold the same,
// the next application that was submitted earlier goes first; Hadoop's own comparison is inconsistent there.
//
// Hadoop sorts all in each round, and the first few use up what there is. Here each user's are kept in order, and merged on demand.

// precedence is how a leaf keeps that order.
type precedence struct {
	hasTenants, byUsage bool
	unfiled             roster // the applications whose tenancy is out of date
}

// tenancy is a runnable application's place in it.
type tenancy struct {
	order rank // among its user's
	due   rank // among other users'
	turn  rank // the latest due up to it among its user's. Merging lists by their heads is sorting by this.
	filed bool
}

// userTurn is a user's place in it, in one partition.
type userTurn struct {
	held  resource.Vector // without ApplicationMasters; zero unless byUsage
	first rank            // the turn of their first application
	filed bool
}

func (s *scheduler) tenancyOf(slot int32) *tenancy { return s.members.tenancies.Reach(slot) }

// fileTenants brings each user's applications into order.
func (s *scheduler) fileTenants(l *leaf) {
	for _, a := range l.unfiled.apps {
		a.rosters[inUnfiled] = 0
		s.unfileTenant(a)
		t := s.tenancyOf(a.slot)
		if t.order, t.due, t.filed = a.fifoRank(), a.fifoRank(), true; l.byUsage {
			t.order, t.due.major = a.serviceRank(), 0
		}
		i := s.placeAmongTenants(a)
		a.user.tenants.insert(i, a.slot)
		s.mendTurns(a, i)
	}
	l.unfiled.apps = l.unfiled.apps[:0]
}

func (s *scheduler) unfileTenant(a *app) {
	if t := s.tenancyOf(a.slot); t.filed {
		i := s.placeAmongTenants(a)
		t.filed = false
		a.user.tenants.delete(i)
		s.mendTurns(a, i)
	}
}

func (s *scheduler) placeAmongTenants(a *app) int {
	i, _ := slices.BinarySearchFunc(a.user.tenants.all(), s.tenancyOf(a.slot).order, func(slot int32, order rank) int {
		return s.tenancyOf(slot).order.compare(order)
	})
	return i
}

// mendTurns follows an application's coming or going at this place among its user's.
func (s *scheduler) mendTurns(a *app, place int) {
	var latest rank
	tenants := a.user.tenants.all()
	if place > 0 {
		latest = s.tenancyOf(tenants[place-1]).turn
	}
	for i, slot := range tenants[place:] {
		t := s.tenancyOf(slot)
		if latest.before(t.due) {
			latest = t.due
		}
		if i > 0 && t.turn == latest {
			break
		}
		t.turn = latest
	}
	for p := 0; place == 0 && p < len(a.in); p++ {
		a.noteUser(engine.PartitionID(p))
	}
}

// fileUser puts a user who has changed in their place.
func (s *scheduler) fileUser(l *leaf, u *user, p engine.PartitionID) {
	own, list, now := &u.in[p], &l.in[p].userOrder, userTurn{filed: len(u.tenants.all()) > 0}
	if now.filed {
		if now.first = s.tenancyOf(u.tenants.all()[0]).turn; l.byUsage {
			now.held = own.used.Sub(own.amUsed)
		}
	}
	if now == own.turn {
		return
	}
	if own.turn.filed {
		i := slices.Index(*list, u)
		*list = slices.Delete(*list, i, i+1)
	}
	if own.turn = now; now.filed {
		i, _ := slices.BinarySearchFunc(*list, u, s.compareUsers(p))
		*list = slices.Insert(*list, i, u)
	}
}

// compareUsers depends on the cluster's size.
func (s *scheduler) compareUsers(p engine.PartitionID) func(a, b *user) int {
	return func(a, b *user) int {
		x, y := &a.in[p].turn, &b.in[p].turn
		return cmp.Or(s.calc.Compare(s.total, x.held, y.held), x.first.compare(y.first))
	}
}

// byPrecedence yields a leaf's runnable applications. It leaves out the rest of a user's once wanted is false.
func (s *scheduler) byPrecedence(l *leaf, p engine.PartitionID, wanted func(*user) bool) iter.Seq[*app] {
	return func(yield func(*app) bool) {
		users, heads := l.in[p].userOrder, &s.walks.tenants
		var held resource.Vector // by the users who are being merged
		comesNext := func(t *userTurn) bool {
			return len(*heads) == 0 || (t.first.key().Before((*heads)[0].Key) && s.calc.Compare(s.total, t.held, held) == 0)
		}
		for *heads = (*heads)[:0]; len(users)+len(*heads) > 0; {
			var u *user
			if len(users) > 0 && comesNext(&users[0].in[p].turn) {
				u, users = users[0], users[1:]
				u.merged, held = 0, u.in[p].turn.held
			} else {
				a := s.members.apps.At(heads.Pop())
				if u = a.user; !yield(a) {
					return
				}
				u.merged++
			}
			if rest := u.tenants.all()[u.merged:]; len(rest) > 0 && wanted(u) {
				heads.Push(rest[0], s.tenancyOf(rest[0]).turn.key())
			}
		}
	}
}
