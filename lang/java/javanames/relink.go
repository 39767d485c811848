package javanames

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/lang/java/javaproject"
)

func packageOf(file *names.File) string {
	clause := names.Nth(file.Tree.All("package_declaration"), 0)
	return names.Nth(clause.All("identifier", "scoped_identifier"), 0).Text()
}

// Named implements names.Packages.
func (Rules) Named(use names.Use, _ func(path string) bool) string {
	clause := use.Node.Within("package_declaration")
	if clause == nil || use.Node.Within("annotation", "marker_annotation") != nil {
		return ""
	}
	rest := strings.TrimRight(use.File.Text.Slice(use.Start, clause.End), "; \t")
	above, fits := strings.CutSuffix(filepath.Dir(use.File.Path), "/"+strings.ReplaceAll(rest, ".", "/"))
	if !fits {
		return ""
	}
	return filepath.Join(above, use.Text())
}

// move is a package that changes its name, with those within it.
type move struct {
	view     *project.View
	old, new string
	folders  root.Moves
}

var usualRoot = lazy.MustCompile(`^(.*/src)/\w+/java(/|$)`)

// planMove names the package of a folder before and after, given one of its files. It has no names if it is none.
func planMove(view *project.View, moved root.Move, sample string) (m move, refusal string) {
	m = move{view: view, folders: root.Moves{moved}}
	top := strings.Join(javaproject.SourceRoots([]string{sample}), "")
	if top == "" {
		return m, "the package of " + view.Root.Rel(sample) + " does not fit its folder"
	}
	if root.Under(moved.From, top) {
		return m, ""
	}
	newTop := top
	if usual := usualRoot.FindString(moved.To); usual != "" {
		newTop = strings.TrimSuffix(usual, "/")
	}
	parts := strings.Split(strings.TrimPrefix(moved.To, newTop+"/"), "/")
	if slices.ContainsFunc(parts, isNoName) {
		return m, "the new folder is no package of a known source folder"
	}
	m.old, m.new = strings.ReplaceAll(moved.From[len(top)+1:], "/", "."), strings.Join(parts, ".")
	if usual := usualRoot.FindStringSubmatch(top); usual != nil && newTop == top {
		m.addTwins(usual[1], moved.From[len(top):], moved.To[len(top):])
	}
	return m, ""
}

func isNoName(part string) bool {
	return !Rules{}.Traits().IsIdentifier(part) || slices.Contains(reserved, part)
}

// addTwins takes along the folders of the same package among the module's tests and resources.
func (m *move) addTwins(sources, from, to string) {
	for _, top := range []string{"/main/java", "/test/java", "/main/resources", "/test/resources"} {
		twin := root.Move{From: sources + top + from, To: sources + top + to}
		if !slices.Contains(m.folders, twin) && m.view.Exists(twin.From) {
			m.folders = append(m.folders, twin)
		}
	}
}

// Relink plans the move of a package's folder, given one of its files, or says why imports cannot be updated.
func Relink(view *project.View, moved root.Move, sample string) (*names.Relink, string) {
	m, refusal := planMove(view, moved, sample)
	switch {
	case refusal != "":
		return nil, refusal
	case m.old == m.new:
		return &names.Relink{}, ""
	}
	return &names.Relink{Along: m.folders[1:], Word: filepath.Base(moved.From), Rewrite: m.rewrite}, ""
}

func (m move) rewrite(file *names.File, _ names.Meanings) (edits []model.TextEdit, _ []names.Use) {
	for _, use := range m.spellings(file) {
		isOwn := use.Node.Within("package_declaration") != nil
		isDirective := use.Node.Within("module_body") != nil && m.endsWithin(use)
		if isOwn && m.folders.Carry(file.Path) || !isOwn && use.Literal == nil && m.leadsWithin(use) || isDirective {
			edits = append(edits, use.Replace(m.new))
		}
	}
	return edits, nil
}

// spellings are those of the package's whole name, at the start of a dotted one.
func (m move) spellings(file *names.File) []names.Use {
	name := lazy.Now(`\b` + regexp.QuoteMeta(m.old) + `\b`)
	return slices.DeleteFunc(file.Matches(name), func(use names.Use) bool {
		before, _ := use.Around()
		return strings.HasSuffix(before, ".") || strings.HasSuffix(before, "$")
	})
}

var nextSegment = lazy.MustCompile(`^\.([\p{L}\d_]+|\*)`)

// leadsWithin reports whether a name goes on to something that moves. Other folders may hold the package too.
func (m move) leadsWithin(use names.Use) bool {
	_, after := use.Around()
	next := nextSegment.FindStringSubmatch(after)
	return next != nil && slices.ContainsFunc(m.folders, func(folder root.Move) bool {
		path := filepath.Join(folder.From, next[1])
		return next[1] == "*" || m.view.Exists(path+".java") || m.view.Exists(path)
	})
}

func (m move) endsWithin(use names.Use) bool {
	before, after := use.Around()
	return !strings.HasPrefix(after, ".") && (names.Spells(before, "exports") || names.Spells(before, "opens")) &&
		!names.Spells(before, "to")
}
