// Package notebook reads a Jupyter notebook as one script, and writes edits of that script back.
// A script holds nothing of outputs, attachments or metadata. An edit changes only the bytes of
// the characters that it replaces, and is refused unless the result reads back as the edited script.
// The package does no I/O.
package notebook

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
)

// Named reports whether a path is a notebook's.
func Named(path string) bool { return strings.EqualFold(filepath.Ext(path), ".ipynb") }

// Cell is one cell of any type.
type Cell struct {
	// ID is empty in a notebook older than nbformat 4.5.
	ID string
	// Source is its text as the author typed it.
	Source string
	// Tags are those of its metadata.
	Tags []string
	// Start and End are the bytes of the script that stand for Source, line for line.
	Start, End int

	isCode  bool
	strings source
}

// Notebook is a file with its script. It never changes.
type Notebook struct {
	// Stored is the file's exact bytes.
	Stored string
	// Kernel names the language of the code if that is not Python. The script then only lists the cells.
	Kernel string
	Script string
	Cells  []Cell
	// Unclosed lists what cells leave open.
	Unclosed []Opening

	copies []copied
}

// Opening is a triple quote, or a backslash, that its cell does not follow up. Each cell runs alone, so that is
// a syntax error, whatever the next one holds.
type Opening struct {
	// At is its offset in the script.
	At   int
	Text string
}

// Parse reads a notebook of nbformat 3 or 4. An error completes the sentence "the file …".
func Parse(stored string) (*Notebook, error) {
	n := &Notebook{Stored: stored}
	if strings.Trim(stored, bom+" \t\r\n") == "" {
		return n, nil // as editors create it
	}
	top, err := parseJSON(stored)
	if err != nil {
		return nil, err
	}
	cells, isOld := top.field("cells").items, false
	if !top.field("cells").isList() {
		if !top.field("worksheets").isList() {
			return nil, errors.New("has no list of cells, so it is no notebook; correct it, or give it another suffix")
		}
		isOld = true
		for _, sheet := range top.field("worksheets").items {
			cells = append(cells, sheet.field("cells").items...)
		}
	}
	language := languageOf(top.field("metadata"))
	for _, cell := range cells {
		read, err := readCell(cell, isOld)
		if err != nil {
			return nil, err
		}
		n.Cells = append(n.Cells, read)
		language = cmp.Or(language, cell.field("language").text())
	}
	if !isPython(language) {
		n.Kernel = language
	}
	n.writeScript()
	return n, nil
}

func readCell(cell value, isOld bool) (Cell, error) {
	text := cell.field("source")
	if input := cell.field("input"); input.raw != "" {
		text = input
	}
	parts, isText := readSource(text, isOld)
	if !isText || !cell.isObject() {
		return Cell{}, errors.New("has a cell whose source is not text; correct its JSON")
	}
	// An editor may run one cell in another language, such as SQL.
	language := cell.field("metadata").field("vscode").field("languageId").text()
	isCode := cmp.Or(cell.field("cell_type").text(), "code") == "code" && isPython(language)
	read := Cell{ID: cell.field("id").text(), Source: parts.text(), isCode: isCode, strings: parts}
	for _, tag := range cell.field("metadata").field("tags").items {
		read.Tags = append(read.Tags, tag.text())
	}
	return read, nil
}

func languageOf(metadata value) string {
	kernel := metadata.field("kernelspec")
	byName := ""
	if name := kernel.field("name").text(); name == "ir" || strings.HasPrefix(name, "julia") {
		byName = name
	}
	return cmp.Or(
		kernel.field("language").text(), byName,
		metadata.field("language_info").field("name").text(), metadata.field("language").text(),
	)
}

// isPython also holds if nothing names a language.
func isPython(language string) bool {
	language = strings.ToLower(language)
	return language == "" || strings.Contains(language, "python") || strings.Contains(language, "pyspark")
}
