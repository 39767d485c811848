package lsp

import (
	"path/filepath"
	"regexp"
	"strings"
)

// splitGlob parts an absolute pattern into the folder before its first wildcard, and
// the rest. A pattern without wildcards is returned whole.
func splitGlob(pattern string) (base, rest string) {
	wildcard := strings.IndexAny(pattern, "*?[{")
	if wildcard < 0 {
		return pattern, ""
	}
	slash := strings.LastIndexByte(pattern[:wildcard], '/') + 1
	return pattern[:slash], pattern[slash:]
}

// compileGlob translates LSP's glob syntax. A malformed pattern matches everything,
// since a needless event does less harm than a lost one.
func compileGlob(glob string) *regexp.Regexp {
	var source strings.Builder
	groups := 0
	for glob != "" {
		class := globClass.FindString(glob)
		taken, written := 1, glob[:1]
		switch {
		case strings.HasPrefix(glob, "**/"):
			taken, written = 3, "(?:.*/)?"
		case strings.HasPrefix(glob, "**"):
			taken, written = 2, ".*"
		case written == "*":
			written = "[^/]*"
		case written == "?":
			written = "[^/]"
		case class != "":
			taken, written = len(class), strings.Replace(class, "[!", "[^", 1)
		case written == "{":
			groups++
			written = "(?:"
		case written == "}" && groups > 0:
			groups--
			written = ")"
		case written == "," && groups > 0:
			written = "|"
		default:
			written = regexp.QuoteMeta(written)
		}
		source.WriteString(written)
		glob = glob[taken:]
	}
	compiled, err := regexp.Compile("(?s)^(?:" + source.String() + ")$")
	if err != nil {
		return everything
	}
	return compiled
}

var (
	globClass  = regexp.MustCompile(`^\[[^\]/]+\]`)
	everything = regexp.MustCompile("")
)

// resolve makes a path absolute that may be relative to dir.
func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
