package verify

import (
	"context"
	"maps"
	"slices"

	"codeintel/core/servers"
	"codeintel/internal/model"
	"codeintel/internal/names"
)

// findLibraryUses is for a server that leads nowhere from a library's name. Such a
// use is known by the code around it, which would have an error if the name meant nothing.
func (n *nameCheck) findLibraryUses(ctx context.Context) error {
	if !n.traits.HidesLibraries {
		return nil
	}
	byPath := map[string][]names.Use{}
	for _, use := range n.OldUses {
		if n.InCode(use) && !n.editsUse(use) && len(n.meanings[placeOf(use)]) == 0 {
			byPath[use.File.Path] = append(byPath[use.File.Path], use)
		}
	}
	paths := slices.Sorted(maps.Keys(byPath))
	n.ofLibraries = map[Place]bool{}
	n.analyzer.Servers.TryChecks(ctx, nil, paths, func(checked servers.Checked) {
		uses := byPath[checked.Path]
		if checked.Status != model.Current || len(checked.ChecksOff) > 0 || names.IsBroken(uses[0].File.Tree) {
			return
		}
		for _, use := range uses {
			n.ofLibraries[placeOf(use)] = !hasErrorAround(use, checked.Diagnostics)
		}
	})
	return ctx.Err()
}

// isRenamedOnAGuess knows that such a server also renames what only might be the subject, in code with errors.
func (n *nameCheck) isRenamedOnAGuess(use names.Use) bool {
	return n.traits.HidesLibraries && n.New != "" && n.InCode(use) && use.Role != names.Declared &&
		len(n.meanings[placeOf(use)]) == 0 && placeOf(use) != n.Subject.Place
}

// hasErrorAround looks in the function that holds a use, or else on its line.
func hasErrorAround(use names.Use, findings []model.Diagnostic) bool {
	around := use.Location()
	if scope := use.Declaration().Scope; scope != nil {
		around = use.File.Text.Location(use.File.Path, scope.Start, scope.End)
	}
	return slices.ContainsFunc(findings, func(d model.Diagnostic) bool {
		return d.Severity == model.Error && around.Line <= d.Line && d.Line <= around.End().Line
	})
}
