package verify

import (
	"fmt"
	"path/filepath"
	"slices"

	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/root"
)

// Kind is a way in which an edit can go wrong.
type Kind string

// The kinds of risk, worst first. Those up to NewError are evidence of breakage.
const (
	Clash      Kind = "clash"                // the new name is taken, so some name changes its meaning
	Lost            = Kind(names.Lost)       // a name no longer means what it did
	Override   Kind = "override"             // a member stops overriding another
	NewError   Kind = "error"                // the server finds a new error
	Behaviour  Kind = "behaviour"            // restructured code may do something else
	Unresolved Kind = "unresolved"           // code that the server cannot resolve has the old name
	Unscanned       = Kind(names.Unscanned)  // source that the server does not read has it
	Reflection      = Kind(names.Reflection) // something looks names up while the program runs
	Convention      = Kind(names.Convention) // a framework or the runtime may rely on the spelling
	Lookalike       = Kind(names.Lookalike)  // another declaration has to match this one by name
	InString        = Kind(names.NamedInString)
	InSettings      = Kind(names.NamedInSetting)
	NewWarning Kind = "warning"
	Mention    Kind = "mention"
)

var kindsByRank = []Kind{
	Clash, Lost, Override, NewError,
	Behaviour, Unresolved, Unscanned, Reflection, Convention, Lookalike, InString, InSettings, NewWarning, Mention,
}

func (k Kind) rank() int { return slices.Index(kindsByRank, k) }

// Breaks reports whether a risk of this kind is evidence, and not only a doubt.
func (k Kind) Breaks() bool { return k.rank() <= NewError.rank() }

// Risk is a place to look at. Its position is in the file as it is now.
type Risk struct {
	ID   int    `json:"id"`
	Kind Kind   `json:"kind"`
	Why  string `json:"why" cut:"400"`
	model.Location
	// Includable: renaming this place too can be added to the proposal.
	Includable bool           `json:"includable,omitempty"`
	Edit       model.FileEdit `json:"-"`
	// leftBehind: it is an import, or lies in source that we cannot read.
	leftBehind bool
}

func (r *run) flag(kind Kind, use names.Use, format string, args ...any) {
	r.Risks = append(r.Risks, Risk{Kind: kind, Why: fmt.Sprintf(format, args...), Location: use.Location()})
}

// offer records a place that still has the old name, with the edit that would rename it.
// Home is the file that declares the name, or that moves.
func (r *run) offer(home string, kind Kind, use names.Use, replacement, why string) {
	risk := Risk{Kind: kind, Why: why, Location: use.Location(), leftBehind: isBeyondReach(home, use)}
	if replacement != "" && !use.File.Lossy {
		risk.Includable, risk.Edit = true, editOf(use, replacement)
	}
	if kind == Mention {
		r.Mentions = append(r.Mentions, risk)
	} else {
		r.Risks = append(r.Risks, risk)
	}
}

// replaces reports whether including the risk would rewrite a use.
func (risk Risk) replaces(use names.Use) bool {
	return risk.Edit.Path == use.File.Path && slices.ContainsFunc(risk.Edit.Edits, func(edit model.TextEdit) bool {
		return edit.Start <= use.Start && use.End <= edit.End
	})
}

// takeHazards makes the edits that a language is certain of, and risks of the rest.
func (r *run) takeHazards(home string, hazards []names.Hazard) error {
	var certain []names.Hazard
	for _, hazard := range hazards {
		switch {
		case hazard.Replacement == "":
			r.flag(Kind(hazard.Kind), hazard.Use, "%s", hazard.Why)
		case r.editsUse(hazard.Use):
		case hazard.Certain:
			certain = append(certain, hazard)
		default:
			r.offer(home, Kind(hazard.Kind), hazard.Use, hazard.Replacement, hazard.Why)
		}
	}
	return r.mend(certain)
}

// takeOwnHazards makes risks of those that came with the edit. One on a line that it changes cannot be included.
func (r *run) takeOwnHazards() {
	if len(r.Plan) == 0 {
		return
	}
	for _, hazard := range r.Hazards {
		if r.editsUse(hazard.Use) {
			hazard.Replacement = ""
		}
		r.offer(r.Plan[0].Path, Kind(hazard.Kind), hazard.Use, hazard.Replacement, hazard.Why)
	}
}

// mend puts the replacements of some hazards into the plan.
func (r *run) mend(hazards []names.Hazard) error {
	for _, hazard := range hazards {
		if err := r.Draft.Edit(editOf(hazard.Use, hazard.Replacement)); err != nil {
			return err
		}
	}
	plan, err := r.Draft.Plan()
	if err != nil {
		return err
	}
	r.Plan = plan
	for _, hazard := range hazards {
		location := hazard.Use.Location()
		location.Path = r.root.Rel(location.Path)
		r.Added = append(r.Added, location)
	}
	return nil
}

func editOf(use names.Use, replacement string) model.FileEdit {
	return model.FileEdit{
		Path: use.File.Path, Digest: use.File.Text.Digest(),
		Edits: []model.TextEdit{{Start: use.Start, End: use.End, NewText: replacement}},
	}
}

// shorten keeps only the last two parts of a path that is not the project's own.
func shorten(r root.Root, path string) string {
	if r.Owns(path) {
		return r.Rel(path)
	}
	return filepath.Join("…", filepath.Base(filepath.Dir(path)), filepath.Base(path))
}
