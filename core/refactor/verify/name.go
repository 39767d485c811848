package verify

import (
	"context"
	"maps"
	"slices"
	"strings"

	"codeintel/core/refactor/names"
	"codeintel/core/servers"
	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/project"
)

// naming is the state of the checks on one renamed or deleted name.
type naming struct {
	*run
	Subject
	language names.Language
	kind     names.Kind
	// declarations are where the subject is declared; there is at least one.
	declarations []names.Declaration
	// searched are the files that hold either name, or a part that could make up the old one.
	searched []*names.File
	// old and taken are the uses of the old and of the new name within the subject's reach.
	old, taken []names.Use
	// meanings are what each use in code means now.
	meanings map[Site][]Site
	// foreignBase is a base of a declaring class that is not the project's own, or "".
	foreignBase string
}

func siteOf(use names.Use) Site { return Site{Path: use.File.Path, At: use.Start} }

// checkName runs the checks of meaning and of unseen uses. It returns the files whose
// diagnostics may change, and the changes that may affect their dependants' as well.
func (r *run) checkName(ctx context.Context) (related []string, exposed edits.Plan) {
	n := &naming{run: r, Subject: *r.Subject, language: names.LanguageOf(r.Subject.Path), meanings: map[Site][]Site{}}
	if n.language == names.Other {
		r.record(checkMeaning, model.Problemf(model.Unsupported,
			"meaning and unseen uses are checked only in Python, TypeScript and JavaScript; search the project for %q", n.Old))
		return nil, r.Plan
	}
	err := n.survey(ctx)
	if err == nil {
		err = n.checkRelations(ctx)
	}
	if err == nil {
		err = n.checkMeaning(ctx)
	}
	if r.record(checkMeaning, err); err != nil {
		return nil, nil
	}
	n.checkRemainingUses()
	n.checkConventions()
	r.record(checkUnseen, nil)
	for _, use := range slices.Concat(n.old, n.taken) {
		if n.inCode(use) && n.mayConcern(use) {
			related = append(related, use.File.Path)
		}
	}
	// Only a member can matter to a file that spells neither name, since types match by their
	// members. In Python that takes a protocol.
	for _, file := range r.Plan {
		declares := slices.ContainsFunc(n.declarations, func(d names.Declaration) bool { return d.Kind == names.Member && d.File.Path == file.Path })
		if declares && (n.language != names.Python || n.meetsProtocol()) {
			exposed = append(exposed, file)
		}
	}
	return related, exposed
}

// meetsProtocol reports whether a Python member may be what some protocol asks for: the
// project has one with that member, or leaves it to other code to use the member.
func (n *naming) meetsProtocol() bool {
	return !n.isAccessed() || slices.ContainsFunc(n.old, func(use names.Use) bool {
		return use.Role == names.Declared && names.IsProtocol(use.Declaration().Owner)
	})
}

func (n *naming) isAccessed() bool {
	return slices.ContainsFunc(n.old, func(use names.Use) bool { return use.Role == names.Access && n.touched(siteOf(use)) })
}

// survey finds what the subject is, where both names occur, and what they mean there.
func (n *naming) survey(ctx context.Context) error {
	for _, planned := range n.Plan {
		if _, err := n.file(ctx, planned.Path); err != nil {
			return err
		}
	}
	origin, err := n.file(ctx, n.Path)
	if err != nil {
		return err
	}
	if origin.Tree == nil {
		return model.Problemf(model.TooLarge, "%s cannot be parsed; search the project for %q", n.root.Rel(n.Path), n.Old)
	}
	start := origin.UseAt(n.At, n.At+model.Offset(len(n.Old)))
	if err := n.resolve(ctx, []names.Use{start}); err != nil {
		return err
	}
	n.identify(start)
	n.searched = []*names.File{n.declarations[0].File}
	if n.kind != names.Local {
		fragments := n.fragments()
		n.searched, err = n.scan(ctx, func(path, content string) bool {
			return len(names.Words(content, n.Old)) > 0 || len(names.Words(content, n.New)) > 0 ||
				n.kind == names.Parameter && len(names.Words(content, n.calledAs())) > 0 || fragments.occurIn(content) ||
				n.kind == names.Member && names.LanguageOf(path) == names.Python && severalBases.MatchString(content) ||
				n.kind == names.Member && n.language == names.Script && strings.Contains(content, "new Proxy")
		})
		if err != nil {
			return err
		}
		n.Occurrences = map[string]int{}
		for _, file := range n.searched {
			n.Occurrences[file.Path] = len(names.Words(file.Text.String(), n.Old))
		}
	}
	for _, file := range n.searched {
		n.old = append(n.old, n.withinReach(file.Uses(n.Old))...)
		n.taken = append(n.taken, n.withinReach(file.Uses(n.New))...)
	}
	return n.resolve(ctx, slices.Concat(n.old, n.taken))
}

// identify finds the subject's declarations among the edited places.
func (n *naming) identify(start names.Use) {
	var declaring []names.Use
	for _, site := range n.meanings[siteOf(start)] {
		if edit, found := n.editAt(site); found && n.files[site.Path].Tree != nil && !n.keepsOldName(edit) {
			declaring = append(declaring, n.files[site.Path].UseAt(site.At, site.At+model.Offset(len(n.Old))))
		}
	}
	declaring = slices.DeleteFunc(declaring, func(use names.Use) bool { return !use.Role.IsCode() && len(declaring) > 1 })
	if len(declaring) == 0 { // an alias or a shorthand, whose definition lies beyond it
		declaring = append(declaring, start)
		uses := start.File.Uses(n.Old)
		if i := slices.IndexFunc(uses, func(use names.Use) bool { return n.touched(siteOf(use)) }); i >= 0 {
			declaring[0] = uses[i]
		}
	}
	for _, use := range declaring {
		n.declare(use)
	}
	for _, planned := range n.Plan {
		if n.kind == names.Local && planned.Path != n.declarations[0].File.Path {
			n.kind = names.Global
		}
	}
}

func (n *naming) declare(use names.Use) {
	d := use.Declaration()
	if d.IsClass() {
		d.Kind = max(d.Kind, names.Global) // its instances carry its name to any file
	}
	if !slices.ContainsFunc(n.declarations, func(other names.Declaration) bool { return siteOf(other.Use) == siteOf(use) }) {
		n.declarations, n.kind = append(n.declarations, d), max(n.kind, d.Kind)
	}
	if d.Kind == names.Parameter { // ahead of later assignments to it
		slices.SortStableFunc(n.declarations, func(a, b names.Declaration) int { return int(b.Kind - a.Kind) })
	}
}

// keepsOldName reports whether an edit is like { old } to { old: new }.
func (n *naming) keepsOldName(edit model.TextEdit) bool {
	return edit.NewText != n.New && len(names.Words(edit.NewText, n.Old)) > 0
}

// withinReach drops the uses that, by their place or role, can neither mean the subject nor be captured by it.
func (n *naming) withinReach(uses []names.Use) []names.Use {
	return slices.DeleteFunc(uses, func(use names.Use) bool {
		bare := use.Role == names.Variable || use.Role == names.Imported || use.IsShorthand()
		switch {
		case n.touched(siteOf(use)):
			return false
		case !n.inCode(use):
			return n.kind == names.Local && !n.inScope(use)
		case n.kind == names.Member:
			_, planned := n.Plan.Find(use.File.Path)
			return bare && !use.IsShorthand() && !planned
		case n.kind == names.Global:
			return !bare && use.Role != names.Access && use.Role != names.Declared
		case n.kind == names.Parameter && use.Role == names.Keyword:
			return false
		case n.kind == names.Parameter && bare:
			return !n.inScope(use) && !n.inNamesake(use)
		}
		return !bare || !n.inScope(use)
	})
}

func (n *naming) inScope(use names.Use) bool {
	return slices.ContainsFunc(n.declarations, func(d names.Declaration) bool {
		return d.Scope != nil && d.File == use.File && d.Scope.Start <= use.Start && use.Start < d.Scope.End
	})
}

// inNamesake reports whether a use lies in a function named like the one whose parameter is the subject.
func (n *naming) inNamesake(use names.Use) bool {
	name := n.declarations[0].Owner.Child("name").Text()
	for function := use.Node.Within("function_definition"); function != nil; function = function.Within("function_definition") {
		if function.Child("name").Text() == name {
			return true
		}
	}
	return false
}

// inCode reports whether the subject's server can be asked about a use.
func (n *naming) inCode(use names.Use) bool {
	return use.Role.IsCode() && names.LanguageOf(use.File.Path) == n.language
}

// mayConcern reports whether the edit can change what the server finds at a use.
func (n *naming) mayConcern(use names.Use) bool {
	meaning := n.meanings[siteOf(use)]
	if n.language == names.Script && n.kind == names.Member && (use.Role == names.Declared || use.Role == names.Key) {
		return true // a type that matches the subject's by its members
	}
	return slices.ContainsFunc(meaning, n.touched) || n.kind == names.Global && use.Role == names.Imported && len(meaning) == 0
}

// resolve asks what each use in code means now.
func (n *naming) resolve(ctx context.Context, uses []names.Use) error {
	var sites []Site
	for _, use := range uses {
		if _, known := n.meanings[siteOf(use)]; !known && n.inCode(use) {
			sites = append(sites, siteOf(use))
		}
	}
	found, err := n.definitions(ctx, nil, sites)
	maps.Copy(n.meanings, found)
	return err
}

// definitions asks about sites of the overlaid texts.
func (r *run) definitions(ctx context.Context, overlay project.Overlay, sites []Site) (map[Site][]Site, error) {
	byPath := map[string][]Site{}
	for _, site := range sites {
		byPath[site.Path] = append(byPath[site.Path], site)
	}
	found := map[Site][]Site{}
	return found, r.analyzer.Servers.Try(ctx, overlay, slices.Sorted(maps.Keys(byPath)), func(server servers.Trial) (err error) {
		for _, site := range byPath[server.Path] {
			if found[site], err = server.Definitions(ctx, site.At); err != nil {
				return err
			}
		}
		return nil
	})
}

// replacement is the text that renames a use, or "" if the subject is being deleted.
func (n *naming) replacement(use names.Use) string {
	switch {
	case n.New == "" || !use.IsShorthand():
		return n.New
	case n.kind == names.Member || use.Role == names.Access:
		return n.New + ": " + n.Old
	}
	return n.Old + ": " + n.New
}

// add puts edits that are certainly missing into the plan.
func (n *naming) add(uses ...names.Use) (err error) {
	for _, use := range uses {
		if err := n.Draft.Edit(editOf(use, n.replacement(use))); err != nil {
			return err
		}
	}
	plan, err := n.Draft.Plan()
	if err != nil {
		return err
	}
	n.Plan = plan
	for _, use := range uses {
		location := use.Location()
		location.Path = n.root.Rel(location.Path)
		n.Added = append(n.Added, location)
	}
	return nil
}
