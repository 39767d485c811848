package access

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Shorter values would mask ordinary text. A line of a longer secret needs more.
const shortestSecret, shortestSecretLine = 4, 12

// Secrets holds one context's secrets, in memory only. The zero value is empty.
type Secrets struct {
	mu       sync.RWMutex
	values   map[string]string
	names    map[string]string // by spelling; it only grows, since old output may hold an old value
	replacer *strings.Replacer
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
	var pairs []string
	for _, spelling := range s.spellingsLocked() {
		pairs = append(pairs, spelling, "§§secret("+s.names[spelling]+")")
	}
	if len(pairs) > 0 {
		s.replacer = strings.NewReplacer(pairs...)
	}
}

// spellings lists the ways in which a program or a server may print a value.
func spellings(value string) []string {
	if len(value) < shortestSecret {
		return nil
	}
	encoded, _ := json.Marshal(value) // a string always encodes
	forms := []string{value, url.QueryEscape(value), url.PathEscape(value), strings.ReplaceAll(value, "\n", "\r\n")}
	for _, quoted := range []string{string(encoded), strconv.Quote(value), strconv.QuoteToASCII(value)} {
		escaped := quoted[1 : len(quoted)-1]
		bare := strings.ReplaceAll(escaped, `\"`, `"`)
		forms = append(forms, escaped, bare, strings.ReplaceAll(bare, `'`, `\'`))
	}
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= shortestSecretLine {
			forms = append(forms, line)
		}
	}
	return forms
}

func (s *Secrets) spellingsLocked() []string {
	return slices.SortedFunc(maps.Keys(s.names), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b))
	})
}

// Spellings lists every text that Mask hides, longest first, for those who mask a stream.
func (s *Secrets) Spellings() []string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.spellingsLocked()
}

// Lookup returns a secret's value.
func (s *Secrets) Lookup(name string) (string, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	value, found := s.values[strings.ToUpper(name)]
	return value, found
}

// Mask hides every secret in text. Call it before cutting or encoding.
func (s *Secrets) Mask(text string) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.replacer == nil {
		return text
	}
	return s.replacer.Replace(text)
}
