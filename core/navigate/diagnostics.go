package navigate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"codeintel/core/present"
	"codeintel/core/workspace"
	"codeintel/internal/model"
)

// FileReport is the verdict on one file.
type FileReport struct{ model.Report }

// Text implements the compact rendering.
func (r FileReport) Text() string {
	var lines present.Lines
	lines.Report(r.Report)
	return lines.String()
}

// Paged keeps one page of a report's findings.
func Paged(report model.Report, page Page) FileReport {
	from, to := page.bounds(len(report.Diagnostics))
	report.Omitted = len(report.Diagnostics) - to
	report.Diagnostics, report.Old = report.Diagnostics[from:to], report.Old[:min(len(report.Old), DefaultLimit)]
	return FileReport{report}
}

// CheckFile waits for the verdict on a file, and asks again if the file changes meanwhile.
func CheckFile(ctx context.Context, w *workspace.Workspace, path string) workspace.Checked {
	const attempts = 3
	checked := w.Check(ctx, path, workspace.Urgent)
	for i := 1; i < attempts && checked.Status == model.Outdated && ctx.Err() == nil; i++ {
		checked = w.Check(ctx, path, workspace.Urgent)
	}
	return checked
}

// FolderReport is the verdict on every source file of a folder. Its Extent counts findings.
type FolderReport struct {
	Status model.Status `json:"status"`
	Path   string       `json:"path"`
	File   string       `json:"file"`
	// Checked counts the files with a current verdict, and Excluded those that the
	// project's own settings leave out.
	Checked  int `json:"checked"`
	Excluded int `json:"excluded"`
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	// Reports holds the files with findings on this page.
	Reports []model.Report `json:"reports"`
	Notes   []string       `json:"notes,omitempty"`
	Extent
}

// Summary is the folder's verdict in one line.
func (r FolderReport) Summary() string {
	summary := fmt.Sprintf("%s: %s in %s checked", present.Name(r.File), present.Totals(r.Errors, r.Warnings), present.Count(r.Checked, "file"))
	if r.Excluded > 0 {
		summary += fmt.Sprintf("; the project's settings leave out %d", r.Excluded)
	}
	if r.Status != model.Current {
		summary += "; status " + string(r.Status)
	}
	return summary
}

// Text implements the compact rendering.
func (r FolderReport) Text() string {
	var lines present.Lines
	lines.Add("%s", r.Summary())
	for _, report := range r.Reports {
		lines.Report(report)
	}
	for _, note := range r.Notes {
		lines.Add("note: %s", note)
	}
	lines.Gaps(r.Gaps)
	return lines.String()
}

// CheckFolder checks files one at a time in the trial lane. If time runs out it says
// how far it came, and the next call goes on from there.
func CheckFolder(ctx context.Context, w *workspace.Workspace, dir string, page Page) (FolderReport, error) {
	seq, err := w.Sync(ctx)
	if err != nil {
		return FolderReport{}, err
	}
	files := w.Sources(dir)
	folder := FolderReport{Status: model.Current, Path: dir, File: w.Root.Rel(dir), Reports: []model.Report{}}
	var found []model.Report
	var gaps model.Gaps
	weaken := func(status model.Status, kind model.GapKind, reason string) {
		folder.Status = model.Weakest(folder.Status, status)
		gaps.Add(model.Gap{Kind: kind, Reason: reason})
	}
	unchecked := map[string][]string{} // files by reason
	for i, path := range files {
		checked := w.CheckAt(ctx, seq, path, workspace.Bulk)
		if ctx.Err() != nil {
			weaken(model.Pending, model.GapTime, fmt.Sprintf("%d of %d files are not checked yet; ask again to go on", len(files)-i, len(files)))
			break
		}
		switch {
		case checked.Code == workspace.NotChecked, checked.Stray:
			folder.Excluded++
			continue
		case checked.Status == model.Current:
			folder.Checked++
		default:
			folder.Status = model.Weakest(folder.Status, checked.Status)
			unchecked[checked.Reason] = append(unchecked[checked.Reason], checked.File)
		}
		folder.add(&found, checked.Report)
	}
	for _, gap := range uncheckedGaps(unchecked) {
		gaps.Add(gap)
	}
	for _, unreadable := range w.Watcher.Unreadable(dir) {
		weaken(model.Unavailable, model.GapUnreadable, w.Root.Rel(unreadable)+" cannot be listed; check its permissions")
	}
	if _, err := w.Sync(w.Life()); err != nil || w.SourcesChanged(seq) {
		weaken(model.Outdated, model.GapChanged, "source files changed during the check; ask again")
	}
	if folder.Checked == 0 && len(gaps) == 0 {
		return FolderReport{}, model.Problemf(workspace.NotChecked,
			"nothing in %s was checked: it has %s, and the project's settings leave out %d; name another folder",
			folder.File, present.Count(len(files), "source file"), folder.Excluded)
	}
	folder.paginate(found, gaps, page)
	return folder, nil
}

func (r *FolderReport) add(found *[]model.Report, report model.Report) {
	r.Errors, r.Warnings = r.Errors+report.Errors, r.Warnings+report.Warnings
	for _, note := range report.Notes {
		if !slices.Contains(r.Notes, note) && len(r.Notes) < DefaultLimit {
			r.Notes = append(r.Notes, note)
		}
	}
	if report.Notes = nil; len(report.Diagnostics) > 0 {
		*found = append(*found, report)
	}
}

func uncheckedGaps(byReason map[string][]string) model.Gaps {
	var gaps model.Gaps
	for reason, files := range byReason {
		which := files[0] + " has"
		if len(files) > 1 {
			which = fmt.Sprintf("%s and %d more have", files[0], len(files)-1)
		}
		gaps = append(gaps, model.Gap{Kind: model.GapUnchecked, Reason: which + " no verdict: " + reason})
	}
	slices.SortFunc(gaps, func(a, b model.Gap) int { return strings.Compare(a.Reason, b.Reason) })
	return gaps
}

// paginate puts files with errors before those with only warnings.
func (r *FolderReport) paginate(found []model.Report, gaps model.Gaps, page Page) {
	slices.SortStableFunc(found, func(a, b model.Report) int { return min(b.Errors, 1) - min(a.Errors, 1) })
	total := 0
	for _, report := range found {
		total += len(report.Diagnostics)
	}
	from, to := page.bounds(total)
	for _, report := range found {
		size := len(report.Diagnostics)
		if report.Diagnostics = report.Diagnostics[min(max(from, 0), size):min(max(to, 0), size)]; len(report.Diagnostics) > 0 {
			r.Reports = append(r.Reports, report)
		}
		from, to = from-size, to-size
	}
	r.Extent = page.extent(total, gaps)
}
