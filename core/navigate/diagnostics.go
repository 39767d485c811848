package navigate

import (
	"context"
	"fmt"
	"slices"

	"codeintel/core/analysis"
	"codeintel/core/present"
	"codeintel/core/servers"
	"codeintel/core/session"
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
	report.Diagnostics = report.Diagnostics[from:to]
	report.Old = report.Old[:min(len(report.Old), DefaultLimit)]
	return FileReport{report}
}

// CheckFile waits for the verdict on a file, and asks again if the file changes meanwhile.
func CheckFile(ctx context.Context, w *session.Workspace, path string) servers.Checked {
	const attempts = 3
	checked := w.Servers.Check(ctx, path, servers.Urgent)
	for i := 1; i < attempts && checked.Status == model.Outdated && ctx.Err() == nil; i++ {
		checked = w.Servers.Check(ctx, path, servers.Urgent)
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
	summary := fmt.Sprintf("%s: %s in %s checked",
		present.Name(r.File), present.Totals(r.Errors, r.Warnings), present.Count(r.Checked, "file"))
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
func CheckFolder(ctx context.Context, w *session.Workspace, dir string, page Page) (FolderReport, error) {
	seq, err := w.View.Sync(ctx)
	if err != nil {
		return FolderReport{}, err
	}
	sources := w.Servers.Sources(dir)
	files := sources.Items
	folder := FolderReport{Path: dir, File: w.Root.Rel(dir), Reports: []model.Report{}}
	var found []model.Report
	var verdicts []servers.Checked
	tell := w.Caller.Tally(len(files))
	sweep := w.Servers.Sweep(seq, files)
	for checked := range sweep.Verdicts(ctx) {
		verdicts = append(verdicts, servers.Checked{Report: checked.Report})
		tell(len(verdicts))
		if checked.Code == servers.NotChecked || checked.Stray {
			folder.Excluded++
			continue
		}
		if checked.Status == model.Current {
			folder.Checked++
		}
		folder.add(&found, checked.Report)
		w.Servers.Keep(seq, checked)
	}
	var gaps model.Gaps
	folder.Status, gaps = analysis.Unchecked(verdicts)
	weaken := func(status model.Status, more ...model.Gap) {
		if len(more) > 0 {
			folder.Status = model.Weakest(folder.Status, status)
			gaps.Add(more...)
		}
	}
	if left := len(files) - len(verdicts); left > 0 {
		reason := fmt.Sprintf("%d of %d files are not checked yet; ask again to go on", left, len(files))
		weaken(model.Pending, model.Gap{Kind: model.GapTime, Reason: reason})
	}
	weaken(model.Unavailable, sources.Gaps...)
	unread := w.Servers.UnreadGaps(sources.Unread)
	gaps.Add(unread...)
	if folder.Checked == 0 {
		weaken(model.Unavailable, unread...)
	}
	_, err = w.View.Sync(w.Life())
	if err != nil || sweep.IsOutdated() {
		reason := "source files or their environment changed during the check; ask again"
		weaken(model.Outdated, model.Gap{Kind: model.GapChanged, Reason: reason})
	}
	if folder.Checked == 0 && len(gaps) == 0 {
		return FolderReport{}, model.Problemf(servers.NotChecked,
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
	report.Notes = nil
	if len(report.Diagnostics) > 0 {
		*found = append(*found, report)
	}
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
		report.Diagnostics = report.Diagnostics[min(max(from, 0), size):min(max(to, 0), size)]
		if len(report.Diagnostics) > 0 {
			r.Reports = append(r.Reports, report)
		}
		from, to = from-size, to-size
	}
	r.Extent = page.extent(total, r.Status, gaps)
}
