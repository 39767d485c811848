// Package search ranks chunks of files against a query. A file's Document is made
// from its content alone, and no statistic of the whole project is kept: each
// query derives them. So replacing one document gives exactly a fresh index.
package search

import (
	"encoding/binary"
	"math/bits"
)

// Version changes whenever the same content would give another Document or other vectors.
const Version = 2

// Document is a file's own inverted index, used in place as it is stored.
// All numbers are little-endian:
//
//	header    chunks, terms, total length and flags, 4 bytes each
//	terms     4 bytes each, ascending
//	offsets   where each term's postings start, and the last end: 2 bytes, 4 if wide
//	postings  a chunk (1 byte, 2 if wide) and its weight byte
//	chunks    first line (4), further lines (1), words in its name (1), length (2), end of its name (4)
//	names     the chunks' names, end to end
type Document []byte

const (
	headerBytes = 16
	chunkBytes  = 12
	maxChunks   = 1 << 16

	flagWide      = 1
	flagGenerated = 2

	// A weight byte holds the term's frequency, in halves, and two marks.
	frequencyMask = 0x3f
	inOwner       = 0x40 // in the name of the type around the chunk
	inName        = 0x80 // in the name of the chunk's own definition
)

var little = binary.LittleEndian

func (d Document) field(i int) int { return int(little.Uint32(d[4*i:])) }

// Chunks counts the document's chunks.
func (d Document) Chunks() int { return d.field(0) }
func (d Document) terms() int  { return d.field(1) }
func (d Document) length() int { return d.field(2) }
func (d Document) wide() int   { return d.field(3) & flagWide }

// posting is where the postings of term number i start.
func (d Document) posting(i int) int {
	terms := d.terms()
	offsets := headerBytes + 4*terms
	if d.wide() != 0 {
		return offsets + 4*(terms+1) + 3*int(little.Uint32(d[offsets+4*i:]))
	}
	return offsets + 2*(terms+1) + 2*int(little.Uint16(d[offsets+2*i:]))
}

// postings finds a term's. Hashes are spread evenly, so its value says where to look.
func (d Document) postings(t term) []byte {
	count := d.terms()
	if count == 0 {
		return nil
	}
	at := func(i int) term { return term(little.Uint32(d[headerBytes+4*i:])) }
	guess, _ := bits.Mul32(uint32(t), uint32(count))
	i := int(guess)
	for i > 0 && at(i) > t {
		i--
	}
	for i < count-1 && at(i) < t {
		i++
	}
	if at(i) != t {
		return nil
	}
	return d[d.posting(i):d.posting(i+1)]
}

// each visits postings in the order of their chunks.
func (d Document) each(postings []byte, visit func(chunk int, weight byte)) {
	if d.wide() != 0 {
		for ; len(postings) >= 3; postings = postings[3:] {
			visit(int(little.Uint16(postings)), postings[2])
		}
		return
	}
	for ; len(postings) >= 2; postings = postings[2:] {
		visit(int(postings[0]), postings[1])
	}
}

// chunkTable is the end of a Document, from its chunks on.
type chunkTable []byte

func (d Document) table() chunkTable { return chunkTable(d[d.posting(d.terms()):]) }

func (t chunkTable) nameWords(i int) int { return int(t[chunkBytes*i+5]) }
func (t chunkTable) length(i int) int    { return int(little.Uint16(t[chunkBytes*i+6:])) }

// Chunk returns chunk number i.
func (d Document) Chunk(i int) Chunk {
	table := d.table()
	row, start := table[chunkBytes*i:], 0
	if i > 0 {
		start = int(little.Uint32(table[chunkBytes*i-4:]))
	}
	line := int(little.Uint32(row))
	name := table[chunkBytes*d.Chunks():][start:little.Uint32(row[8:])]
	return Chunk{Line: line, EndLine: line + int(row[4]), Name: string(name)}
}
