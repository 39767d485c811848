package refactor_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"codeintel/core"
	"codeintel/core/refactor"
	"codeintel/core/refactor/verify"
	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/testbed"
	"codeintel/internal/text"
)

// Each real server renames rightly in files as editors save
// them, and after the apply its next answer and a rename back see the new text.
func TestRenameInOddFiles(t *testing.T) {
	const scriptUser = "import { greet } from './lib';\n/* %s */ greet();\n"
	for name, c := range map[string]struct {
		extension, library, user string
		others                   map[string]string
	}{
		"Pyright": {".py", "def greet(): pass\n", "from lib import greet\n'''%s'''; greet()\n", nil},
		"typescript-language-server": {".ts", "export function greet() {}\n", scriptUser,
			map[string]string{"tsconfig.json": "{}"}},
		"TypeScript 7": {".ts", "export function greet() {}\n", scriptUser,
			map[string]string{"tsconfig.json": "{}", "package.json": `{"devDependencies": {"typescript": "7"}}`}},
	} {
		t.Run(name, func(t *testing.T) {
			plain := fmt.Sprintf(c.user, "")
			sources := map[string]string{
				"lib": text.BOM + c.library, "bom": text.BOM + plain, "crlf": strings.ReplaceAll(plain, "\n", "\r\n"),
				"cr": strings.ReplaceAll(plain, "\n", "\r"), "mixed": strings.Replace(plain, "\n", "\r\n", 1),
				"unended": strings.TrimSpace(plain), "café #1 [a] 100%": fmt.Sprintf(c.user, "é😀"),
				"breaks": fmt.Sprintf(c.user, "\u2028\u2029\u0085\f\v"),
			}
			files := map[string]string{}
			maps.Copy(files, c.others)
			for name, content := range sources {
				files[name+c.extension] = content
			}
			a := newAgent(t, files, nil)
			for _, names := range [][2]string{{"greet", "grüßen"}, {"grüßen", "greet"}} {
				p := a.propose(arguments{"action": "rename", "symbol": names[0], "new_name": names[1]})
				if p.Verdict != verify.Clean || len(p.Added) > 0 {
					t.Fatalf("got %s", p.Text())
				}
				a.apply(p)
				for name, content := range files {
					if want := strings.ReplaceAll(content, "greet", names[1]); a.read(name) != want {
						t.Fatalf("%s holds %q, not %q", name, a.read(name), want)
					}
				}
			}
			a.tryOut(a.propose(arguments{"action": "insert_after", "symbol": "greet", "path": "lib" + c.extension,
				"text": "0"}), ".", func() {
				if !strings.HasPrefix(a.read("lib"+c.extension), text.BOM+c.library+"\n") {
					t.Errorf("got %q", a.read("lib"+c.extension))
				}
			})
			refusesBadRequests(a, "lib"+c.extension)
			if c.extension == ".ts" {
				fixesAMissingImport(a)
			}
		})
	}
}

func refusesBadRequests(a agent, library string) {
	rename := func(newName string) arguments {
		return arguments{"action": "rename", "symbol": "greet", "path": library, "new_name": newName}
	}
	for _, name := range []string{"", "class", "1st", "two words", "a.b", "x;y", "line\nbreak",
		strings.Repeat("n", 201)} {
		a.refused(model.InvalidArgument, "code_propose", rename(name))
	}
	a.refused(edits.NoEdits, "code_propose", rename("greet"))
	a.refused(model.InvalidArgument, "code_propose",
		arguments{"action": "move_file", "path": library, "new_path": library})
	a.refused(model.OutsideRoot, "code_propose",
		arguments{"action": "move_file", "path": library, "new_path": "../" + library})
	if strings.HasSuffix(library, ".py") {
		a.refused(model.Unsupported, "code_propose", arguments{"action": "format", "path": library})
	}

	// A use that is written after the preview would be left behind.
	p := a.propose(rename("hail"))
	a.write("late_"+library, "greet")
	a.refused(model.Stale, "code_apply", byID(p))
	a.write("late_"+library, "")

	clash := a.propose(arguments{"action": "replace_body", "symbol": "greet", "path": library,
		"text": "return missing"})
	failure := a.refused(refactor.RisksNotAccepted, "code_apply", byID(clash))
	if !strings.Contains(failure.Reason, "missing") {
		a.Errorf("the refusal gives no evidence: %s", failure.Reason)
	}
	told := testbed.Decode[core.Applied](a,
		a.call("code_apply", arguments{"proposal_id": clash.ID, "accept_risks": true})).Feedback
	introduced := slices.ContainsFunc(told.Introduced,
		func(d model.Diagnostic) bool { return strings.Contains(d.Message, "missing") })
	if !introduced && told.PendingCount == 0 {
		a.Errorf("the reply neither has the new error nor calls it pending: %+v", told)
	}
	testbed.Decode[core.Applied](a, a.call("code_apply", undoOf(clash)))
}

func fixesAMissingImport(a agent) {
	a.write("needy.ts", "export const x = 1;\r\ngreet();\r\n")
	listed := testbed.Decode[refactor.Actions](a,
		a.call("code_propose", arguments{"action": "actions", "path": "needy.ts", "line": 2}))
	for _, action := range listed.Actions {
		if strings.Contains(action.Title, "./lib") {
			a.apply(a.propose(arguments{"action": "resolve_action", "path": "needy.ts", "action_id": action.ID}))
			got := a.read("needy.ts")
			if !strings.HasPrefix(got, "import { greet } from") ||
				strings.Count(got, "\n") != strings.Count(got, "\r\n") {
				a.Errorf("got %q", got)
			}
			return
		}
	}
	a.Errorf("no import is offered: %s", listed.Text())
}

func TestDependantsAreCheckedWithoutTheIndex(t *testing.T) {
	a := newAgent(t, map[string]string{
		"tsconfig.json": "{}", "package.json": `{"devDependencies": {"typescript": "7"}}`,
		"lib.ts": "export function greet() {}\n", "main.ts": "import { greet } from './lib';\ngreet();\n",
	}, arguments{"index": false})
	p := a.propose(arguments{"action": "replace_body", "symbol": "greet", "text": "function greet(name: string) {}"})
	if p.Verdict != verify.Breaks || p.Risks[0].Place() != "main.ts:2:1" {
		t.Errorf("got %s", p.Text())
	}
}
