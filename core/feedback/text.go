package feedback

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"codeintel/core/present"
	"codeintel/internal/model"
)

const (
	// textLimit bounds the findings in the text, in bytes, and directLimit those of edited files, in number.
	textLimit, directLimit = 11_000, 20
	messageLimit           = 300
	namedFiles             = 3
	misfitPlaces           = 40
)

// Text is one line for a clean save, and empty if there is nothing to tell.
func (f Feedback) Text() string {
	var lines present.Lines
	headline := f.headline()
	if headline != "" {
		lines.Add("%s", headline)
	}
	f.writeFindings(&lines)
	f.AtStake.writeMisfits(&lines)
	f.AddCaveats(&lines)
	if headline != "" && f.Reason != "" {
		lines.Add("incomplete: %s", f.Reason)
	}
	return lines.String()
}

// AddCaveats says what was not checked, or not in full, each reason once.
func (f Feedback) AddCaveats(lines *present.Lines) {
	said := map[string]bool{}
	for _, report := range f.Reports {
		if report.Status != model.Current && !said[report.Reason] {
			said[report.Reason] = true
			lines.Add("%s", present.Verdict(report))
		}
		for _, note := range report.Notes {
			repeats := func(gap model.Gap) bool { return strings.HasSuffix(gap.Reason, note) }
			if !said[note] && !slices.ContainsFunc(f.Gaps, repeats) {
				said[note] = true
				lines.Add("note: %s", note)
			}
		}
	}
	for _, note := range f.Notes {
		lines.Add("note: %s", note)
	}
	lines.Gaps(f.Gaps)
}

func (f Feedback) headline() string {
	var parts []string
	if outcome := f.outcome(); outcome != "" {
		parts = append(parts, outcome)
	}
	if len(f.Introduced) > 0 && f.CheckedCount > 0 {
		parts = append(parts, present.Count(f.CheckedCount, "file")+" checked")
	}
	if f.Resolved > 0 {
		parts = append(parts, present.Count(f.Resolved, "error")+" fixed")
	}
	if len(f.Reports) > 0 && f.Reports[0].Errors > 0 && len(f.Introduced) == 0 {
		report := f.Reports[0]
		parts = append(parts, present.Name(report.File)+" still has "+present.Count(report.Errors, "error"))
	}
	if f.AtStake.MisfitCount > 0 {
		parts = append(parts, "broken by changed parameters: "+present.Count(f.AtStake.MisfitCount, "call"))
	} else if f.AtStake.Uses > 0 {
		uses, files := present.Count(f.AtStake.Uses, "use"), present.Count(f.AtStake.Files, "file")
		parts = append(parts, "still checking "+uses+" of what changed, in "+files)
	}
	if f.PendingCount > 0 {
		parts = append(parts, "pending: "+some(f.Pending, f.PendingCount))
	}
	if f.isPending() && f.CheckedCount > 0 && len(f.Introduced) == 0 && f.AtStake.MisfitCount == 0 {
		parts = append(parts, "nothing new so far in "+some(f.Checked, f.CheckedCount))
	}
	return strings.Join(parts, "; ")
}

func (f Feedback) isPending() bool { return f.PendingCount > 0 || f.Status == model.Pending }

// outcome opens the text. Good news that is not the whole truth says so at once.
func (f Feedback) outcome() string {
	var good string
	switch {
	case f.Errors+f.Warnings > 0 && f.completing:
		return "left unfixed by this turn's edits: " + present.Totals(f.Errors, f.Warnings)
	case len(f.Introduced) > 0:
		return "new: " + present.Totals(f.Errors, f.Warnings)
	case f.isPending():
		return ""
	case f.CheckedCount > 0:
		good = "no new errors in " + some(f.Checked, f.CheckedCount)
	case len(f.Deleted) > 0 && f.Status == model.Current:
		good = "no new errors from removing " + some(f.Deleted, len(f.Deleted))
	default:
		return ""
	}
	if !f.Complete {
		return good + ", but not all was checked"
	}
	return good
}

// some names the first few of total files.
func some(paths []string, total int) string {
	var names []string
	for _, path := range first(paths, namedFiles) {
		names = append(names, present.Name(path))
	}
	return listed(names, total)
}

// listed joins the first of total names.
func listed(names []string, total int) string {
	if total > len(names) {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), total-len(names))
	}
	return strings.Join(names, ", ")
}

func (f Feedback) writeFindings(lines *present.Lines) {
	untold, room := len(f.Introduced)+f.Omitted, textLimit
	add := func(indent string, d model.Diagnostic) {
		line := indent + findingLine(d)
		lines.Add("%s", line)
		room -= len(line)
	}
	shown := 0
	for i, d := range f.Introduced {
		if f.direct[i] && shown < directLimit && room > 0 {
			add("", d)
			shown++
			untold--
		}
	}
	for _, cause := range f.Causes {
		if room <= 0 {
			break
		}
		untold -= cause.Count
		about := strings.TrimSpace(present.Name(cause.Name) + " [" + cmp.Or(cause.Code, "no code") + "]")
		files := present.Count(cause.Files, "file")
		switch {
		case len(cause.Examples) == 0:
			lines.Add("%s: %d more in %s, like those told before", about, cause.Count, files)
		case cause.Count > len(cause.Examples):
			lines.Add("%s: %d in %s, such as", about, cause.Count, files)
			for _, d := range cause.Examples {
				add("  ", d)
			}
		default:
			for _, d := range cause.Examples {
				add("", d)
			}
		}
	}
	if untold > 0 {
		lines.Add("… and %d more; ask for diagnostics to see them", untold)
	}
}

func findingLine(d model.Diagnostic) string {
	d.Message = present.Cut(d.Message, messageLimit)
	return fmt.Sprintf("%s:%s %s", present.Name(d.Path), d.LineColumn(), present.Finding(d))
}

// writeMisfits gives a few in full, and the places of the others.
func (s Stake) writeMisfits(lines *present.Lines) {
	if s.MisfitCount == 0 {
		return
	}
	lines.Add("read from the code, until the checker's verdict comes:")
	shown := first(s.Misfits, examples)
	for _, d := range shown {
		lines.Add("  %s", findingLine(d))
	}
	var places []string
	file := ""
	for _, d := range first(s.Misfits[len(shown):], misfitPlaces) {
		if d.Path == file {
			places = append(places, d.LineColumn())
		} else {
			places = append(places, present.Name(d.Path)+":"+d.LineColumn())
		}
		file = d.Path
	}
	if len(places) > 0 {
		lines.Add("  also %s", listed(places, s.MisfitCount-len(shown)))
	}
}
