package verify

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"codeintel/core/refactor/names"
	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/text"
)

// checkDiagnostics reports what the plan introduces in its own files and the related ones,
// and then in the dependants of the exposed changes.
func (r *run) checkDiagnostics(ctx context.Context, related []string, exposed edits.Plan) error {
	files, seen := slices.Clone(r.Plan), map[string]bool{}
	unchanged := func(paths []string) (files []edits.File) {
		for _, path := range paths {
			if _, planned := r.Plan.Find(path); !planned && !seen[path] {
				files, seen[path] = append(files, edits.File{Path: path, NewPath: path}), true
			}
		}
		return files
	}
	files = slices.DeleteFunc(files, func(file edits.File) bool {
		// A name that the caller chose to rename in settings or prose is not for this language's server to judge.
		return file.After == nil || r.Subject != nil && names.LanguageOf(file.Path) != names.LanguageOf(r.Subject.Path)
	})
	// Most breakage shows early, and a module can have very many dependants.
	own := r.compareDiagnostics(ctx, append(files, unchanged(related)...))
	if own != nil && !model.Is(own, model.Unsupported) || len(exposed) == 0 {
		return own
	}
	likely, others, err := r.project.Dependants(ctx, exposed)
	if err == nil {
		err = r.compareDiagnostics(ctx, unchanged(likely))
	}
	rest := unchanged(others)
	switch {
	case err != nil:
		return err
	case len(rest) > 0 && slices.ContainsFunc(r.Risks, func(risk Risk) bool { return risk.Kind.Breaks() }):
		r.Gaps = append(r.Gaps, model.Gap{Kind: model.GapDependants, Reason: "it breaks already, so those that spell no changed name were left out"})
		return own
	}
	return cmp.Or(r.compareDiagnostics(ctx, rest), own)
}

// compareDiagnostics checks files as the plan leaves them. Only one with findings then
// needs checking as it is now. A file without an After is one that the plan does not change.
func (r *run) compareDiagnostics(ctx context.Context, files []edits.File) error {
	changes := map[string]edits.File{} // by the path afterwards
	var paths []string
	for _, file := range files {
		changes[file.NewPath], paths = file, append(paths, file.NewPath)
	}
	after, afterErr := r.diagnose(ctx, r.after(), paths)
	var suspects []string
	for _, path := range paths {
		if file := changes[path]; len(after[path]) > 0 && (file.Before != nil || file.After == nil) {
			suspects = append(suspects, file.Path)
		}
	}
	before, err := r.diagnose(ctx, nil, suspects)
	if err != nil {
		return err
	}
	for _, path := range paths {
		if len(after[path]) > 0 {
			if err := r.flagIntroduced(changes[path], before[changes[path].Path], after[path]); err != nil {
				return err
			}
		}
	}
	return afterErr
}

// diagnose collects errors and warnings. A file that the server does not check is an
// error only if the plan changes it.
func (r *run) diagnose(ctx context.Context, overlay Overlay, paths []string) (map[string][]model.Diagnostic, error) {
	found := map[string][]model.Diagnostic{}
	var unchecked error
	err := r.project.Visit(ctx, overlay, paths, func(path string, server Server) error {
		all, err := server.Diagnostics(ctx)
		if model.Is(err, model.Unsupported) {
			// Meaning covers a renamed name even where diagnostics are switched off.
			if overlay[path] != nil && !slices.Contains(r.Checked, checkMeaning) {
				unchecked = err
			}
			return nil
		}
		found[path] = slices.DeleteFunc(all, func(d model.Diagnostic) bool { return d.Severity.Rank() > model.Warning.Rank() })
		return err
	})
	if err != nil {
		return found, err
	}
	return found, unchecked
}

// likeness is what two findings must share to count as one.
type likeness struct {
	code, message string
	at            model.Position
}

func likenessOf(d model.Diagnostic, at model.Position, pass int) likeness {
	switch pass {
	case 0:
		return likeness{d.Code, d.Message, at}
	case 1:
		return likeness{code: d.Code, message: d.Message}
	}
	return likeness{code: d.Code, at: at} // a message may quote a name or a path that the edit changes
}

// flagIntroduced pairs each finding with an old one at the same place, or else with the
// same words, and flags those that are left.
func (r *run) flagIntroduced(file edits.File, before, after []model.Diagnostic) error {
	if file.After == nil {
		content, err := text.Read(file.Path)
		if err != nil {
			return err
		}
		file.Before, file.After = content, content
	}
	now := func(d model.Diagnostic) model.Location {
		if file.Before == nil {
			return d.Location
		}
		start, _ := file.After.Offset(d.Start())
		end, _ := file.After.Offset(d.End())
		return file.Before.Location(file.Path, file.Edits.Backward(start), file.Edits.Backward(end))
	}
	passes := 2
	if r.Subject != nil || file.Path != file.NewPath {
		passes++
	}
	pairs := model.Pair(before, after, passes,
		func(d model.Diagnostic, pass int) likeness { return likenessOf(d, d.Start(), pass) },
		func(d model.Diagnostic, pass int) likeness { return likenessOf(d, now(d).Start(), pass) })
	for i, d := range after {
		if pairs[i] >= 0 {
			continue
		}
		risk := Risk{Kind: NewWarning, Location: now(d)}
		if d.Severity == model.Error {
			risk.Kind = NewError
		}
		risk.Why, _, _ = strings.Cut(d.Message, "\n")
		risk.Text = d.Text // the line as it would be
		r.Risks = append(r.Risks, risk)
	}
	return nil
}
