// Package lazy compiles a regular expression at its first use. Every hook and command starts the
// binary anew, and compiling all of its expressions would take a quarter of that time.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp has the methods of regexp.Regexp that we use.
type Regexp struct {
	source   string
	once     sync.Once
	compiled *regexp.Regexp
}

// declared is written only while the program starts.
var declared []*Regexp

// MustCompile is regexp.MustCompile, put off. It is for the variables of a package.
func MustCompile(source string) *Regexp {
	r := &Regexp{source: source}
	declared = append(declared, r)
	return r
}

// Now is regexp.MustCompile for an expression that is put together at run time.
func Now(source string) *Regexp {
	r := &Regexp{source: source}
	r.Compiled()
	return r
}

// Declared lists the program's expressions, so that a test can find a bad one before a user does.
func Declared() []*Regexp { return declared }

// Compiled is the expression itself.
func (r *Regexp) Compiled() *regexp.Regexp {
	r.once.Do(func() { r.compiled = regexp.MustCompile(r.source) })
	return r.compiled
}

// String is the source.
func (r *Regexp) String() string { return r.source }

// MatchString is that of regexp.Regexp.
func (r *Regexp) MatchString(s string) bool {
	return r.Compiled().MatchString(s)
}

// Match is that of regexp.Regexp.
func (r *Regexp) Match(b []byte) bool {
	return r.Compiled().Match(b)
}

// FindString is that of regexp.Regexp.
func (r *Regexp) FindString(s string) string {
	return r.Compiled().FindString(s)
}

// FindStringIndex is that of regexp.Regexp.
func (r *Regexp) FindStringIndex(s string) []int {
	return r.Compiled().FindStringIndex(s)
}

// FindStringSubmatch is that of regexp.Regexp.
func (r *Regexp) FindStringSubmatch(s string) []string {
	return r.Compiled().FindStringSubmatch(s)
}

// FindStringSubmatchIndex is that of regexp.Regexp.
func (r *Regexp) FindStringSubmatchIndex(s string) []int {
	return r.Compiled().FindStringSubmatchIndex(s)
}

// FindSubmatch is that of regexp.Regexp.
func (r *Regexp) FindSubmatch(b []byte) [][]byte {
	return r.Compiled().FindSubmatch(b)
}

// FindAllString is that of regexp.Regexp.
func (r *Regexp) FindAllString(s string, n int) []string {
	return r.Compiled().FindAllString(s, n)
}

// FindAllStringIndex is that of regexp.Regexp.
func (r *Regexp) FindAllStringIndex(s string, n int) [][]int {
	return r.Compiled().FindAllStringIndex(s, n)
}

// FindAllStringSubmatch is that of regexp.Regexp.
func (r *Regexp) FindAllStringSubmatch(s string, n int) [][]string {
	return r.Compiled().FindAllStringSubmatch(s, n)
}

// FindAllStringSubmatchIndex is that of regexp.Regexp.
func (r *Regexp) FindAllStringSubmatchIndex(s string, n int) [][]int {
	return r.Compiled().FindAllStringSubmatchIndex(s, n)
}

// ReplaceAllString is that of regexp.Regexp.
func (r *Regexp) ReplaceAllString(s, with string) string {
	return r.Compiled().ReplaceAllString(s, with)
}

// ReplaceAllStringFunc is that of regexp.Regexp.
func (r *Regexp) ReplaceAllStringFunc(s string, with func(string) string) string {
	return r.Compiled().ReplaceAllStringFunc(s, with)
}

// Split is that of regexp.Regexp.
func (r *Regexp) Split(s string, n int) []string {
	return r.Compiled().Split(s, n)
}

// ReplaceAll is that of regexp.Regexp.
func (r *Regexp) ReplaceAll(b, with []byte) []byte {
	return r.Compiled().ReplaceAll(b, with)
}

// Find is that of regexp.Regexp.
func (r *Regexp) Find(b []byte) []byte {
	return r.Compiled().Find(b)
}

// FindAll is that of regexp.Regexp.
func (r *Regexp) FindAll(b []byte, n int) [][]byte {
	return r.Compiled().FindAll(b, n)
}
