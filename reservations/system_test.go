package reservations

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"clusterreplay/badinput"
	"clusterreplay/engine"
	"clusterreplay/metrics"
	"clusterreplay/metrics/arrowtable"
	"clusterreplay/policies"
	"clusterreplay/policies/capacity"
	"clusterreplay/policies/fair"
	"clusterreplay/queues"
	"clusterreplay/settings"
	"clusterreplay/settings/assemble"
	"clusterreplay/workload"
)

const (
	second = workload.Second
	header = "reservation,queue,arrival,deadline,duration,count,gang,interpreter,period,submit\n"
)

// tableOf fills each row up with empty cells.
func tableOf(text string) *strings.Reader {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i, line := range lines {
		lines[i] += strings.Repeat(",", max(strings.Count(lines[0], ",")-strings.Count(line, ","), 0))
	}
	return strings.NewReader(strings.Join(lines, "\n") + "\n")
}

// scenario is a run on ten nodes of ten units, a unit being 1024 MB and a core.
type scenario struct {
	table       string // rows below the header
	jobs        []*workload.Job
	sets        []string
	events      []workload.NodeEvent
	labelled    int // of the nodes
	skipNothing bool
}

func job(name, reservation string, submit workload.Time, count int, duration workload.Time) *workload.Job {
	return &workload.Job{
		Name: name, Queue: "q", User: "user", Reservation: reservation, Submit: submit * second,
		RecordedStart: workload.Unknown, RecordedFinish: workload.Unknown,
		Rows: []workload.Row{{Stage: "1", Count: count, Duration: duration * second, Size: workload.Size{MemoryMB: 1024, VCores: 1}}},
	}
}

type replay struct {
	records []engine.Record
	rows    map[string]Row
	blocks  []PlanRow
	summary metrics.Bookings
}

func (r *replay) Take(batch []engine.Record) error {
	r.records = append(r.records, batch...)
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s scenario) play(t *testing.T, policy policies.Definition) *replay {
	t.Helper()
	requests := must(Read("r.csv", tableOf(header+s.table), 0))
	in := assemble.Inputs{Dialect: policy.Dialect, Sets: s.sets, Reservable: []string{"q"}, NodeEvents: s.events}
	for i := range 10 {
		in.Nodes = append(in.Nodes, workload.Node{Name: fmt.Sprint("n", i), Size: workload.Size{MemoryMB: 10240, VCores: 10}})
	}
	for i := range s.labelled {
		in.Nodes[i].Label = "g"
	}
	for _, j := range s.jobs {
		in.Profile.Queues = append(in.Profile.Queues, workload.QueueProfile{Name: j.Queue})
		in.Profile.HasAMs = in.Profile.HasAMs || j.HasAM()
	}
	site := must(assemble.Settings(in))
	setup := must(assemble.EngineSetup(site, in.Nodes, second))
	setup.NodeEvents, setup.SkipNothing = s.events, s.skipNothing
	cluster, r, dir := engine.NewCluster(setup), &replay{rows: map[string]Row{}}, t.TempDir()
	run := engine.Run{Cluster: cluster, Jobs: workload.List(s.jobs...), Policy: must(policy.New(cluster, site))}
	system := must(New(cluster, site, requests))
	run.Steward, run.Journal = system, system.Watch(r)
	result, err := run.Play(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	r.summary = must(system.Write(dir, result.End, false))
	r.blocks = must(arrowtable.Read[PlanRow](filepath.Join(dir, PlanFile)))
	for _, row := range must(arrowtable.Read[Row](filepath.Join(dir, File))) {
		r.rows[row.Reservation] = row
	}
	return r
}

func underBoth(t *testing.T, test func(*testing.T, policies.Definition)) {
	for _, policy := range []policies.Definition{capacity.Definition, fair.Definition} {
		t.Run(policy.Name, func(t *testing.T) { test(t, policy) })
	}
}

// shares returns the children of the plan at a second, as "name=share".
func (r *replay) shares(at workload.Time) string {
	children := map[queues.ID]*queues.Spec{}
	for _, record := range r.records {
		if record.Kind == engine.QueueRecord && record.Time <= at*second {
			children[record.Queue] = record.Spec
		}
	}
	var words []string
	for _, spec := range children {
		if spec != nil && spec.Booked {
			words = append(words, fmt.Sprintf("%s=%v", queues.Name(spec.Path), math.Round(spec.Terms[""].Weight*1000)/1000))
		}
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

// fate returns what happened to a job: its moves, and its end or rejection.
func (r *replay) fate(name string) (story string) {
	for _, record := range r.records {
		switch record.Kind {
		case engine.MoveRecord, engine.JobEndRecord, engine.RejectRecord:
			if record.Job.Name == name {
				story += map[engine.RecordKind]string{
					engine.MoveRecord:   fmt.Sprintf("moved at %d; ", record.Time/second),
					engine.JobEndRecord: fmt.Sprintf("%v at %d %s", record.Status, record.Time/second, record.Text),
					engine.RejectRecord: "rejected: " + record.Text,
				}[record.Kind]
			}
		default:
		}
	}
	return strings.TrimSpace(story)
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

const greedyAgent = "GreedyReservationAgent"

var greedy = []string{settings.CapacityPrefix + "root.q.reservation-agent=" + greedyAgent, "allocations.reservation-agent=a.b." + greedyAgent}

func TestFollowerGivesHadoopsShares(t *testing.T) {
	underBoth(t, func(t *testing.T, policy policies.Definition) {
		// The third request is held back to 11 by one that takes the whole second before, and has its own steps.
		r := scenario{
			table: "r1,q,0,5,5,10\nr2,q,3,8,5,10\nall,q,10,11,1,100\nr3,q,10,15,1,10,,order\nr3,,,,1,20\nr3,,,,1,10\n",
			jobs:  []*workload.Job{job("j", "r1", 0, 1, 20)}, sets: greedy,
		}.play(t, policy)
		for at, want := range map[workload.Time]string{
			0: "q-default=0.9 r1=0.1", 3: "q-default=0.8 r1=0.1 r2=0.1", 10: "all=1 q-default=0 r3=0",
			11: "q-default=0.9 r3=0.1", 12: "q-default=0.8 r3=0.2", 14: "q-default=1 r3=0", 16: "q-default=1",
		} {
			expect(t, fmt.Sprint("the shares at ", at), r.shares(at), want)
		}
		expect(t, "the job", r.fate("j"), "moved at 5; finished at 20")
		row := r.rows["r1"]
		expect(t, "booked and used", []float64{row.BookedCoreSeconds, row.UsedCoreSeconds, row.UsedMBSeconds}, []float64{50, 5, 5120})
		expect(t, "the deadlines", []arrowtable.Bool{row.DeadlineMet, r.rows["r2"].DeadlineMet}, []arrowtable.Bool{arrowtable.False, arrowtable.NullBool})
	})
}

func TestPreemptionEnforcesABookingAtItsOwnPace(t *testing.T) {
	underBoth(t, func(t *testing.T, policy policies.Definition) {
		r := scenario{table: "r,q,60,200,140,40\n", jobs: []*workload.Job{job("hog", "", 0, 100, 1000), job("urgent", "r", 60, 40, 100)}}.play(t, policy)
		finish := map[string]string{"capacity": "finished at 175", "fair": "finished at 178"}[policy.Name]
		expect(t, "the booked job", r.fate("urgent"), finish)
		expect(t, "the summary", r.summary, metrics.Bookings{Requests: 1, Accepted: 1, DeadlinesMet: 1})
	})
}

func TestAJobWithoutAnOpenReservationIsRejectedOrFallsBack(t *testing.T) {
	underBoth(t, func(t *testing.T, policy policies.Definition) {
		elsewhere := job("elsewhere", "big", 30, 1, 1)
		elsewhere.Queue = "other"
		s := scenario{table: "r,q,10,20,5\nbig,q,0,9,5,101,101\nlate,q,50,60,5,1,1,,,40\nx,other,0,9,1\n", jobs: []*workload.Job{
			job("early", "r", 5, 1, 1), job("over", "r", 20, 1, 1), job("refused", "big", 21, 1, 1),
			job("unknown", "typo", 22, 1, 1), job("unsubmitted", "late", 23, 1, 1), elsewhere,
		}}
		r := s.play(t, policy)
		s.sets = []string{"replay.reservation.fallback=true"}
		lenient := s.play(t, policy)
		for name, want := range map[string]string{
			"early": "r has not begun", "over": "r is over", "refused": "big was refused: a gang of",
			"unknown": "typo is not in the table", "unsubmitted": "late has not been submitted",
		} {
			if got := r.fate(name); !strings.HasPrefix(got, "rejected: its reservation "+want) || !strings.HasPrefix(lenient.fate(name), "finished") {
				t.Errorf("%s: got %q, and %q with the fallback; want %q", name, got, lenient.fate(name), want)
			}
		}
		expect(t, "the job in another queue", r.fate("elsewhere"), "finished at 31")
		expect(t, "the request for that queue", r.rows["x"].Reason, "other is not a reservable queue")
		expect(t, "the request after the last job", r.rows["late"].Accepted, true)
	})
}

func TestJobsAreKilledAtTheDeadlineIfTheyMayNotMove(t *testing.T) {
	r := scenario{
		table: "r,q,0,10,10\n", jobs: []*workload.Job{job("j", "r", 0, 1, 20)},
		sets: []string{settings.CapacityPrefix + "root.q.reservation-move-on-expiry=false"},
	}.play(t, capacity.Definition)
	expect(t, "the job", r.fate("j"), "failed at 10 its reservation r reached its deadline")
}

func TestEveryRepeatIsGranted(t *testing.T) {
	underBoth(t, func(t *testing.T, policy policies.Definition) {
		r := scenario{table: "a.b,q,10,20,10,30,,,60\n", jobs: []*workload.Job{job("between", "a.b", 30, 1, 1), job("third", "a.b", 131, 1, 5)}}.play(t, policy)
		expect(t, "the shares", []string{r.shares(75), r.shares(80), r.shares(130)},
			[]string{"a_dot_b=0.3 q-default=0.7", "q-default=1", "a_dot_b=0.3 q-default=0.7"})
		expect(t, "the jobs", []string{r.fate("between"), r.fate("third")},
			[]string{"rejected: its reservation a.b is between two of its windows", "finished at 136"})
		expect(t, "blocks and late jobs", []int64{int64(len(r.blocks)), r.rows["a.b"].LateJobs}, []int64{3, 1})
	})
}

func TestLosingNodesDropsTheLatestBooking(t *testing.T) {
	underBoth(t, func(t *testing.T, policy policies.Definition) {
		s := scenario{table: "first,q,0,100,100,50\nsecond,q,0,100,100,40\n", jobs: []*workload.Job{job("j", "second", 0, 1, 60)}}
		for _, node := range []string{"n8", "n9"} {
			s.events = append(s.events, workload.NodeEvent{Time: 20*second + 500, Kind: workload.Lose, Node: workload.Node{Name: node}})
		}
		r := s.play(t, policy)
		expect(t, "the shares", []string{r.shares(21), r.shares(22)}, []string{"first=0.625 q-default=0.375 second=0", "first=0.625 q-default=0.375"})
		expect(t, "the job", r.fate("j"), "moved at 22; finished at 60")
		expect(t, "the blocks", r.blocks[1:], []PlanRow{
			{"second", "root.q", 0, 21 * second, 40960, 40, 0, false}, {"second", "root.q", 21 * second, 100 * second, 40960, 40, 0, true},
		})
		expect(t, "when it was dropped", r.rows["second"].Dropped, 21000)
	})
}

func TestATableForNoReservableQueueIsBadInput(t *testing.T) {
	site := must(assemble.Settings(assemble.Inputs{Dialect: settings.Fair, Profile: workload.Profile{Queues: []workload.QueueProfile{{Name: "q"}}}}))
	requests := must(Read("r.csv", tableOf(header+"r,q,0,9,1\n"), 0))
	_, err := New(engine.NewCluster(engine.Setup{Queues: site.Queues}), site, requests)
	if want := "r.csv:2: column queue: root.q is not a reservable queue; use --set allocations.root.q.reservation=true"; !badinput.Is(err) || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func randomScenario(seed uint64) scenario {
	random := rand.New(rand.NewPCG(seed, 2))
	s := scenario{sets: []string{
		"replay.reservation.fallback=true", "replay.preemption.mode=" + []string{"kill", "kill", "checkpoint", "suspend", "shrink"}[random.IntN(5)],
		fmt.Sprint(settings.ReservationPrefix, "planfollower.time-step=", 1000<<random.IntN(3)),
		fmt.Sprint(settings.CapacityPrefix, "root.q.reservation-move-on-expiry=", random.IntN(4) > 0),
	}}
	for i := range 8 {
		arrival, window := random.IntN(200), 20+random.IntN(100)
		s.table += fmt.Sprintf("r%d,q,%d,%d,%d,%d,1,all,%d,%d\n", i, arrival, arrival+window, 5+random.IntN(window-5), 1+random.IntN(40),
			[]int{0, 0, 120}[random.IntN(3)], random.IntN(arrival+5))
		for k := range 3 {
			j := job(fmt.Sprint(i, "-", k), []string{"", fmt.Sprint("r", i), fmt.Sprint("r", i)}[k], workload.Time(arrival+random.IntN(window)),
				1+random.IntN(50), workload.Time(5+random.IntN(80)))
			if k == 0 && i%2 == 0 {
				j.Queue = "other"
			}
			if seed%2 == 0 {
				j.AM = j.Rows[0].Size
			}
			s.jobs = append(s.jobs, j)
		}
	}
	slices.SortStableFunc(s.jobs, func(a, b *workload.Job) int { return int(a.Submit - b.Submit) })
	for i := range random.IntN(5) {
		s.events = append(s.events, workload.NodeEvent{Time: workload.Time(50+i*30) * second, Kind: workload.Lose, Node: workload.Node{Name: fmt.Sprint("n", i)}})
	}
	return s
}

// containers lists each end of a container, with the fields that such a record has.
func (r *replay) containers() (list []string) {
	for _, record := range r.records {
		if record.Kind == engine.EndRecord {
			list = append(list, fmt.Sprint(record.Job.Name, " on ", record.Node, " from ", record.Start, " to ", record.Time, " ", record.Outcome))
		}
	}
	return list
}

func TestRandomBookingsEndAndSkipSafely(t *testing.T) {
	underBoth(t, func(t *testing.T, policy policies.Definition) {
		var moved, dropped int
		for seed := range uint64(40) {
			s := randomScenario(seed)
			r := s.play(t, policy)
			s.skipNothing = true
			expect(t, fmt.Sprint("seed ", seed, ": the containers without skipping"), s.play(t, policy).containers(), r.containers())
			for _, j := range s.jobs {
				fate := r.fate(j.Name)
				if moved += strings.Count(fate, "moved"); !strings.Contains(fate, "finished") && !strings.Contains(fate, "failed at") {
					t.Errorf("seed %d: job %s was %s", seed, j.Name, fate)
				}
			}
			if dropped += int(r.summary.Dropped); t.Failed() {
				return
			}
		}
		if moved < 40 || dropped < 5 {
			t.Errorf("%d jobs moved and %d bookings dropped: too few to show much", moved, dropped)
		}
	})
}

func TestLabelledJobsRunInAReservableQueue(t *testing.T) {
	s := scenario{table: "r,q,0,100,100,4", labelled: 2, jobs: []*workload.Job{job("booked", "r", 1, 5, 10), job("plain", "", 1, 5, 10)}}
	for _, j := range s.jobs {
		j.Rows[0].Label = "g"
	}
	var ends []string
	for _, record := range s.play(t, capacity.Definition).records {
		if record.Kind == engine.JobEndRecord || record.Kind == engine.RejectRecord {
			ends = append(ends, fmt.Sprintf("%s %v at %d%s", record.Job.Name, record.Status, record.Time, record.Text))
		}
	}
	slices.Sort(ends)
	expect(t, "ends", ends, []string{"booked finished at 11000", "plain finished at 11000"})
}
