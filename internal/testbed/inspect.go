package testbed

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"codeintel/core"
	"codeintel/core/navigate"
	"codeintel/core/servers"
	"codeintel/internal/model"
)

// Inspect calls code_inspect.
func (a *Agent) Inspect(action string, arguments Object) core.Reply {
	all := Object{"action": action}
	for name, value := range arguments {
		all[name] = value
	}
	return a.Call("code_inspect", all)
}

// Report is a file's verdict, whatever its status.
func (a *Agent) Report(path string) model.Report {
	a.T.Helper()
	return Decode[model.Report](a.T, a.Inspect("diagnostics", Object{"path": path}))
}

// WantErrors fails unless a file has a current verdict with errors on exactly these lines.
func (a *Agent) WantErrors(path string, lines ...int) model.Report {
	a.T.Helper()
	report := a.Report(path)
	var found []int
	for _, d := range report.Diagnostics {
		if d.Severity == model.Error && (len(found) == 0 || found[len(found)-1] != d.Line) {
			found = append(found, d.Line)
		}
	}
	if report.Status != model.Current || fmt.Sprint(found) != fmt.Sprint(lines) {
		a.T.Fatalf(
			"want a current verdict with errors on lines %v, got:\n%s",
			lines,
			navigate.FileReport{Report: report}.Text(),
		)
	}
	return report
}

// WantReferences fails unless a symbol's references are complete and on exactly these "path:line"s.
func (a *Agent) WantReferences(target Object, want ...string) {
	a.T.Helper()
	reply := a.Inspect("references", target)
	list := Decode[navigate.Places](a.T, reply)
	var found []string
	for _, place := range list.Items {
		found = append(found, fmt.Sprintf("%s:%d", place.Path, place.Line))
	}
	if !list.Complete || fmt.Sprint(found) != fmt.Sprint(want) {
		a.T.Fatalf("want complete references at %v, got:\n%s", want, reply.Text())
	}
}

// Servers is the servers' part of status.
func (a *Agent) Servers() []servers.ServerStatus {
	a.T.Helper()
	return Decode[struct{ Servers []servers.ServerStatus }](a.T, a.Inspect("status", nil)).Servers
}

// WantFailure fails unless a reply is unavailable with this code, and a reason that holds each of the words.
func WantFailure(t testing.TB, reply core.Reply, code model.Code, words ...string) {
	t.Helper()
	var failure core.Failure
	decodeInto(t, reply, &failure)
	if failure.Status != model.Unavailable || failure.Code != code {
		t.Fatalf("want a failure with code %s, got %s", code, reply.JSON())
	}
	WantText(t, failure.Reason, words...)
}

// WantText fails unless text holds each of the parts.
func WantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("want %q in:\n%s", part, text)
		}
	}
}

// Git runs git in the project, as a user with no settings of their own.
func (p *Project) Git(args ...string) string {
	p.T.Helper()
	git := exec.Command(
		"git",
		append(
			[]string{"-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "init.defaultBranch=main"},
			args...)...)
	git.Dir, git.Env = p.Dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1"}
	output, err := git.CombinedOutput()
	if err != nil {
		p.T.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return string(output)
}

// Commit makes the project a checkout, if need be, and commits all of it.
func (p *Project) Commit() {
	p.T.Helper()
	p.Git("init", "-q")
	p.Git("add", "-A")
	p.Git("commit", "-q", "--allow-empty", "-m", "state")
}

// Fingerprint lists every entry of the project with its mode and content, to show that nothing changed.
func (p *Project) Fingerprint() string {
	p.T.Helper()
	var listing strings.Builder
	Must(p.T, filepath.WalkDir(p.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		var content []byte
		if entry.Type().IsRegular() {
			content, err = os.ReadFile(path)
		}
		fmt.Fprintf(&listing, "%s %v %x\n", path[len(p.Dir):], entry.Type(), sha256.Sum256(content))
		return err
	}))
	return listing.String()
}
