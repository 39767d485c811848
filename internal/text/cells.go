package text

import (
	"errors"
	"sort"
	"strings"
	"unicode/utf16"

	"codeintel/internal/model"
	"codeintel/internal/notebook"
)

// A file that keeps its code in cells has that code as its Text: one script, on which every feature
// works as on any source. Only whoever reads or writes the disk, or speaks to a caller, needs what is here.

// MaxNotebookBytes is the largest file of cells that is read. Its script is held to MaxFileBytes.
const MaxNotebookBytes = 64 << 20

// HasCells reports whether a file of this name keeps its code in cells.
func HasCells(path string) bool { return notebook.Named(path) }

// MaxBytes is the largest size at which a source file of this name is read.
func MaxBytes(path string) int64 {
	if HasCells(path) {
		return MaxNotebookBytes
	}
	return MaxFileBytes
}

// foreignCellsError is the failure to read cells in a language that no server is shown.
type foreignCellsError struct {
	error
	cells *Text
}

func (e *foreignCellsError) Unwrap() error { return e.error }

// ForSearch is Read for a file of cells that is only searched. Lossy says why it could not be checked.
func ForSearch(path string) (content *Text, lossy, err error) {
	content, err = Read(path)
	if foreign := new(foreignCellsError); errors.As(err, &foreign) {
		return foreign.cells, foreign.error, nil
	}
	return content, nil, err
}

func decodeCells(path, content string) (*Text, error) {
	n, err := notebook.Parse(content)
	switch {
	case err != nil:
		return nil, model.Problemf(model.Unreadable, "%s %v", path, err)
	case len(n.Script) > MaxFileBytes:
		return nil, model.Problemf(model.TooLarge,
			"the cells of %s have %d bytes, over the limit of %d; split it", path, len(n.Script), MaxFileBytes)
	case n.Kernel != "":
		return nil, &foreignCellsError{cells: ofCells(n), error: model.Problemf(model.Unsupported,
			"%s is a notebook in %.40q, and only Python's are read; look at its cells yourself", path, n.Kernel)}
	}
	return ofCells(n), nil
}

func ofCells(n *notebook.Notebook) *Text {
	t := New(n.Script)
	t.cells = n
	return t
}

// Stored returns the file's exact bytes.
func (t *Text) Stored() string {
	if t.cells == nil {
		return t.content
	}
	return t.cells.Stored
}

// File returns the file's exact bytes as a text.
func (t *Text) File() *Text {
	if t == nil || t.cells == nil {
		return t
	}
	return New(t.cells.Stored)
}

// Cells lists the file's cells, if it has any. Callers must not change them.
func (t *Text) Cells() []notebook.Cell {
	if t == nil || t.cells == nil {
		return nil
	}
	return t.cells.Cells
}

// Unclosed lists what the file's cells leave open.
func (t *Text) Unclosed() []notebook.Opening {
	if t.cells == nil {
		return nil
	}
	return t.cells.Unclosed
}

// IsCode reports whether a byte is one that an author typed as code, and not what joins or quotes cells.
func (t *Text) IsCode(at model.Offset) bool { return t.cells == nil || t.cells.IsCode(int(at)) }

// StoredAt finds a byte among those of File.
func (t *Text) StoredAt(at model.Offset) model.Offset {
	if t.cells == nil {
		return at
	}
	return model.Offset(t.cells.StoredAt(int(at)))
}

// EditCells returns a file of cells with edits of its script, which are in order and do not overlap.
func (t *Text) EditCells(edits []model.TextEdit) (*Text, error) {
	changes := make([]notebook.Edit, len(edits))
	for i, e := range edits {
		changes[i] = notebook.Edit{Start: int(e.Start), End: int(e.End), Text: e.NewText}
	}
	edited, err := t.cells.Edited(changes)
	if err != nil {
		return nil, err
	}
	return ofCells(edited), nil
}

// CellAt is the cell that holds a line. It is the zero value in a file without cells.
func (t *Text) CellAt(line int) model.InCell {
	if t == nil || len(t.Cells()) == 0 {
		return model.InCell{}
	}
	start, _ := t.FromWire(Wire{Line: max(line-1, 0)}, Dialect{})
	i := t.cells.CellAt(int(start))
	cell := t.cells.Cells[i]
	return model.InCell{Cell: i + 1, CellID: cell.ID, LinesAbove: t.Position(model.Offset(cell.Start)).Line - 1}
}

// typedColumn is the column in its cell of a byte of the script.
func (t *Text) typedColumn(at model.Offset) int {
	before, _, isTyped := t.cells.TypedAround(int(at))
	if !isTyped {
		return t.Position(at).Column
	}
	return 1 + len(utf16.Encode([]rune(before)))
}

// typedLine is the zero value if the script has the line of start as it was typed.
func (t *Text) typedLine(start, end model.Offset) model.TypedLine {
	from := t.Position(start)
	before, after, isTyped := t.cells.TypedAround(int(start))
	if !isTyped || before+after == t.Line(from.Line) {
		return model.TypedLine{}
	}
	line, _, _ := strings.Cut(before+after, ";base64,")
	return model.TypedLine{
		Text: line, Shift: t.typedColumn(start) - from.Column, EndShift: t.typedColumn(end) - t.Position(end).Column,
	}
}

// PositionIn finds the place that a caller means. Where there are cells, its line counts within one,
// and its column as that line was typed.
func (t *Text) PositionIn(cell int, given model.Position) (model.Position, error) {
	line, err := t.LineIn(cell, given.Line)
	return model.Position{Line: line, Column: t.columnIn(line, given.Column)}, err
}

func (t *Text) columnIn(line, column int) int {
	if len(t.Cells()) == 0 || line < 1 || line > t.LineCount() || column < 1 {
		return column
	}
	start, end := t.lineBounds(line-1, Dialect{})
	if t.typedLine(model.Offset(start), model.Offset(end)).Text == "" {
		return column
	}
	// Our own bytes have the column of the next that was typed, so the last of them all is that one.
	past := sort.Search(end-start+1, func(i int) bool { return t.typedColumn(model.Offset(start+i)) > column })
	return t.Position(model.Offset(start + max(past-1, 0))).Column
}

// LineName is a line as callers see it: "12", or "cell 3:2".
func (t *Text) LineName(line int) string {
	return model.Location{Line: line, InCell: t.CellAt(line)}.LineName()
}

// Label is "path:line" for an offset, given the file's name as the reader should see it.
func (t *Text) Label(name string, at model.Offset) string {
	return name + ":" + t.LineName(t.Position(at).Line)
}

// LineIn finds the line that a caller means. Where there are cells, it counts within one.
func (t *Text) LineIn(cell, line int) (int, error) {
	switch {
	case t.cells == nil && cell > 0:
		return 0, model.Problemf(model.BadPosition, "only a notebook has cells; leave cell out")
	case t.cells == nil:
		return line, nil
	case cell == 0:
		return 0, model.Problemf(model.BadPosition,
			"a line of a notebook counts within its cell; give cell too, as in PATH:cell 3:2%s", t.hintFor(line))
	case cell > len(t.cells.Cells):
		return 0, model.Problemf(model.BadPosition,
			"cell %d is outside the notebook, which has %d; cells of every type count, from 1",
			cell, len(t.cells.Cells))
	}
	held := t.cells.Cells[cell-1]
	first, next := t.Position(model.Offset(held.Start)).Line, t.Position(model.Offset(held.End)).Line
	if line > next-first {
		return 0, model.Problemf(model.BadPosition,
			"line %d is outside cell %d, which has %d; cells of every type count, from 1", line, cell, next-first)
	}
	return first + line - 1, nil
}

// hintFor says which cell has a line of the file itself, as a text search would give it.
func (t *Text) hintFor(fileLine int) string {
	file := t.File()
	for line, start := range t.starts[standardLines]() {
		if t.cells.IsCode(start) && file.Position(t.StoredAt(model.Offset(start))).Line == fileLine {
			return " (that line of the file is " + t.LineName(line+1) + ")"
		}
	}
	return ""
}

// standInSuffix makes a name by which a server takes a script for a source file.
const standInSuffix = ".cells.py"

// ServerPath is the path under which a server is shown a file's text. No file need be there.
func ServerPath(path string) string {
	if HasCells(path) {
		return path + standInSuffix
	}
	return path
}

// FromServerPath undoes ServerPath.
func FromServerPath(path string) string {
	if file := strings.TrimSuffix(path, standInSuffix); HasCells(file) {
		return file
	}
	return path
}
