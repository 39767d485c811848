package verify

import (
	"context"
	"slices"
	"strings"

	"codeintel/core/analysis"
	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/lang"
)

// changesOf is a plan as the analysis takes it, in which a move is a file that goes and one that comes.
func changesOf(plan edits.Plan) analysis.Changes {
	var changes analysis.Changes
	for _, file := range plan {
		if file.Path == file.NewPath {
			changes = append(changes, analysis.Change{Path: file.Path, Before: file.Before, After: file.After})
			continue
		}
		changes = append(changes,
			analysis.Change{Path: file.Path, Before: file.Before},
			analysis.Change{Path: file.NewPath, After: file.After, MovedFrom: file.Path})
	}
	return changes
}

// checkDiagnostics reports what the plan introduces in its own files and the related ones,
// and then in the dependants of the exposed changes.
func (r *run) checkDiagnostics(ctx context.Context, affected reach) error {
	check := &diagnosticsCheck{run: r, seen: map[string]bool{}, earlier: map[string][]model.Diagnostic{}}
	check.unclaimed = map[string][]model.Diagnostic{}
	check.comparison = analysis.Comparison{
		Changes: append(changesOf(r.Plan), r.carried()...), Renamed: r.Subject != nil || r.movesFiles(),
		OnlyRenames: r.Subject != nil && r.Subject.New != "" && !r.movesFiles(),
	}
	var own []string
	for _, file := range r.Plan {
		check.seen[file.Path], check.seen[file.NewPath] = true, true
		// A name that the caller chose to rename in settings or prose is not for this language's server to judge.
		foreign := r.Subject != nil && lang.NamingOf(r.Subject.Path) != nil &&
			lang.FamilyOf(file.Path) != lang.FamilyOf(r.Subject.Path)
		// Nor is there anything to judge in the data and documents that a folder takes along.
		isCarried := len(r.Plan.Folders()) > 0 && project.ClassOf(file.Path) != project.Source
		if file.After != nil && !foreign && !isCarried {
			own = append(own, file.NewPath)
		}
	}
	// Most breakage shows early, and a module can have very many dependants.
	if err := check.compare(ctx, slices.Concat(own, check.unseen(affected.related))); err != nil {
		return err
	}
	if err := check.compareDependants(ctx, affected.exposed); err != nil {
		return err
	}
	return check.unchecked
}

type diagnosticsCheck struct {
	*run
	comparison analysis.Comparison
	seen       map[string]bool
	// earlier holds the present findings of those files for which they were needed, by new path.
	earlier map[string][]model.Diagnostic
	// unclaimed holds the present findings of files that lose code, less those that have turned up elsewhere.
	unclaimed map[string][]model.Diagnostic
	// hadErrors is about the files of the plan, and nil until it is needed.
	hadErrors *bool
	// unchecked is why a file that the plan changes can have no verdict.
	unchecked error
}

func (c *diagnosticsCheck) compareDependants(ctx context.Context, exposed edits.Plan) error {
	if len(exposed) == 0 || c.onlyMovesModules() {
		return nil
	}
	dependants := c.analyzer.Dependants(ctx, changesOf(exposed))
	c.Gaps.Add(slices.DeleteFunc(dependants.Gaps, c.isBeyondMove)...)
	if err := c.compare(ctx, c.unseen(dependants.Items[:dependants.Likely])); err != nil {
		return err
	}
	rest := c.unseen(dependants.Items[dependants.Likely:])
	if len(rest) == 0 || !c.breaks() {
		return c.compare(ctx, rest)
	}
	for i, path := range rest {
		rest[i] = c.root.Rel(path)
	}
	const why = "left out, since it breaks already and these spell no changed name"
	c.Gaps.Add(model.GapAt(model.GapDependants, rest, why))
	return nil
}

// onlyMovesModules reports whether the plan is a move that cannot affect a file which does not spell what moves.
func (c *diagnosticsCheck) onlyMovesModules() bool {
	return c.Subject == nil && c.movesFiles() && !slices.ContainsFunc(c.Plan, func(file edits.File) bool {
		_, isSpelt := lang.NamingOf(file.Path).(names.SpeltModules)
		return !isSpelt
	})
}

// unseen picks the files that have not been checked yet, and counts them as checked.
func (c *diagnosticsCheck) unseen(paths []string) (fresh []string) {
	for _, path := range paths {
		if !c.seen[path] {
			c.seen[path] = true
			fresh = append(fresh, path)
		}
	}
	return fresh
}

// compare flags what the plan introduces in some files. It fails if a server did.
func (c *diagnosticsCheck) compare(ctx context.Context, paths []string) error {
	difference := c.analyzer.Introduced(ctx, c.comparison, paths)
	if err := ctx.Err(); err != nil {
		return err
	}
	c.Gaps.Add(difference.Gaps...)
	for _, d := range difference.Items {
		switch {
		case d.Severity.Rank() > model.Warning.Rank(), c.isRespelt(ctx, d), c.cameAlong(ctx, d):
		case c.wasHidden(ctx, d):
			mention := c.riskOf(d)
			mention.Kind, mention.Why = Mention, "errors hid this warning until now: "+mention.Why
			c.Mentions = append(c.Mentions, mention)
		default:
			c.Risks = append(c.Risks, c.riskOf(d))
		}
	}
	return c.account(difference.Verdicts)
}

// isRespelt reports whether a finding is an old one at the same place, whose message has the new name unquoted.
func (c *diagnosticsCheck) isRespelt(ctx context.Context, d model.Diagnostic) bool {
	if !c.comparison.Renamed || d.Code == "" || d.Severity == model.Error && c.Subject == nil {
		return false
	}
	if _, known := c.earlier[d.Path]; !known {
		c.analyzer.Earlier(ctx, c.comparison, []string{d.Path}, func(path string, found analysis.Earlier) {
			c.earlier[path] = found.Diagnostics
		})
	}
	now := c.riskOf(d).Location
	return slices.ContainsFunc(c.earlier[d.Path], func(old model.Diagnostic) bool {
		isNoWorse := old.Severity.Rank() <= d.Severity.Rank() // after a move, a language may be less sure of it
		isAlike := old.Code == d.Code && isNoWorse && old.Start() == now.Start()
		if !isAlike || d.Severity != model.Error {
			return isAlike
		}
		return strings.ReplaceAll(old.Message, c.Subject.Old, c.Subject.New) == d.Message
	})
}

// wasHidden reports whether a warning in a file that the plan leaves alone shows only since the plan mends errors.
func (c *diagnosticsCheck) wasHidden(ctx context.Context, d model.Diagnostic) bool {
	_, planned := c.comparison.Changes.Find(d.Path)
	if planned || d.Severity == model.Error || !lang.NewFile(d.Path, nil).Traits().ErrorsHideWarnings {
		return false
	}
	if c.hadErrors == nil {
		c.hadErrors = new(bool)
		var paths []string
		for _, file := range c.Plan {
			paths = append(paths, file.Path)
		}
		c.analyzer.Earlier(ctx, c.comparison, paths, func(_ string, found analysis.Earlier) {
			errors, _ := model.Count(found.Diagnostics)
			*c.hadErrors = *c.hadErrors || errors > 0
		})
	}
	return *c.hadErrors
}

// riskOf places a later finding in the text as it is now.
func (c *diagnosticsCheck) riskOf(d model.Diagnostic) Risk {
	risk := Risk{Kind: NewWarning, Location: d.Location}
	if d.Severity == model.Error {
		risk.Kind = NewError
	}
	i := slices.IndexFunc(c.Plan, func(file edits.File) bool { return file.NewPath == d.Path })
	if i >= 0 && c.Plan[i].Before != nil {
		file := c.Plan[i]
		start, _ := file.After.Offset(d.Start()) // the finding is about this text
		end, _ := file.After.Offset(d.End())
		risk.Location = file.Before.Location(file.Path, file.Edits.Backward(start), file.Edits.Backward(end))
	}
	risk.Why, _, _ = strings.Cut(d.Message, "\n")
	risk.Text = d.Text // the line as it would be
	return risk
}
