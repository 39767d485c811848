package cpp

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/project"
	"codeintel/internal/text"
	"codeintel/lang"
)

var include = lazy.MustCompile(`(?m)^\x{feff}?[ \t]*#[ \t]*include[ \t]*(["<])([^">]+)`)

// includes follows #include lines among a project's files, by the ends of their paths.
type includes struct {
	view   *project.View
	paths  []string
	byBase map[string][]string
}

func newIncludes(p lang.Project) includes {
	view := p.View.View() // the environment outlives the call whose view it was given
	in := includes{view: view, byBase: map[string][]string{}}
	in.paths = view.Present(p.Dir, func(path string) bool {
		language := project.LanguageOf(path).Name
		return language == "c" || language == "cpp" || p.Entry.ReadsData.Match(path)
	})
	for _, path := range in.paths {
		in.byBase[filepath.Base(path)] = append(in.byBase[filepath.Base(path)], path)
	}
	return in
}

// text is empty for a file that cannot be read.
func (in includes) text(path string) string {
	content, err := in.view.Latest(path)
	if err != nil {
		return ""
	}
	return content.String()
}

func (in includes) named(written string) []string {
	return slices.DeleteFunc(slices.Clone(in.byBase[filepath.Base(written)]), func(path string) bool {
		return !strings.HasSuffix(path, "/"+strings.TrimLeft(written, "./"))
	})
}

// standardType matches the names of the C library's types, which are in no file of the project.
var standardType = lazy.MustCompile(`^(u?int\w*_t|s?size_t|ptrdiff_t|off_t|time_t|bool|FILE|va_list|NULL|std)$`)

// precedes reports whether a header has includers, and a name comes before it in each.
func (in includes) precedes(name, header string) bool {
	includers := 0
	for _, path := range in.paths {
		content := in.text(path)
		for _, at := range include.FindAllStringSubmatchIndex(content, -1) {
			if !slices.Contains(in.named(content[at[4]:at[5]]), header) {
				continue
			}
			if !in.gives(name, content[:at[0]], map[string]bool{header: true}) {
				return false
			}
			includers++
		}
	}
	return includers > 0
}

// gives reports whether some text, or what it includes, spells a name.
func (in includes) gives(name, content string, visited map[string]bool) bool {
	if text.IndexWord(content, name) >= 0 {
		return true
	}
	for _, line := range include.FindAllStringSubmatch(content, -1) {
		if line[1] == "<" && standardType.MatchString(name) {
			return true
		}
		for _, path := range in.named(line[2]) {
			wasVisited := visited[path]
			visited[path] = true
			if !wasVisited && in.gives(name, in.text(path), visited) {
				return true
			}
		}
	}
	return false
}
