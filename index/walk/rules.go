package walk

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"codeintel/internal/vcs/ignore"
)

// Unreadable is the reason given for what the system would not let us read.
const Unreadable = "cannot be read"

// MaxBytes is the largest file that is indexed.
const MaxBytes = 1 << 20

// Tool state, dependencies and caches: never source, and not worth listing.
var noiseNames = []string{
	".git", ".hg", ".svn", ".zvec-grep", ".codegraph", ".serena", ".runtime", "node_modules", ".venv",
	"DerivedData", ".build", ".swiftpm", ".next", ".turbo", ".gradle", "__pycache__", ".pytest_cache",
	".mypy_cache", ".ruff_cache", ".tox", ".cache", ".DS_Store",
}

// Usually build output, but source where git tracks files in them.
var outputNames = []string{"target", "dist", "build", "out", "venv"}

// Entries that mark their folder as an environment or a cache, which is not watched.
var environmentMarkers = []string{"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"}

var lockFiles = []string{"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "go.sum", "go.work.sum"}

func noiseName(name string) bool {
	return slices.Contains(noiseNames, name) ||
		strings.HasSuffix(name, ".swp") || strings.HasSuffix(name, ".tmp") || strings.HasSuffix(name, "~")
}

// Noise reports whether a root-relative path is left out whatever the rules say.
func Noise(name string) bool {
	return slices.ContainsFunc(strings.Split(strings.TrimSuffix(name, "/.git"), "/"), noiseName)
}

// judge says why an entry of a folder is left out, going by its path alone, or
// else gives the scope that applies inside it.
func (t *Tree) judge(name string, isFolder bool, s ignore.Scope) (inner ignore.Scope, skip string) {
	absolute, base := t.absolute(name), path.Base(name)
	s, ignored := s.Judge(absolute, isFolder)
	switch {
	case isFolder && slices.Contains(t.options.Private, absolute):
		return s, "codeintel's own state"
	case t.excluded.Ignores(absolute, isFolder):
		return s, "excluded by index_exclude"
	case ignored:
		return s, "ignored by git"
	case isFolder && slices.Contains(outputNames, base) && !s.Checkout.Tracks(absolute, true):
		return s, "named like build output, and git tracks nothing in it"
	case isFolder:
		return s, ""
	}
	return s, skipByName(base)
}

func skipByName(name string) string {
	switch extension := path.Ext(name); {
	case extension == ".lock" || slices.Contains(lockFiles, name):
		return "a lock file"
	case extension == ".map" || strings.HasSuffix(name, ".min.js") || strings.HasSuffix(name, ".min.css"):
		return minified
	case extension == ".svg":
		return "an image"
	case extension == ".pem" || extension == ".key" || name == ".env" || name == ".netrc" || name == ".npmrc" ||
		strings.HasPrefix(name, ".env.") && extension != ".example" && extension != ".sample" ||
		name == "id_rsa" || name == "id_ed25519" || name == "secrets.env":
		return "may hold secrets"
	}
	return ""
}

const minified = "minified or bundled"

// SkipByContent says why a file with these bytes is left out, or returns "".
// Files without a parser are held to a lower size, since large ones are data.
func SkipByContent(content []byte, parsed bool) string {
	const maxDataBytes, maxMeanLine = 256 << 10, 400
	switch lines := 1 + max(bytes.Count(content, []byte("\n")), bytes.Count(content, []byte("\r"))); {
	case bytes.HasPrefix(content, []byte{0xff, 0xfe}), bytes.HasPrefix(content, []byte{0xfe, 0xff}):
		return "saved as UTF-16"
	case bytes.IndexByte(content, 0) >= 0:
		return "binary"
	case len(content) > 8<<10 && len(content)/lines > maxMeanLine:
		return minified
	case !parsed && len(content) > maxDataBytes:
		return "not source code, and over 256 KiB"
	}
	return ""
}
