// Package gotidy tells which of a Go file's imports and declarations are needed, and edits imports.
// It asks no server.
package gotidy

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/root"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
	"codeintel/internal/tidy"
)

// Imports are Go's.
type Imports struct{}

var decoration = lazy.MustCompile(`[/.]v\d+$|[-.]go$`)

// customaryName is what a package is most likely called.
func customaryName(module string) string {
	return strings.TrimPrefix(path.Base(decoration.ReplaceAllString(module, "")), "go-")
}

// Bindings implements tidy.Imports.
func (Imports) Bindings(file *names.File) (all []tidy.Binding) {
	for _, statement := range file.Tree.All("import_declaration") {
		for _, spec := range statement.Find("import_spec") {
			module := strings.Trim(spec.Child("path").Text(), "\"`")
			i := tidy.Import{Module: module, Local: cmp.Or(spec.Child("name").Text(), customaryName(module))}
			all = append(all, tidy.Binding{Import: i, Node: spec, Statement: statement, Source: spec.Child("path")})
		}
	}
	return all
}

// Idle implements tidy.Imports. Only the compiler knows what a package is called, and it allows no unused import.
func (g Imports) Idle(file tidy.Importer) (all []tidy.Idle) {
	for _, b := range g.Bindings(file.File) {
		place := file.Text.Location(file.Path, b.Node.Start, b.Node.End)
		flagged := func(d model.Diagnostic) bool { return d.Code == "UnusedImport" && place.Contains(d.Start()) }
		if slices.ContainsFunc(file.Findings, flagged) {
			all = append(all, tidy.Idle{Binding: b, Needless: true})
		}
	}
	return all
}

// Missing implements tidy.Imports.
func (Imports) Missing(file tidy.Importer) []tidy.Missing {
	found := file.Undefined([]string{"UndeclaredName"}, func(n *syntax.Node) *syntax.Node {
		if n.Field != "operand" && n.Field != "package" {
			return nil
		}
		return cmp.Or(n.Up().Child("field"), n.Up().Child("name"))
	})
	for i := range found {
		found[i].ServerLast = true // it searches the whole module cache, and offers only one of several namesakes
	}
	return slices.DeleteFunc(found, func(m tidy.Missing) bool { return len(m.Members) == 0 })
}

// Known implements tidy.Imports.
func (Imports) Known(_ tidy.Importer, missing tidy.Missing) (offers []tidy.Offer) {
	for _, module := range standardPackages {
		if customaryName(module) == missing.Name {
			offers = append(offers, tidy.Offer{Import: tidy.Import{Module: module, Local: missing.Name}, Guess: true})
		}
	}
	return offers
}

// Offers implements tidy.Imports.
func (g Imports) Offers(file tidy.Importer, other *names.File, name string) (offers []tidy.Offer) {
	for _, b := range g.Bindings(other) {
		if b.Local == name {
			offers = append(offers, tidy.Offer{Import: b.Import, Guess: true})
		}
	}
	folder := filepath.Dir(other.Path)
	if packageName(other) != name || folder == filepath.Dir(file.Path) {
		return offers
	}
	top, found := root.Nearest(other.Path, file.View.Root.String(), "go.mod")
	manifest, err := file.View.Bytes(filepath.Join(top, "go.mod"), text.MaxFileBytes)
	if found && err == nil {
		module := modfile.ModulePath(manifest) + filepath.ToSlash(strings.TrimPrefix(folder, top))
		offers = append(offers, tidy.Offer{Import: tidy.Import{Module: module, Local: name}, Guess: true})
	}
	return offers
}

func packageName(file *names.File) string {
	return names.Nth(names.Parts(names.Nth(file.Tree.All("package_clause"), 0)), 0).Text()
}

// Takes implements tidy.Imports: an import is its file's own.
func (Imports) Takes(*names.File, string, string) bool { return false }

// Acts implements tidy.Imports: a package that is imported to be loaded has the name _.
func (Imports) Acts(*names.File, bool) bool { return false }

// Spell implements tidy.Imports.
func (Imports) Spell(i tidy.Import) string { return "import " + spec(i) }

func spec(i tidy.Import) string {
	if i.Local == customaryName(i.Module) {
		return strconv.Quote(i.Module)
	}
	return i.Local + " " + strconv.Quote(i.Module)
}

// Add implements tidy.Imports. It joins the group whose paths are most like its own, in gofmt's order.
func (g Imports) Add(file tidy.Importer, i tidy.Import) []model.TextEdit {
	bindings := slices.DeleteFunc(g.Bindings(file.File), func(b tidy.Binding) bool { return b.Module == "C" })
	if len(bindings) == 0 {
		heading := file.Tree.All("package_clause", "import_declaration")
		if len(heading) == 0 {
			return nil
		}
		return tidy.InsertAfter(file.File, heading[len(heading)-1], "\n"+g.Spell(i))
	}
	kinship := func(module string) int { return kinship(file, module, i.Module) }
	best := 0
	for _, b := range bindings {
		best = max(best, kinship(b.Module))
	}
	kin := slices.DeleteFunc(bindings, func(b tidy.Binding) bool { return kinship(b.Module) < best })
	next := slices.IndexFunc(kin, func(b tidy.Binding) bool { return b.Module > i.Module })
	gap := ""
	if best == 0 {
		gap, next = "\n", -1
		if isStandard(file, i.Module) {
			next = 0
		}
	}
	anchor, line := kin[len(kin)-1], spec(i)
	if next >= 0 {
		anchor = kin[next]
	}
	var edits []model.TextEdit
	end, _ := file.LineEnd(anchor.Node.End)
	if next >= 0 {
		edits = tidy.Insert(anchor.Node.Start, line+gap+"\n\t")
	} else {
		edits = tidy.Insert(end, gap+"\n\t"+line)
	}
	if anchor.Node.Up().Is("import_spec_list") {
		return edits
	}
	return slices.Concat(tidy.Insert(anchor.Node.Start, "(\n\t"), edits, tidy.Insert(end, "\n)"))
}

// kinship is 0 for paths of different groups, and highest for those of one owner.
func kinship(file tidy.Importer, a, b string) int {
	owner := func(module string) string {
		parts := strings.Split(module, "/")
		if strings.Contains(parts[0], ".") {
			return strings.Join(parts[:min(len(parts), 3)], "/")
		}
		return parts[0]
	}
	switch {
	case isStandard(file, a) != isStandard(file, b):
		return 0
	case !isStandard(file, a) && owner(a) == owner(b):
		return 2
	}
	return 1
}

// isStandard goes by the lack of a dot, which the file's own module may lack too.
func isStandard(file tidy.Importer, module string) bool {
	head, _, _ := strings.Cut(module, "/")
	top, _ := root.Nearest(file.Path, file.View.Root.String(), "go.mod")
	manifest, _ := file.View.Bytes(filepath.Join(top, "go.mod"), text.MaxFileBytes) // without one, no path is its own
	own, _, _ := strings.Cut(modfile.ModulePath(manifest), "/")
	return !strings.Contains(head, ".") && head != own
}

// Remove implements tidy.Imports.
func (Imports) Remove(file *names.File, b tidy.Binding) []model.TextEdit {
	specs := b.Statement.Find("import_spec")
	if len(specs) == 1 {
		return tidy.RemoveCode(file, b.Statement.Start, b.Statement.End)
	}
	edits := tidy.RemoveCode(file, b.Node.Start, b.Node.End)
	// A group at either end takes its blank line with it.
	content, cut := file.Text.String(), &edits[0]
	before, after := strings.TrimRight(content[:cut.Start], " \t\r\n"), strings.TrimLeft(content[cut.End:], "\r\n")
	switch {
	case strings.HasSuffix(before, "("):
		cut.End = model.Offset(len(content) - len(after))
	case strings.HasPrefix(after, ")"):
		cut.Start = model.Offset(len(before) + strings.IndexByte(content[len(before):cut.Start], '\n') + 1)
	}
	return edits
}
