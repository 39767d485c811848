package mcp_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"codeintel/core/intel"
	"codeintel/internal/testbed"
	"codeintel/toolchain"
)

func TestInitDoctorAndSearch(t *testing.T) {
	t.Parallel()
	u := newUser(t, shop)
	u.run(1, "doctor", "OK   codeintel", "OK   embedding        words alone", "ERR  zvec index       not built",
		"ERR  codegraph index")
	if _, err := os.Stat(filepath.Join(u.env.Get("CODEINTEL_HOME"), "index")); err == nil {
		t.Error("doctor made an index")
	}
	u.run(0, "init", "zvec: synced\ncodegraph: synced\n")
	u.run(0, "init "+u.Dir+" --embedding none", "keeps its model", "zvec: synced")
	u.run(0, "init --rebuild --embedding none", "zvec: rebuilt\ncodegraph: rebuilt\n")
	u.run(1, "init --rebuild --embedding acme/absent", "zvec: failed")
	u.run(1, "init absent", "does not exist")
	u.run(0, "doctor .", "embeddings are switched off", "OK   zvec index       ready")

	u.run(0, "search persisting purchases", "shop/store.py:6:1: DiskStore\n")
	var result intel.Result
	if out := u.run(0, "search order --json --limit 1 --in tests"); json.Unmarshal([]byte(out), &result) != nil ||
		len(result.Items) != 1 || result.Items[0].Path != "tests/test_checkout.py" || result.Items[0].EndLine != 5 {
		t.Errorf("got %s", out)
	}
}

func TestDoctorFailsOnDriftFromAPin(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, "")
	installed, err := p.Host.Tools.Dir("typescript-language-server")
	testbed.Must(t, err)
	tools := testbed.Dir(t)
	testbed.Must(t, exec.Command("cp", "-Rp", installed, tools).Run())
	u := newUser(t, shop, "CODEINTEL_TOOLS="+tools)
	u.run(0, "install-omp", "CODEINTEL_OFFLINE forbids", "as pinned")
	testbed.Must(t, os.WriteFile(filepath.Join(tools, filepath.Base(installed), "package.json"), []byte("{}"), 0o644))
	u.run(1, "doctor", "ERR  typescript-language-server differs from its pin", "package.json has changed")
	u.run(1, "install-omp", "ERR  typescript-language-server")
}

func TestTheInstalledEntryStartsAServer(t *testing.T) {
	t.Parallel()
	u := newUser(t, shop)
	userFile := filepath.Join(u.env.Get("HOME"), ".omp/agent/mcp.json")
	testbed.Must(t, os.MkdirAll(filepath.Dir(userFile), 0o700))
	testbed.Must(t, os.WriteFile(userFile, []byte(`{"mcpServers":{"serena":{}}}`), 0o600))
	u.run(0, "install-omp", u.Path(".omp/mcp.json"), "/mcp reload", "/mcp test lazy-intel", "serena is still on",
		toolchain.DefaultEmbedding)
	u.run(0, "install-omp --global", userFile)
	for file, cwd := range map[string]string{u.Path(".omp/mcp.json"): u.Dir, userFile: ""} {
		var config struct {
			Servers map[string]struct {
				Command, Cwd string
				Args         []string
			} `json:"mcpServers"`
		}
		content, _ := os.ReadFile(file)
		testbed.Must(t, json.Unmarshal(content, &config))
		entry := config.Servers["lazy-intel"]
		server := exec.Command(entry.Command, entry.Args...)
		server.Env, server.Dir = u.env, u.Dir
		if out, err := server.CombinedOutput(); err != nil || entry.Cwd != cwd || len(config.Servers) != 1 {
			t.Errorf("%s\n%v: %s", content, err, out)
		}
	}
}
