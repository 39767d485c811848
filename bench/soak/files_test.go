//go:build soak && linux

package soak

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"codeintel/internal/text"
)

// files are texts by root-relative path.
type files map[string]string

// sources are the library and its users.
func (f files) sources() []string {
	names := slices.Sorted(maps.Keys(f))
	return slices.DeleteFunc(names, func(name string) bool { return !strings.Contains(f[name], "fn_") })
}

// swapped is a copy in which, in the named files, the first text of each pair has become the second.
func (f files) swapped(names []string, pairs ...string) files {
	next := maps.Clone(f)
	for _, name := range names {
		if content, exists := f[name]; exists {
			next[name] = strings.NewReplacer(pairs...).Replace(content)
		}
	}
	return next
}

// without is a copy in which the named files lack a line.
func (f files) without(names []string, line string) files {
	return f.swapped(names, line+"\r\n", "", line+"\n", "")
}

// moved is a copy in which the paths that start with from start with to.
func (f files) moved(from, to string) files {
	next := files{}
	for name, content := range f {
		if rest, moves := strings.CutPrefix(name, from); moves {
			name = to + rest
		}
		next[name] = content
	}
	return next
}

// digest is that of a file, and empty if there is none.
func (f files) digest(name string) string {
	if content, exists := f[name]; exists {
		return text.Digest([]byte(content))
	}
	return ""
}

// unmatched gives an empty text for each file that only one of two trees has.
func unmatched(a, b files) files {
	empty := files{}
	for name := range a {
		if _, both := b[name]; !both {
			empty[name] = ""
		}
	}
	for name := range b {
		if _, both := a[name]; !both {
			empty[name] = ""
		}
	}
	return empty
}

func differences(want, found files) string {
	var lines []string
	all := maps.Clone(want)
	maps.Copy(all, found)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		wanted, expected := want[name]
		if text, exists := found[name]; text != wanted || exists != expected {
			lines = append(lines, fmt.Sprintf("%s holds %q (exists: %t), want %q", name, text, exists, wanted))
		}
	}
	return strings.Join(lines, "\n")
}
