package mcp

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestInstallKeepsWhatIsNotOurs(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "real.json"), filepath.Join(dir, "mcp.json")
	_ = os.WriteFile(file, []byte("\xef\xbb\xbf"+`{"z":12345678901234567890,"$schema":"mine","disabledServers":["serena","x"],"mcpServers":{
		"codegraph":{},"other":{"args":["a&b"]},"lazy-intel":{"command":"node","cwd":"/old","env":{"DO_NOT_TRACK":"0","MINE":"1"}}}}`), 0o644)
	_ = os.Symlink("real.json", link)
	for range 2 {
		if err := InstallOMP(link, "/bin/codeintel", ""); err != nil {
			t.Fatal(err)
		}
	}
	content, _ := os.ReadFile(file)
	want := `{"z":12345678901234567890,"$schema":"mine","disabledServers":["serena","x","zvec-grep","codegraph"],"mcpServers":{` +
		`"other":{"args":["a&b"]},"lazy-intel":{"type":"stdio","command":"/bin/codeintel","args":["serve"],"timeout":1920000,"env":{` +
		`"LAZY_INTEL_TIMEOUT_MS":"30000","LAZY_INTEL_INDEX_TIMEOUT_MS":"600000","LAZY_INTEL_AUTO_INDEX":"true","LAZY_INTEL_AUTO_REPAIR":"true",` +
		`"LAZY_INTEL_MAINTENANCE_MS":"5000","LAZY_INTEL_ZVEC_MODE":"auto","LAZY_INTEL_SERENA_CONTEXT":"agent","SERENA_USAGE_REPORTING":"false",` +
		`"DO_NOT_TRACK":"0","MINE":"1"}}}}`
	info, _ := os.Stat(file)
	if text := string(content); strings.Join(strings.Fields(text), "") != want || !strings.HasPrefix(text, "{\n  \"z\"") ||
		!strings.HasSuffix(text, "}\n") || info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v:\n%s", info.Mode(), text)
	}
}

func TestInstallLeavesAFileThatItCannotUnderstand(t *testing.T) {
	file := filepath.Join(t.TempDir(), "mcp.json")
	for _, content := range []string{
		"", "{", "{} {}", "[]", "null", `{"mcpServers":[]}`, `{"mcpServers":null}`,
		`{"disabledServers":"a"}`, `{"disabledServers":[1]}`, `{"disabledServers":[null]}`,
	} {
		_ = os.WriteFile(file, []byte(content), 0o644)
		err := InstallOMP(file, "/bin/codeintel", "/project")
		if after, _ := os.ReadFile(file); err == nil || string(after) != content {
			t.Errorf("%q: got %v, and the file holds %q", content, err, after)
		}
	}
}

func TestStillEnabled(t *testing.T) {
	file := filepath.Join(t.TempDir(), "mcp.json")
	_ = os.WriteFile(file, []byte(`{"mcpServers":{"serena":{},"codegraph":{},"zvec-grep":{"enabled":false}},"disabledServers":["codegraph"]}`), 0o644)
	if got := StillEnabled(file); !slices.Equal(got, []string{"serena"}) {
		t.Error(got)
	}
}
