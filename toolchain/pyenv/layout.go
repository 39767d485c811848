package pyenv

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/root"
)

const maxLocalProjects = 500

// ProjectDir widens the folder of a file's nearest manifest to the folder that one
// checker should serve. Packages that share a uv workspace or an environment are
// one project, so that a search from one finds uses in the others. A package with
// an environment or Pyright settings of its own stays by itself.
func ProjectDir(r root.Root, dir string) string {
	seen := new(observer)
	workspace, member := workspaceOf(seen, dir)
	for _, above := range ancestors(dir, r.Checkout(dir)) {
		if hasOwnSettings(seen, above) || environmentIn(seen, above) != "" || member && above == workspace {
			return above
		}
		if !member && managedOutside(seen, above) {
			break
		}
	}
	return dir
}

// managedOutside reports whether a tool may keep an environment for dir elsewhere.
func managedOutside(seen *observer, dir string) bool {
	return slices.ContainsFunc([]string{"poetry.lock", "Pipfile", "environment.yml", "environment.yaml"}, func(name string) bool {
		return seen.exists(filepath.Join(dir, name))
	})
}

// workspaceOf finds the uv workspace, in the same checkout, that has dir as a member.
func workspaceOf(seen *observer, dir string) (string, bool) {
	for _, above := range ancestors(dir, "/") {
		if above != dir && slices.Contains(workspaceMembers(seen, above, readPyproject(seen, above)), dir) {
			return above, true
		}
		if seen.exists(filepath.Join(above, ".git")) {
			break
		}
	}
	return "", false
}

func workspaceMembers(seen *observer, dir string, manifest value) []string {
	matching := func(key string) (dirs []string) {
		for _, pattern := range manifest.at("tool", "uv", "workspace", key).texts() {
			dirs = append(dirs, seen.glob(dir, pattern)...)
		}
		return dirs
	}
	excluded := matching("exclude")
	return slices.DeleteFunc(matching("members"), func(member string) bool {
		return slices.Contains(excluded, member) || !seen.exists(filepath.Join(member, "pyproject.toml"))
	})
}

// sourceFolders lists the import roots of a project and of the local projects that
// it depends on, whether or not any of them is installed.
func sourceFolders(seen *observer, dir string) []string {
	projects := []string{dir}
	if workspace, member := workspaceOf(seen, dir); member {
		projects = append(projects, workspace)
	}
	var folders []string
	for i := 0; i < min(len(projects), maxLocalProjects); i++ {
		project := projects[i]
		manifest := readPyproject(seen, project)
		roots := importRoots(seen, project, manifest)
		if len(roots) == 0 && i > 0 {
			roots = []string{project}
		}
		folders = append(folders, roots...)
		projects = distinct(slices.Concat(projects, workspaceMembers(seen, project, manifest), pathDependencies(seen, project, manifest)))
	}
	return folders
}

// setup.cfg's "package_dir = =lib" and setup.py's package_dir={"": "lib"}.
var packageDirSetting = regexp.MustCompile(`package_dir\s*=\s*(?:=\s*|\{\s*["']{2}\s*:\s*["'])([\w./-]+)`)

// importRoots are the folders below a project that its build or its tests import from.
func importRoots(seen *observer, dir string, manifest value) []string {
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
	for _, script := range []string{"setup.cfg", "setup.py"} {
		if match := packageDirSetting.FindStringSubmatch(seen.read(filepath.Join(dir, script))); match != nil {
			names = append(names, match[1])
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
		if path := strings.TrimSpace(strings.TrimPrefix(line, "-e ")); strings.HasPrefix(path, ".") {
			path, _, _ = strings.Cut(path, "[")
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
