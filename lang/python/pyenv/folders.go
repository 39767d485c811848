package pyenv

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
)

const maxLocalProjects = 500

// sourceFolders lists the import roots of a project and of the local projects that
// it depends on, whether or not any of them is installed.
func sourceFolders(seen *observer, sources *sourceCache, dir string) []string {
	projects := []string{dir}
	if workspace, member := workspaceOf(seen, dir); member {
		projects = append(projects, workspace)
	}
	var folders []string
	for i := 0; i < min(len(projects), maxLocalProjects); i++ {
		project := projects[i]
		manifest := readPyproject(seen, project)
		roots := packageFolders(seen, sources, project, manifest)
		if len(roots) == 0 && i > 0 {
			roots = []string{project}
		}
		folders = append(folders, roots...)
		projects = append(projects, workspaceMembers(seen, project, manifest)...)
		projects = distinct(append(projects, pathDependencies(seen, project, manifest)...))
	}
	return folders
}

// setup.cfg's "package_dir = =lib".
var packageDirSetting = lazy.MustCompile(`package_dir\s*=\s*=\s*([\w./-]+)`)

// packageFolders are the folders below a project that its build or its tests import from.
func packageFolders(seen *observer, sources *sourceCache, dir string, manifest value) []string {
	tool := manifest.at("tool")
	names := slices.Concat(
		tool.at("setuptools", "package-dir", "").texts(), tool.at("setuptools", "packages", "find", "where").texts(),
		tool.at("maturin", "python-source").texts(), tool.at("pdm", "build", "package-dir").texts(),
		tool.at("uv", "build-backend", "module-root").texts(),
		tool.at("pytest", "ini_options", "pythonpath").texts(), tool.at("pytest", "pythonpath").texts(),
	)
	for _, included := range tool.at("poetry", "packages").items() {
		names = append(names, included.at("from").texts()...)
	}
	for _, included := range tool.at("hatch", "build", "targets", "wheel", "packages").texts() {
		names = append(names, filepath.Dir(included))
	}
	if match := packageDirSetting.FindStringSubmatch(seen.read(filepath.Join(dir, "setup.cfg"))); match != nil {
		names = append(names, match[1])
	}
	script := sources.script(seen, filepath.Join(dir, "setup.py"), "package_dir")
	for _, table := range givenValues(script, "package_dir") {
		for _, pair := range table.All("pair") {
			key, folder := pair.Child("key"), literal(pair.Child("value"))
			if key.Is("string") && literal(key) == "" && folder != "" { // {"": "lib"}
				names = append(names, folder)
			}
		}
	}
	if !seen.exists(filepath.Join(dir, "src", "__init__.py")) {
		names = append(names, "src")
	}
	var roots []string
	for _, name := range names {
		if path := filepath.Join(dir, name); seen.exists(path) {
			roots = append(roots, path)
		}
	}
	return roots
}

// pathDependencies are the projects that one depends on by folder.
func pathDependencies(seen *observer, dir string, manifest value) []string {
	var paths []string
	tables := append(poetryTables(manifest), manifest.at("tool", "uv", "sources"))
	for _, table := range tables {
		for _, dependency := range table.items() {
			paths = append(paths, dependency.at("path").texts()...)
		}
	}
	for line := range strings.Lines(seen.read(filepath.Join(dir, "requirements.txt"))) {
		path, _, _ := strings.Cut(strings.TrimSpace(strings.TrimPrefix(line, "-e ")), "[")
		if strings.HasPrefix(path, ".") {
			paths = append(paths, path)
		}
	}
	var projects []string
	for _, path := range paths {
		project := resolve(dir, path)
		if seen.exists(filepath.Join(project, "pyproject.toml")) || seen.exists(filepath.Join(project, "setup.py")) {
			projects = append(projects, project)
		}
	}
	return projects
}

// poetryTables are the tables in which Poetry lists dependencies by name.
func poetryTables(manifest value) []value {
	poetry := manifest.at("tool", "poetry")
	tables := []value{poetry.at("dependencies"), poetry.at("dev-dependencies")}
	for _, group := range poetry.at("group").items() {
		tables = append(tables, group.at("dependencies"))
	}
	return tables
}
