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

// warmEdits follow the first edit of a session.
const warmEdits = 10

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

	var floor sample
	b.scoped(func() {
		client := b.bare(l)
		for _, edit := range edits {
			client.errorsIn(edit.path)
			floor.time(func() { client.recheck(edit) })
			client.send(edit.path, edit.before)
		}
	})

	host := b.sidecar()
	s := host.open(dir, nil)
	var ours, confirmed sample
	toldAtOnce, blocked := 0, 0
	for i, edit := range edits {
		outcome := s.turn(dir, edit)
		ours, confirmed = append(ours, outcome.named), append(confirmed, outcome.confirmed)
		log.Printf("%s breaks %d files: %.0f ms, by the checker %.0f, floor %.0f",
			edit.name, len(edit.broken), ours[i], confirmed[i], floor[i])
		if outcome.toldAtOnce && i > 0 {
			toldAtOnce++
		}
		if outcome.blocked {
			blocked++
		}
	}
	b.add("The last error, first edit", "ms", ours[:1], times(1.3, "floor", floor[:1]))
	b.add("The last error, later edits", "ms", ours[1:], times(1.3, "floor", floor[1:]))
	b.add("The checker's last error, first edit", "ms", confirmed[:1], target{rival: "floor", theirs: floor[:1]})
	b.add("The checker's last error, later edits", "ms", confirmed[1:], target{rival: "floor", theirs: floor[1:]})
	b.add("Later edits whose reply held no error", fmt.Sprint("of ", warmEdits),
		sample{float64(warmEdits - toldAtOnce)}, under(warmEdits/10))
	b.add("Stops that passed with an error left", fmt.Sprint("of ", len(edits)),
		sample{float64(len(edits) - blocked)}, under(0.5))
	if p.suffix == ".py" {
		time.Sleep(trialLaneAwake)
		b.add("Settled memory", "MB", sample{megabytes("Pss", usage.Tree(host.pid)...)}, under(900))
	}
}

// trialLaneAwake is longer than the second instance outlasts its work.
const trialLaneAwake = 30 * time.Second

// recheck is the floor: it is told which files break, and asks about those alone.
func (c *bare) recheck(edit breakage) {
	c.send(edit.path, edit.after)
	for _, path := range edit.broken {
		if c.errorsIn(path) == 0 {
			panic("the bare client found no error in " + path)
		}
	}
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
