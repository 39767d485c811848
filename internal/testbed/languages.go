package testbed

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"codeintel/core/access"
	"codeintel/internal/catalog"
	"codeintel/internal/root"
	"codeintel/lang"
)

// Plant is Lay with $PROJECT standing for the project's folder, and scripts made executable.
func (p *Project) Plant(archive string) {
	p.T.Helper()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		p.Write(file.Name, strings.ReplaceAll(string(file.Data), "$PROJECT", p.Dir))
		if strings.HasPrefix(string(file.Data), "#!") {
			Must(p.T, os.Chmod(p.Path(file.Name), 0o755))
		}
	}
}

// Need skips the test if the machine lacks a program that a language needs. In CI it fails.
func (p *Project) Need(name string) {
	p.T.Helper()
	language, known := catalog.Named(name)
	if !known {
		p.T.Fatalf("no language %q", name)
	}
	reason := lang.Survey(p.T.Context(), p.Host.Tools, language, "", root.Root(p.Dir)).Reason
	switch {
	case reason == "":
	case os.Getenv("CI") == "":
		p.T.Skipf("%s: %s", language.Title, reason)
	default:
		p.T.Fatalf("%s: %s", language.Title, reason)
	}
}

// Trust gives the project grant.
func (a *Agent) Trust() {
	a.T.Helper()
	review, err := a.Review()
	Must(a.T, err)
	Must(a.T, a.Grant(access.Project, review.Fingerprint, true))
}
