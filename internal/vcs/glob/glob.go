// Package glob matches paths as git does in ignore files and conditional includes:
// by bytes, and in time that is at most the pattern's length times the path's.
package glob

import (
	"regexp"
	"slices"
	"strings"
)

// Glob has one part for each name of a path. A nil part is **, which stands for any number of names.
type Glob [][]*byteSet

// byteSet is what one byte of a name may be. Nil is *, which stands for any number of bytes.
type byteSet [256]bool

var anyByte, onlyByte = commonSets()

func commonSets() (all *byteSet, only [256]*byteSet) {
	all = new(byteSet)
	for c := range all {
		all[c] = true
		only[c] = new(byteSet)
		only[c][c] = true
	}
	return all, only
}

// Compile reports false for a malformed pattern, which in git matches nothing.
func Compile(pattern string) (g Glob, ok bool) {
	name := []*byteSet{}
	endName := func(mayBeNone bool) {
		onlyStars := !slices.ContainsFunc(name, func(set *byteSet) bool { return set != nil })
		switch {
		case len(name) < 2 || !onlyStars:
			g = append(g, name)
		case mayBeNone:
			g = append(g, nil)
		default:
			g = append(g, name, nil)
		}
		name = []*byteSet{}
	}
	for pattern != "" {
		c, rest := pattern[0], pattern[1:]
		switch {
		case c == '/':
			endName(true)
		case c == '*':
			name = append(name, nil)
		case c == '?':
			name = append(name, anyByte)
		case c == '[':
			var set *byteSet
			set, rest = bracket(rest)
			if set == nil {
				return nil, false
			}
			name = append(name, set)
		case c != '\\':
			name = append(name, onlyByte[c])
		case rest == "":
			return nil, false
		case rest[0] == '/':
			endName(false)
			rest = rest[1:]
		default:
			name = append(name, onlyByte[rest[0]])
			rest = rest[1:]
		}
		pattern = rest
	}
	endName(false)
	return g, true
}

// bracket reads what follows a [. The set is nil if that is malformed.
func bracket(s string) (set *byteSet, rest string) {
	negated := strings.HasPrefix(s, "!") || strings.HasPrefix(s, "^")
	if negated {
		s = s[1:]
	}
	set = new(byteSet)
	for first := true; s != "" && (first || s[0] != ']'); first = false {
		head, tail, _ := strings.Cut(s, "]")
		isClass := len(head) > 2 && strings.HasPrefix(head, "[:") && strings.HasSuffix(head, ":")
		if !isClass {
			s = set.addRange(s)
			continue
		}
		class := head[2 : len(head)-1]
		if !slices.Contains(classNames, class) {
			return nil, ""
		}
		set.addClass(class)
		s = tail
	}
	if s == "" {
		return nil, ""
	}
	for c := range set {
		set[c] = set[c] != negated
	}
	return set, s[1:]
}

var classNames = strings.Fields("alnum alpha blank cntrl digit graph lower print punct space upper xdigit")

func (set *byteSet) addClass(name string) {
	class := regexp.MustCompile("[[:" + name + ":]]")
	for c := range 128 {
		set[c] = set[c] || class.MatchString(string(rune(c)))
	}
}

// addRange adds the byte or the range with which s starts.
func (set *byteSet) addRange(s string) (rest string) {
	low, rest := cutByte(s)
	set[low] = true
	if len(rest) < 2 || rest[0] != '-' || rest[1] == ']' {
		return rest
	}
	high, rest := cutByte(rest[1:])
	for c := int(low); c <= int(high); c++ {
		set[c] = true
	}
	return rest
}

// cutByte takes the first byte of s, which may be escaped.
func cutByte(s string) (c byte, rest string) {
	if len(s) > 1 && s[0] == '\\' {
		return s[1], s[2:]
	}
	return s[0], s[1:]
}

// Matches reports whether the glob covers the whole of a path.
func (g Glob) Matches(path string) bool {
	names := strings.Split(path, "/")
	wild := func(part int) bool { return g[part] == nil }
	fits := func(part, item int) bool { return matchesName(g[part], names[item]) }
	return covers(len(g), len(names), wild, fits)
}

func matchesName(sets []*byteSet, name string) bool {
	wild := func(part int) bool { return sets[part] == nil }
	fits := func(part, item int) bool { return sets[part][name[item]] }
	return covers(len(sets), len(name), wild, fits)
}

// covers matches parts against items. Only the latest wild part is ever tried
// again, so no pattern takes more than parts × items steps.
func covers(parts, items int, wild func(part int) bool, fits func(part, item int) bool) bool {
	part, lastWild, taken := 0, -1, 0
	for item := 0; item < items; {
		switch {
		case part < parts && wild(part):
			lastWild, taken = part, item
			part++
		case part < parts && fits(part, item):
			part++
			item++
		case lastWild < 0:
			return false
		default:
			taken++
			part, item = lastWild+1, taken
		}
	}
	for part < parts && wild(part) {
		part++
	}
	return part == parts
}
