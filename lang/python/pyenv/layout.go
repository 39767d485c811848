package pyenv

import (
	"path/filepath"
	"slices"
	"sync"

	"codeintel/internal/root"
)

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
	signs := []string{"poetry.lock", "Pipfile", "environment.yml", "environment.yaml"}
	return slices.ContainsFunc(signs, func(name string) bool { return seen.exists(filepath.Join(dir, name)) })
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
