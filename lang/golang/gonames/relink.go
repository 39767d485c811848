package gonames

import (
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// move is a folder of packages that changes its import path.
type move struct {
	root.Move
	view *project.View
	// oldPath and newPath are import paths. They are empty for a folder that holds its own module.
	oldPath, newPath string
	// oldName and newName are those of the folder's own package, if that changes.
	oldName, newName string
}

// importPathOf is "" outside any module.
func importPathOf(view *project.View, folder string) (path, module string) {
	module, found := root.Nearest(folder, view.Root.String(), "go.mod")
	if !found {
		return "", ""
	}
	manifest, _ := view.Bytes(filepath.Join(module, "go.mod"), text.MaxFileBytes) // the server reports a broken one
	return modfile.ModulePath(manifest) + folder[len(module):], module
}

func planMove(view *project.View, moved root.Move) move {
	m := move{Move: moved, view: view}
	if path, module := importPathOf(view, moved.From); module != moved.From {
		m.oldPath = path
		m.newPath, _ = importPathOf(view, moved.To)
	}
	oldName, newName := filepath.Base(moved.From), filepath.Base(moved.To)
	clause := regexp.MustCompile(`(?m)^\x{FEFF}?package\s+` + regexp.QuoteMeta(oldName) + `\b`)
	declaresName := func(path string) bool {
		content, err := view.Text(path)
		return err == nil && clause.MatchString(content.String())
	}
	own := view.Present(moved.From, func(path string) bool {
		return filepath.Dir(path) == moved.From && filepath.Ext(path) == ".go"
	})
	isName := token.IsIdentifier(newName) && newName != "main" && oldName != "main"
	if m.oldPath != "" && oldName != newName && isName && slices.ContainsFunc(own, declaresName) {
		m.oldName, m.newName = oldName, newName
	}
	return m
}

// Relink plans the move of a folder, or says why its imports cannot be updated.
func Relink(view *project.View, moved root.Move) (*names.Relink, string) {
	m := planMove(view, moved)
	switch {
	case m.oldPath == "":
		return &names.Relink{}, ""
	case m.newPath == "":
		return nil, "the new folder lies in no module"
	}
	return &names.Relink{Word: filepath.Base(moved.From), Rewrite: m.rewrite}, ""
}

func (m move) rewrite(file *names.File, _ names.Meanings) (edits []model.TextEdit, _ []names.Use) {
	if filepath.Dir(file.Path) == m.From && m.oldName != "" {
		edits = m.renameClause(file)
	}
	for _, spec := range file.Tree.Find("import_spec") {
		literal := spec.Child("path")
		path := strings.Trim(literal.Text(), "\"`")
		if !root.Under(m.oldPath, path) {
			continue
		}
		if _, module := importPathOf(m.view, m.From+path[len(m.oldPath):]); root.Under(m.From, module) {
			continue // a module within the folder keeps its path
		}
		start := literal.Start + 1
		edits = append(edits, file.UseAt(start, start+model.Offset(len(m.oldPath))).Replace(m.newPath))
		if path == m.oldPath && m.oldName != "" && spec.Child("name") == nil {
			edits = append(edits, m.renameQualifiers(file, literal)...)
		}
	}
	return edits, nil
}

func (m move) renameClause(file *names.File) (edits []model.TextEdit) {
	name := names.Nth(names.Nth(file.Tree.All("package_clause"), 0).All("package_identifier"), 0)
	if !names.Reads(name, m.oldName, m.oldName+"_test") {
		return nil
	}
	for _, use := range file.Uses(m.oldName) {
		if before, _ := use.Around(); use.Start < name.Start && strings.HasSuffix(before, "Package ") {
			edits = append(edits, use.Replace(m.newName))
		}
	}
	return append(edits, file.UseAt(name.Start, name.Start+model.Offset(len(m.oldName))).Replace(m.newName))
}

// renameQualifiers gives an importer the new name, or keeps the old one by an alias where the new one is taken.
func (m move) renameQualifiers(file *names.File, path *syntax.Node) (edits []model.TextEdit) {
	isTaken := slices.ContainsFunc(file.Uses(m.newName), func(use names.Use) bool {
		return use.Role == names.Variable && !use.Node.Up().Is("package_clause") || use.ImportPath
	})
	if isTaken {
		return []model.TextEdit{{Start: path.Start, End: path.Start, NewText: m.oldName + " "}}
	}
	uses := file.Uses(m.oldName)
	for _, use := range uses {
		isQualifier := use.Node.Field == "package" ||
			use.Node.Field == "operand" && use.Node.Up().Is("selector_expression")
		isHidden := slices.ContainsFunc(uses, func(local names.Use) bool { return hides(local.Node, use.Start) })
		if isQualifier && !isHidden {
			edits = append(edits, use.Replace(m.newName))
		}
	}
	return edits
}

// hides reports whether a node declares a local name that is in scope at an offset.
func hides(n *syntax.Node, at model.Offset) bool {
	declaration := n.Up()
	switch {
	case n.Field == "name" && declaration.Is("parameter_declaration", "variadic_parameter_declaration"):
		body := declaration.Up().Up().Child("body")
		return body != nil && body.Start <= at && at < body.End
	case declaration.Is("expression_list") && declaration.Field == "alias":
		statement := declaration.Up()
		return statement.Child("value").End <= at && at < statement.End
	case declaration.Is("expression_list") && declaration.Field == "left" && len(declaration.Up().All("':='")) > 0:
		declaration = declaration.Up()
	case n.Field != "name" || !declaration.Is("var_spec", "const_spec", "type_spec"):
		return false
	}
	scope := declaration.Within("block", "if_statement", "for_statement", "expression_switch_statement",
		"type_switch_statement", "expression_case", "type_case", "default_case", "communication_case")
	return scope != nil && declaration.End <= at && at < scope.End
}

// Named implements names.Packages.
func (Rules) Named(use names.Use, exists func(path string) bool) string {
	folder := filepath.Dir(use.File.Path)
	if use.Node.Up().Is("package_clause") && use.Text() == filepath.Base(folder) && !exists(folder+"/go.mod") {
		return folder
	}
	return ""
}

var (
	passedOver = names.Custom{
		Path: lazy.MustCompile(`/(testdata|vendor|[_.][^/]*)/`), AnyPlace: true, Finder: "Go passes over this folder",
	}
	qualifiesType = lazy.MustCompile(`^\.\p{Lu}`)
	namesPackage  = lazy.MustCompile(`%T|%#v|\bPkgPath\(`)
)

// FolderHazards implements names.Rules.
func (Rules) FolderHazards(r *names.Relocation) []names.Hazard {
	var found names.Hazards
	if contents := r.Contents(); len(contents) > 0 {
		contents[0].CheckCustoms(&found, passedOver)
	}
	m := planMove(r.View, root.Move{From: r.From, To: r.To})
	for _, file := range slices.Concat(r.Files, r.Others) {
		for _, use := range file.Uses(m.oldPath) {
			before, after := use.Around()
			isProse := use.Role == names.Prose && !directive.MatchString(before)
			if !isProse && !use.Role.IsCode() && !strings.HasPrefix(after, "-") && m.newPath != "" {
				found = append(found, names.Hazard{
					Kind: names.NamedInString, Use: use, Why: "this names the package by its old path",
					Replacement: m.newPath,
				})
			}
		}
	}
	for _, file := range r.Files {
		for _, use := range file.Uses(filepath.Base(r.From)) {
			before, after := use.Around()
			isCompared := use.Role == names.InString && qualifiesType.MatchString(after) && m.oldName != "" &&
				namesPackage.MatchString(file.Text.String())
			isDirective := use.Role == names.Prose && directive.MatchString(before)
			if isCompared || isDirective && !names.Spells(before+use.Text(), m.oldPath) {
				found.Add(names.NamedInString, use, "this may name the folder or its package by the old name")
			}
		}
	}
	return found
}
