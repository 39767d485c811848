package notebook

import (
	"iter"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"
)

// copied is a run of the script that has the length of its place in a cell. The rest of a script is ours.
type copied struct {
	start, end int // in the script
	cell, from int // the cell's index, and the offset in its source
}

// writer builds a script, one cell at a time.
type writer struct {
	out    strings.Builder
	copies []copied
	cell   int
	// source is the cell's, with a final line break.
	source string
	// open is what the cell's code has left open so far, if anything.
	open Opening
}

func (w *writer) add(text string) { w.out.WriteString(text) }

func (w *writer) copy(start, end int) { w.copyAs(start, w.source[start:end]) }

// copyAs writes text in place of as many bytes of the source.
func (w *writer) copyAs(from int, text string) {
	start := w.out.Len()
	w.add(text)
	if n := len(w.copies); n > 0 {
		last := &w.copies[n-1]
		if last.cell == w.cell && last.end == start && last.from+last.end-last.start == from {
			last.end = w.out.Len()
			return
		}
	}
	w.copies = append(w.copies, copied{start, w.out.Len(), w.cell, from})
}

// line is a line of a cell: its text ends at end, and its line break at next.
type line struct{ start, end, next int }

func (w *writer) text(l line) string { return w.source[l.start:l.end] }

// lines yields those of the source from an offset on.
func (w *writer) lines(start int) iter.Seq[line] {
	return func(yield func(line) bool) {
		for start < len(w.source) {
			end := start + strings.IndexAny(w.source[start:], "\r\n")
			next := end + 1
			if strings.HasPrefix(w.source[end:], "\r\n") {
				next++
			}
			if !yield(line{start, end, next}) {
				return
			}
			start = next
		}
	}
}

func closed(source string) string {
	if source == "" || strings.HasSuffix(source, "\n") {
		return source
	}
	return source + "\n"
}

// writeScript opens each code cell but the first with a statement, so that no block, decorator,
// bracket or comment reaches from one cell into the next.
func (n *Notebook) writeScript() {
	w := &writer{}
	for i := range n.Cells {
		cell := &n.Cells[i]
		w.cell, w.source, w.open = i, closed(cell.Source), Opening{}
		isPython := cell.isCode && n.Kernel == ""
		opening := headerOf(w.source)
		heading := "# %% " + strconv.Itoa(i+1) + "\n"
		switch {
		case isPython && opening.indentation != "":
			w.add("if True:  " + heading) // IPython takes such a cell's indentation off
		case i == 0:
		case isPython:
			w.add("pass  " + heading)
		default:
			w.add(heading)
		}
		cell.Start = w.out.Len()
		switch {
		case isPython:
			w.python(opening)
		case cell.isCode:
			w.copy(0, len(w.source))
		default:
			w.comments(0, inert)
		}
		cell.End = w.out.Len()
		if w.open.Text != "" {
			n.Unclosed = append(n.Unclosed, w.open)
			w.add(strings.Trim(w.open.Text, `\`) + "\n") // so that the next cell is read as it would run
		}
	}
	n.Script, n.copies = w.out.String(), w.copies
}

// The marks that make a comment of a line. Neither can begin a directive to a checker.
const (
	inert = "#| "
	// live marks a line that may use or define Python's names.
	live = "#% "
)

// comments writes the rest of the cell as comments, without the images that are pasted into it.
func (w *writer) comments(start int, mark string) {
	for l := range w.lines(start) {
		w.add(mark)
		before, _, _ := strings.Cut(w.text(l), ";base64,")
		w.copy(l.start, l.start+len(before))
		w.copy(l.end, l.next)
	}
}

// copyAt finds the run that holds the bytes from start up to end.
func (n *Notebook) copyAt(start, end int) (copied, bool) {
	i := sort.Search(len(n.copies), func(i int) bool { return end <= n.copies[i].end })
	if i == len(n.copies) || start < n.copies[i].start {
		return copied{}, false
	}
	return n.copies[i], true
}

// IsCode reports whether a byte of the script is one that the author typed into a code cell.
func (n *Notebook) IsCode(at int) bool {
	run, found := n.copyAt(at, at+1)
	return found && n.Cells[run.cell].isCode
}

// CellAt is the index of the cell that holds a byte of the script, or whose heading does.
// It is -1 if there are no cells.
func (n *Notebook) CellAt(at int) int {
	return min(sort.Search(len(n.Cells), func(i int) bool { return at < n.Cells[i].End }), len(n.Cells)-1)
}

// TypedAround splits the line of a cell at a byte of the script. One of our own goes to the next that the author
// typed. It reports false for a cell's heading.
func (n *Notebook) TypedAround(at int) (before, after string, isTyped bool) {
	i := sort.Search(len(n.copies), func(i int) bool { return at < n.copies[i].end })
	if i == len(n.copies) || at < n.Cells[n.copies[i].cell].Start {
		return "", "", false
	}
	run := n.copies[i]
	source := closed(n.Cells[run.cell].Source)
	if source == "" {
		return "", "", false
	}
	offset := min(run.from+max(at-run.start, 0), len(source)-1)
	for !utf8.RuneStart(source[offset]) {
		offset--
	}
	before, after = source[:offset], source[offset:]
	return before[strings.LastIndexAny(before, "\r\n")+1:], after[:strings.IndexAny(after, "\r\n")], true
}

// StoredAt finds a byte of the script in the file. One of our own goes to the next that the author typed.
func (n *Notebook) StoredAt(at int) int {
	i := sort.Search(len(n.copies), func(i int) bool { return at < n.copies[i].end })
	if len(n.copies) == 0 {
		return 0
	}
	run := n.copies[min(i, len(n.copies)-1)]
	cell := n.Cells[run.cell]
	return cell.strings.place(min(run.from+max(at-run.start, 0), len(cell.Source)), true)
}
