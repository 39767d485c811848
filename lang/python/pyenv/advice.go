package pyenv

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"codeintel/internal/model"
)

// missingNote names what the file imports. Where few or most of the dependencies are
// missing, it names all that the project declares itself: the note is then the same
// for every file, so that a check of many files says it once.
func (e *Environment) missingNote(needed []neededImport, state *dependencyState) string {
	const shown = 16
	var names []string
	for _, imported := range needed {
		names = append(names, imported.distribution)
	}
	direct := e.notInstalled(state.direct)
	most := 2*len(direct) > len(state.direct)
	if len(direct) <= shown {
		names = append(names, direct...)
	} else if most {
		names = direct
	}
	names = sortedSet(names)
	place := ""
	if e.python.prefix != "" {
		place = " in " + e.show(e.python.prefix)
	}
	return fmt.Sprintf("declared dependencies are not installed%s (%s), so their use is not checked; install them%s",
		place, model.Some(names, shown), e.installAdvice(state.dirs, names, most))
}

// installers are known by a file. Each one's plain command leaves out what is optional.
var installers = []struct{ file, command, optional string }{
	{"uv.lock", "uv sync", ", with their extra or group"},
	{"poetry.lock", "poetry install", ", with their extra or group"},
	{"pdm.lock", "pdm install", ", with their group"},
	{"Pipfile", "pipenv install --dev", ""},
	{"environment.yml", "conda env update", ""},
}

// installAdvice is a command that installs these distributions. If most of the others
// are there, the plain command has been run already and left these out.
func (e *Environment) installAdvice(dirs, names []string, most bool) string {
	for _, tool := range installers {
		if !slices.ContainsFunc(dirs, func(dir string) bool { return present(filepath.Join(dir, tool.file)) }) {
			continue
		}
		if most {
			tool.optional = ""
		}
		return " (`" + tool.command + "`" + tool.optional + ")"
	}
	var files []requirementFile
	for _, dir := range dirs {
		files = append(files, requirementFiles(new(observer), dir)...)
	}
	slices.SortStableFunc(files, func(a, b requirementFile) int { return cmp.Compare(len(a.path), len(b.path)) })
	options := ""
	for _, file := range files {
		rest := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(file.all, name) })
		if len(rest) < len(names) {
			names = rest
			options += " -r " + e.show(file.path)
		}
	}
	if options == "" {
		return ""
	}
	return " (`pip install" + options + "`)"
}
