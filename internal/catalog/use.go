package catalog

import (
	"regexp"
	"strings"
	"sync"
)

// useWindow is how many bytes on either side of a name a Use sees.
const useWindow = 300

// ForName compiles a regular expression in which NAME stands for a name.
func ForName(pattern, name string) *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(pattern, "NAME", regexp.QuoteMeta(name)))
}

// Use describes the text around a name that is certainly not being declared there,
// as two regular expressions: for what ends at the name, and for what starts after it.
type Use struct {
	Before string `yaml:"before"`
	After  string `yaml:"after"`
}

var compiledUses sync.Map // of Use to *compiledUse

type compiledUse struct{ before, after *regexp.Regexp }

// Surrounds reports whether a name between these texts is such a use.
func (u Use) Surrounds(before, after string) bool {
	compiled, known := compiledUses.Load(u)
	if !known {
		compiled = &compiledUse{regexp.MustCompile(`(?:` + u.Before + `)$`), regexp.MustCompile(`^(?:` + u.After + `)`)}
		compiledUses.Store(u, compiled)
	}
	sides := compiled.(*compiledUse)
	before, after = before[max(len(before)-useWindow, 0):], after[:min(len(after), useWindow)]
	return sides.after.MatchString(after) && sides.before.MatchString(before)
}
