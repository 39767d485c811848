package access

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"codeintel/internal/text"
)

// Secrets holds one context's secrets, in memory only. The zero value is empty.
type Secrets struct {
	mu           sync.RWMutex
	values       map[string]string
	names        map[string]string // by spelling; it only grows, since old output may hold an old value
	longestFirst []string
	replacer     *strings.Replacer
}

// Set replaces the secrets that can be looked up. Names are upper-cased.
func (s *Secrets) Set(values map[string]string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.values = map[string]string{}
	if s.names == nil {
		s.names = map[string]string{}
	}
	for name, value := range values {
		name = strings.ToUpper(name)
		s.values[name] = value
		for _, spelling := range spellings(value) {
			s.names[spelling] = name
		}
	}
	s.longestFirst = slices.SortedFunc(maps.Keys(s.names), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b))
	})
	var pairs []string
	for _, spelling := range s.longestFirst {
		pairs = append(pairs, spelling, "§§secret("+s.names[spelling]+")")
	}
	if len(pairs) > 0 {
		s.replacer = strings.NewReplacer(pairs...)
	}
}

// Spellings lists every text that Mask hides, longest first, for those who mask a stream.
func (s *Secrets) Spellings() []string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Clone(s.longestFirst)
}

// Lookup returns a secret's value.
func (s *Secrets) Lookup(name string) (string, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	value, found := s.values[strings.ToUpper(name)]
	return value, found
}

// Mask hides every secret, and what is left of one that a server has abbreviated.
// Call it before cutting or encoding.
func (s *Secrets) Mask(shown string) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.replacer == nil {
		return shown
	}
	return text.HideAbbreviated(s.replacer.Replace(shown), s.longestFirst, shortestAbbreviation)
}
