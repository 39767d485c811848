package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/state"
	"codeintel/toolchain"
)

// supply is something from a registry, kept in the cache. Its script runs in an empty folder.
type supply struct{ name, script, entry string }

const (
	pipInstall = "python3 -m venv . && bin/pip install --quiet "
	npmInstall = "npm install --silent --prefix . --ignore-scripts "
)

var (
	serena = supply{"Serena 2.1.0", pipInstall + "serena-agent==2.1.0", "bin/serena"}
	semble = supply{"semble 0.7.0", pipInstall + "'semble[mcp]==0.7.0' tokenizers==0.23.3", "bin/semble"}
	// The package's own launcher would add a second Node to CodeGraph's figures.
	codeGraph = supply{
		"CodeGraph 1.6.1",
		npmInstall + "@colbymchenry/codegraph@1.6.1 && ln -s node_modules/@colbymchenry/codegraph-linux-* native",
		"native/bin/codegraph",
	}

	medium = supply{
		"pip 25.2",
		"python3 -m pip install --quiet --no-deps --no-compile --target tree pip==25.2 && rm -r tree/bin tree/*-info",
		"tree",
	}
	typeScript = supply{
		"zod 4.1.9",
		npmInstall + `zod@4.1.9 && mv node_modules/zod/src tree && cd tree && find . -name tests -prune -exec rm -r {} + && rm -r v3/benchmarks &&
		echo '{"compilerOptions": {"strict": true, "target": "es2022", "module": "nodenext"}}' >tsconfig.json`,
		"tree",
	}
	large = supply{"Go's standard library", `cp -RL "$(go env GOROOT)/src" tree && chmod -R u+w tree && cd tree &&
		rm -r cmd vendor && find . -name testdata -prune -exec rm -r {} +`, "tree"}
)

func (s supply) obtain(b *bench) (string, error) {
	dir := filepath.Join(must(filepath.Abs(*cache)), strings.NewReplacer(" ", "-", "'", "").Replace(s.name))
	ready := filepath.Join(dir, "ready")
	if _, err := os.Stat(ready); err != nil {
		log.Println("getting", s.name)
		check(errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o700)))
		command := exec.CommandContext(b.ctx, "sh", "-ec", s.script)
		command.Dir = dir
		if output, err := command.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%s could not be installed (%w): %s", s.name, err, output[max(0, len(output)-300):])
		}
		check(os.WriteFile(ready, nil, 0o600))
	}
	return filepath.Join(dir, s.entry), nil
}

// peer is a peer's program, or "" with a note if it cannot run here.
func (b *bench) peer(s supply) string {
	if !*peers {
		return ""
	}
	program, err := s.obtain(b)
	if err != nil {
		b.note("%v", err)
	}
	return program
}

// copyOf is a fresh copy of a project, which any rival may write to.
func (b *bench) copyOf(project supply) string {
	dir := filepath.Join(b.folder(), "project")
	check(os.CopyFS(dir, os.DirFS(must(project.obtain(b)))))
	check(exec.Command("git", "init", "--quiet", dir).Run())
	return dir
}

// tools installs the pinned servers where the user has them.
func (b *bench) tools() *toolchain.Store {
	store := toolchain.New(must(state.Locate(os.Environ())), os.Environ())
	check(store.Install(b.ctx, toolchain.Defaults(), func(toolchain.Progress) {}))
	return store
}

// embedding is the name of the model for us and for semble, or "" with a note.
func (b *bench) embedding() string {
	store := b.tools()
	if _, present := store.EmbeddingDir(*embeddingModel); !present {
		if err := store.InstallEmbedding(b.ctx, *embeddingModel, func(toolchain.Progress) {}); err != nil {
			b.note("With no model, we search on words alone and semble cannot run: %v", err)
			return ""
		}
	}
	return *embeddingModel
}

type source struct {
	path  string
	lines int
}

// sources lists a project's Go and Python files, shortest first.
func sources(dir string) (all []source, lines int) {
	check(filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && newFunction[filepath.Ext(path)] != "" {
			count := bytes.Count(must(os.ReadFile(path)), []byte("\n"))
			all, lines = append(all, source{path, count}), lines+count
		}
		return err
	}))
	slices.SortStableFunc(all, func(a, b source) int { return a.lines - b.lines })
	return all, lines
}

// How to add a function to a file of each kind.
var newFunction = map[string]string{".go": "\nfunc %s() {}\n", ".py": "\ndef %s(): pass\n"}

func read(path string) string { return string(must(os.ReadFile(path))) }

func write(path, content string) { check(os.WriteFile(path, []byte(content), 0o600)) }
