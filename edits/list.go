// Package edits changes a project's files without ever losing a byte of them.
//
// No file is touched until its old bytes are synced to a journal, and none is
// replaced unless it still holds the bytes that the edit was computed from. After
// any failure or crash an edit is wholly there, wholly absent, or reported as a
// conflict whose journal keeps the originals. The package knows nothing of LSP.
package edits

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"codeintel/internal/model"
)

// Codes of this package's problems.
const (
	InvalidEdit      model.Code = "invalid_edit"
	NoEdits          model.Code = "no_edits"
	RolledBack       model.Code = "rolled_back"
	RecoveryRequired model.Code = "recovery_required"
)

// List is a set of edits to one text: in order, in range, and without overlaps.
type List []model.TextEdit

// NewList checks edits whose ranges all refer to content. Insertions at one spot
// keep their order, a replacement given twice counts once, and line breaks in new
// text become those of the line that they land on.
func NewList(content string, edits []model.TextEdit) (List, error) {
	sorted := slices.Clone(edits)
	slices.SortStableFunc(sorted, func(a, b model.TextEdit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	sorted = slices.CompactFunc(sorted, func(a, b model.TextEdit) bool { return a == b && a.Start < a.End })
	var list List
	var reached model.Offset
	for _, edit := range sorted {
		switch {
		case edit.End < edit.Start || !isBoundary(content, edit.Start) || !isBoundary(content, edit.End):
			return nil, model.Problemf(
				InvalidEdit,
				"an edit's range (bytes %d to %d) does not fit the text",
				edit.Start,
				edit.End,
			)
		case edit.Start < reached:
			return nil, model.Problemf(InvalidEdit, "two edits overlap on line %d", strings.Count(content[:edit.Start], "\n")+1)
		case !utf8.ValidString(edit.NewText) || strings.ContainsRune(edit.NewText, 0):
			return nil, model.Problemf(InvalidEdit, "the new text holds a NUL or is not UTF-8")
		}
		reached = edit.End
		old := content[edit.Start:edit.End]
		if edit.NewText != old && strings.ContainsAny(edit.NewText, "\r\n") {
			edit.NewText = withLineBreaks(edit.NewText, LineBreakAt(content, edit.Start))
		}
		if edit.NewText != old {
			list = append(list, edit)
		}
	}
	return list, nil
}

func isBoundary(content string, at model.Offset) bool {
	if at <= 0 || int(at) >= len(content) {
		return at == 0 || int(at) == len(content)
	}
	return utf8.RuneStart(content[at]) && content[at-1:at+1] != "\r\n"
}

// LineBreakAt is the ending of the line that holds an offset, else that of the
// line before, else "\n".
func LineBreakAt(content string, at model.Offset) string {
	found := strings.IndexAny(content[at:], "\r\n")
	if found >= 0 {
		found += int(at)
	} else if found = strings.LastIndexAny(content[:at], "\r\n"); found < 0 {
		return "\n"
	}
	if strings.HasPrefix(content[found:], "\r\n") || strings.HasSuffix(content[:found+1], "\r\n") {
		return "\r\n"
	}
	return content[found : found+1]
}

func withLineBreaks(s, ending string) string {
	return strings.NewReplacer("\r\n", ending, "\r", ending, "\n", ending).Replace(s)
}

// Apply returns content with the edits made.
func (l List) Apply(content string) string {
	var result strings.Builder
	var reached model.Offset
	for _, edit := range l {
		result.WriteString(content[reached:edit.Start])
		result.WriteString(edit.NewText)
		reached = edit.End
	}
	result.WriteString(content[reached:])
	return result.String()
}

// At is the edit that replaces the byte at an offset.
func (l List) At(at model.Offset) (model.TextEdit, bool) {
	i := sort.Search(len(l), func(i int) bool { return at < l[i].End })
	if i == len(l) || at < l[i].Start {
		return model.TextEdit{}, false
	}
	return l[i], true
}

// Forward is where the byte at an old offset lies after the edits. A byte that was
// replaced maps to the start of its replacement.
func (l List) Forward(at model.Offset) model.Offset {
	var shift model.Offset
	for _, edit := range l {
		if at < edit.End {
			return min(at, edit.Start) + shift
		}
		shift += model.Offset(len(edit.NewText)) - (edit.End - edit.Start)
	}
	return at + shift
}

// Backward is where the byte at a new offset came from. A byte of new text maps to
// the start of what it replaced.
func (l List) Backward(at model.Offset) model.Offset {
	for _, edit := range l {
		if at < edit.Start+model.Offset(len(edit.NewText)) {
			return min(at, edit.Start)
		}
		at -= model.Offset(len(edit.NewText)) - (edit.End - edit.Start)
	}
	return at
}

// Then is the effect on content of l and then next, whose ranges refer to l's result.
func (l List) Then(next List, content string) List {
	between := l.Apply(content)
	joined := slices.Clone(l)
	for _, edit := range next {
		start, end := l.Backward(edit.Start), l.Backward(edit.End)
		meetsEarlier := slices.ContainsFunc(l, func(e model.TextEdit) bool { return e.Start <= end && start <= e.End })
		if meetsEarlier {
			return List{{End: model.Offset(len(content)), NewText: next.Apply(between)}}
		}
		joined = append(joined, model.TextEdit{Start: start, End: end, NewText: edit.NewText})
	}
	slices.SortStableFunc(joined, func(a, b model.TextEdit) int { return cmp.Compare(a.Start, b.Start) })
	return joined
}
