package feedback

import (
	"cmp"
	"maps"
	"slices"

	"codeintel/core/servers"
	"codeintel/internal/root"
)

// urgentLimit is how many edited files go ahead of all other work.
const urgentLimit = 20

// state is what the machine as a whole is doing.
type state int

const (
	resting state = iota
	working
	paused // the disk has moved on, and the work waits for a call to take that in
)

// stage is how far a file has come. A settled file has no task.
type stage int

const (
	queued    stage = iota
	checking        // a server has been asked for its verdict
	waiting         // it has findings, and needs its baseline
	comparing       // its baseline has been asked for
)

// ticket names one job. The zero ticket names none.
type ticket int

// task is a file that is not settled yet.
type task struct {
	path   string
	cause  *batch // nil if it is only looked at for fixes
	edited bool
	// uses counts the places at which it spells a name that has changed.
	uses int
	// scouted is what was read from its code, for use until its verdict comes.
	scouted scouted
	stage   stage
	ticket  ticket          // of the job whose result it awaits
	later   servers.Checked // its verdict, while it is waiting or comparing
}

// running is the jobs that the machine has to keep count of.
type running struct {
	searches map[*batch]bool
	// oversight is the latest search for what the checkers overlook. Earlier ones are void.
	oversight ticket
	// scouting is the search whose look at the calls is still about the present disk.
	scouting ticket
	// One of each runs at a time, so that an urgent verdict waits for at most one.
	background, baseline ticket
	last                 ticket
}

func (r *running) newTicket() ticket {
	r.last++
	return r.last
}

// machine decides what to check and what to tell. The package comment draws its states.
type machine struct {
	root     root.Root
	tasks    map[string]*task
	queue    []*task          // the queued tasks, in order
	failed   map[string]*task // those that got no verdict, until they are tried again
	records  map[string]*record
	baseline baseline
	// overlooked is what the turn's edits have broken that no checker reports.
	overlooked []finding
	running    running
	pace       pace
	paused     bool
	outbox     outbox
	turn       turn
}

func newMachine(r root.Root) *machine {
	return &machine{
		root: r, tasks: map[string]*task{}, failed: map[string]*task{}, records: map[string]*record{},
		running: running{searches: map[*batch]bool{}}, outbox: newOutbox(), turn: newTurn(),
	}
}

func (m *machine) state() state {
	switch {
	case len(m.tasks) == 0 && !m.searching() && m.running.oversight == 0:
		return resting
	case m.paused:
		return paused
	}
	return working
}

func (m *machine) isWorking() bool { return m.state() != resting }

// searching reports whether the dependants of some edit are still being found.
func (m *machine) searching() bool { return len(m.running.searches) > 0 }

// apply takes an event, and returns the jobs to start.
func (m *machine) apply(e event) []job {
	jobs := e.applyTo(m)
	m.spareUndone()
	if !m.paused {
		jobs = append(jobs, m.nextCheck()...)
		jobs = append(jobs, m.nextBaseline()...)
	}
	m.restBaseline()
	return jobs
}

func (m *machine) nextCheck() []job {
	if m.running.background != 0 || len(m.queue) == 0 || m.yieldsToBaseline(m.queue[0]) {
		return nil
	}
	next := m.queue[0]
	m.queue = m.queue[1:]
	check := m.startCheck(next, servers.Background)
	m.running.background = check.ticket
	return []job{check}
}

func (m *machine) startCheck(t *task, lane servers.Lane) checkJob {
	t.stage, t.ticket = checking, m.running.newTicket()
	return checkJob{ticket: t.ticket, path: t.path, lane: lane}
}

func (m *machine) nextBaseline() []job {
	if m.running.baseline != 0 {
		return nil
	}
	tasks := m.tasksWhere(func(t *task) bool { return t.stage == waiting })
	if len(tasks) == 0 || m.defersBaseline() {
		return nil
	}
	ask := baselineJob{ticket: m.running.newTicket(), changes: m.baseline.toUndo()}
	for _, t := range tasks {
		t.stage, t.ticket = comparing, ask.ticket
		ask.paths = append(ask.paths, t.path)
	}
	m.running.baseline = ask.ticket
	return []job{ask}
}

// tasksWhere lists the tasks that keep accepts, edited files first and then by path.
func (m *machine) tasksWhere(keep func(*task) bool) []*task {
	var tasks []*task
	for _, t := range m.tasks {
		if keep(t) {
			tasks = append(tasks, t)
		}
	}
	slices.SortFunc(tasks, func(a, b *task) int {
		return cmp.Or(editedFirst(a.edited, b.edited), cmp.Compare(a.path, b.path))
	})
	return tasks
}

func (m *machine) hasTask(matches func(*task) bool) bool {
	for _, t := range m.tasks {
		if matches(t) {
			return true
		}
	}
	return false
}

func editedFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// require gives a file a task, unless it has one. The caller queues or starts a new one.
func (m *machine) require(path string, cause *batch) *task {
	t := m.tasks[path]
	if t == nil {
		t = cmp.Or(m.failed[path], &task{path: path})
		t.stage, t.ticket, t.later, t.scouted = queued, 0, servers.Checked{}, scouted{}
		m.tasks[path] = t
		delete(m.failed, path)
	}
	t.cause = cmp.Or(cause, t.cause)
	return t
}

// enqueue puts files ahead of the dependants of earlier edits. One that is being checked is
// left to that check, which is about the present disk.
func (m *machine) enqueue(paths []string, cause *batch) {
	var front []*task
	for _, path := range paths {
		front = append(front, m.require(path, cause))
	}
	m.reorder(front)
}

// reorder rebuilds the queue from some tasks and then the others, with edited files before all.
func (m *machine) reorder(front []*task) {
	var queue []*task
	listed := map[*task]bool{}
	for _, t := range slices.Concat(front, m.queue) {
		if t.stage == queued && m.tasks[t.path] == t && !listed[t] {
			listed[t] = true
			queue = append(queue, t)
		}
	}
	slices.SortStableFunc(queue, func(a, b *task) int { return editedFirst(a.edited, b.edited) })
	m.queue = queue
}

// restart voids the work under way, which is about an older disk.
func (m *machine) restart() {
	m.forgetMisfits()
	started := m.tasksWhere(func(t *task) bool { return t.stage != queued })
	for _, t := range started {
		t.stage, t.ticket, t.later = queued, 0, servers.Checked{}
	}
	m.reorder(started)
}

// retry queues the files whose checks failed, so that their errors are not lost.
func (m *machine) retry() { m.enqueue(slices.Sorted(maps.Keys(m.failed)), nil) }

// forget drops all that is known of a file that is gone.
func (m *machine) forget(path string) {
	delete(m.tasks, path)
	delete(m.failed, path)
	delete(m.records, path)
	delete(m.outbox.verdicts, path)
	delete(m.turn.checksOff, path)
}

// pending lists the root-relative files whose checks are unfinished.
func (m *machine) pending() []string {
	var files []string
	for _, t := range m.tasksWhere(func(*task) bool { return true }) {
		files = append(files, m.root.Rel(t.path))
	}
	return files
}
