package session

import (
	"fmt"
	"time"

	"codeintel/internal/lazy"
)

var tallyLine = lazy.MustCompile(`^\d+ of \d+ files$`)

// Tally returns a function that tells the caller, at most once a second, how many files are done.
func (c Caller) Tally(total int) func(done int) {
	told := time.Now()
	return func(done int) {
		if time.Since(told) >= time.Second {
			told = time.Now()
			c.Progress(fmt.Sprintf("%d of %d files", done, total))
		}
	}
}

// IsTally reports whether a line of progress is such a count, which the next one replaces.
func IsTally(line string) bool { return tallyLine.MatchString(line) }
