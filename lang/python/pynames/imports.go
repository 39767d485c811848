package pynames

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/syntax"
)

func replace(n *syntax.Node, with string) model.TextEdit {
	return model.TextEdit{Start: n.Start, End: n.End, NewText: with}
}

func compact(n *syntax.Node) string { return strings.Join(strings.Fields(n.Text()), "") }

// importOf finds the dotted name of an import that a use is part of, and its statement.
func importOf(use names.Use) (path, statement *syntax.Node) {
	if use.Role != names.Imported || !use.Node.Up().Is("dotted_name") {
		return nil, nil
	}
	return use.Node.Up(), use.Node.Within("import_statement", "import_from_statement")
}

// upTo is a dotted name as far as a use in it. Only a package's name can go on.
func upTo(path *syntax.Node, use names.Use) string {
	return strings.Join(strings.Fields(use.File.Text.Slice(path.Start, use.End)), "")
}

// MayImport implements names.Move.
func (m move) MayImport(use names.Use) bool {
	path, _ := importOf(use)
	return path != nil && endsIn(withoutExtension(m.from), writtenUpTo(use))
}

// writtenUpTo is the dotted name that an import gives as far as a use in it, with the source of an item.
func writtenUpTo(use names.Use) string {
	path, statement := importOf(use)
	written, source := upTo(path, use), statement.Child("module_name")
	if source != nil && source.End <= path.Start {
		written = compact(source) + "." + written
	}
	return written
}

// importer is one file whose imports of the module are being rewritten.
type importer struct {
	move
	file *names.File
	// follows: the name by which the file knows the module changes with it.
	follows bool
	// renamed holds what the file's code will call the module, by what it calls it now.
	renamed map[string]string
	edits   []model.TextEdit
}

// Importer implements names.Move.
func (m move) Importer(file *names.File, uses []names.Use) []model.TextEdit {
	offersNames := isPackageFile(file.Path) || len(file.Uses("__all__")) > 0
	mayClash := len(file.Uses(project.ModuleName(m.to))) > 0
	im := &importer{move: m, file: file, follows: !offersNames && !mayClash, renamed: map[string]string{}}
	for _, use := range uses {
		path, statement := importOf(use)
		source := statement.Child("module_name")
		switch {
		case path == nil:
		case source == nil:
			im.rewriteImport(path, use)
		case source == path || source == path.Up():
			moved := im.newModule(upTo(source, use))
			use.Start = source.Start
			im.edits = append(im.edits, use.Replace(moved))
		default:
			im.rewriteItem(statement, path)
		}
	}
	for _, use := range uses {
		if use.Role != names.Imported {
			im.rewriteUse(use)
		}
	}
	return im.edits
}

func (im *importer) newModule(written string) string {
	return im.respell(im.file.Path, written, withoutExtension(im.from), withoutExtension(im.to))
}

// rewriteImport serves `import a.module`.
func (im *importer) rewriteImport(path *syntax.Node, use names.Use) {
	written := upTo(path, use)
	moved := im.newModule(written)
	top, _, inPackage := strings.Cut(moved, ".")
	keepsName := !im.follows || inPackage && len(im.file.Uses(top)) > 0
	switch {
	case path.Up().Is("aliased_import"):
	case keepsName && len(path.Children) == 1:
		moved += " as " + path.Text()
	default:
		im.renamed[written] = moved
	}
	use.Start = path.Start
	im.edits = append(im.edits, use.Replace(moved))
}

// rewriteItem serves `from a import module`.
func (im *importer) rewriteItem(statement, path *syntax.Node) {
	item, entry := path, project.ModuleName(im.to)
	switch {
	case path.Up().Is("aliased_import"):
		item = path.Up()
		entry += " as " + item.Child("alias").Text()
	case im.follows:
		im.renamed[path.Text()] = entry
	case entry != path.Text():
		entry += " as " + path.Text()
	}
	source := compact(statement.Child("module_name"))
	home := im.respell(im.file.Path, source, filepath.Dir(im.from), filepath.Dir(im.to))
	switch home {
	case source:
		im.edits = append(im.edits, replace(item, entry))
	case "":
		im.takeOut(statement, item, "import "+entry)
	default:
		im.takeOut(statement, item, "from "+home+" import "+entry)
	}
}

// takeOut replaces one item of a from-import by a statement of its own.
func (im *importer) takeOut(statement, item *syntax.Node, own string) {
	items := slices.DeleteFunc(statement.All("dotted_name", "aliased_import"), func(n *syntax.Node) bool {
		return n.Field == "module_name"
	})
	if len(items) == 1 {
		im.edits = append(im.edits, replace(statement, own))
		return
	}
	removal := model.TextEdit{Start: item.Start, End: items[1].Start}
	if i := slices.Index(items, item); i > 0 {
		removal = model.TextEdit{Start: items[i-1].End, End: item.End}
	}
	separator := "; "
	if indent, alone := im.file.IndentAt(statement.Start); alone {
		separator = "\n" + indent
	}
	insertion := model.TextEdit{Start: statement.Start, End: statement.Start, NewText: own + separator}
	im.edits = append(im.edits, insertion, removal)
}

// rewriteUse serves the code that names the module.
func (im *importer) rewriteUse(use names.Use) {
	chain := use.Node
	if use.Role == names.Access {
		chain = chain.Up()
	}
	folder := filepath.Dir(im.from)
	throughPackage := use.Role == names.Access && lastName(chain.Child("object")).Text() == filepath.Base(folder)
	moved, known := im.renamed[compact(chain)]
	switch {
	case known:
		im.edits = append(im.edits, replace(chain, moved))
	case throughPackage && folder == filepath.Dir(im.to):
		im.edits = append(im.edits, replace(use.Node, project.ModuleName(im.to)))
	}
}

// Own implements names.Move. It rewrites the relative imports.
func (m move) Own(file *names.File) []model.TextEdit {
	if filepath.Dir(m.from) == filepath.Dir(m.to) {
		return nil
	}
	var edits []model.TextEdit
	for _, source := range file.Tree.Find("relative_import") {
		if spelt := m.spell(m.to, targetOf(m.from, source), m.from); spelt != "" {
			edits = append(edits, replace(source, spelt))
		}
	}
	return edits
}
