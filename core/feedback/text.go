package feedback

import (
	"cmp"
	"fmt"
	"strings"

	"codeintel/core/present"
	"codeintel/internal/model"
)

const (
	// textLimit bounds the findings in the text, in bytes, and directLimit those of edited files, in number.
	textLimit, directLimit = 11_000, 20
	messageLimit           = 300
	namedFiles             = 3
)

// Text is one line for a clean save, and empty if there is nothing to tell.
func (f Feedback) Text() string {
	var lines present.Lines
	if headline := f.headline(); headline != "" {
		lines.Add("%s", headline)
	}
	f.addFindings(&lines)
	f.AddCaveats(&lines)
	return lines.String()
}

// AddCaveats says what was not checked, or not in full, each reason once.
func (f Feedback) AddCaveats(lines *present.Lines) {
	reasons := map[string]bool{}
	for _, report := range f.Reports {
		if report.Status != model.Current && !reasons[report.Reason] {
			reasons[report.Reason] = true
			lines.Add("%s", present.Verdict(report))
		}
		for _, note := range report.Notes {
			if !reasons[note] {
				reasons[note] = true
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
	switch totals := present.Totals(f.Errors, f.Warnings); {
	case f.Errors+f.Warnings > 0 && f.completing:
		parts = append(parts, "left unfixed by this turn's edits: "+totals)
	case len(f.Introduced) > 0:
		parts = append(parts, "new: "+totals)
	case f.CheckedCount > 0:
		parts = append(parts, "no new errors in "+some(f.Checked, f.CheckedCount))
	case len(f.Deleted) > 0 && f.Status == model.Current:
		parts = append(parts, "no new errors from removing "+some(f.Deleted, len(f.Deleted)))
	}
	if len(f.Introduced) > 0 && f.CheckedCount > 0 {
		parts = append(parts, present.Count(f.CheckedCount, "file")+" checked")
	}
	if f.Resolved > 0 {
		parts = append(parts, present.Count(f.Resolved, "error")+" fixed")
	}
	if len(f.Reports) > 0 && f.Reports[0].Errors > 0 && len(f.Introduced) == 0 {
		parts = append(parts, fmt.Sprintf("%s still has %s", present.Name(f.Reports[0].File), present.Count(f.Reports[0].Errors, "error")))
	}
	if f.PendingCount > 0 {
		parts = append(parts, "pending: "+some(f.Pending, f.PendingCount))
	}
	return strings.Join(parts, "; ")
}

// some names the first few of total files.
func some(paths []string, total int) string {
	var names []string
	for _, path := range paths[:min(len(paths), namedFiles)] {
		names = append(names, present.Name(path))
	}
	if total > len(names) {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), total-len(names))
	}
	return strings.Join(names, ", ")
}

func (f Feedback) addFindings(lines *present.Lines) {
	untold, room := len(f.Introduced)+f.Omitted, textLimit
	add := func(indent string, d model.Diagnostic) {
		d.Message = present.Cut(d.Message, messageLimit)
		line := fmt.Sprintf("%s%s:%d:%d %s", indent, present.Name(d.Path), d.Line, d.Column, present.Finding(d))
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
		about := strings.TrimSpace(fmt.Sprintf("%s %s", present.Name(cause.Name), "["+cmp.Or(cause.Code, "no code")+"]"))
		switch {
		case len(cause.Examples) == 0:
			lines.Add("%s: %d more in %s, like those told before", about, cause.Count, present.Count(cause.Files, "file"))
		case cause.Count > len(cause.Examples):
			lines.Add("%s: %d in %s, such as", about, cause.Count, present.Count(cause.Files, "file"))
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
