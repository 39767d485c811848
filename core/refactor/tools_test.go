package refactor_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"codeintel/core/refactor"
	"codeintel/internal/testbed"
)

// In tools.txtar a file NAME.want holds a call's arguments, and then lines that its reply must have. Each file
// NAME.want/PATH is what PATH must hold once the edit is applied, and ␍ stands for a carriage return.
func TestPatchRewriteImportsAndOrphans(t *testing.T) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "tools.txtar"))
	testbed.Must(t, err)
	files, wants := map[string]string{}, map[string]string{}
	var cases []string
	for _, file := range archive.Files {
		content := strings.ReplaceAll(string(file.Data), "␍", "\r")
		switch {
		case strings.HasSuffix(file.Name, ".want"):
			cases, wants[file.Name] = append(cases, file.Name), content
		case strings.Contains(file.Name, ".want/"):
			wants[file.Name] = content
		default:
			files[file.Name] = content
		}
	}
	project := newAgent(t, files, nil)
	for _, name := range cases {
		t.Run(name, func(t *testing.T) {
			a := project.in(t)
			request, lines, _ := strings.Cut(wants[name], "\n")
			var args arguments
			a.must(json.Unmarshal([]byte(request), &args))
			reply := a.call("code_propose", args)
			for line := range strings.Lines(lines) {
				if !strings.Contains(reply.Text(), strings.TrimSpace(line)) {
					t.Errorf("the reply lacks %q:\n%s", line, reply.Text())
				}
			}
			for key, want := range wants {
				if path, isAfter := strings.CutPrefix(key, name+"/"); isAfter {
					a.expectAfter(testbed.Decode[refactor.Proposal](a, reply), path, want)
				}
			}
		})
	}
}

func (a agent) expectAfter(p refactor.Proposal, path, want string) {
	a.Helper()
	a.tryOut(p, filepath.Dir(path), func() {
		if got := a.read(path); got != want {
			a.Errorf("%s holds\n%s\nnot\n%s", path, got, want)
		}
	})
}
