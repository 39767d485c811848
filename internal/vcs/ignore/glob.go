package ignore

import (
	"regexp"
	"slices"
	"strings"
)

// glob is a pattern as git reads it: by bytes, with one part for each name of a
// path. A nil part is **, which stands for any number of names.
type glob [][]*byteSet

// byteSet is what one byte of a name may be. Nil is *, which stands for any number of bytes.
type byteSet [256]bool

var anyByte, onlyByte = func() (all *byteSet, only [256]*byteSet) {
	all = new(byteSet)
	for c := range all {
		only[c] = new(byteSet)
		all[c], only[c][c] = true, true
	}
	return all, only
}()

// compile reports false for a malformed pattern, which in git matches nothing.
func compile(pattern string) (g glob, ok bool) {
	name := []*byteSet{}
	endName := func(mayBeNone bool) {
		switch {
		case len(name) < 2 || slices.ContainsFunc(name, func(set *byteSet) bool { return set != nil }):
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
			if set, rest = bracket(rest); set == nil {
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
			name, rest = append(name, onlyByte[rest[0]]), rest[1:]
		}
		pattern = rest
	}
	endName(false)
	return g, true
}

var classNames = strings.Fields("alnum alpha blank cntrl digit graph lower print punct space upper xdigit")

// bracket reads what follows a [. The set is nil if that is malformed.
func bracket(s string) (set *byteSet, rest string) {
	negated := strings.HasPrefix(s, "!") || strings.HasPrefix(s, "^")
	if negated {
		s = s[1:]
	}
	next := func() (c byte) {
		if len(s) > 1 && s[0] == '\\' {
			s = s[1:]
		}
		c, s = s[0], s[1:]
		return c
	}
	set = new(byteSet)
	for first := true; s != "" && (first || s[0] != ']'); first = false {
		if head, tail, _ := strings.Cut(s, "]"); len(head) > 2 && strings.HasPrefix(head, "[:") && strings.HasSuffix(head, ":") {
			if !slices.Contains(classNames, head[2:len(head)-1]) {
				return nil, ""
			}
			class := regexp.MustCompile("[" + head + "]]")
			for c := range 128 {
				set[c] = set[c] || class.MatchString(string(rune(c)))
			}
			s = tail
			continue
		}
		low := next()
		if set[low] = true; len(s) > 1 && s[0] == '-' && s[1] != ']' {
			s = s[1:]
			for c, high := int(low), int(next()); c <= high; c++ {
				set[c] = true
			}
		}
	}
	if s == "" {
		return nil, ""
	}
	for c := range set {
		set[c] = set[c] != negated
	}
	return set, s[1:]
}

func (g glob) matches(path string) bool {
	names := strings.Split(path, "/")
	return covers(len(g), len(names), func(i int) bool { return g[i] == nil }, func(i, j int) bool {
		sets, name := g[i], names[j]
		return covers(len(sets), len(name), func(i int) bool { return sets[i] == nil }, func(i, j int) bool { return sets[i][name[j]] })
	})
}

// covers matches parts against items. Only the latest wild part is ever tried
// again, so no pattern takes more than parts × items steps.
func covers(parts, items int, wild func(part int) bool, fits func(part, item int) bool) bool {
	part, lastWild, taken := 0, -1, 0
	for item := 0; item < items; {
		switch {
		case part < parts && wild(part):
			lastWild, taken, part = part, item, part+1
		case part < parts && fits(part, item):
			part, item = part+1, item+1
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
