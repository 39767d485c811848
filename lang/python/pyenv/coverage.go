package pyenv

import "fmt"

// Unchecked says why the project's settings leave a file without a verdict, or
// returns "". Pyright would answer for such a file as if it were clean.
func (e *Environment) Unchecked(path string) string {
	if entry, found := matching(e.settings.ignore, path); found {
		return e.listed(e.settings.file, entry, "ignore") + removeEntry
	}
	if entry, found := matching(e.settings.exclude, path); found {
		return e.listed(e.settings.file, entry, "exclude") + removeEntry
	}
	return ""
}

const removeEntry = "; remove that entry to have it checked"

// Unsearched says why Pyright leaves a file out of project-wide work (references,
// renames, its own command with no arguments), or returns "". Such a file is
// still checked when it is named, unless Unchecked says otherwise.
func (e *Environment) Unsearched(path string) string {
	s := e.settings
	if entry, found := matching(s.exclude, path); found {
		return e.listed(s.file, entry, "exclude")
	}
	if len(s.include) > 0 && !covers(s.include, path) {
		return e.show(s.file) + " leaves it out of `include`"
	}
	if entry, found := matching(s.defaultExclude, path); found {
		return fmt.Sprintf("Pyright always skips %q", entry)
	}
	return ""
}

func (e *Environment) listed(file, entry, key string) string {
	return fmt.Sprintf("%s lists %q under `%s`", e.show(file), entry, key)
}
