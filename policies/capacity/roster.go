package capacity

// roster is a set of a leaf's applications in no order.
type roster struct {
	apps  []*app
	which int
}

// An application's places in the rosters, which count from 1.
const (
	inMarked = iota
	inHolders
	inRunnable
	inUnfiled
	numRosters
)

func (r *roster) add(a *app) {
	if a.rosters[r.which] == 0 {
		r.apps = append(r.apps, a)
		a.rosters[r.which] = int32(len(r.apps))
	}
}

func (r *roster) remove(a *app) {
	if place := a.rosters[r.which]; place != 0 {
		last := r.apps[len(r.apps)-1]
		r.apps[place-1], last.rosters[r.which] = last, place
		r.apps, a.rosters[r.which] = r.apps[:len(r.apps)-1], 0
	}
}

func (r *roster) swap(i, j int) {
	r.apps[i], r.apps[j] = r.apps[j], r.apps[i]
	r.apps[i].rosters[r.which], r.apps[j].rosters[r.which] = int32(i+1), int32(j+1)
}
