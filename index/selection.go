package index

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/index/store"
	"codeintel/internal/project"
	"codeintel/internal/secret"
	"codeintel/internal/vcs/ignore"
	"codeintel/internal/watch"
)

// selection picks from the project's files those that are indexed, and says why the others
// are not. Looking again at a few paths gives the same answer for them as looking at all.
type selection struct {
	project  *project.Project
	rules    *project.Rules
	excluded *ignore.Rules
}

// listing is what was found at or below some root-relative tops. A top of "." means all.
type listing struct {
	tops    map[string]bool
	entries []store.Entry // sorted by path
}

var skipByKind = map[watch.Kind]string{
	watch.Link:        "a symbolic link",
	watch.Special:     "not a regular file",
	watch.Unlisted:    unreadable,
	watch.Environment: string(project.Dependencies),
	watch.Private:     "codeintel's own state",
}

func newSelection(p *project.Project, exclude []string) *selection {
	s := &selection{project: p, rules: p.Rules()}
	s.excluded = s.excluded.Add(p.Root.String(), strings.Join(exclude, "\n"))
	return s
}

func (s *selection) absolute(name string) string { return filepath.Join(s.project.Root.String(), name) }

// skip says why a path is left out, given that the folder which holds it is not.
func (s *selection) skip(absolute string, isFolder bool) string {
	if s.excluded.Ignores(absolute, isFolder) {
		return "excluded by index_exclude"
	}
	switch reason := s.rules.LeftOut(absolute, isFolder); {
	case reason != "":
		return string(reason)
	case !isFolder && s.project.LinkedCredentials(absolute) != secret.None:
		return credentials
	case !isFolder:
		return skipByName(s.project.Root.Rel(absolute))
	case s.rules.IsWorktree(absolute):
		return "another worktree; name it as the root"
	}
	return ""
}

// top is the outermost folder above a root-relative file that is left out, or else the file.
func (s *selection) top(name string) string {
	for end := range len(name) {
		if name[end] == '/' && s.skip(s.absolute(name[:end]), true) != "" {
			return name[:end]
		}
	}
	return name
}

// takes reports whether a root-relative file is indexed, going by its path alone.
func (s *selection) takes(name string) bool {
	return s.top(name) == name && s.skip(s.absolute(name), false) == ""
}

func (s *selection) all() listing { return s.list(map[string]bool{".": true}) }

// some looks again at changed files.
func (s *selection) some(changed []string) listing {
	tops := map[string]bool{}
	for _, name := range changed {
		tops[s.top(name)] = true
	}
	for top := range tops {
		if below(path.Dir(top), tops) {
			delete(tops, top)
		}
	}
	return s.list(tops)
}

func (s *selection) list(tops map[string]bool) listing {
	found := listing{tops: tops}
	for top := range tops {
		s.project.Walk(s.absolute(top), func(entry watch.Entry) bool { return s.add(&found, entry) })
	}
	slices.SortFunc(found.entries, func(a, b store.Entry) int { return strings.Compare(a.Path, b.Path) })
	return found
}

// add lists an entry, or reports that it is a folder to enter.
func (s *selection) add(found *listing, entry watch.Entry) (enter bool) {
	name := s.project.Root.Rel(entry.Path)
	isFolder := entry.Kind != watch.File && entry.Kind != watch.Link && entry.Kind != watch.Special
	if name == "." {
		return true
	}
	if entry.Kind == watch.Reserved || !isFolder && isLeftover(path.Base(name)) {
		return false
	}
	skip := s.skip(entry.Path, isFolder)
	if skip == "" && entry.Kind != watch.File {
		skip = skipByKind[entry.Kind]
	}
	switch {
	case skip != "":
		found.entries = append(found.entries, store.Entry{Path: strings.Clone(name), Skip: skip})
	case !isFolder:
		found.entries = append(found.entries, store.Entry{Path: strings.Clone(name), Stamp: entry.Stamp})
	}
	return skip == ""
}

// below reports whether name is one of tops or lies under one.
func below(name string, tops map[string]bool) bool {
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '/') {
		if tops[name[:end]] {
			return true
		}
	}
	return tops["."]
}
