package catalog

import (
	"regexp"
	"sync"
)

// useWindow is how many bytes on either side of a name a Use sees.
const useWindow = 300

// Use describes the text around a name that is certainly not being declared there,
// as two regular expressions: for what ends at the name, and for what starts after it.
type Use struct {
	Before string `yaml:"before"`
	After  string `yaml:"after"`
}

var compiledUses sync.Map // of Use to its two expressions

// Surrounds reports whether a name between these texts is such a use.
func (u Use) Surrounds(before, after string) bool {
	compiled, known := compiledUses.Load(u)
	if !known {
		compiled = [2]*regexp.Regexp{regexp.MustCompile(`(?:` + u.Before + `)$`), regexp.MustCompile(`^(?:` + u.After + `)`)}
		compiledUses.Store(u, compiled)
	}
	sides := compiled.([2]*regexp.Regexp)
	return sides[1].MatchString(after[:min(len(after), useWindow)]) && sides[0].MatchString(before[max(len(before)-useWindow, 0):])
}
