package verify

import (
	"cmp"
	"context"
	"slices"

	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/names"
)

// maxRounds bounds how often missing edits are added and the result tried again.
const maxRounds = 4

// checkMeaning makes sure that every name which meant something still means the same.
// A use that meant only the subject, and that the edit leaves behind, is renamed too.
func (n *nameCheck) checkMeaning(ctx context.Context) error {
	if n.New == "" {
		for _, use := range n.OldUses {
			if !n.editsUse(use) && slices.ContainsFunc(n.meanings[placeOf(use)], n.touched) {
				n.flag(Lost, use, "this still uses %s", n.Old)
			}
		}
		return nil
	}
	for round := 1; ; round++ {
		changes, err := n.changedMeanings(ctx)
		if err != nil {
			return err
		}
		n.keepsMeanings = len(changes) == 0
		var missing []names.Use
		for _, change := range changes {
			if n.isLeftBehind(change.use) {
				missing = append(missing, change.use)
			}
		}
		if len(missing) == 0 || round == maxRounds {
			for _, change := range changes {
				n.explain(change)
			}
			return nil
		}
		if err := n.add(missing...); err != nil {
			return err
		}
	}
}

// isLeftBehind reports whether a use keeps the old name, although all that it means is renamed.
func (n *nameCheck) isLeftBehind(use names.Use) bool {
	isPlain := use.Text() == n.Old && n.replacement(use) != ""
	return !n.editsUse(use) && isPlain && !slices.ContainsFunc(n.meaningElsewhere(use), n.keepsName)
}

// comparison is what one use means before and after the plan, both as places of the present texts.
type comparison struct {
	use           names.Use
	before, after []Place
}

// changedMeanings tries the plan, and returns the uses whose meaning changes.
func (n *nameCheck) changedMeanings(ctx context.Context) ([]comparison, error) {
	var compared []comparison
	var asked []names.Use
	// The uses of an alias lead past it, to what it stands for.
	isSubjects := func(place Place) bool {
		return n.touched(place) || slices.Contains(n.meanings[n.Subject.Place], place)
	}
	for _, use := range slices.Concat(n.OldUses, n.NewUses) {
		before := n.meanings[placeOf(use)]
		concerned := use.Text() == n.New || use.Text() == use.File.Respelt(n.New) ||
			n.editsUse(use) || slices.ContainsFunc(before, isSubjects)
		mayBeLibrary := n.traits.HidesLibraries && use.Text() == n.New && n.InCode(use)
		if concerned && len(before) > 0 || mayBeLibrary {
			compared = append(compared, comparison{use: use, before: before})
			asked = append(asked, use)
		}
	}
	found, err := n.plannedMeanings(ctx, asked)
	if err != nil {
		return nil, err
	}
	for i := range compared {
		compared[i].after = found[placeOf(compared[i].use)]
	}
	return slices.DeleteFunc(compared, n.isUnchanged), nil
}

// plannedMeanings finds what some uses mean after the plan. All places are those of the present texts.
func (n *nameCheck) plannedMeanings(ctx context.Context, uses []names.Use) (map[Place][]Place, error) {
	var asked []Place
	for _, use := range uses {
		asked = append(asked, n.forward(use))
	}
	found, err := n.definitions(ctx, changesOf(n.Plan).After(), asked)
	meanings := map[Place][]Place{}
	for i, use := range uses {
		var meaning []Place
		for _, place := range found[asked[i]] {
			meaning = append(meaning, n.backward(place))
		}
		meanings[placeOf(use)] = meaning
	}
	return meanings, err
}

// forward is where a use's name, new or kept, lies after the plan.
func (n *nameCheck) forward(use names.Use) Place {
	planned, _ := n.Plan.Find(use.File.Path)
	edit, _ := n.editAt(placeOf(use))
	withinEdit := max(names.IndexIn(edit.NewText, n.New), 0)
	path := cmp.Or(planned.NewPath, use.File.Path)
	return Place{Path: path, At: planned.Edits.Forward(use.Start) + model.Offset(withinEdit)}
}

// backward is where a place of the planned texts lies now.
func (n *nameCheck) backward(place Place) Place {
	at := slices.IndexFunc(n.Plan, func(file edits.File) bool { return file.NewPath == place.Path })
	if at < 0 {
		return place
	}
	return Place{Path: n.Plan[at].Path, At: n.Plan[at].Edits.Backward(place.At)}
}

func (n *nameCheck) isUnchanged(c comparison) bool {
	if len(c.before) == 0 {
		return !slices.ContainsFunc(c.after, n.touched)
	}
	edit, edited := n.editAt(placeOf(c.use))
	absentFrom := func(places []Place) func(Place) bool {
		return func(place Place) bool {
			// The renamed places are all one symbol, whichever of them the server names.
			// A shorthand leads to an import, and once it is written out to what that imports.
			isSubject := n.touched(place) || c.use.Shorthand && slices.Contains(n.meanings[n.Subject.Place], place)
			return !slices.Contains(places, place) && (!edited || !isSubject)
		}
	}
	if len(c.after) == 0 || slices.ContainsFunc(c.after, absentFrom(c.before)) {
		return false
	}
	hadTwoMeanings := edited && n.keepsOldName(edit) // and the new name takes one
	return hadTwoMeanings || !slices.ContainsFunc(c.before, absentFrom(c.after))
}

func (n *nameCheck) explain(c comparison) {
	use := c.use
	gained := slices.IndexFunc(c.after, func(place Place) bool {
		return !slices.Contains(c.before, place) && place != placeOf(use)
	})
	lost := slices.IndexFunc(c.before, func(place Place) bool { return !slices.Contains(c.after, place) })
	switch {
	case len(c.before) == 0:
		n.flag(Lookalike, use, "this %s, which may be a library's, would mean the renamed %s instead", n.New, n.Old)
	case use.Text() == n.New && (gained >= 0 || len(c.after) > 0 && n.touched(c.after[0])):
		n.flag(Clash, use, "this %s (of %s) would mean the renamed %s instead", n.New, n.show(c.before[0]), n.Old)
	case gained >= 0 && n.editsUse(use):
		n.flag(Clash, use, "once renamed, this would mean the %s of %s", n.New, n.show(c.after[gained]))
	case n.editsUse(use) && len(c.after) > 0 && lost >= 0:
		n.flag(Lost, use, "this can also mean the %s of %s, which keeps its name", n.Old, n.show(c.before[lost]))
	default:
		n.flag(Lost, use, "this would no longer mean the %s of %s", use.Text(), n.show(c.before[max(lost, 0)]))
	}
}
