package analysis

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"codeintel/core/servers"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/safe"
)

// Comparison is two states of the project, one of which is on disk.
type Comparison struct {
	Changes Changes
	// Applied: the disk holds the later state. Otherwise the changes are only proposed.
	Applied bool
	// Renamed: a name or a path changes, which the message of an old finding may quote.
	Renamed bool
	// OnlyRenames: one name is replaced by another, and no code comes, goes or moves.
	OnlyRenames bool
}

// Difference is how the findings of two states differ. Its items are those that only the later
// one has, at their places there. Its gaps are about the earlier findings; a file with no
// later verdict shows in Verdicts.
type Difference struct {
	model.Found[model.Diagnostic]
	// Verdicts are on the later state, one for each file asked about and in that order.
	Verdicts []servers.Checked
	// Resolved counts the errors that are gone from files which still have findings.
	Resolved int
}

// Introduced checks files in the later state. Only one with findings then needs checking in the earlier.
func (a *Analyzer) Introduced(ctx context.Context, c Comparison, paths []string) Difference {
	var overlooked model.Found[model.Diagnostic]
	var meanwhile safe.Tasks // this needs no server
	meanwhile.Go(func() error {
		overlooked = a.Overlooked(ctx, c)
		return nil
	})
	difference := Difference{Verdicts: a.laterVerdicts(ctx, c, paths)}
	var suspects []string
	for _, later := range difference.Verdicts {
		if len(later.Diagnostics) > 0 {
			suspects = append(suspects, later.Path)
		}
	}
	earlier := map[string]Earlier{}
	a.Earlier(ctx, c, suspects, func(path string, found Earlier) { earlier[path] = found })
	for _, later := range difference.Verdicts {
		if len(later.Diagnostics) > 0 {
			difference.add(later, earlier[later.Path], c.Renamed)
		}
	}
	if bug := meanwhile.Wait(); bug != nil {
		overlooked = NotOverseen(model.AsProblem(bug))
	}
	difference.addOverlooked(overlooked, paths)
	slices.SortStableFunc(difference.Items, model.Diagnostic.CompareUrgency)
	return difference
}

// addOverlooked takes those findings that lie in the files, on lines about which no checker has spoken.
func (d *Difference) addOverlooked(overlooked model.Found[model.Diagnostic], paths []string) {
	d.Gaps.Add(overlooked.Gaps...)
	reported := d.Items
	for _, finding := range overlooked.Items {
		sameLine := func(other model.Diagnostic) bool { return other.Path == finding.Path && other.Line == finding.Line }
		if slices.Contains(paths, finding.Path) && !slices.ContainsFunc(reported, sameLine) {
			d.Items = append(d.Items, finding)
		}
	}
}

func (d *Difference) add(later servers.Checked, earlier Earlier, renamed bool) {
	d.Gaps.Add(earlier.Gaps...)
	fixed, _ := model.Count(earlier.Diagnostics)
	mayHide := false // a new error can hide old ones, which are then not fixed
	for i, continued := range Match(earlier.Findings, Findings{later.Text, later.Diagnostics}, renamed) {
		switch finding := later.Diagnostics[i]; {
		case continued < 0:
			d.Items = append(d.Items, finding)
			mayHide = mayHide || finding.Severity == model.Error
		case finding.Severity == model.Error:
			fixed--
		}
	}
	if later.Status == model.Current && !mayHide {
		d.Resolved += fixed
	}
}

func (a *Analyzer) laterVerdicts(ctx context.Context, c Comparison, paths []string) []servers.Checked {
	byPath := map[string]servers.Checked{}
	if c.Applied {
		seq := a.View.Seq()
		for _, path := range paths {
			byPath[path] = a.Servers.CheckAt(ctx, seq, path, servers.Background)
			if ctx.Err() != nil {
				break
			}
		}
	} else {
		a.Servers.TryChecks(ctx, c.Changes.After(), paths, func(checked servers.Checked) { byPath[checked.Path] = checked })
	}
	verdicts := make([]servers.Checked, len(paths))
	for i, path := range paths {
		checked, reached := byPath[path]
		if !reached {
			checked.Report = model.Report{
				Status: model.Pending, Path: path, File: a.Root.Rel(path), Reason: "time ran out first; ask again to go on",
			}
		}
		verdicts[i] = checked
	}
	return verdicts
}

// Earlier is a file's findings in the earlier state. With gaps they are not known, so that
// whatever is found later may be old.
type Earlier struct {
	Findings
	Gaps model.Gaps
}

// Earlier hands over the earlier findings of files of the later state, exactly once for each
// and as soon as they are known. A moved file has those of its old path. Hand must not wait on a server.
func (a *Analyzer) Earlier(ctx context.Context, c Comparison, paths []string, hand func(path string, found Earlier)) {
	laterPaths := map[string][]string{} // by the earlier path
	var asked []string
	var untried map[string]string
	if c.Applied && len(paths) > 0 {
		untried = a.foreignSourceReaders(ctx, c.Changes)
	}
	for _, path := range paths {
		change, _ := c.Changes.Find(path)
		switch old := c.Changes.EarlierPath(path); {
		case change.Blind:
			hand(path, a.unknownBefore(path, cmp.Or(change.WhyBlind, "it has no earlier text to compare with")))
		case old == "":
			hand(path, Earlier{})
		case untried[filepath.Dir(path)] != "" && project.LanguageOf(path).ReadsData.Directive != "":
			read := a.Root.Rel(untried[filepath.Dir(path)])
			hand(path, a.unknownBefore(path, "its checker cannot be shown the earlier "+read))
		default:
			if laterPaths[old] == nil {
				asked = append(asked, old)
			}
			laterPaths[old] = append(laterPaths[old], path)
		}
	}
	var overlay project.Overlay
	if c.Applied {
		overlay = c.Changes.Before()
	}
	a.Servers.TryChecks(ctx, overlay, asked, func(checked servers.Checked) {
		for _, path := range laterPaths[checked.Path] {
			if checked.Diagnostics == nil && checked.Code != servers.NotChecked {
				hand(path, a.unknownBefore(path, "the earlier ones could not be had: "+checked.Reason))
			} else {
				hand(path, Earlier{Findings: Findings{checked.Text, checked.Diagnostics}})
			}
		}
	})
}

func (a *Analyzer) unknownBefore(path, why string) Earlier {
	gap := model.GapAt(model.GapEarlier, []string{a.Root.Rel(path)}, "some findings may be old, since "+why)
	return Earlier{Gaps: model.Gaps{gap}}
}

// Unchecked sums up the verdicts that are not current: the weakest status, and a gap for each
// reason. A file that the project's own settings leave out is no gap.
func Unchecked(verdicts []servers.Checked) (model.Status, model.Gaps) {
	status, byReason := model.Current, map[string][]string{}
	for _, checked := range verdicts {
		if checked.Status != model.Current && checked.Code != servers.NotChecked {
			status = model.Weakest(status, checked.Status)
			byReason[checked.Reason] = append(byReason[checked.Reason], checked.File)
		}
	}
	var gaps model.Gaps
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		gaps.Add(model.GapAt(model.GapUnchecked, byReason[reason], "no verdict: "+reason))
	}
	return status, gaps
}
