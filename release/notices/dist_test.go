package main

import (
	"archive/zip"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s\n%v: %s", script, err, output)
	}
	return string(output)
}

// Scripts stand in for the binaries, so that nothing is cross-compiled.
func TestDist(t *testing.T) {
	if _, err := os.Stat("/usr/share/common-licenses"); err != nil && os.Getenv("CI") == "" {
		t.Skip("releases are built on Debian and its relatives")
	}
	dist := t.TempDir()
	t.Setenv("DIST", dist)
	shell(t, dist, `for arch in amd64 arm64; do echo "echo I am $arch" >codeintel-linux-$arch; done`)
	shell(t, "../..", `make dist -o "$DIST/codeintel-linux-amd64" -o "$DIST/codeintel-linux-arm64"`)
	if checked := shell(t, dist, "sha256sum --check SHA256SUMS"); strings.Count(checked, ": OK") != 3 {
		t.Errorf("want two archives and the ZIP:\n%s", checked)
	}

	var notices string
	for _, arch := range []string{"amd64", "arm64"} {
		unpack := "tar xzf codeintel-*-" + arch + ".tar.gz; cd codeintel-*-" + arch + "/; test -s LICENSE; test -s docs/config.md; "
		if said := shell(t, dist, unpack+"./codeintel"); said != "I am "+arch+"\n" {
			t.Errorf("the %s archive's binary says %q", arch, said)
		}
		notices = shell(t, dist, unpack+"cat THIRD-PARTY-NOTICES.txt")
	}
	for _, want := range []string{
		"Go and its standard library: LICENSE\n\nCopyright 2009 The Go Authors", "\ngithub.com/spf13/cobra v",
		": zstd/internal/xxhash/LICENSE.txt\n", ": LICENSE-3RD-PARTY.md\n", "\ntree-sitter-kotlin: LICENSE\n",
		"\ntree-sitter: vendor/tree-sitter/lib/src/unicode/LICENSE\n", "GNU LESSER GENERAL PUBLIC LICENSE",
	} {
		if !strings.Contains(notices, want) {
			t.Errorf("the notices lack %q", want)
		}
	}
	if strings.Contains(notices, "pgregory.net/rapid") {
		t.Error("the notices name a module that only tests use")
	}

	plugin, err := zip.OpenReader(filepath.Join(dist, strings.TrimSpace(shell(t, dist, "ls *.zip"))))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = plugin.Close() }()
	for name, want := range map[string]string{"THIRD-PARTY-NOTICES.txt": notices, "bin/codeintel-linux-arm64": "echo I am arm64\n"} {
		if got, err := fs.ReadFile(plugin, "code_intelligence/"+name); string(got) != want {
			t.Errorf("the ZIP's %s differs (%v)", name, err)
		}
	}
}

func TestAMissingCompilerIsNamedBeforeAnyBuild(t *testing.T) {
	t.Setenv("DIST", t.TempDir())
	said := shell(t, "../..", `! make dist -o "$DIST/THIRD-PARTY-NOTICES.txt" CC_amd64=false CC_arm64=absent-cc`)
	if !strings.Contains(said, "install absent-cc") || !strings.Contains(said, "ARCHS=amd64") ||
		strings.Contains(said, "go build") {
		t.Errorf("make said:\n%s", said)
	}
}

func TestThePluginAloneNeedsNoCrossCompiler(t *testing.T) {
	t.Setenv("DIST", t.TempDir())
	planned := shell(t, "../..", "make --dry-run plugin")
	if strings.Count(planned, "go build") != 1 || !strings.Contains(planned, "GOARCH="+runtime.GOARCH) {
		t.Errorf("make would run:\n%s", planned)
	}
}

func TestAPartWithNoLicenceStopsTheRelease(t *testing.T) {
	dir := t.TempDir()
	if err := (licences{}).addModules(
		[]goPackage{{Dir: dir, Root: dir}},
	); err == nil ||
		!strings.Contains(err.Error(), "no licence file") {
		t.Errorf("a folder with no licence: %v", err)
	}
	if err := (licences{}).addParsers(
		[]goPackage{{ImportPath: parserModule + "/elm"}},
	); err == nil ||
		!strings.Contains(err.Error(), "/elm") {
		t.Errorf("a new grammar: %v", err)
	}
}
