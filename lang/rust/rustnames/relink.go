package rustnames

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/root"
)

// move is a module that changes its name or its parent.
type move struct {
	// from and to are places, and top is where their crate begins, or "".
	from, to, top string
	crate         string
	// These are for a module that changes its parent: where it is declared, and the line that parent gains.
	declared        declaration
	parent, newLine string
}

func (m *move) changesParent() bool { return filepath.Dir(m.from) != filepath.Dir(m.to) }

// Relink plans the move of a module's file or folder, or says why its paths cannot be updated.
func Relink(view *project.View, moved root.Move) (*names.Relink, string) {
	t := tree{view}
	m := &move{from: placeOf(moved.From), to: placeOf(moved.To), top: t.crateTop(moved.From)}
	m.crate = t.crateNameAt(m.top)
	file := cmp.Or(slices.DeleteFunc([]string{m.from + ".rs", m.from + "/mod.rs"}, func(path string) bool {
		return !view.Exists(path)
	})...)
	isFolder, _ := view.IsFolder(moved.From)
	if file == "" || m.from == m.to || t.isCrateRoot(file) {
		return &names.Relink{}, ""
	}
	plan := &names.Relink{Rewrite: m.rewrite, Word: filepath.Base(m.from), Module: file, NewFiles: map[string]string{}}
	hasChildren := slices.ContainsFunc(view.Present(m.from, func(string) bool { return true }),
		func(path string) bool { return path != file })
	switch {
	case !isModuleName(filepath.Base(m.to)), !isFolder && (filepath.Ext(moved.To) != ".rs" || t.isCrateRoot(moved.To)):
		return nil, "no module can have the new name"
	case isFolder && file == m.from+".rs":
		plan.Along = root.Moves{{From: file, To: m.to + ".rs"}}
	case isFolder || !hasChildren:
	case file == m.from+".rs" && moved.To == m.to+".rs":
		plan.Along = root.Moves{{From: m.from, To: m.to}}
	default:
		return nil, "the module's other files would stay behind; move its folder"
	}
	if !m.changesParent() {
		return plan, ""
	}
	if refusal := m.redeclare(t, plan); refusal != "" {
		return nil, refusal
	}
	return plan, ""
}

// redeclare takes the mod line to the new parent, and makes the parents that are missing.
func (m *move) redeclare(t tree, plan *names.Relink) (refusal string) {
	var isDeclared bool
	m.declared, isDeclared = t.declarationOf(m.from)
	switch {
	case !isDeclared:
		return "the mod line of this module was not found in its parent"
	case m.top == "" || t.crateTop(m.to) != m.top:
		return "the module would leave its crate"
	case root.Under(m.from, m.to):
		return "the module would lie within itself"
	}
	// What could name it before must still be able to.
	visibility := "pub(crate) "
	if m.declared.visibility == "pub" {
		visibility = "pub "
	}
	m.newLine = m.declared.attributes + visibility + "mod " + filepath.Base(m.to) + ";\n"
	place := filepath.Dir(m.to)
	for ; len(t.filesOf(place)) == 0; place = filepath.Dir(place) {
		if !isModuleName(filepath.Base(place)) {
			return "no module can be called " + filepath.Base(place)
		}
		plan.NewFiles[place+"/mod.rs"] = m.newLine
		m.newLine = visibility + "mod " + filepath.Base(place) + ";\n"
	}
	m.parent = t.filesOf(place)[0]
	if slices.Contains(t.filesOf(place), m.declared.file) {
		m.parent = m.declared.file
	}
	plan.Also = []string{m.parent}
	return ""
}

func (m *move) rewrite(file *names.File, meaning names.Meanings) ([]model.TextEdit, []names.Use) {
	r := &rewriting{move: m, file: file}
	r.rewritePaths(meaning)
	if !m.changesParent() {
		return r.edits, r.left
	}
	r.rewriteSupers()
	gone := model.TextEdit{Start: model.Offset(m.declared.start), End: model.Offset(m.declared.end)}
	switch {
	case file.Path == m.declared.file && file.Path == m.parent:
		gone.NewText = m.newLine
		r.edits = append(r.edits, gone)
	case file.Path == m.declared.file:
		r.edits = append(r.edits, gone)
	case file.Path == m.parent:
		r.edits = append(r.edits, insertDeclaration(file, m.newLine))
	}
	return r.edits, r.left
}

// insertDeclaration puts a mod line after the file's last one, or else after its own documentation and attributes.
func insertDeclaration(file *names.File, line string) model.TextEdit {
	var at model.Offset
	isHeader := true
	for _, item := range file.Tree.All() {
		isOwnComment := names.IsComment(item) && !strings.HasPrefix(item.Text(), "///")
		isHeader = isHeader && (item.Is("inner_attribute_item") || isOwnComment)
		if isHeader || item.Is("mod_item") && item.Child("body") == nil {
			at = item.Start + model.Offset(len(strings.TrimRight(item.Text(), "\r\n")))
		}
	}
	if at == 0 {
		start := names.Nth(file.Tree.All(), 0)
		if start != nil {
			at = start.Start
		}
		return model.TextEdit{Start: at, End: at, NewText: line}
	}
	at, _ = file.LineEnd(at)
	return model.TextEdit{Start: at, End: at, NewText: "\n" + strings.TrimSuffix(line, "\n")}
}
