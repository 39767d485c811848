package pyenv

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/model"
)

// optionalImport covers an import that is allowed to fail, and the one that is tried in its place.
func optionalImport(r *quietReview, d model.Diagnostic) ruling {
	statement := r.marked(d).Within("import_statement", "import_from_statement")
	if statement == nil {
		return ruling{}
	}
	if r.guard(d, "ImportError", "ModuleNotFoundError", "Exception") != nil {
		return ruling{unknowable: "the import is optional"}
	}
	if handler := statement.Up().
		Up(); handler.Is("except_clause") &&
		handler.Up().Child("body").Find("dotted_name") != nil {
		return ruling{unknowable: "it is tried only if another import fails"}
	}
	return ruling{}
}

// onChangedPath covers a module of the project that a script, or its conftest.py, may put on sys.path.
func onChangedPath(r *quietReview, d model.Diagnostic) ruling {
	module, _ := failedImport(r.snapshot, d)
	changesPath := func(path string) bool {
		file := r.source(path)
		return file != nil && containsAny(file.text, "path.insert(", "sys.path.append(", "sys.path.extend(",
			"sys.path +=", "sys.path =", "sys.path[", "addsitedir(")
	}
	setUps := []string{r.Path}
	for _, dir := range ancestors(filepath.Dir(r.Path), r.environment.request.Dir) {
		setUps = append(setUps, filepath.Join(dir, "conftest.py"))
	}
	if module == "" || !slices.ContainsFunc(setUps, changesPath) {
		return ruling{}
	}
	stem := "/" + strings.ReplaceAll(module, ".", "/")
	for _, path := range r.environment.request.Files() {
		for _, ending := range []string{stem + ".py", stem + "/__init__.py"} {
			if folder, found := strings.CutSuffix(path, ending); found && r.exists(path) {
				return ruling{unknowable: "sys.path may be given " + r.environment.show(folder) + ", so its use is not checked"}
			}
		}
	}
	return ruling{}
}

// inNamespace holds for `from package import module`, where the package is spread over several folders.
// Pyright looks for all the names of one statement in the same folder.
func (e *Environment) inNamespace(file *snapshot, d model.Diagnostic) bool {
	symbol := unknownSymbol.FindStringSubmatch(d.Message)
	if symbol == nil {
		return false
	}
	parent, modules := file.importedFrom(d), resolver{roots: e.allRoots(), exists: file.exists}
	return parent != "" && leadingDots(parent) == 0 && !modules.has(parent) && modules.has(parent+"."+symbol[1])
}
