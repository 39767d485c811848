package feedback

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/servers"
	"codeintel/internal/model"
	"codeintel/internal/text"
)

// disk is a project in a toy language. A line "bad N" is an error. A line "use FILE N" is one
// if that file is missing or has the line "broken". No line occurs twice.
type disk map[string][]string

func pathOf(name string) string { return "/p/" + name }

func (d disk) text(path string) *text.Text {
	lines, exists := d[path]
	if !exists {
		return nil
	}
	return text.New(strings.Join(lines, "\n") + "\n")
}

func (d disk) usable(path string) bool {
	lines, exists := d[path]
	return exists && !slices.Contains(lines, "broken")
}

func used(line string) string {
	if words := strings.Fields(line); len(words) > 1 && words[0] == "use" {
		return pathOf(words[1])
	}
	return ""
}

func (d disk) findings(path string) []model.Diagnostic {
	found := []model.Diagnostic{}
	for i, line := range d[path] {
		if strings.HasPrefix(line, "bad") || used(line) != "" && !d.usable(used(line)) {
			place := model.Location{Path: path, Line: i + 1, Text: line}
			found = append(found, model.Diagnostic{Location: place, Severity: model.Error, Message: line})
		}
	}
	return found
}

// errors maps the message of each finding to its file.
func (d disk) errors() map[string]string {
	all := map[string]string{}
	for path := range d {
		for _, found := range d.findings(path) {
			all[found.Message] = path
		}
	}
	return all
}

func (d disk) check(path string) servers.Checked {
	checked := servers.Checked{Report: model.Report{Path: path}, Text: d.text(path), Stamp: "server"}
	if checked.Text == nil {
		checked.Status, checked.Code = model.Unavailable, model.NotFound
		return checked
	}
	checked.Status, checked.Digest, checked.Diagnostics = model.Current, checked.Text.Digest(), d.findings(path)
	checked.Errors = len(checked.Diagnostics)
	return checked
}

// before is the disk without some changes.
func (d disk) before(changes analysis.Changes) disk {
	earlier := maps.Clone(d)
	for path, content := range changes.Before() {
		delete(earlier, path)
		if content != nil {
			earlier[path] = strings.Split(strings.TrimSuffix(content.String(), "\n"), "\n")
		}
	}
	return earlier
}

func (d disk) dependants(edits *batch) analysis.Reach {
	isUsable := func(content *text.Text) bool { return content != nil && !strings.Contains(content.String(), "broken") }
	reach := analysis.Reach{Contained: true}
	for _, edit := range edits.changes {
		if isUsable(edit.Before) == isUsable(edit.After) {
			continue
		}
		reach.Contained = false
		for _, path := range slices.Sorted(maps.Keys(d)) {
			uses := slices.ContainsFunc(d[path], func(line string) bool { return used(line) == edit.Path })
			if uses && !edits.changed(path) {
				reach.Items = append(reach.Items, path)
			}
		}
	}
	return reach
}

// run is a job that has been started.
type run struct {
	job
	seq int // of the look that it started from
	// events are those that it has yet to send. They are nil until it has read the disk.
	events []event
}

// world stands in for the Tracker, the disk and the servers, and lets a test say what happens next.
type world struct {
	*machine
	disk, seen   disk
	seq, seenSeq int
	// theirs are the files that another context edits.
	theirs map[string]bool
	runs   []*run
}

func newWorld(start disk) *world {
	return &world{machine: newMachine("/p"), disk: start, seen: maps.Clone(start), theirs: map[string]bool{}}
}

// write removes the file if there are no lines.
func (w *world) write(name string, lines ...string) {
	w.seq++
	w.disk[pathOf(name)] = lines
	if len(lines) == 0 {
		delete(w.disk, pathOf(name))
	}
}

func (w *world) send(e event) {
	for _, j := range w.apply(e) {
		w.runs = append(w.runs, &run{job: j, seq: w.seenSeq})
	}
}

func (w *world) look() {
	found, own := noticed{moved: w.seq != w.seenSeq}, &batch{alone: true}
	either := maps.Clone(w.seen)
	maps.Copy(either, w.disk)
	for _, path := range slices.Sorted(maps.Keys(either)) {
		edit := analysis.Change{Path: path, Before: w.seen.text(path), After: w.disk.text(path)}
		switch {
		case edit.Before.Equal(edit.After):
			continue
		case w.theirs[path]:
			found.foreign = append(found.foreign, edit)
			continue
		case edit.After == nil:
			own.deleted = append(own.deleted, path)
		default:
			own.written = append(own.written, path)
		}
		own.changes = append(own.changes, edit)
		found.own = own
	}
	w.seen, w.seenSeq = maps.Clone(w.disk), w.seq
	w.send(found)
}

// step lets a job read the disk, or else send its next event.
func (w *world) step(r *run) {
	if r.events == nil {
		r.events = w.results(r.job)
		return
	}
	next, overtaken := r.events[0], r.seq != w.seq
	switch e := next.(type) {
	case verdictArrived:
		e.overtaken = overtaken
		next = e
	case baselineArrived:
		e.overtaken = overtaken
		next = e
	}
	r.events = r.events[1:]
	if len(r.events) == 0 {
		w.drop(r)
	}
	w.send(next)
}

func (w *world) drop(r *run) {
	w.runs = slices.DeleteFunc(w.runs, func(other *run) bool { return other == r })
}

func (w *world) crash(r *run) {
	w.drop(r)
	w.send(r.failure(&model.Problem{Code: model.Internal, Reason: "a bug"}))
}

func (w *world) results(j job) []event {
	switch j := j.(type) {
	case checkJob:
		return []event{verdictArrived{ticket: j.ticket, verdict: w.disk.check(j.path)}}
	case searchJob:
		reach := w.disk.dependants(j.edits)
		return []event{dependantsFound{ticket: j.ticket, edits: j.edits, reach: reach, slowBaseline: w.seq%3 == 0}}
	case oversightJob:
		return []event{oversightEnded{ticket: j.ticket, cause: j.cause}}
	case baselineJob:
		var events []event
		earlier := w.disk.before(j.changes)
		for _, path := range j.paths {
			var found analysis.Earlier
			found.Findings = analysis.Findings{Text: earlier.text(path), Diagnostics: earlier.findings(path)}
			events = append(events, baselineArrived{ticket: j.ticket, path: path, earlier: found})
		}
		return append(events, baselineEnded{ticket: j.ticket})
	}
	panic(fmt.Sprintf("unknown job %T", j))
}

// finish runs the jobs of one type to their end, or all of them if that is job.
func finish[J job](w *world) {
	for range 10_000 {
		i := slices.IndexFunc(w.runs, func(r *run) bool {
			_, matches := r.job.(J)
			return matches
		})
		if i < 0 {
			return
		}
		w.step(w.runs[i])
	}
	panic("the jobs never end")
}

// collect is a call that has no time to wait.
func (w *world) collect(completing bool) Feedback {
	w.look()
	if completing {
		w.send(completionAsked{})
	}
	return w.deliver(Request{Completing: completing}, func(analysis.Change) author { return anyone })
}

// settled is a call that waits for all the work.
func (w *world) settled(completing bool) Feedback {
	w.look()
	if completing {
		w.send(completionAsked{})
	}
	finish[job](w)
	return w.deliver(Request{Completing: completing}, func(analysis.Change) author { return anyone })
}
