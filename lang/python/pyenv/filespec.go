package pyenv

import (
	"regexp"
	"strings"
)

// fileSpec is an entry of a setting such as include or exclude. It covers all below a match.
type fileSpec struct {
	written string
	pattern *regexp.Regexp
}

var wildcards = strings.NewReplacer(`\*`, `[^/]*`, `\?`, `[^/]`)

// fileSpecs compiles entries that are written relative to dir.
func fileSpecs(dir string, entries []string) []fileSpec {
	var specs []fileSpec
	for _, written := range entries {
		path := strings.ToValidUTF8(resolve(dir, strings.ReplaceAll(written, `\`, "/")), "\uFFFD")
		var pattern strings.Builder
		for part := range strings.SplitSeq(strings.TrimPrefix(path, "/"), "/") {
			if part == "**" {
				pattern.WriteString(`(/[^/]+)*`)
			} else {
				pattern.WriteString("/" + wildcards.Replace(regexp.QuoteMeta(part)))
			}
		}
		specs = append(specs, fileSpec{written, regexp.MustCompile("^" + pattern.String() + "($|/)")})
	}
	return specs
}

// matching is the first entry that covers a file, as it is written.
func matching(specs []fileSpec, path string) (entry string, found bool) {
	for _, spec := range specs {
		if spec.pattern.MatchString(path) {
			return spec.written, true
		}
	}
	return "", false
}

func covers(specs []fileSpec, path string) bool {
	_, found := matching(specs, path)
	return found
}
