package follow

import (
	"hash/crc32"
	"time"

	"codeintel/internal/stamp"
	"codeintel/internal/text"
)

// file is what is known of one file. The zero value is an absent one.
type file struct {
	stamp stamp.Stamp
	// A file seen just after a write may be written again under the same stamp, so
	// its content is compared too.
	recent bool
	sum    uint32
}

func look(path string) file {
	seen := file{stamp: stamp.Of(path)}
	if seen.exists() && !seen.stamp.Settled() {
		seen.recent = true
		seen.sum = checksum(path)
	}
	return seen
}

func (f file) exists() bool { return f.stamp != stamp.Stamp{} }

func (f file) differs(path string, now file) bool {
	return f.stamp != now.stamp || f.recent && f.sum != checksum(path)
}

func checksum(path string) uint32 {
	content, _ := text.ReadBytes(path, text.MaxFileBytes) // an unreadable file compares by its stamp
	return crc32.ChecksumIEEE(content)
}

func writtenAfter(s stamp.Stamp, since time.Time) bool { return s.Changed > since.UnixNano() }
