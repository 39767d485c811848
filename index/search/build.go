package search

import (
	"bytes"
	"slices"
	"strings"

	"codeintel/internal/facts"
)

// How much one occurrence counts, in halves.
const (
	importWeight = 1
	codeWeight   = 2
)

// Builder makes Documents. It keeps caches, and is not safe for concurrent use.
type Builder struct {
	vocabulary
	weights  map[term]byte // of the chunk in hand
	postings []uint64      // term, chunk and weight, in that order from the top
}

// Build indexes content. File is nil for text without a parser.
func (b *Builder) Build(content []byte, file *facts.File) Document {
	lines := Lines(content)
	if file == nil {
		file = guessOutline(lines)
	}
	chunks := chunksOf(lines, file)
	chunks = chunks[:min(len(chunks), maxChunks)]
	if b.weights == nil {
		b.weights = map[term]byte{}
	}
	b.postings = b.postings[:0]
	defined, imports := definitionsByChunk(chunks, file), importLines(file)
	var table, names []byte
	total := 0
	for i, chunk := range chunks {
		clear(b.weights)
		length := 0
		for line := chunk.Line; line <= chunk.EndLine; line++ {
			weight := byte(codeWeight)
			if imports[line] {
				weight = importWeight
			}
			identifiers(lines[line-1], func(identifier []byte) {
				for _, t := range b.terms(identifier) {
					b.weights[t] = min(b.weights[t]+weight, frequencyMask)
					length++
				}
			})
		}
		nameWords := b.markName(chunk.Name)
		for _, d := range defined[i] {
			for _, t := range []term{definedTerm(d.Name), spelledTerm(d.Name)} {
				b.weights[t] = max(b.weights[t], prominence(d))
			}
		}
		for t, weight := range b.weights {
			b.postings = append(b.postings, uint64(t)<<32|uint64(i)<<8|uint64(weight))
		}
		total += length
		names = append(names, chunk.Name...)
		table = little.AppendUint32(table, uint32(chunk.Line))
		table = append(table, byte(chunk.EndLine-chunk.Line), byte(min(nameWords, 255)))
		table = little.AppendUint32(little.AppendUint16(table, uint16(min(length, 1<<16-1))), uint32(len(names)))
	}
	flags := 0
	if generated(content) {
		flags = flagGenerated
	}
	return b.pack(len(chunks), total, flags, append(table, names...))
}

// markName marks the terms of a name path, and counts the words of its last name.
func (b *Builder) markName(path string) (words int) {
	cut := strings.LastIndexByte(path, '/') + 1
	identifiers([]byte(path[:cut]), func(identifier []byte) {
		for _, t := range b.terms(identifier) {
			b.weights[t] |= inOwner
		}
	})
	identifiers([]byte(path[cut:]), func(identifier []byte) {
		terms := b.terms(identifier)
		for _, t := range terms {
			b.weights[t] |= inName
		}
		words += max(len(terms)-1, 1)
	})
	return words
}

const maxProminence = 10

// prominence says how likely it is that whoever asks for a name means this definition.
func prominence(d *facts.Def) byte {
	switch {
	case d.Flags&(facts.Local|facts.Implicit) != 0, d.Kind == facts.Field:
		return 3
	case d.Kind.IsType():
		return maxProminence
	case d.Flags&facts.Bodiless != 0, d.Kind == facts.Extension:
		return 5
	case d.Kind == facts.Function:
		return 9
	}
	return 7
}

func definitionsByChunk(chunks []Chunk, file *facts.File) map[int][]*facts.Def {
	defined := map[int][]*facts.Def{}
	for id := range file.Defs {
		d := &file.Defs[id]
		i, _ := slices.BinarySearchFunc(chunks, int(d.NameLine), func(c Chunk, line int) int {
			return c.EndLine - line
		})
		if d.Kind != facts.Test {
			defined[i] = append(defined[i], d)
		}
	}
	return defined
}

func importLines(file *facts.File) map[int]bool {
	lines := map[int]bool{}
	for _, imported := range file.Imports {
		lines[int(imported.Line)] = true
	}
	return lines
}

// generated looks for the notice that code generators put at the top.
func generated(content []byte) bool {
	head := bytes.ToLower(content[:min(len(content), 600)])
	return bytes.Contains(head, []byte("@generated")) ||
		bytes.Contains(head, []byte("generated")) && bytes.Contains(head, []byte("do not edit"))
}

func (b *Builder) pack(chunks, length, flags int, tail []byte) Document {
	slices.Sort(b.postings)
	wide := chunks > 1<<8 || len(b.postings) >= 1<<16
	if wide {
		flags |= flagWide
	}
	var terms, offsets []byte
	postings := make([]byte, 0, 3*len(b.postings))
	offset := func(n int) {
		offsets = little.AppendUint16(offsets, uint16(n))
		if wide {
			offsets = little.AppendUint16(offsets, uint16(n>>16))
		}
	}
	for i, p := range b.postings {
		if i == 0 || p>>32 != b.postings[i-1]>>32 {
			terms = little.AppendUint32(terms, uint32(p>>32))
			offset(i)
		}
		postings = append(postings, byte(p>>8))
		if wide {
			postings = append(postings, byte(p>>16))
		}
		postings = append(postings, byte(p))
	}
	offset(len(b.postings))
	var header []byte
	for _, n := range []int{chunks, len(terms) / 4, length, flags} {
		header = little.AppendUint32(header, uint32(n))
	}
	return slices.Concat(header, terms, offsets, postings, tail)
}
