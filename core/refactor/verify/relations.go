package verify

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"codeintel/core/refactor/names"
	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// severalBases finds the Python classes that can join two members which know nothing of each other.
var severalBases = regexp.MustCompile(`(?m)^\s*class\s+\w+(\[.*\])?\s*\([^)]*,`)

// family is the members of one name that meet in one class, its own and its bases'.
// They override each other only as long as they share that name.
type family struct {
	class *syntax.Node
	// members bear the name in question, and rivals the new name.
	members, rivals []Site
	// foreign is a base that is unknown or a library's, or "".
	foreign string
}

// checkRelations keeps declarations together that belong together by name, and apart
// those that the new name would join.
func (n *naming) checkRelations(ctx context.Context) error {
	for _, use := range n.old {
		if variable := use.Repeats(); variable != nil && n.touched(Site{Path: use.File.Path, At: variable.Start}) && !n.touched(siteOf(use)) {
			if err := n.add(use); err != nil {
				return err
			}
		}
	}
	first := n.declarations[0]
	switch {
	case n.kind == names.Parameter:
		return n.relateParameters(ctx)
	case n.kind != names.Member && first.IsClass():
		found, err := n.families(ctx, "", "", func(class *syntax.Node) bool { return class == first.Definition })
		if len(found) > 0 {
			n.foreignBase = found[0].foreign
		}
		return err
	case n.kind != names.Member, n.language == names.Python && isDunder(n.Old): // every class has its own, under the name that Python gave
		return nil
	}
	families, err := n.families(ctx, n.Old, n.New, func(class *syntax.Node) bool { return len(names.Bases(class)) > 1 })
	if err != nil {
		return err
	}
	for _, f := range related(families, n.touched) {
		if err := n.keepTogether(f); err != nil {
			return err
		}
	}
	for _, use := range n.old {
		if use.Role == names.Declared && n.touched(siteOf(use)) {
			n.declare(use)
		}
	}
	return nil
}

// related picks the families that are joined, through shared members, to a chosen member.
func related(families []family, chosen func(Site) bool) []family {
	var picked []family
	joined := map[Site]bool{}
	for {
		i := slices.IndexFunc(families, func(f family) bool {
			return slices.ContainsFunc(f.members, func(site Site) bool { return joined[site] || chosen(site) })
		})
		if i < 0 {
			return picked
		}
		for _, site := range families[i].members {
			joined[site] = true
		}
		picked = append(picked, families[i])
		families = slices.Delete(families, i, i+1)
	}
}

func (n *naming) keepTogether(f family) error {
	subject := n.declarations[0].Use
	if slices.ContainsFunc(n.declarations, func(d names.Declaration) bool { return d.Owner == f.class }) && f.foreign != "" {
		n.foreignBase = f.foreign
	}
	for _, site := range f.rivals {
		n.flag(Clash, subject, "class %s already has a member %s, at %s; one would override the other",
			f.class.Child("name").Text(), n.New, n.place(site))
	}
	for _, site := range f.members {
		use, ours := n.useAt(site)
		switch {
		case n.touched(site):
		case n.New == "":
			n.flag(Lookalike, subject, "this overrides or is overridden by %s, whose callers can reach it", n.place(site))
		case !ours || !n.root.Owns(site.Path):
			n.flag(Override, subject, "this overrides %s of %s, which cannot be renamed; that code would no longer reach it", n.Old, n.place(site))
		case n.spelling(use) == n.Old:
			if err := n.add(use); err != nil {
				return err
			}
		}
	}
	return nil
}

// relateParameters renames a parameter in the overloads and overrides of its function
// too, if some caller may pass it by name.
func (n *naming) relateParameters(ctx context.Context) error {
	first := n.declarations[0]
	function, name := first.Owner, first.Owner.Child("name")
	if name == nil || n.New == "" {
		return nil
	}
	var twins []names.Use
	for _, other := range first.File.Uses(name.Text()) {
		if d := other.Declaration(); d.Definition != nil && d.Definition.Within("class_definition", "function_definition") == function.Within("class_definition", "function_definition") {
			twins = append(twins, other)
		}
	}
	if !isDunder(name.Text()) && n.passedByName() {
		families, err := n.families(ctx, name.Text(), "", func(*syntax.Node) bool { return false })
		if err != nil {
			return err
		}
		for _, f := range related(families, func(site Site) bool { return site == Site{Path: first.File.Path, At: name.Start} }) {
			for _, site := range f.members {
				if use, ours := n.useAt(site); ours && n.root.Owns(site.Path) {
					twins = append(twins, use)
				} else {
					n.flag(Lookalike, first.Use, "its method overrides that of %s, whose callers may pass %s by name", n.place(site), n.Old)
				}
			}
		}
	}
	for _, twin := range twins {
		parameter := names.KeywordParameter(twin.Declaration().Definition, n.Old)
		if parameter != nil && !n.touched(Site{Path: twin.File.Path, At: parameter.Start}) {
			use := twin.File.UseAt(parameter.Start, parameter.End)
			if err := n.add(use); err != nil {
				return err
			}
			n.declare(use)
			taken := slices.DeleteFunc(twin.File.Uses(n.New), func(use names.Use) bool { return use.Role != names.Variable || !n.inScope(use) })
			n.taken = append(n.taken, taken...)
		}
	}
	return n.resolve(ctx, n.taken)
}

// families finds the family of a name in each class that declares it or its rival, or
// that also accepts. Servers answer no question about a class's bases, so a line of
// code that names the members is put ahead of the class, and they are asked about that.
func (n *naming) families(ctx context.Context, name, rival string, also func(*syntax.Node) bool) ([]family, error) {
	asked := slices.DeleteFunc([]string{names.CommonMember(n.language), name, rival}, func(s string) bool { return s == "" || s[0] == '#' })
	type question struct {
		family int
		base   *syntax.Node
		sites  []Site // the base's own name, then each asked member
	}
	var families []family
	var questions []question
	overlay, inserted := project.Overlay{}, map[string]edits.List{}
	for _, file := range n.searched {
		if file.Tree == nil || names.LanguageOf(file.Path) != n.language {
			continue
		}
		members, rivals := declaredByClass(file, name), declaredByClass(file, rival)
		var list edits.List
		var shift model.Offset
		for _, class := range file.Classes() {
			if len(members[class]) == 0 && len(rivals[class]) == 0 && !also(class) {
				continue
			}
			families = append(families, family{class: class, members: members[class], rivals: rivals[class]})
			for _, base := range names.Bases(class) {
				probe := file.Probe(class, base, asked...)
				if len(list) > 0 && probe.Start < list[len(list)-1].Start {
					continue // a class expression after a nested class, in one statement
				}
				q := question{family: len(families) - 1, base: base}
				for _, place := range probe.Places {
					q.sites = append(q.sites, Site{Path: file.Path, At: probe.Start + shift + place})
				}
				list, questions = append(list, probe.TextEdit), append(questions, q)
				shift += model.Offset(len(probe.NewText))
			}
		}
		if len(list) > 0 {
			overlay[file.Path], inserted[file.Path] = text.New(list.Apply(file.Text.String())), list
		}
	}
	var sites []Site
	for _, q := range questions {
		sites = append(sites, q.sites...)
	}
	found, err := n.definitions(ctx, overlay, sites)
	for _, q := range questions {
		f := &families[q.family]
		if len(found[q.sites[1]]) == 0 || slices.ContainsFunc(slices.Concat(found[q.sites[0]], found[q.sites[1]]), n.isLibrary) {
			f.foreign = q.base.Text()
		}
		for i, member := range asked[1:] {
			for _, site := range found[q.sites[i+2]] {
				if site.At = inserted[site.Path].Backward(site.At); member == name {
					f.members = append(f.members, site)
				} else {
					f.rivals = append(f.rivals, site)
				}
			}
		}
	}
	return families, err
}

// isLibrary reports whether a site lies in a dependency, the language's built-in types aside.
func (n *naming) isLibrary(site Site) bool {
	return !n.root.Owns(site.Path) && !builtinDeclarations.MatchString(site.Path)
}

var builtinDeclarations = regexp.MustCompile(`/(builtins|typing|abc)\.pyi?$|/lib\.[\w.]+\.d\.ts$`)

func declaredByClass(file *names.File, name string) map[*syntax.Node][]Site {
	byClass := map[*syntax.Node][]Site{}
	for _, use := range file.Uses(name) {
		if use.Role == names.Declared && !use.IsStatic() {
			owner := use.Declaration().Owner
			byClass[owner] = append(byClass[owner], siteOf(use))
		}
	}
	return byClass
}

func isDunder(name string) bool {
	return strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}
