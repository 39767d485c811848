package vcs

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"codeintel/internal/text"
)

// Holds reports whether the file has a blob's content, line endings aside.
func Holds(path, id string) bool {
	content, err := text.ReadBytes(path, outputLimit)
	return err == nil && Matches(content, id)
}

// Matches reports whether content is a blob's, line endings aside.
func Matches(content []byte, id string) bool {
	return blobID(content, len(id)) == id || blobID(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), len(id)) == id
}

func blobID(content []byte, digits int) string {
	hash := sha1.New()
	if digits == 2*sha256.Size {
		hash = sha256.New()
	}
	_, _ = fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil))
}
