package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"codeintel/core"
	"codeintel/core/access"
	"codeintel/core/analysis"
	"codeintel/core/navigate"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/text"
	_ "codeintel/lang/all" // the languages register themselves
	"codeintel/lsp"
)

// The kinds of recorded call. Only the first are direct.
const (
	direct   = "direct"          // the line spells the function, or for a constructor makes an object by some name
	special  = "special methods" // syntax or a built-in function calls it
	indirect = "through a value" // a callback, a table, a decorator's wrapper, a computed name
)

// answer is what one side says about a function's callers.
type answer struct {
	listed, possible map[place]bool
	complete         bool
}

// tally counts the calls of one kind.
type tally struct{ calls, listed, possible, missedByComplete int }

type score struct {
	kinds             map[string]*tally
	answers, complete int
	listed, possible  int // lines
}

func judgeCalls(ctx context.Context, dir, scratch string) error {
	calls, err := recordedCalls(ctx, dir, scratch)
	if err != nil {
		return err
	}
	if len(calls) == 0 {
		return fmt.Errorf("the tests called no function under %s; check -test and -source", *source)
	}
	host, err := session.NewHost(append(os.Environ(), "CODEINTEL_HOME="+filepath.Join(scratch, "home")))
	if err != nil {
		return err
	}
	defer host.Close()
	agent, err := host.Open(session.Spec{Root: dir, Consent: []access.Kind{access.Semantic}, Config: patient})
	if err != nil {
		return err
	}
	w, err := agent.Workspace(ctx)
	if err != nil {
		return err
	}
	var ours, servers score
	for _, f := range draw(slices.SortedFunc(maps.Keys(calls), func(a, b function) int {
		return cmp.Or(cmp.Compare(a.path, b.path), a.line-b.line)
	})) {
		subject, err := subjectOf(w, f)
		if err != nil {
			return err
		}
		kindOf := func(caller call) string { return kindOfCall(w, caller, f.name) }
		ours.add(f, ask(ctx, agent, subject), calls[f], kindOf, *verbose)
		servers.add(f, askServer(ctx, w, subject), calls[f], kindOf, false)
	}
	fmt.Printf("%s: %d of %d functions that the tests call\n", filepath.Base(dir), ours.answers, len(calls))
	ours.print("codeintel")
	servers.print("server alone")
	return nil
}

// subjectOf finds a function's name, which may stand below its decorators.
func subjectOf(w *session.Workspace, f function) (analysis.Subject, error) {
	path := filepath.Join(w.Root.String(), f.path)
	content, err := w.View.Text(path)
	if err != nil {
		return analysis.Subject{}, err
	}
	for line := f.line; line <= content.LineCount(); line++ {
		written := content.Line(line)
		if at := text.IndexWord(written, f.name); at >= 0 && !strings.HasPrefix(strings.TrimSpace(written), "@") {
			start, err := content.Offset(model.Position{Line: line, Column: 1})
			return analysis.SubjectAt(path, content, start+model.Offset(at)), err
		}
	}
	return analysis.Subject{}, fmt.Errorf("%s has no %s; record again", f.path, f.name)
}

var construction = regexp.MustCompile(`\b(_?[A-Z]\w*|cls|super)\(`)

func kindOfCall(w *session.Workspace, caller call, name string) string {
	var line string
	if content, err := w.View.Text(filepath.Join(w.Root.String(), caller.path)); err == nil {
		line = content.Line(caller.line)
	}
	constructs := name == "__init__" || name == "__new__" || name == "constructor"
	switch {
	case text.IndexWord(line, name) >= 0 && !caller.held, constructs && construction.MatchString(line):
		return direct
	case strings.HasSuffix(name, "__") && !constructs:
		return special
	}
	return indirect
}

func ask(ctx context.Context, agent *session.Context, subject analysis.Subject) answer {
	reply := core.Call(ctx, agent, "code_inspect", core.Encode(map[string]any{
		"action": "callers", "path": subject.Path, "line": subject.Line, "column": subject.Column, "limit": 100_000,
	}))
	reply.Whole = true
	var calls navigate.Calls
	if err := json.Unmarshal(reply.JSON(), &calls); err != nil || reply.Failed() {
		fmt.Printf("%s: %s\n", subject.Place(), reply.Text())
	}
	found := answer{listed: map[place]bool{}, possible: map[place]bool{}, complete: calls.Complete}
	for _, call := range calls.Items {
		for _, site := range call.Sites {
			found.listed[place{site.Path, site.Line}] = true
		}
	}
	for _, site := range calls.Possible {
		found.possible[place{site.Path, site.Line}] = true
	}
	if *verbose && len(calls.Gaps) > 0 {
		fmt.Printf("incomplete %s %s: %s\n", subject.Name, subject.Place(), calls.Gaps[0].Reason)
	}
	return found
}

// askServer takes any list for complete, as its reader would. The files that spell the name are open by now.
func askServer(ctx context.Context, w *session.Workspace, subject analysis.Subject) answer {
	found := answer{listed: map[place]bool{}}
	_, err := w.Servers.Ask(ctx, subject.Path, lsp.CallHierarchy, func(s *lsp.Session, doc lsp.Document) error {
		calls, err := s.Calls(ctx, lsp.Callers, doc, subject.Offset)
		for _, call := range calls {
			for _, site := range call.Sites {
				found.listed[place{w.Root.Rel(site.Path), site.EndLine}] = true
			}
		}
		return err
	})
	found.complete = err == nil
	return found
}

func (s *score) add(f function, a answer, callers []call, kindOf func(call) string, printMisses bool) {
	if s.kinds == nil {
		s.kinds = map[string]*tally{direct: {}, special: {}, indirect: {}}
	}
	s.answers++
	s.listed += len(a.listed)
	s.possible += len(a.possible)
	if a.complete {
		s.complete++
	}
	for _, caller := range callers {
		kind := kindOf(caller)
		t := s.kinds[kind]
		t.calls++
		switch {
		case a.listed[caller.place]:
			t.listed++
			continue
		case a.possible[caller.place]:
			t.possible++
			continue
		case a.complete:
			t.missedByComplete++
		}
		if printMisses && (a.complete || kind == direct) {
			fmt.Printf("MISSED %s, complete=%t: %s %s:%d from %s:%d\n",
				kind, a.complete, f.name, f.path, f.line, caller.path, caller.line)
		}
	}
}

func (s *score) print(side string) {
	fmt.Printf("%s: %s answers complete; %d lines listed, %d possible\n",
		side, share(s.complete, s.answers), s.listed, s.possible)
	for _, kind := range []string{direct, special, indirect} {
		t := s.kinds[kind]
		fmt.Printf("  %-16s listed %s; with possible %s; missed by a complete answer %d\n",
			kind, share(t.listed, t.calls), share(t.listed+t.possible, t.calls), t.missedByComplete)
	}
}
