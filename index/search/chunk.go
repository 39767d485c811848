package search

import (
	"bytes"

	"codeintel/internal/facts"
	"codeintel/internal/text"
)

const (
	maxChunkLines = 60 // a longer definition is cut
	maxLooseLines = 30 // of text between definitions, or in a file without any
	maxWholeLines = 20 // a longer type is cut into its members
)

// Chunk is a run of lines, from 1 and inclusive, and the definition that it is part of.
type Chunk struct {
	Line, EndLine int
	Name          string
}

// Lines splits content as an editor does, leaving out the endings and a byte order mark.
func Lines(content []byte) [][]byte {
	content = bytes.TrimPrefix(content, []byte(text.BOM))
	lines := make([][]byte, 0, bytes.Count(content, []byte("\n"))+1)
	for line := range bytes.Lines(content) {
		line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
		for more := true; more; {
			var first []byte
			first, line, more = bytes.Cut(line, []byte("\r"))
			lines = append(lines, first)
		}
	}
	return lines
}

type chunker struct {
	lines    [][]byte
	file     *facts.File
	children map[facts.DefID][]facts.DefID
	chunks   []Chunk
}

// chunksOf covers every line that says anything, once and in order.
func chunksOf(lines [][]byte, file *facts.File) []Chunk {
	c := chunker{lines: lines, file: file, children: map[facts.DefID][]facts.DefID{}}
	for id := range file.Defs {
		// One-line members and small values stay with their neighbours.
		d := &file.Defs[id]
		small := d.Kind.IsValue() && d.EndLine-d.Line < 5 || d.Parent != facts.TopLevel && d.EndLine == d.Line
		if d.Flags&facts.Implicit == 0 && !small {
			c.children[d.Parent] = append(c.children[d.Parent], facts.DefID(id))
		}
	}
	c.cover(facts.TopLevel, "", 1, len(lines), maxLooseLines)
	return c.chunks
}

// cover chunks the lines of a definition: its members, and the text between them.
func (c *chunker) cover(parent facts.DefID, name string, first, last, size int) {
	for _, id := range c.children[parent] {
		d := &c.file.Defs[id]
		from, to := max(int(d.Line), first), min(int(d.EndLine), last)
		if from > to {
			continue
		}
		c.windows(name, first, from-1, size)
		if length := to - from + 1; length > maxChunkLines || length > maxWholeLines && !d.Kind.IsCallable() {
			c.cover(id, c.file.NamePath(id), from, to, maxChunkLines)
		} else {
			c.windows(c.file.NamePath(id), from, to, maxChunkLines)
		}
		first = to + 1
	}
	c.windows(name, first, last, size)
}

// windows cuts lines into even runs of at most size, at a blank line where one is near.
func (c *chunker) windows(name string, first, last, size int) {
	for {
		for first <= last && (!c.says(first) || c.blank(first)) {
			first++
		}
		if first > last {
			return
		}
		end := last
		if left := last - first + 1; left > size {
			even := left / ((left + size - 1) / size)
			end = first + even - 1
			for line := end; line > end-even/3; line-- {
				if c.blank(line) {
					end = line
					break
				}
			}
		}
		next := end + 1
		for c.blank(end) {
			end--
		}
		c.chunks = append(c.chunks, Chunk{Line: first, EndLine: end, Name: name})
		first = next
	}
}

func (c *chunker) blank(line int) bool { return len(bytes.TrimSpace(c.lines[line-1])) == 0 }

// says reports whether a line holds more than the closing of a block.
func (c *chunker) says(line int) bool { return len(bytes.Trim(c.lines[line-1], " \t})];,")) > 0 }
