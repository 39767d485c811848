//go:build soak && linux

package soak

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"codeintel/core/feedback"
	"codeintel/core/intel"
	"codeintel/core/navigate"
	"codeintel/core/servers"
	"codeintel/internal/model"
	"codeintel/internal/text"
	"codeintel/internal/watch"
)

// The kinds of current verdict that the oracle has confirmed.
const (
	judgedClean  = "verdicts: clean"
	judgedOwn    = "verdicts: an error of the file's own"
	judgedAcross = "verdicts: an error caused by another file"
)

// judge holds a current report to a text that the file had during the call, and
// to that text's errors under some text that the library had during the call.
func (a *agent) judge(from string, w *window, report model.Report) {
	a.t.Helper()
	if report.Status != model.Current {
		return
	}
	texts := w.texts[report.File]
	i := slices.IndexFunc(texts, func(t string) bool { return text.Digest([]byte(t)) == report.Digest })
	if i < 0 {
		a.t.Fatalf("wrong current from %s: %+v is about none of %q", from, report, texts)
	}
	var lines []int
	for _, found := range report.Diagnostics {
		if found.Severity == model.Error {
			lines = append(lines, found.Line)
		}
	}
	libraries := w.texts[a.project.libraryOf(texts[i])]
	for _, library := range libraries {
		if own, across := errorLines(texts[i], library); sameLines(lines, append(own, across...)) {
			for kind, seen := range map[string]bool{judgedClean: lines == nil, judgedOwn: own != nil, judgedAcross: across != nil} {
				if seen {
					a.tally.add(kind)
				}
			}
			a.tally.add("verdicts")
			return
		}
	}
	a.t.Fatalf("wrong current from %s: %+v\nfor %q\nwith the library one of %q", from, report, texts[i], libraries)
}

// judgeFeedback also holds each finding that is called new to an error that its file had during the call.
func (a *agent) judgeFeedback(from string, w *window, told feedback.Feedback) {
	a.t.Helper()
	for _, report := range told.Reports {
		a.judge(from, w, report)
	}
	for _, found := range told.Introduced {
		exists := found.Severity != model.Error
		for _, content := range w.texts[found.Path] {
			for _, library := range w.texts[a.project.libraryOf(content)] {
				own, across := errorLines(content, library)
				exists = exists || slices.Contains(append(own, across...), found.Line)
			}
		}
		if !exists {
			a.t.Fatalf("%s told of an error that is not there: %+v\nin %q\nwith the library one of %q",
				from, found, w.texts[found.Path], w.texts[a.project.library()])
		}
		a.tally.add("findings told as new")
	}
}

func (a *agent) inspect(arguments object, result any) (*window, error) {
	a.t.Helper()
	return a.project.during(func() error { return a.call("code_inspect", arguments, result) })
}

func (a *agent) check(name string) error {
	a.t.Helper()
	var report model.Report
	w, err := a.inspect(object{"action": "diagnostics", "path": name}, &report)
	a.judge("diagnostics", w, report)
	if err == nil && report.Status != model.Current {
		return a.notYet("a verdict", report)
	}
	return err
}

func (a *agent) checkAny() error {
	return a.check(pick(a, append(a.project.users(), a.project.library())...))
}

// alone repeats a move that the other agent's saves have spoiled, this time without them.
func (a *agent) alone(move func() error) error {
	if move() == nil {
		return nil
	}
	a.project.writing.Lock()
	defer a.project.writing.Unlock()
	return move()
}

func (a *agent) checkFolder() error {
	return a.alone(func() error {
		var folder navigate.FolderReport
		w, err := a.inspect(object{"action": "diagnostics", "path": "."}, &folder)
		if err != nil {
			return err
		}
		for _, report := range folder.Reports {
			a.judge("a folder check", w, report)
		}
		state, still := w.still()
		if !still || folder.Status != model.Current {
			return a.notYet("a folder's verdict", folder)
		}
		for name, content := range state {
			if !slices.ContainsFunc(folder.Reports, func(r model.Report) bool { return r.File == name }) &&
				strings.Contains(content, "fn_") {
				a.judge(
					"a folder check's silence",
					w,
					model.Report{Status: model.Current, File: name, Digest: text.Digest([]byte(content))},
				)
			}
		}
		return nil
	})
}

// status is the part of a context's status that the run reads.
type status struct {
	Monitor     watch.Status
	Servers     []servers.ServerStatus
	Diagnostics []model.Report
}

func (a *agent) askStatus() (s status, err error) {
	w, err := a.inspect(object{"action": "status"}, &s)
	for _, report := range s.Diagnostics {
		a.judge("status", w, report)
	}
	return s, err
}

func (a *agent) status() error {
	_, err := a.askStatus()
	return err
}

// references holds a complete list to the lines that name the library's function.
func (a *agent) references() error {
	return a.alone(func() error {
		p := a.project
		function := p.function()
		var list navigate.Places
		w, err := a.inspect(object{"action": "references", "symbol": function, "path": p.library()}, &list)
		if err != nil {
			return err
		}
		state, still := w.still()
		if !still || !list.Complete {
			return a.notYet("complete references", list)
		}
		want, found := map[string]bool{}, map[string]bool{}
		for name, content := range state {
			for i, line := range strings.Split(content, "\n") {
				if strings.Contains(line, function) && !lacksImport(content) {
					want[fmt.Sprint(name, ":", i+1)] = true
				}
			}
		}
		for _, place := range list.Items {
			found[fmt.Sprint(place.Path, ":", place.Line)] = true
		}
		if !maps.Equal(want, found) {
			a.t.Fatalf("wrong complete references of %s: %v, want %v", function, found, want)
		}
		return nil
	})
}

// search waits for the index to know the function's present name.
func (a *agent) search() error {
	return a.alone(func() error {
		p := a.project
		function := p.function()
		var result intel.Result
		if err := a.call("code_intel", object{"operation": "search", "query": function}, &result); err != nil {
			return err
		}
		if !slices.ContainsFunc(
			result.Items,
			func(hit intel.Hit) bool { return hit.Path == p.library() && strings.Contains(hit.Text, function) },
		) {
			return a.notYet("a search hit", result)
		}
		return nil
	})
}

// hangUp drops the connection in the middle of a call, which must harm no later one.
func (a *agent) hangUp() error {
	p := a.project
	if err := a.status(); err != nil {
		return err
	}
	saved := a.saveAny()
	function := p.function()
	ctx, cancel := context.WithTimeout(context.Background(), time.Duration(1+a.random.IntN(40))*time.Millisecond)
	defer cancel()
	tool, arguments := "code_inspect", pick(a,
		object{"action": "diagnostics", "path": saved},
		object{"action": "feedback", "path": saved},
		object{"action": "references", "symbol": function},
		object{"action": "rename", "symbol": function, "new_name": p.newName()})
	if arguments["action"] == "rename" {
		tool = "code_propose"
	}
	if _, err := a.remote.Call(ctx, tool, arguments); err != nil {
		a.tally.add("calls hung up on")
	}
	return a.checkAny()
}
