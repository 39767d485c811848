package pyenv

import (
	"slices"

	"codeintel/internal/model"
	"codeintel/internal/text"
)

// File is a file as the checker saw it.
type File struct {
	Path string
	Text *text.Text
	// Tried holds the texts that stood in for the disk's, by path; nil is a file that was gone.
	Tried map[string]*text.Text
}

// Review takes Pyright's findings on one file and removes those that are no fault
// of the code: imports of dependencies that are declared but not installed, and
// what Django adds at run time. Where it cannot be known whether the code is right,
// an error becomes a warning that says why. The notes say what the verdict lacks.
func (e *Environment) Review(file File, found []model.Diagnostic) (kept []model.Diagnostic, notes []string) {
	snapshot := e.snapshot(file)
	kept, notes = e.reviewForAnyChecker(snapshot, found)
	// Pyright's own command sees an editable sibling as a library and holds it to this rule; we show it as source.
	if len(e.Sources) > 0 {
		kept = slices.DeleteFunc(kept, func(d model.Diagnostic) bool {
			return d.Message == `Unnecessary "# pyright: ignore" rule: "reportPrivateImportUsage"`
		})
	}
	var certain []model.Diagnostic
	if e.django != nil && len(kept) > 0 {
		kept, certain = e.django.review(snapshot, kept)
		if e.django.noStubs != nil {
			notes = append(notes, "correct Django code may show errors, since "+e.django.noStubs.Error())
		}
	}
	kept = slices.DeleteFunc(kept, func(d model.Diagnostic) bool { return e.inNamespace(snapshot, d) })
	if e.settings.file == "" {
		kept = e.quieten(snapshot, kept, certain)
	}
	if snapshot.failure != nil && len(kept) > 0 {
		notes = append(notes, "correct code may show errors, since "+snapshot.failure.Error())
	}
	return kept, notes
}

// ReadAhead parses a file for the rules that apply without settings, if that takes long enough to matter.
func (e *Environment) ReadAhead(path string, content *text.Text) {
	const worthwhile = 8 << 10
	if e.settings.file == "" && len(content.String()) >= worthwhile {
		_, _ = e.sources.module(e.sources.withText(path, content.String())) // the review reports a failure
	}
}

// Review is the part of Environment.Review that holds for ty's findings too.
func (t *Ty) Review(file File, found []model.Diagnostic) (kept []model.Diagnostic, notes []string) {
	return t.environment.reviewForAnyChecker(t.environment.snapshot(file), found)
}

func (e *Environment) reviewForAnyChecker(file *snapshot, found []model.Diagnostic) ([]model.Diagnostic, []string) {
	kept, notes := e.reviewImports(file, found)
	kept, redefined := reviewRedefined(file, kept)
	return kept, append(notes, redefined...)
}

// lowered makes a warning of an error. The reason goes on the first line, which is
// all that some renderings show.
func lowered(d model.Diagnostic, why string) model.Diagnostic {
	first := firstLine(d)
	d.Severity, d.Message = model.Warning, first+" ("+why+")"+d.Message[len(first):]
	return d
}
