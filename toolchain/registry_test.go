package toolchain

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"codeintel/internal/catalog"
	"codeintel/internal/root"
	"codeintel/internal/state"
	"codeintel/internal/text"
)

// registry is a loopback mirror for the real npm, pip and go, serving one package each.
type registry struct {
	*httptest.Server
	tarball, wheel, module []byte
	downloads              atomic.Int32
	// fault, if set, answers for an archive.
	fault atomic.Pointer[http.HandlerFunc]
}

const wheelName = "demo_wheel-1.0.0-py3-none-any.whl"

func newRegistry(t *testing.T) *registry {
	t.Parallel()
	r := &registry{
		tarball: tarball(map[string]string{
			"package.json": `{"name":"demo","version":"1.0.0","scripts":{"prepack":"exit 1","prepare":"exit 1","install":"exit 1"}}`,
			"main.js":      "main",
			"lib/extra.js": "extra",
		}),
		wheel: zipped(map[string]string{
			"demo_wheel/__init__.py":              "",
			"demo_wheel-1.0.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: demo-wheel\nVersion: 1.0.0\n",
			"demo_wheel-1.0.0.dist-info/WHEEL":    "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		}),
		module: zipped(map[string]string{
			"demo.test/tool@v1.0.0/go.mod":  "module demo.test/tool\n",
			"demo.test/tool@v1.0.0/main.go": "package main\n\nfunc main() { print(`built`) }\n",
		}),
	}
	r.Server = httptest.NewServer(http.HandlerFunc(r.serve))
	t.Cleanup(r.Close)
	return r
}

func (r *registry) serve(w http.ResponseWriter, request *http.Request) {
	archives := map[string][]byte{
		"/demo/-/demo-1.0.0.tgz":        r.tarball,
		"/" + wheelName:                 r.wheel,
		"/demo.test/tool/@v/v1.0.0.zip": r.module,
	}
	pages := map[string]string{
		"/demo": fmt.Sprintf(`{"name":"demo","dist-tags":{"latest":"1.0.0"},"versions":{"1.0.0":
			{"name":"demo","version":"1.0.0","dist":{"tarball":"%s/demo/-/demo-1.0.0.tgz"}}}}`, r.URL),
		"/simple/demo-wheel/":            `<!DOCTYPE html><a href="/` + wheelName + `">` + wheelName + `</a>`,
		"/demo.test/tool/@v/v1.0.0.info": `{"Version":"v1.0.0"}`,
		"/demo.test/tool/@v/v1.0.0.mod":  "module demo.test/tool\n",
	}
	switch path := request.URL.Path; {
	case archives[path] != nil && r.fault.Load() != nil:
		(*r.fault.Load())(w, request)
	case archives[path] != nil:
		r.downloads.Add(1)
		w.Header().Set("Content-Length", strconv.Itoa(len(archives[path])))
		_, _ = w.Write(archives[path])
	case pages[path] != "":
		_, _ = w.Write([]byte(pages[path]))
	default:
		http.NotFound(w, request)
	}
}

func (r *registry) fail(handler http.HandlerFunc) { r.fault.Store(&handler) }

// store has clients that know only this registry, by the user's ordinary settings.
func (r *registry) store(t *testing.T, variables ...string) *Store {
	home := t.TempDir()
	writeFile(t, filepath.Join(home, ".npmrc"), "registry="+r.URL+"\nfetch-retries=0\n", 0o600)
	env := append(root.Env{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "PYENV_ROOT=" + os.Getenv("PYENV_ROOT"),
		"PIP_CONFIG_FILE=/dev/null", "PIP_INDEX_URL=" + r.URL + "/simple", "PIP_RETRIES=0",
		"GOPROXY=" + r.URL, "GOSUMDB=off", "GOTOOLCHAIN=local",
	}, variables...)
	s := New(state.Dirs{Home: filepath.Join(home, "state"), Tools: filepath.Join(home, "state", "tools é?#")}, env)
	s.pins = []catalog.Pin{
		{Name: "demo", Version: "1.0.0", Registry: catalog.NPM, Entry: "main.js", Default: true,
			Packages: []catalog.Package{{Name: "demo", Checksum: "sha256:" + text.Digest(r.tarball)}}},
		{
			Name:     "wheel",
			Version:  "1.0.0",
			Registry: catalog.PyPI,
			Entry:    "demo_wheel/__init__.py",
			Packages: []catalog.Package{
				{Name: "demo-wheel", Wheel: "py3-none-any", Checksum: "sha256:" + text.Digest(r.wheel)},
			},
		},
	}
	return s
}

// archiveStore installs from a folder of archives, with no client at all.
func (r *registry) archiveStore(t *testing.T) *Store {
	archives := filepath.Join(t.TempDir(), "odd ?name#")
	writeFile(t, filepath.Join(archives, "demo-1.0.0.tgz"), string(r.tarball), 0o600)
	writeFile(t, filepath.Join(archives, wheelName), string(r.wheel), 0o600)
	return r.store(t, "CODEINTEL_ARCHIVES="+archives, "CODEINTEL_OFFLINE=1")
}

func tarball(files map[string]string) []byte {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for name, content := range files {
		_ = archive.WriteHeader(&tar.Header{Name: "package/" + name, Mode: 0o755, Size: int64(len(content))})
		_, _ = archive.Write([]byte(content))
	}
	_, _ = archive.Close(), compressed.Close()
	return out.Bytes()
}

func zipped(files map[string]string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range files {
		file, _ := archive.Create(name)
		_, _ = file.Write([]byte(content))
	}
	_ = archive.Close()
	return out.Bytes()
}

func writeFile(t *testing.T, path, content string, mode os.FileMode) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), mode))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func need(t *testing.T, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("CI") == "" {
		t.Skipf("%s is not installed", program)
	}
	must(t, err)
	return path
}

func wantText(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("want %q in: %v", part, got)
		}
	}
}
