package verify

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"codeintel/core/servers"
	"codeintel/edits"
	"codeintel/internal/markup"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/lang"
)

// nameCheck is the state of the checks on one renamed or deleted name.
type nameCheck struct {
	*run
	*names.Survey
	rules  names.Rules
	traits names.Traits
	// meanings are what each use in code means now.
	meanings map[Place][]Place
	// ofLibraries are the uses without a meaning that are known to name something outside the project.
	ofLibraries map[Place]bool
	// unrelated are the uses that the server could not be asked about, and that mean something else.
	unrelated map[Place]bool
	// keepsMeanings: the plan has been tried, and no name means anything else under it.
	keepsMeanings bool
}

// checkName runs the checks of meaning and of unseen uses.
func (r *run) checkName(ctx context.Context) reach {
	rules := lang.NamingOf(r.Subject.Path)
	if rules == nil {
		r.addUnrenamed(ctx)
		r.record(checkMeaning, model.Problemf(model.Unsupported,
			"meaning and unseen uses are not checked in this language; search the project for %q", r.Subject.Old))
		return reach{exposed: r.Plan}
	}
	n := &nameCheck{run: r, rules: rules, traits: rules.Traits(), unrelated: map[Place]bool{}}
	n.Survey = &names.Survey{
		View: r.analyzer.View, Old: r.Subject.Old, New: r.Subject.New, Edits: r.editsUse, EditsFile: r.editsFile,
	}
	steps := []func(context.Context) error{
		n.identify, n.findUses, n.findLibraryUses, n.checkRelations, n.settleByRules, n.settleByTranscripts,
		n.checkMeaning,
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			r.record(checkMeaning, err)
			return reach{}
		}
	}
	r.record(checkMeaning, nil)
	dismissed := n.checkRemainingUses()
	r.record(checkUnseen, n.checkHazards(ctx))
	n.notePublicNames()
	r.addUnrenamed(ctx)
	n.settleSearchGaps(dismissed)
	return reach{related: n.relatedFiles(), exposed: n.exposedChanges()}
}

// settleSearchGaps drops the gaps of a server's search that these checks have made good, since they
// start from every spelling of the name. Dismissed: some use was left alone only on the server's word.
func (n *nameCheck) settleSearchGaps(dismissed bool) {
	if n.losesNamelessImports() {
		return
	}
	n.EditGaps = slices.DeleteFunc(slices.Clone(n.EditGaps), func(gap model.Gap) bool {
		switch gap.Kind {
		case model.GapUnread, model.GapUnreadable, model.GapUntyped, model.GapBlindSpot, model.GapLimit:
			return true // the server did not look there; the scan did, or has a gap of its own
		case model.GapProject, model.GapPackage, model.GapExcluded:
			return !dismissed || n.Kind == names.Local // the server may take a use for something else
		}
		return false
	})
}

// losesNamelessImports reports whether the edit deletes what files can use without spelling its name.
func (n *nameCheck) losesNamelessImports() bool { return n.New == "" && n.First().AnyName }

// relatedFiles are those in which the edit can change what the server finds at a use.
func (n *nameCheck) relatedFiles() []string {
	var related []string
	for _, use := range slices.Concat(n.OldUses, n.NewUses) {
		meaning := n.meanings[placeOf(use)]
		mayMatch := n.traits.Structural && n.Kind == names.Member &&
			(use.Role == names.Declared || use.Role == names.Key)
		mayImport := n.Kind == names.Global && use.Role == names.Imported && len(meaning) == 0
		if n.InCode(use) && (mayMatch || mayImport || slices.ContainsFunc(meaning, n.touched)) {
			related = append(related, use.File.Path)
		}
	}
	return related
}

// exposedChanges can matter to a file that spells neither name, as where types match by their members.
func (n *nameCheck) exposedChanges() edits.Plan {
	if n.losesNamelessImports() {
		return n.Plan
	}
	if !n.traits.Structural && !n.meetsProtocol() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(n.Plan), func(file edits.File) bool {
		return !slices.ContainsFunc(n.Declarations, func(d names.Declaration) bool {
			isProperty := d.Kind == names.Global && project.LanguageOf(file.Path).Host() != ""
			return (d.Kind == names.Member || isProperty) && d.File.Path == file.Path
		})
	})
}

// meetsProtocol reports whether a member may be what some protocol asks for: the
// project has one with that member, or leaves it to other code to use the member.
func (n *nameCheck) meetsProtocol() bool {
	return !n.IsAccessed() || slices.ContainsFunc(n.OldUses, func(use names.Use) bool {
		return use.Role == names.Declared && use.Declaration().InProtocol
	})
}

// resolve asks what each use in code means now.
func (n *nameCheck) resolve(ctx context.Context, uses []names.Use) error {
	var places []Place
	for _, use := range uses {
		if _, known := n.meanings[placeOf(use)]; !known && n.InCode(use) && !use.InMacro {
			places = append(places, placeOf(use))
		}
	}
	found, err := n.definitions(ctx, nil, places)
	maps.Copy(n.meanings, found)
	for _, use := range uses {
		// The server's own rename would have taken a use that it had compiled.
		if use.Guessed && !n.editsUse(use) && slices.ContainsFunc(found[placeOf(use)], n.touched) {
			n.meanings[placeOf(use)] = nil
		}
	}
	return err
}

// meaningElsewhere is what a use means, apart from what it declares itself.
func (n *nameCheck) meaningElsewhere(use names.Use) []Place {
	isItself := func(place Place) bool { return place == placeOf(use) }
	return slices.DeleteFunc(slices.Clone(n.meanings[placeOf(use)]), isItself)
}

// definitions asks about places of the overlaid texts.
func (r *run) definitions(ctx context.Context, overlay project.Overlay, places []Place) (map[Place][]Place, error) {
	byPath := map[string][]Place{}
	for _, place := range places {
		byPath[place.Path] = append(byPath[place.Path], place)
	}
	found := map[Place][]Place{}
	err := r.analyzer.Servers.Try(ctx, overlay, slices.Sorted(maps.Keys(byPath)), func(server servers.Trial) error {
		for _, place := range byPath[server.Path] {
			meaning, err := server.Definitions(ctx, place.At)
			if err != nil {
				return err
			}
			found[place] = meaning
		}
		return nil
	})
	return found, err
}

// useAt finds the name at a place of a file that has been parsed.
func (n *nameCheck) useAt(place Place) (names.Use, bool) {
	file := n.files[place.Path]
	if file == nil || !file.IsParsed() {
		return names.Use{}, false
	}
	use, _ := file.NameAt(place.At)
	return use, true
}

// replacement is the text that renames a use, or "" if the subject is being deleted or markup must be reworded.
func (n *nameCheck) replacement(use names.Use) string {
	if rules, hasMarkup := use.File.Rules.(names.Markup); hasMarkup && !use.Shorthand && n.New != "" {
		return rules.Reword(use, use.Replace(n.New), n.Old, n.New).NewText
	}
	if n.New == "" || !use.Shorthand {
		return n.New
	}
	if use.InMarkup {
		return ""
	}
	separator := use.File.Traits().KeySeparator
	if n.Kind == names.Member || use.Role == names.Access {
		return n.New + separator + n.Old
	}
	return n.Old + separator + n.New
}

// keepsOldName reports whether an edit writes out a shorthand, or adds an alias.
func (n *nameCheck) keepsOldName(edit model.TextEdit) bool {
	spellsOld := names.Spells(edit.NewText, n.Old) || strings.HasPrefix(edit.NewText, markup.Hyphenated(n.Old)+"=")
	return edit.NewText != n.New && spellsOld
}

// notePublicNames says where the edit leaves the old name to other files, by an alias.
func (n *nameCheck) notePublicNames() {
	aliases, hasAliases := n.rules.(names.Aliases)
	for _, use := range n.OldUses {
		edit, edited := n.editAt(placeOf(use))
		if hasAliases && edited && n.keepsOldName(edit) && aliases.IsExported(use) {
			n.Notes = append(n.Notes, fmt.Sprintf("importers keep the old name, which %s still exports (%s); "+
				"to change that too, point the rename at that export", n.show(placeOf(use)), edit.NewText))
		}
	}
}

// add puts edits that are certainly missing into the plan.
func (n *nameCheck) add(uses ...names.Use) error {
	var mended []names.Hazard
	for _, use := range uses {
		mended = append(mended, names.Hazard{Use: use, Replacement: n.replacement(use)})
	}
	return n.mend(mended)
}
