package verify

import (
	"context"
	"slices"

	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/names"
)

// identify finds what the subject is, by its declarations among the edited places.
func (n *nameCheck) identify(ctx context.Context) error {
	start := n.Subject.Place
	var edited []string
	for _, planned := range n.Plan {
		edited = append(edited, planned.Path)
	}
	if _, err := n.scanAmong(ctx, start.Path, edited, func(*names.File) bool { return true }); err != nil {
		return err
	}
	origin, err := n.load(ctx, start.Path)
	if err != nil {
		return err
	}
	if !origin.IsParsed() {
		return model.Problemf(model.TooLarge,
			"%s cannot be parsed; search the project for %q", n.root.Rel(start.Path), n.Old)
	}
	n.meanings, err = n.definitions(ctx, nil, []Place{start})
	if err != nil {
		return err
	}
	for _, use := range n.declaringUses(start) {
		n.declare(use)
	}
	elsewhere := func(planned edits.File) bool { return planned.Path != n.First().File.Path }
	if n.Kind == names.Local && slices.ContainsFunc(n.Plan, elsewhere) {
		n.Kind = names.Global
	}
	return nil
}

func (n *nameCheck) declaringUses(start Place) []names.Use {
	oldNameAt := func(place Place) names.Use {
		return n.files[place.Path].UseAt(place.At, place.At+model.Offset(len(n.Old)))
	}
	var declaring []names.Use
	for _, place := range n.meanings[start] {
		edit, edited := n.editAt(place)
		if edited && n.files[place.Path].IsParsed() && !n.keepsOldName(edit) {
			declaring = append(declaring, oldNameAt(place))
		}
	}
	if len(declaring) > 1 {
		declaring = slices.DeleteFunc(declaring, func(use names.Use) bool { return !use.Role.IsCode() })
	}
	if len(declaring) > 0 {
		return declaring
	}
	// It is an alias or a shorthand, whose definition lies beyond it.
	uses := n.files[start.Path].Uses(n.Old)
	if i := slices.IndexFunc(uses, n.editsUse); i >= 0 {
		return uses[i : i+1]
	}
	return []names.Use{oldNameAt(start)}
}

func (n *nameCheck) declare(use names.Use) {
	if slices.ContainsFunc(n.Declarations, func(d names.Declaration) bool { return placeOf(d.Use) == placeOf(use) }) {
		return
	}
	d := use.Declaration()
	if d.IsClass {
		d.Kind = max(d.Kind, names.Global) // its instances carry its name to any file
	}
	n.Declarations = append(n.Declarations, d)
	n.Kind = max(n.Kind, d.Kind)
	if d.Kind == names.Parameter { // ahead of later assignments to it
		slices.SortStableFunc(n.Declarations, func(a, b names.Declaration) int { return int(b.Kind - a.Kind) })
	}
}

// findUses finds where both names occur, and what they mean there.
func (n *nameCheck) findUses(ctx context.Context) error {
	if err := n.findFiles(ctx); err != nil {
		return err
	}
	for _, file := range n.Files {
		n.OldUses = append(n.OldUses, slices.DeleteFunc(file.Uses(n.Old), n.outOfReach)...)
		n.NewUses = append(n.NewUses, slices.DeleteFunc(file.Uses(n.New), n.outOfReach)...)
	}
	return n.resolve(ctx, slices.Concat(n.OldUses, n.NewUses))
}

func (n *nameCheck) findFiles(ctx context.Context) error {
	home := n.First().File
	if n.Kind == names.Local {
		return n.findMacros(ctx, home)
	}
	hasClue, function := n.rules.Clues(n.Survey), n.First().CalledAs
	files, err := n.scan(ctx, home.Path, func(file *names.File) bool {
		content := file.Text.String()
		return file.Spells(n.Old) || file.Spells(n.New) || names.Spells(content, function) ||
			(n.InLanguage(file) || n.traits.CluesInText) && hasClue(content)
	})
	n.Files = files
	return err
}

// findMacros is findFiles for a local, whose name leaves its file only as the argument of a macro.
func (n *nameCheck) findMacros(ctx context.Context, home *names.File) (err error) {
	n.Files = []*names.File{home}
	isHanded := func(use names.Use) bool { return use.MacroArgument && n.editsUse(use) }
	if slices.ContainsFunc(home.Uses(n.Old), isHanded) {
		hasClue := n.rules.Clues(n.Survey)
		n.Files, err = n.scan(ctx, home.Path, func(file *names.File) bool {
			return file.Path == home.Path || n.InLanguage(file) && hasClue(file.Text.String())
		})
	}
	return err
}

// outOfReach reports whether a use, by its place or role, can neither mean the subject nor be captured by it.
func (n *nameCheck) outOfReach(use names.Use) bool {
	bare := use.Role == names.Variable || use.Role == names.Imported || use.Shorthand
	switch {
	case n.editsUse(use):
		return false
	case !n.InCode(use):
		return n.Kind == names.Local && !n.inScope(use)
	case n.Kind == names.Member:
		return bare && !n.traits.BareMembers && !use.Shorthand && !use.InMarkup && !n.editsFile(use.File.Path)
	case n.Kind == names.Global:
		return !bare && use.Role != names.Access && use.Role != names.Declared
	case n.Kind == names.Parameter && use.Role == names.Keyword:
		return false
	case n.Kind == names.Parameter && bare:
		// A function of the same name may be an overload or an override.
		return !n.inScope(use) && !n.namedArguments().InFunction(use, n.First().OwnerName.Text())
	}
	return !bare || !n.inScope(use)
}

func (n *nameCheck) inScope(use names.Use) bool {
	return slices.ContainsFunc(n.Declarations, func(d names.Declaration) bool {
		return d.Scope != nil && d.File == use.File && d.Scope.Start <= use.Start && use.Start < d.Scope.End
	})
}

// namedArguments is for a subject that is a Parameter, which only rules with that part declare.
func (n *nameCheck) namedArguments() names.NamedArguments { return n.rules.(names.NamedArguments) }
