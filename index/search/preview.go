package search

import (
	"bytes"
	"slices"
	"strings"
)

// Previewer picks the lines that show why a chunk was found. It is not safe for concurrent use.
type Previewer struct {
	vocabulary
	wanted map[term]bool
}

// NewPreviewer prepares for the hits of one query.
func NewPreviewer(text string) *Previewer {
	p := &Previewer{wanted: map[term]bool{}}
	var q *query
	if IsReport(text) {
		q = parseReport(text).words()
	} else {
		q = parseQuery(text)
	}
	for _, t := range q.terms {
		p.wanted[t.term] = true
	}
	return p
}

// Best returns the numbers of at most count lines, in order: the one that names
// the chunk's definition, and those that add most words of the query.
func (p *Previewer) Best(lines [][]byte, chunk Chunk, count int) []int {
	name := []byte(chunk.Name[strings.LastIndexByte(chunk.Name, '/')+1:])
	matches := make([][]term, chunk.EndLine-chunk.Line+1)
	next := -1
	for i := range matches {
		line := lines[chunk.Line+i-1]
		identifiers(line, func(identifier []byte) {
			if next < 0 && bytes.Equal(identifier, name) && !annotation(line) {
				next = i
			}
			for _, t := range p.terms(identifier) {
				if p.wanted[t] && !slices.Contains(matches[i], t) {
					matches[i] = append(matches[i], t)
				}
			}
		})
	}
	var best []int
	for len(best) < count {
		if next < 0 {
			for i := range matches {
				if len(matches[i]) > 0 && (next < 0 || len(matches[i]) > len(matches[next])) {
					next = i
				}
			}
		}
		if next < 0 {
			break
		}
		covered := slices.Clone(matches[next])
		for i := range matches {
			matches[i] = slices.DeleteFunc(matches[i], func(t term) bool { return slices.Contains(covered, t) })
		}
		best, next = append(best, chunk.Line+next), -1
	}
	if len(best) == 0 {
		return []int{chunk.Line}
	}
	slices.Sort(best)
	return best
}

// annotation reports whether a line starts like a comment or a decorator.
func annotation(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) > 0 && strings.IndexByte("/*#@", line[0]) >= 0
}
