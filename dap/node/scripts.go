package node

import (
	"path/filepath"
	"strings"
	"sync"

	"codeintel/internal/root"
)

// script is code that V8 has compiled, or is about to.
type script struct {
	id   string
	url  string
	file string // the URL's path; empty for Node's own code and for eval
	// sourceMap reads the map on first use. It gives nil if there is none that works.
	sourceMap func() *sourceMap
	mapURL    string
}

type parsedEvent struct {
	ScriptID, URL, SourceMapURL string
}

func (t *target) newScript(event parsedEvent) *script {
	s := &script{id: event.ScriptID, url: event.URL, mapURL: event.SourceMapURL}
	s.file = fileOf(s.url)
	s.sourceMap = sync.OnceValue(func() *sourceMap {
		if s.mapURL == "" || s.file == "" {
			return nil
		}
		loaded, err := loadSourceMap(s.file, s.mapURL)
		if err != nil && !s.dependency() {
			t.adapter.print(
				"console",
				"the source map of "+s.file+" is unusable, so its generated code is shown: "+err.Error()+"\n",
			)
		}
		return loaded
	})
	return s
}

func fileOf(url string) string {
	if filepath.IsAbs(url) {
		return url
	}
	url, _, _ = strings.Cut(url, "?")
	file, _ := root.FromURI(url)
	return file
}

func (s *script) dependency() bool { return strings.Contains(s.file, "/node_modules/") }
func (s *script) boot() bool       { return filepath.Base(s.file) == bootName }

// parsed records a script.
func (t *target) parsed(event parsedEvent) {
	if event.URL == "" {
		return // conditions and evaluations, of which there is no end
	}
	s := t.newScript(event)
	t.mu.Lock()
	defer t.mu.Unlock()
	if known := t.mapped[s.file]; known != nil && known.mapURL == s.mapURL {
		s.sourceMap = known.sourceMap
	}
	t.scripts[s.id] = s
	if s.mapURL != "" && s.file != "" && !s.dependency() {
		t.mapped[s.file] = s
	}
	if runnerOf(s) != nil {
		t.runnerSource = append(t.runnerSource, s)
	}
}

func (t *target) script(id string) *script {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.scripts[id]; s != nil {
		return s
	}
	return t.newScript(parsedEvent{ScriptID: id})
}

// place is a position in original source, from 1.
type place struct {
	path         string
	line, column int
	// generated is set for code that a compiler added, and the place is then the script's own.
	generated bool
}

func (t *target) place(at location) place {
	s := t.script(at.ScriptID)
	own := place{path: s.file, line: at.Line + 1, column: at.Column + 1}
	if s.file == "" {
		own.path = s.url
	}
	if sourceMap := s.sourceMap(); sourceMap != nil {
		if original, found := sourceMap.original(at.Line, at.Column); found {
			return original
		}
		own.generated = true
	}
	return own
}

// library reports whether a frame is one that steps pass through.
func (t *target) library(frame callFrame) bool {
	s := t.script(frame.Location.ScriptID)
	return s.file == "" || s.boot() || s.dependency() && !t.adapter.options.Libraries
}
