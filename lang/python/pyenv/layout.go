package pyenv

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"codeintel/internal/root"
)

const maxLocalProjects = 500

// ProjectDir is the folder that one checker should serve for the files of fileDir,
// whose nearest manifest is in manifestDir. Packages that share a uv workspace or
// an environment are one project, so that a search from one finds uses in the
// others. A folder with an environment or Pyright settings of its own stays by itself.
func ProjectDir(r root.Root, manifestDir, fileDir string) string {
	key := [3]string{r.Checkout(manifestDir), manifestDir, fileDir}
	projectDirs.Lock()
	known, found := projectDirs.byKey[key]
	projectDirs.Unlock()
	if found && !known.seen.changed() {
		return known.dir
	}
	known.seen = new(observer)
	known.dir = findProjectDir(known.seen, key[0], manifestDir, fileDir)
	projectDirs.Lock()
	defer projectDirs.Unlock()
	if projectDirs.byKey == nil || len(projectDirs.byKey) >= maxRememberedFolders {
		projectDirs.byKey = map[[3]string]foundProject{}
	}
	projectDirs.byKey[key] = known
	return known.dir
}

const maxRememberedFolders = 256

// projectDirs spares each answer the parsing of manifests.
var projectDirs struct {
	sync.Mutex
	byKey map[[3]string]foundProject
}

type foundProject struct {
	seen *observer
	dir  string
}

func findProjectDir(seen *observer, checkout, manifestDir, fileDir string) string {
	for _, dir := range ancestors(fileDir, manifestDir) {
		if dir != manifestDir && root.Under(manifestDir, dir) && environmentIn(seen, dir) != "" {
			return dir
		}
	}
	if manifestDir == checkout {
		return checkout
	}
	workspace, member := workspaceOf(seen, manifestDir)
	for _, dir := range ancestors(manifestDir, checkout) {
		if hasOwnSettings(seen, dir) || environmentIn(seen, dir) != "" || member && dir == workspace {
			return dir
		}
		if !member && managedOutside(seen, dir) {
			break
		}
	}
	return manifestDir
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
