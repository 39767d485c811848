package clients

import (
	"errors"
	"strings"

	"codeintel/internal/text"
)

const ownHeading = " `codeintel setup` wrote this, and updates or removes it unless it has been edited: "

// seal goes with a text that we write, so that any release can tell whether the user has edited it.
// Spacing does not count, since git and editors change that.
func seal(body string) string { return digest(strings.Join(strings.Fields(body), ""))[:8] }

// ownFile is wholly ours. Its first line is a comment that holds the seal.
func ownFile(path, what, commentMark, body string) file {
	heading := commentMark + ownHeading
	intactSeal := func(content string) string {
		first, rest, _ := strings.Cut(strings.TrimPrefix(content, text.BOM), "\n")
		if strings.TrimSpace(first) != heading+seal(rest) {
			return ""
		}
		return seal(rest)
	}
	remove := func(content string) (edited, error) {
		if content != "" && intactSeal(content) == "" {
			return edited{}, errors.New("it is not as setup wrote it; delete it to start afresh")
		}
		return edited{}, nil
	}
	add := func(content string) (edited, error) {
		if intactSeal(content) == seal(body) {
			return edited{text: content}, nil
		}
		_, err := remove(content)
		return edited{text: heading + seal(body) + "\n" + body, grew: content == ""}, err
	}
	return file{path: path, what: what, add: add, remove: remove}
}
