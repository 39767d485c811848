package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"path/filepath"
	"time"

	"codeintel/bench/usage"
	"codeintel/core/feedback"
	"codeintel/internal/model"
)

// Each of coldEdits is the first of a session. warmEdits follow the first of one more.
const coldEdits, warmEdits = 5, 10

// realSize times the feedback on edits that break callers in other files.
func (b *bench) realSize() {
	for _, p := range realProjects {
		b.scoped(func() { b.feedbackOn(p) })
	}
}

func (b *bench) feedbackOn(p realProject) {
	dir := b.copyOf(p.supply)
	_, paths, lines := p.texts(dir)
	b.group = fmt.Sprintf("Breaking edits in %s, %d thousand lines", p.name, lines/1000)
	l := b.launchFor(dir, paths[len(paths)/2])
	var edits []breakage
	b.scoped(func() { edits = p.drawBreakages(b.bare(l), dir, 1+warmEdits) })

	var cold race
	for i := range coldEdits {
		b.scoped(func() { cold.run(b, l, edits[i:i+1], 0) })
	}
	var warm race
	pid := warm.run(b, l, edits, 1)
	cold.report(b, "first edit")
	warm.report(b, "later edits")
	b.add("Later edits whose reply held no error", fmt.Sprint("of ", warmEdits),
		sample{float64(warm.silent)}, under(warmEdits/10))
	b.add("Stops that passed with an error left", fmt.Sprint("of ", coldEdits+warmEdits),
		sample{float64(cold.passed + warm.passed)}, under(0.5))
	if p.suffix == ".py" {
		time.Sleep(trialLaneAwake)
		b.add("Settled memory", "MB", sample{megabytes("Pss", usage.Tree(pid)...)}, under(900))
	}
}

// race is how we and the floor have fared on some edits.
type race struct {
	floor, named, confirmed sample
	// silent counts the replies to an edit that held no error, and passed the stops that let the agent go.
	silent, passed int
}

// run gives some edits to a new bare client and to a new sidecar, whose process it returns. The first few do not count.
func (r *race) run(b *bench, l launch, edits []breakage, uncounted int) (pid int) {
	var floor sample
	b.scoped(func() { floor = b.floorOf(l, edits) })
	host := b.sidecar()
	s := host.open(l.dir, nil)
	for i, edit := range edits {
		outcome := s.turn(l.dir, edit)
		log.Printf("%s breaks %d files: %.0f ms, by the checker %.0f, floor %.0f",
			edit.name, len(edit.broken), outcome.named, outcome.confirmed, floor[i])
		if i >= uncounted {
			r.count(outcome, floor[i])
		}
	}
	return host.pid
}

func (r *race) count(outcome turnOutcome, floor float64) {
	r.floor.add(floor)
	r.named.add(outcome.named)
	r.confirmed.add(outcome.confirmed)
	if !outcome.toldAtOnce {
		r.silent++
	}
	if !outcome.blocked {
		r.passed++
	}
}

func (r *race) report(b *bench, which string) {
	b.add("The last error, "+which, "ms", r.named, times(1.3, "floor", r.floor))
	b.add("The checker's last error, "+which, "ms", r.confirmed, target{rival: "floor", theirs: r.floor})
}

// trialLaneAwake is longer than the second instance outlasts its work.
const trialLaneAwake = 30 * time.Second

// floorOf times a bare client that is told which files break, and asks about those alone. It has our
// time to think, in which it starts and loads the edited file; what that takes beyond is part of its time.
func (b *bench) floorOf(l launch, edits []breakage) (floor sample) {
	editAt := time.Now().Add(thinking)
	client := b.bare(l)
	for _, edit := range edits {
		client.errorsIn(edit.path)
		time.Sleep(time.Until(editAt))
		client.send(edit.path, edit.after)
		for _, path := range edit.broken {
			if client.errorsIn(path) == 0 {
				panic("the bare client found no error in " + path)
			}
		}
		floor.add(float64(time.Since(editAt)) / float64(time.Millisecond))
		client.send(edit.path, edit.before)
		editAt = time.Now().Add(thinking)
	}
	return floor
}

type turnOutcome struct {
	// toldAtOnce: the reply to the edit held an error. blocked: the stop sent the agent back.
	toldAtOnce, blocked bool
	// named is the milliseconds until each broken file had an error. confirmed counts the checker's alone.
	named, confirmed float64
}

// turn reads a file, thinks, breaks it, listens until each broken file is named, tries to stop, and undoes the edit.
func (s agent) turn(dir string, edit breakage) (outcome turnOutcome) {
	paths := object{"paths": []string{edit.path}}
	s.post("turn", object{})
	s.post("touched", paths)
	time.Sleep(thinking)

	began := time.Now()
	write(edit.path, edit.after)
	heard := newHearing(dir, edit)
	told := s.feedback("saved", paths)
	outcome.toldAtOnce = told.Errors+told.AtStake.MisfitCount > 0
	for ; ; told = s.feedback("feedback", object{}) {
		heard.take(told)
		elapsed := float64(time.Since(began)) / float64(time.Millisecond)
		if len(heard.unnamed) == 0 {
			outcome.named = cmp.Or(outcome.named, elapsed)
		}
		if len(heard.unconfirmed) == 0 {
			outcome.confirmed = elapsed
			break
		}
		if told.Status != model.Pending && told.PendingCount == 0 {
			panic(fmt.Sprintf("feedback on %s never named %v", edit.name, heard.unconfirmed))
		}
	}
	outcome.blocked = s.feedback("complete", object{}).Resume

	write(edit.path, edit.before)
	for told := s.feedback("saved", paths); told.Status == model.Pending || told.PendingCount > 0; {
		told = s.feedback("feedback", object{})
	}
	if left := s.feedback("complete", object{}); left.Errors > 0 {
		panic("an undone edit left errors: " + left.Text())
	}
	return outcome
}

// hearing holds the broken files that have no error yet, and those that have none from the checker.
type hearing struct {
	unnamed, unconfirmed map[string]bool
}

func newHearing(dir string, edit breakage) hearing {
	h := hearing{unnamed: map[string]bool{}, unconfirmed: map[string]bool{}}
	for _, path := range edit.broken {
		file := must(filepath.Rel(dir, path))
		h.unnamed[file], h.unconfirmed[file] = true, true
	}
	return h
}

func (h hearing) take(told feedback.Feedback) {
	for _, misfit := range told.AtStake.Misfits {
		delete(h.unnamed, misfit.Path)
	}
	for _, finding := range told.Introduced {
		if finding.Severity == model.Error {
			delete(h.unnamed, finding.Path)
			delete(h.unconfirmed, finding.Path)
		}
	}
	if told.Omitted > 0 { // the rest were counted, and not listed
		clear(h.unnamed)
		clear(h.unconfirmed)
	}
}

func (s agent) feedback(route string, body object) (told feedback.Feedback) {
	check(json.Unmarshal(must(s.remote.Post(s.ctx, route, body)).Result, &told))
	return told
}
