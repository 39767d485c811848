package ignore

import (
	"bytes"
	"encoding/binary"
	"path/filepath"
	"regexp"
	"sync"

	"codeintel/internal/text"
)

const (
	maxIndexBytes = 512 << 20
	// maxPathBytes keeps entries that each repeat the one before from filling the memory.
	maxPathBytes = 4096
)

var sha256Repository = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)objectformat\s*=\s*sha256`) })

// readTracked lists, sorted, the paths in git's index file.
func (c *Checkout) readTracked() []string {
	data, _ := text.ReadBytes(filepath.Join(c.GitDir, "index"), maxIndexBytes)
	if config, _ := text.ReadBytes(filepath.Join(c.CommonDir, "config"), text.MaxFileBytes); sha256Repository().Match(config) {
		return indexPaths(data, 32)
	}
	return indexPaths(data, 20)
}

// indexPaths reads an index of version 2, 3 or 4. It stops at the first entry that it cannot read.
func indexPaths(data []byte, idBytes int) []string {
	if len(data) < 12 || string(data[:4]) != "DIRC" {
		return nil
	}
	flagsAt := 40 + idBytes // after the stat fields and the object id
	compressed, count := binary.BigEndian.Uint32(data[4:]) == 4, binary.BigEndian.Uint32(data[8:])
	var paths []string
	previous := ""
	for data = data[12:]; count > 0 && len(data) > flagsAt+4; count-- {
		at, shared := flagsAt+2, ""
		if data[flagsAt]&0x40 != 0 { // extended flags follow
			at += 2
		}
		if compressed {
			dropped := int(data[at] & 0x7f)
			for ; data[at]&0x80 != 0 && at+1 < len(data); at++ {
				dropped = (dropped+1)<<7 | int(data[at+1]&0x7f)
			}
			if at++; dropped < 0 || dropped > len(previous) {
				break
			}
			shared = previous[:len(previous)-dropped]
		}
		length := bytes.IndexByte(data[at:], 0)
		if length < 0 || len(shared)+length > maxPathBytes {
			break
		}
		previous = shared + string(data[at:at+length])
		paths = append(paths, previous)
		end := at + length + 1
		if !compressed {
			end = (end + 7) &^ 7
		}
		data = data[min(end, len(data)):]
	}
	return paths
}
