package main

import (
	"codeintel/internal/model"
	"codeintel/internal/text"
)

// storedPlaces holds the notebooks that have findings, by path. SARIF knows only the lines of the file itself.
type storedPlaces map[string]struct{ script, file *text.Text }

// of moves a finding in a cell to its place in the file, and names the cell in its message.
func (s storedPlaces) of(d model.Diagnostic) model.Diagnostic {
	if d.Cell == 0 {
		return d
	}
	notebook, read := s[d.Path]
	if !read {
		notebook.script, _ = text.Read(d.Path) // the message has the place in any case
		notebook.file = notebook.script.File()
		s[d.Path] = notebook
	}
	stored := func(p model.Position) model.Offset {
		p, _ = notebook.script.PositionIn(d.Cell, p)
		at, _ := notebook.script.Offset(p)
		return notebook.script.StoredAt(at)
	}
	d.Message = d.LineColumn() + ": " + d.Message
	if notebook.script != nil {
		d.Location = notebook.file.Location(d.Path, stored(d.Start()), stored(d.End()))
	}
	return d
}
