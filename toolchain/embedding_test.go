package toolchain

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/state"
)

func TestEmbeddingSpellings(t *testing.T) {
	for spelling, want := range map[string]string{
		"local/potion-code-16m-v2": DefaultEmbedding, "potion-code-16M-v2": DefaultEmbedding, "None": NoEmbedding,
		"local/potion-retrieval-32m": "minishlab/potion-retrieval-32M", "acme/Static-1": "acme/Static-1", "/models/a/": "/models/a",
		"local/embeddinggemma-300m": "", "qwen/text-embedding-v4": "", "../x": "", "a/b/c": "", "a/b?x": "",
	} {
		if got, err := EmbeddingName(spelling); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v; want %q", spelling, got, err, want)
		}
	}
}

// An error page, a cut-off or wrong file, and offline use each leave no model behind.
func TestEmbeddingAppearsOnlyWholeAndVerified(t *testing.T) {
	var requests atomic.Int32
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		switch {
		case strings.HasPrefix(r.URL.Path, "/acme/refused/"):
			w.WriteHeader(http.StatusForbidden)
		case r.URL.Path == "/acme/cut/resolve/main/model.safetensors":
			w.Header().Set("Content-Length", "100")
		}
		_, _ = w.Write([]byte("bytes"))
	}))
	defer hub.Close()
	dirs, env := state.Dirs{Home: t.TempDir(), Tools: t.TempDir()}, root.Env{"HF_ENDPOINT=" + hub.URL}
	store := New(dirs, env)
	for name, want := range map[string]model.Code{"acme/refused": DownloadFailed, "acme/cut": DownloadFailed, DefaultEmbedding: ChecksumMismatch} {
		err := store.InstallEmbedding(t.Context(), name, nil)
		if _, present := store.EmbeddingDir(name); present || !model.Is(err, want) {
			t.Errorf("%s: present = %v after %v; want %s", name, present, err, want)
		}
		if status := New(dirs, env).EmbeddingStatus(name); status.Installed || status.Reason != err.Error() {
			t.Errorf("%s: another process sees %+v", name, status)
		}
	}
	dir, _ := store.EmbeddingDir(DefaultEmbedding)
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(dir+"/model.safetensors", nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	if err := store.InstallEmbedding(
		t.Context(),
		DefaultEmbedding,
		nil,
	); store.EmbeddingDrift(DefaultEmbedding) == "" ||
		err == nil {
		t.Error("a damaged model passes for the pinned one")
	}
	requests.Store(0)
	if err := New(
		dirs,
		env.With("CODEINTEL_OFFLINE", "1"),
	).InstallEmbedding(
		t.Context(),
		"acme/good",
		nil,
	); !model.Is(
		err,
		model.ToolMissing,
	) {
		t.Errorf("offline: %v", err)
	}
	for range 2 {
		if err := store.InstallEmbedding(t.Context(), "acme/good", nil); err != nil {
			t.Fatal(err)
		}
	}
	if _, present := store.EmbeddingDir("acme/good"); !present || requests.Load() != 2 {
		t.Errorf("present = %v after %d requests; want one for each file", present, requests.Load())
	}
}
