package rustnames

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/root"
	"codeintel/internal/syntax"
)

// rewriting is one file whose paths follow a module.
type rewriting struct {
	*move
	file  *names.File
	edits []model.TextEdit
	left  []names.Use
}

var qualifierBefore = lazy.MustCompile(`(\$?\w+::)*$`)

// qualifierOf is the segments that are written just before a use.
func qualifierOf(use names.Use) []string {
	before, _ := use.Around()
	return strings.FieldsFunc(qualifierBefore.FindString(before), func(r rune) bool { return r == ':' })
}

func (m *move) isTop(segment string) bool {
	return segment == "crate" || segment == "$crate" || segment == m.crate
}

func (r *rewriting) rewritePaths(meaning names.Meanings) {
	var meant []names.Use
	for _, use := range r.file.Uses(filepath.Base(r.from)) {
		_, after := use.Around()
		isPath := use.Role == names.Imported || leadsOn(after)
		switch {
		case meaning[use.Start] == names.Another:
		case meaning[use.Start] == names.TheModule, r.isSpeltOut(use):
			meant = append(meant, use)
		case use.Role.IsCode() && isPath && !r.startsElsewhere(use):
			r.left = append(r.left, use)
		}
	}
	isImported := slices.ContainsFunc(meant, bindsName)
	for _, use := range meant {
		qualifier := qualifierOf(use)
		switch {
		case !r.changesParent(), isImported && len(qualifier) == 0 && use.Role != names.Imported && !isDeclaration(use):
			r.edits = append(r.edits, use.Replace(filepath.Base(r.to)))
		case isDeclaration(use):
			if r.file.Path != r.declared.file {
				r.left = append(r.left, use)
			}
		default:
			r.respell(use, qualifier)
		}
	}
}

func isDeclaration(use names.Use) bool {
	return use.Node.Field == "name" && use.Node.Up().Is("mod_item")
}

// isSpeltOut reports whether the text alone shows that a use means the module, as it must where no server looks.
func (r *rewriting) isSpeltOut(use names.Use) bool {
	if isDeclaration(use) {
		return r.from == placeOf(Rules{}.Named(use, func(path string) bool {
			return path == r.from+".rs" || path == filepath.Dir(r.from)
		}))
	}
	path := slices.Concat(listPrefix(use.Node), qualifierOf(use), []string{use.Text()})
	isOwn := path[0] == r.crate || root.Under(r.top, r.file.Path)
	return r.top != "" && r.isTop(path[0]) && isOwn && slices.Equal(path[1:], segments(r.top, r.from)) &&
		(use.Literal == nil || use.LookedUp)
}

// startsElsewhere reports whether a path is known to lead to another module.
func (r *rewriting) startsElsewhere(use names.Use) bool {
	path := slices.Concat(listPrefix(use.Node), qualifierOf(use))
	return len(path) > 0 && slices.Contains([]string{"std", "core", "alloc"}, path[0])
}

// bindsName reports whether a use brings the module's own name into its file.
func bindsName(use names.Use) bool {
	if use.Role != names.Imported {
		return false
	}
	rest := use.File.Text.Slice(use.End, use.Node.Within(importTypes...).End)
	return !continuesPath.MatchString(rest) || importsSelf.MatchString(rest)
}

var (
	continuesPath = lazy.MustCompile(`^\s*(::|as\b)`)
	importsSelf   = lazy.MustCompile(`^::\{([^{}]*,)?\s*self\s*[,}]`)
)

// listPrefix is the segments before the braces of an import that hold a node.
func listPrefix(n *syntax.Node) (prefix []string) {
	for list := n.Within("use_list"); list != nil; list = list.Within("use_list") {
		path := strings.FieldsFunc(list.Up().Child("path").Text(), func(r rune) bool { return r == ':' })
		prefix = append(path, prefix...)
	}
	return prefix
}

// respell replaces a use, with its qualifier, by the new path from the top of the crate.
func (r *rewriting) respell(use names.Use, qualifier []string) {
	prefix := listPrefix(use.Node)
	first := slices.Concat(prefix, qualifier, []string{""})[0]
	switch {
	case r.isTop(first):
	case root.Under(r.top, r.file.Path):
		first = "crate"
	default:
		first = r.crate
	}
	path := append([]string{first}, segments(r.top, r.to)...)
	for _, segment := range qualifier {
		use.Start -= model.Offset(len(segment + "::"))
	}
	if len(prefix) < len(path) && slices.Equal(prefix, path[:len(prefix)]) {
		r.edits = append(r.edits, use.Replace(strings.Join(path[len(prefix):], "::")))
		return
	}
	r.takeOut(use, strings.Join(path, "::"))
}

// takeOut gives one item of an import's list a statement of its own.
func (r *rewriting) takeOut(use names.Use, path string) {
	item, statement := use.Node, use.Node.Within("use_declaration")
	for !item.Up().Is("use_list") {
		item = item.Up()
	}
	own := r.file.Text.Slice(statement.Start, statement.Child("argument").Start) + path +
		r.file.Text.Slice(use.End, item.End) + ";"
	items := names.Parts(item.Up())
	if len(items) == 1 && item.Up().Within("use_list") == nil {
		r.edits = append(r.edits, model.TextEdit{Start: statement.Start, End: statement.End, NewText: own})
		return
	}
	removal := model.TextEdit{Start: item.Start, End: item.End}
	switch at := slices.Index(items, item); {
	case at+1 < len(items):
		removal.End = items[at+1].Start
	case at > 0:
		removal.Start = items[at-1].End
	}
	indent, _ := r.file.IndentAt(statement.Start)
	for _, attribute := range attributesOf(statement) {
		own = "#[" + attribute + "]\n" + indent + own
	}
	insertion := model.TextEdit{Start: statement.End, End: statement.End, NewText: "\n" + indent + own}
	r.edits = append(r.edits, removal, insertion)
}

var supers = lazy.MustCompile(`\bsuper(::super)*\b`)

// rewriteSupers names from the top of the crate what a moved file reached by climbing out of the module.
func (r *rewriting) rewriteSupers() {
	if !root.Under(r.from, placeOf(r.file.Path)) {
		return
	}
	module := segments(r.top, r.from)
	for _, use := range r.file.Matches(supers) {
		depth := len(segments(r.top, placeOf(r.file.Path))) - strings.Count(use.Text(), "super")
		for inline := use.Node.Within("mod_item"); inline != nil; inline = inline.Within("mod_item") {
			depth++
		}
		isRewritten := slices.ContainsFunc(r.edits, func(edit model.TextEdit) bool {
			return edit.Start <= use.Start && use.Start < edit.End
		})
		switch {
		case !use.Role.IsCode(), isRewritten, depth >= len(module), depth < 0:
		case use.Node.Within("visibility_modifier") != nil:
			r.edits = append(r.edits, use.Replace("crate"))
		case len(listPrefix(use.Node)) > 0:
			r.left = append(r.left, use)
		default:
			r.edits = append(r.edits, use.Replace(strings.Join(append([]string{"crate"}, module[:depth]...), "::")))
		}
	}
}
