// Package memo remembers a few numbers for each of the words seen most recently.
// A word and its numbers share one cache line, and a new word simply takes the
// place of an old one, so a table neither grows nor allocates.
package memo

import "hash/maphash"

// Table is for one goroutine.
type Table[T ~int32 | ~uint32] []slot[T]

type slot[T any] struct {
	length, count uint8
	word          [30]byte
	values        [8]T
}

var seed = maphash.MakeSeed()

// New makes a table of 1<<bits slots.
func New[T ~int32 | ~uint32](bits int) Table[T] { return make(Table[T], 1<<bits) }

// Get returns what compute gives for a word that is not empty. The result lasts until the next call.
func (t Table[T]) Get(word []byte, compute func([]byte) []T) []T {
	s := &t[maphash.Bytes(seed, word)&uint64(len(t)-1)]
	if string(s.word[:s.length]) == string(word) {
		return s.values[:s.count]
	}
	values := compute(word)
	if len(word) <= len(s.word) && len(values) <= len(s.values) {
		s.length, s.count = uint8(copy(s.word[:], word)), uint8(copy(s.values[:], values))
	}
	return values
}
