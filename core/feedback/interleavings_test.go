package feedback

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"codeintel/internal/model"
)

// trial is one random story, with the little that it takes to judge each delivery.
type trial struct {
	*world
	t      *testing.T
	random *rand.Rand
	lines  int
	story  []string

	withOthers, withBugs bool
	// old are the errors that are not the agent's: there from the start, or written by another.
	old map[string]bool
	// excused were there when a turn began or ended, or may be another's doing.
	excused map[string]bool
	// told are those that were told and have been there ever since; heard were ever told.
	told, heard map[string]bool
}

var names = []string{"a", "b", "c", "d", "e"}

func newTrial(t *testing.T, seed uint64) *trial {
	tr := &trial{
		world: newWorld(disk{}), t: t, random: rand.New(rand.NewPCG(seed, 0)),
		withOthers: seed%2 == 1, withBugs: seed%3 == 1, story: []string{fmt.Sprint("seed ", seed)},
		old: map[string]bool{}, excused: map[string]bool{}, told: map[string]bool{}, heard: map[string]bool{},
	}
	for range 15 {
		tr.edit()
	}
	tr.seen, tr.seenSeq = maps.Clone(tr.disk), tr.seq
	for message := range tr.disk.errors() {
		tr.old[message], tr.excused[message] = true, true
	}
	tr.theirs[pathOf("e")] = tr.withOthers
	return tr
}

func (tr *trial) say(format string, values ...any) {
	tr.story = append(tr.story, fmt.Sprintf(format, values...))
}

func (tr *trial) fail(format string, values ...any) {
	tr.t.Helper()
	tr.t.Fatalf("%s\nafter\n%s", fmt.Sprintf(format, values...), strings.Join(tr.story, "\n"))
}

func (tr *trial) edit() {
	name := names[tr.random.IntN(len(names))]
	lines := slices.Clone(tr.disk[pathOf(name)])
	tr.lines++
	switch choice := tr.random.IntN(10); {
	case choice < 2:
		lines = append(lines, fmt.Sprint("bad ", tr.lines))
	case choice < 5:
		lines = append(lines, fmt.Sprint("use ", names[tr.random.IntN(len(names))], " ", tr.lines))
	case choice < 8 && slices.Contains(lines, "broken"):
		lines = slices.DeleteFunc(lines, func(line string) bool { return line == "broken" })
	case choice < 8:
		lines = append(lines, "broken")
	case choice == 8 && len(lines) > 0:
		lines = lines[1:]
	default:
		lines = nil
	}
	before := tr.disk.errors()
	tr.write(name, lines...)
	tr.say("write %s %q", name, lines)

	now := tr.disk.errors()
	maps.DeleteFunc(tr.told, func(message string, _ bool) bool { return now[message] == "" })
	maps.DeleteFunc(tr.old, func(message string, _ bool) bool { return now[message] == "" })
	if !tr.theirs[pathOf(name)] {
		return
	}
	for message := range now {
		if before[message] == "" {
			tr.excused[message], tr.old[message] = true, strings.HasPrefix(message, "bad")
		}
	}
	for _, line := range lines {
		tr.excused[line] = tr.excused[line] || line == lines[len(lines)-1]
	}
}

// excuseLostChecks allows for the end of a turn, which gives up on the checks that have failed.
func (tr *trial) excuseLostChecks() {
	for path := range tr.failed {
		tr.excuse(path)
	}
}

func (tr *trial) excuse(path string) {
	for _, line := range tr.disk[path] {
		tr.excused[line] = true
	}
}

func (tr *trial) next() {
	switch choice := tr.random.IntN(40); {
	case choice < 6:
		tr.edit()
	case choice < 9:
		tr.say("look")
		tr.look()
	case choice < 13:
		tr.judge(tr.collect(false))
	case choice == 13:
		tr.judge(tr.collect(true))
	case choice == 14:
		tr.say("a turn begins")
		tr.look()
		tr.excuseLostChecks()
		tr.send(turnBegan{})
	case choice == 15 && tr.seq == tr.seenSeq:
		path := pathOf(names[tr.random.IntN(len(names))])
		tr.say("observe %s", path)
		if checked := tr.disk.check(path); checked.Status == model.Current {
			tr.send(observed{checked})
		}
	case len(tr.runs) > 0:
		tr.advance(tr.runs[tr.random.IntN(len(tr.runs))], tr.withBugs && choice < 19)
	}
}

func (tr *trial) advance(r *run, crashes bool) {
	tr.say("%T %v: has read %t, crashes %t", r.job, r.job, r.events != nil, crashes)
	if !crashes {
		tr.step(r)
		return
	}
	if _, isSearch := r.job.(searchJob); isSearch {
		for path := range tr.disk {
			tr.excuse(path) // a gap says so
		}
	}
	tr.crash(r)
}

func (tr *trial) judge(f Feedback) {
	tr.t.Helper()
	tr.say("delivered (completing %t): %q", f.completing, f.Text())
	for _, report := range f.Reports {
		if report.Status == model.Current && !reflect.DeepEqual(report.Diagnostics, tr.disk.findings(report.Path)) {
			tr.fail("a stale verdict is told as current: %+v", report)
		}
	}
	for _, d := range f.Introduced {
		switch {
		case !slices.Contains(tr.disk.findings(d.Path), d):
			tr.fail("%q is told and is not there", d.Message)
		case tr.told[d.Message] && !f.completing:
			tr.fail("%q is told twice", d.Message)
		case tr.old[d.Message] && !tr.withBugs:
			tr.fail("%q is told and is not new", d.Message)
		}
		tr.told[d.Message], tr.heard[d.Message] = true, true
	}
	if !f.Complete {
		if text := f.Text(); strings.HasPrefix(text, "no new") && !strings.Contains(text, "not all was checked") {
			tr.fail("an incomplete answer reads as clean")
		}
		if f.PendingCount > 0 && strings.HasPrefix(f.Text(), "no new") {
			tr.fail("an answer with checks pending opens with good news")
		}
		return
	}
	if tr.state() != resting || len(tr.failed) > 0 {
		tr.fail("complete with work outstanding")
	}
	for message, path := range tr.disk.errors() {
		if !tr.heard[message] && !tr.excused[message] {
			tr.fail("complete, though %q in %s was never told", message, path)
		}
	}
}

func TestRandomInterleavingsKeepTheInvariants(t *testing.T) {
	for seed := range uint64(400) {
		tr := newTrial(t, seed)
		for range 120 {
			tr.next()
			if tr.state() == working && len(tr.runs) == 0 {
				tr.fail("it waits for a job that does not exist")
			}
		}
		tr.judge(tr.settled(false))
		tr.judge(tr.settled(true)) // tries the failed checks again
		last := tr.settled(false)
		tr.judge(last)
		tr.send(turnBegan{})
		if !last.Complete || last.Text() != "" || len(tr.runs) > 0 || tr.baseline.changes != nil {
			tr.fail("it has not come to rest")
		}
	}
}

func TestEditsThatEndWhereTheyBeganLeaveNothing(t *testing.T) {
	for seed := range uint64(300) {
		tr := newTrial(t, 6*seed) // with no other author, and no bugs
		start := maps.Clone(tr.disk)
		wander := func() {
			for range tr.random.IntN(12) {
				if len(tr.runs) > 0 {
					tr.advance(tr.runs[tr.random.IntN(len(tr.runs))], false)
				}
			}
			tr.say("delivered: %q", tr.collect(false).Text())
		}
		for range 8 {
			tr.edit()
			wander()
		}
		for _, i := range tr.random.Perm(len(names)) {
			tr.write(names[i], start[pathOf(names[i])]...)
			tr.say("restore %s", names[i])
			wander()
		}
		if last := tr.settled(true); !last.Complete || last.Resume || len(last.Introduced) > 0 {
			tr.fail("it ends with %q", last.Text())
		}
	}
}
