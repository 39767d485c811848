package pyenv

import (
	"path/filepath"
	"strings"

	"codeintel/internal/lazy"
)

const maxRequirementFiles = 100

var (
	requirementPatterns = []string{"*requirements*.txt", "*requirements*.in", "requirements/*.txt", "requirements/*.in"}

	requirementName  = lazy.MustCompile(`^\s*([A-Za-z0-9][\w.-]*)\s*($|[\[<>=!~;@(#\\]|\s\d)`)
	requirementEntry = lazy.MustCompile(`.+(?:\n[ \t]+.*)*`)
	eggName          = lazy.MustCompile(`#egg=([\w.-]+)`)
	includedFile     = lazy.MustCompile(`^\s*(?:-r|--requirement)[\s=]*(\S+)`)
	// `pip freeze > file` in PowerShell writes UTF-16.
	fromUTF16 = strings.NewReplacer("\xff\xfe", "", "\x00", "")
)

type requirementFile struct {
	path        string
	direct, all []string
}

// requirementFiles reads the requirements files of a folder and those they include.
func requirementFiles(seen *observer, dir string) []requirementFile {
	var paths []string
	for _, pattern := range requirementPatterns {
		folder := filepath.Join(dir, filepath.Dir(pattern))
		for _, name := range seen.list(folder, filepath.Base(pattern)) {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	var files []requirementFile
	for i := 0; i < min(len(paths), maxRequirementFiles); i++ {
		content := fromUTF16.Replace(seen.read(paths[i]))
		lines := strings.Split(content, "\n")
		for _, line := range lines {
			if included := includedFile.FindStringSubmatch(line); included != nil {
				paths = distinct(append(paths, resolve(filepath.Dir(paths[i]), included[1])))
			}
		}
		files = append(files, requirementFile{paths[i], directRequirements(content), requiredBy(lines)})
	}
	return files
}

// directRequirements leaves out what a compiled file has only "via" other packages.
func directRequirements(content string) []string {
	var names []string
	for _, entry := range requirementEntry.FindAllString(content, -1) {
		_, via, compiled := strings.Cut(entry, "# via")
		if !compiled || strings.Contains(via, "-r ") {
			names = append(names, requiredBy(strings.Split(entry, "\n"))...)
		}
	}
	return names
}

// requiredBy lists the distributions that lines of requirements name.
func requiredBy(lines []string) []string {
	var names []string
	for _, line := range lines {
		match := eggName.FindStringSubmatch(line)
		if match == nil {
			match = requirementName.FindStringSubmatch(line)
		}
		if match != nil && match[1] != "python" {
			names = append(names, normalize(match[1]))
		}
	}
	return names
}
