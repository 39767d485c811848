package access

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"codeintel/internal/secret"
	"codeintel/internal/text"
)

// Secrets holds one context's secrets, in memory only. The zero value is empty.
type Secrets struct {
	mu           sync.RWMutex
	values       map[string]string
	names        map[string]string // by spelling; it only grows, since old output may hold an old value
	encoded      map[string]string // the same, by encoding
	longestFirst []string
	replacer     *strings.Replacer
}

// Set replaces the secrets that can be looked up. Names are upper-cased.
func (s *Secrets) Set(values map[string]string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.values = map[string]string{}
	var hidden []secret.Value
	for name, value := range values {
		s.values[strings.ToUpper(name)] = value
		hidden = append(hidden, secret.Value{Name: name, Text: value})
	}
	s.hideLocked(hidden)
}

// Hide adds secrets that are masked, and cannot be looked up.
func (s *Secrets) Hide(values []secret.Value) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hideLocked(values)
}

func (s *Secrets) hideLocked(values []secret.Value) {
	if s.names == nil {
		s.names, s.encoded = map[string]string{}, map[string]string{}
	}
	for _, value := range values {
		for _, spelling := range spellings(value.Text) {
			s.names[spelling] = strings.ToUpper(value.Name)
		}
		for _, encoding := range encodings(value.Text) {
			s.encoded[encoding] = strings.ToUpper(value.Name)
		}
	}
	s.longestFirst = slices.SortedFunc(maps.Keys(s.names), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b))
	})
	var pairs []string
	for _, spelling := range s.longestFirst {
		pairs = append(pairs, spelling, placeholder(s.names[spelling]))
	}
	for _, encoding := range slices.Backward(slices.Sorted(maps.Keys(s.encoded))) { // each before its prefixes
		pairs = append(pairs, encoding, placeholder(s.encoded[encoding]))
	}
	if len(pairs) > 0 {
		s.replacer = strings.NewReplacer(pairs...)
	}
}

func placeholder(name string) string { return "§§secret(" + name + ")" }

// Spellings lists the texts that no cut may split, longest first, for those who mask a stream.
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
