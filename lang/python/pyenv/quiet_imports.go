package pyenv

import (
	"cmp"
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
	isGuarded := r.guard(d, "ImportError", "ModuleNotFoundError", "Exception") != nil
	if isGuarded || handlerOf(statement, "ImportError", "ModuleNotFoundError") != nil {
		return ruling{unknowable: "the import is optional"}
	}
	handler := statement.Up().Up()
	if handler.Is("except_clause") && handler.Up().Child("body").Find("dotted_name") != nil {
		return ruling{unknowable: "it is tried only if another import fails"}
	}
	module := cmp.Or(statement.Child("module_name"), r.marked(d)).Text()
	if r.isForeign(module) && (isForSomeEnvironments(statement) || platformFile.MatchString(filepath.Base(r.Path))) {
		return ruling{unknowable: "the code is for some platforms or versions only"}
	}
	return ruling{}
}

// onChangedPath covers a module of the project that a script, its conftest.py or what it imports may put on sys.path.
func onChangedPath(r *quietReview, d model.Diagnostic) ruling {
	module, _ := failedImport(r.snapshot, d)
	changesPath := func(path string) bool {
		file := r.source(path)
		return file != nil && containsAny(file.text, "path.insert(", "sys.path.append(", "sys.path.extend(",
			"sys.path +=", "sys.path =", "sys.path[", "addsitedir(")
	}
	setUps := append(r.importedFilesWith("sys", ".path"), r.Path)
	setUps = slices.DeleteFunc(setUps, func(path string) bool { return !r.environment.request.Root.Owns(path) })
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
				shown := r.environment.show(folder)
				return ruling{unknowable: "sys.path may be given " + shown + ", so its use is not checked"}
			}
		}
	}
	return ruling{}
}

// fromImportHook covers a module of a package that makes modules of its own when it runs.
func fromImportHook(r *quietReview, d model.Diagnostic) ruling {
	module, _ := failedImport(r.snapshot, d)
	holder, _ := r.finder().resolver.locate(r.Path, module)
	if holder == "" {
		return ruling{}
	}
	isPackage := filepath.Base(holder) == "__init__.py"
	isBeside := func(path string) bool { return isPackage && filepath.Dir(path) == filepath.Dir(holder) }
	const hook = "sys.meta_path."
	if strings.Contains(r.source(holder).text, hook) || slices.ContainsFunc(r.projectFilesWith(hook), isBeside) {
		return ruling{unknowable: "its package has an import hook"}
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
