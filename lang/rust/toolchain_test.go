package rust

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"codeintel/internal/catalog"
	"codeintel/internal/root"
	"codeintel/internal/state"
	"codeintel/lang"
	"codeintel/toolchain"
)

// scriptedRust is a toolchain whose programs log how they are called. Its cargo fetch ends with a status.
func scriptedRust(t *testing.T, fetchStatus string) (env root.Env, calls func(string) int) {
	dir := t.TempDir()
	log := "#!/bin/sh\necho \"$*\" >> " + dir + "/log\n"
	for name, content := range map[string]string{
		"bin/rustc":         log + "echo " + dir + "\n",
		"bin/cargo":         log + "[ $1 != fetch ] || exit " + fetchStatus + "\n",
		"bin/rust-analyzer": log,
		"lib/rustlib/src/rust/library/core/lib.rs": "",
		"lib/rustlib/src/rust/library/Cargo.toml":  "",
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return root.Env{"PATH=" + dir + "/bin", "HOME=" + dir}, func(words string) int {
		logged, _ := os.ReadFile(dir + "/log")
		return strings.Count(string(logged), words)
	}
}

func TestCratesAreNotFetchedForEachRoute(t *testing.T) {
	for _, status := range []string{"0", "1"} {
		env, calls := scriptedRust(t, status)
		for range 3 {
			rust, err := findInstallation(t.Context(), root.Root(t.TempDir()), env)
			if err != nil {
				t.Fatal(err)
			}
			rust.fetchCratesOnce(t.Context(), false)
		}
		if got := calls("fetch --quiet"); got != 1 {
			t.Errorf("with status %s, cargo fetched %d times", status, got)
		}
	}
}

func TestAnInstallFetchesAndASurveyDoesNot(t *testing.T) {
	env, calls := scriptedRust(t, "1")
	tools, r := toolchain.New(state.Dirs{Home: t.TempDir(), Tools: t.TempDir()}, env), root.Root(t.TempDir())
	err := lang.Install(t.Context(), tools, []string{"rust"}, "", r, nil)
	if err == nil || !strings.Contains(err.Error(), "Rust is not ready: the crates") || calls("--print sysroot") != 1 {
		t.Errorf("got %v, after asking for the sysroot %d times", err, calls("--print sysroot"))
	}
	entry, _ := catalog.Named("rust")
	if status := lang.Survey(t.Context(), tools, entry, "", r); !status.Ready || calls("fetch --quiet") != 1 {
		t.Errorf("got %+v after %d fetches", status, calls("fetch --quiet"))
	}
}
