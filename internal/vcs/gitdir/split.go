package gitdir

import (
	"encoding/binary"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"
)

// joinShared completes a split index, which holds only its differences from a shared one.
// The link names the shared index, and marks which of its entries are deleted and which replaced.
func (c *Checkout) joinShared(own []Entry, link []byte, idBytes int) ([]Entry, error) {
	if len(link) < idBytes {
		return nil, errIndexFormat
	}
	id := hex.EncodeToString(link[:idBytes])
	if strings.Trim(id, "0") == "" {
		return own, nil
	}
	shared, _, err := readIndexFile(filepath.Join(c.GitDir, "sharedindex."+id), idBytes)
	if err != nil {
		return nil, err
	}
	deleted, rest, err := readBitmap(link[idBytes:], len(shared))
	if err != nil {
		return nil, err
	}
	replaced, _, err := readBitmap(rest, len(shared))
	if err != nil {
		return nil, err
	}
	var joined []Entry
	for i, entry := range shared {
		if replaced[i] {
			if len(own) == 0 {
				return joined, errIndexFormat
			}
			own[0].Name = entry.Name // replacements come first, in order and without names
			entry, own = own[0], own[1:]
		}
		if !deleted[i] {
			joined = append(joined, entry)
		}
	}
	joined = append(joined, own...)
	slices.SortStableFunc(joined, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return joined, nil
}

// readBitmap reads the first bits of an EWAH bitmap. In it, a marker word gives a run of
// words whose bits are all alike, and the number of literal words that follow.
func readBitmap(data []byte, count int) (bits []bool, rest []byte, err error) {
	bits = make([]bool, count)
	if len(data) == 0 {
		return bits, nil, nil
	}
	const header, trailer = 8, 4
	if len(data) < header+trailer {
		return nil, nil, errIndexFormat
	}
	end := header + 8*int(binary.BigEndian.Uint32(data[4:]))
	if end+trailer > len(data) {
		return nil, nil, errIndexFormat
	}
	filled, literals := 0, uint64(0)
	for chunk := range slices.Chunk(data[header:end], 8) {
		word := binary.BigEndian.Uint64(chunk)
		if literals > 0 {
			for bit := range min(64, count-filled) {
				bits[filled] = word>>bit&1 == 1
				filled++
			}
			literals--
			continue
		}
		run := 64 * int(uint32(word>>1))
		for range min(run, count-filled) {
			bits[filled] = word&1 == 1
			filled++
		}
		literals = word >> 33
	}
	return bits, data[end+trailer:], nil
}
