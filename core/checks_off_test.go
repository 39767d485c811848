package core_test

import (
	"strings"
	"testing"

	"codeintel/internal/model"
	"codeintel/internal/testbed"
)

// wantErrorOrNote holds our reading of settings and comments to the server's. Each file has one error.
// Where the server hides it a note must have the given words; with "" it must show, and there is no note.
func wantErrorOrNote(t *testing.T, agent *testbed.Agent, files map[string]string) {
	t.Helper()
	for file, words := range files {
		report := agent.Report(file)
		errors, _ := model.Count(report.Diagnostics)
		said := strings.Join(append(report.Notes, report.Reason), "\n")
		if (errors == 0) != (words != "") || !strings.Contains(said, words) || words == "" && len(report.Notes) > 0 {
			t.Errorf("%s: want %q, got %d errors and %q", file, words, errors, said)
		}
	}
}

// plantError puts a line that has an error in place of each ERROR.
func plantError(archive, line string) string { return strings.ReplaceAll(archive, "ERROR", line) }

const wrongPython = `x: int = ""`

func TestPyrightsChecksThatAreOffAreSaid(t *testing.T) {
	p := planted(t, plantError(`-- base.json --
{"typeCheckingMode": "off", "strict": ["strict"]}
-- pyrightconfig.json --
{"extends": "base.json", "reportUnusedImport": false, "executionEnvironments": [
  {"root": "on", "enableTypeIgnoreComments": false, "reportArgumentType": true, "reportAssignmentType": "error",
   "reportAttributeAccessIssue": true, "reportCallIssue": true, "reportGeneralTypeIssues": true,
   "reportIndexIssue": true, "reportOperatorIssue": true, "reportReturnType": "warning"},
  {"root": "."}
]} // why
-- off.py --
ERROR
-- quoted.py --
"""
# pyright: basic
"""
ERROR
-- basic.py --
import os
# pyright: basic, reportPrivateUsage=false
ERROR
-- rule.py --
# pyright: strict, reportAssignmentType=false
ERROR
-- bodies.py --
# pyright: standard
# pyright: analyzeUnannotatedFunctions=false
def f():
    ERROR
-- top.py --
`+"\ufeff"+`#!/usr/bin/env python

# noqa #type:ignore[misc]
# pyright: basic
ERROR
-- later.py --
"""# type: ignore"""
# type: ignore
# pyright: basic
ERROR
-- strict/a.py --
ERROR
-- on/a.py --
# type: ignore
ERROR
`, wrongPython))
	wantErrorOrNote(t, p.Open(nil), map[string]string{
		"off.py": "base.json sets typeCheckingMode to off", "quoted.py": "typeCheckingMode", "basic.py": "",
		"rule.py": "comment switches off reportAssignmentType", "bodies.py": "analyzeUnannotatedFunctions",
		"top.py": "hides the findings of the whole file", "later.py": "", "strict/a.py": "", "on/a.py": "",
	})
}

func TestSettingsThatPyrightRejectsAreSaid(t *testing.T) {
	p := planted(t, "-- a.py --\ndef f(a): return a\n") // an error only to the strict rules
	agent := p.Open(nil)
	const strict = "[tool.pyright]\ntypeCheckingMode = 'strict'\n"
	for _, c := range []struct{ settings, words string }{
		{strict, ""},
		{"\ufeff" + strict, "byte order mark"},
		{strict + "a = [", "cannot be parsed"},
		{"[tool.pyright]\ntypeCheckingMode = 'Strict'", "typeCheckingMode must be"},
		{"[tool.pyright]\nstrict = true", "strict must be a list"},
		{"[tool.pyright]\nreportMissingParameterTypes = true", `"reportMissingParameterTypes" is unknown`},
		{"[tool.pyright]\nextends = 'gone.json'", "gone.json is missing"},
		{"[[tool.pyright.executionEnvironments]]\nroot = '.'\ntypeCheckingMode = 'strict'", "in an execution environment"},
	} {
		p.Write("pyproject.toml", c.settings)
		wantErrorOrNote(t, agent, map[string]string{"a.py": c.words})
	}
}

func TestTysChecksThatAreOffAreSaid(t *testing.T) {
	p := planted(t, plantError(`-- ty.toml --
[src]
exclude = ["out", "!out/back.py"]
[[overrides]]
include = ["old/**"]
exclude = ["old/new.py"]
rules = {all = "ignore"}
-- a.py --
ERROR
-- top.py --
# ty: ignore
ERROR
-- typed.py --
# type: ignore
ERROR
-- old/a.py --
ERROR
-- old/new.py --
ERROR
-- out/a.py --
ERROR
-- zero.py --
1 / 0
`, wrongPython))
	testbed.Must(t, p.Host.Tools.Install(t.Context(), []string{"ty"}, nil))
	agent := p.Open(testbed.Object{"servers": testbed.Object{"ty": testbed.Object{}}})
	wantErrorOrNote(t, agent, map[string]string{
		"a.py": "", "top.py": "whole file", "typed.py": "whole file", "old/a.py": "ty.toml switches off",
		"old/new.py": "", "out/a.py": "leaves it out under `src`",
	})
	const rule = "[rules]\ndivision-by-zero = 'error'\n"
	for settings, words := range map[string]string{
		rule: "", rule + "[rulez]": "unknown field `rulez`", "[rules]\ndivision-by-zeros = 'error'": "Unknown rule",
	} {
		p.Write("ty.toml", settings)
		wantErrorOrNote(t, agent, map[string]string{"zero.py": words})
	}
}

func TestTypeScriptsChecksThatAreOffAreSaid(t *testing.T) {
	archive := plantError(`-- node_modules/@acme/config/package.json --
{"exports": {"./fast": "./src/fast.json"}}
-- node_modules/@acme/config/src/fast.json --
{"compilerOptions": {"noCheck": true}}
-- extended/tsconfig.json --
{"extends": ["@acme/config/fast"]}
-- extended/a.ts --
ERROR
-- reset/tsconfig.json --
{"extends": "../extended/tsconfig", "compilerOptions": {"noCheck": null}}
-- reset/a.ts --
ERROR
-- solution/tsconfig.json --
{"files": [], "references": [{"path": "tsconfig.app.json"}, {"path": "tsconfig.tools.json"}]}
-- solution/tsconfig.app.json --
{"compilerOptions": {"composite": true, "noCheck": true}, "include": ["src/**/*"]}
-- solution/tsconfig.tools.json --
{"compilerOptions": {"composite": true, "checkJs": true, "outDir": "out"}, "include": ["*.js"]}
-- solution/src/a.ts --
ERROR
-- solution/tool.js --
ERROR
-- plain/tsconfig.json --
{"compilerOptions": {"allowJs": true, "noEmit": true, "skipLibCheck": true}}
-- plain/top.ts --
#!/usr/bin/env node
/* A licence. */
// @ts-nocheck: old code
ERROR
-- plain/block.ts --
/* @ts-nocheck */
ERROR
-- plain/late.ts --
"use strict";
// @ts-nocheck
ERROR
-- plain/asked.js --
// @ts-check
ERROR
-- plain/quoted.js --
export const hint = "// @ts-check";
ERROR
-- plain/types.d.ts --
export declare const a: Missing;
-- lost/tsconfig.json --
{"extends": "@acme/gone", "compilerOptions": {"allowJs": true, "noEmit": true}}
-- lost/a.js --
ERROR
-- mistyped/tsconfig.json --
{"compilerOptions": {"strict": false, "noUnusedLocal": true}}
-- inherited/tsconfig.json --
{"extends": "../mistyped/tsconfig.json"}
-- inherited/a.ts --
const unused = 1; export {};
-- mistyped/a.ts --
const unused = 1; export {};
-- tidy/tsconfig.json --
{"compilerOptions": {"noUnusedLocals": true}}
-- tidy/a.ts --
const unused = 1; export {};
`, "export const a = missing();")
	for _, version := range []string{"5.9.3", "7.1.2"} {
		t.Run(version, func(t *testing.T) {
			p := planted(t, archive+"-- package.json --\n{\"devDependencies\": {\"typescript\": \""+version+"\"}}\n")
			wantErrorOrNote(t, p.Open(nil), map[string]string{
				"extended/a.ts": "fast.json sets noCheck", "reset/a.ts": "",
				"solution/src/a.ts": "tsconfig.app.json sets noCheck", "solution/tool.js": "",
				"plain/top.ts": "@ts-nocheck", "plain/block.ts": "", "plain/late.ts": "", "plain/asked.js": "",
				"plain/quoted.js": "syntax only", "plain/types.d.ts": "skipLibCheck",
				"lost/a.js": "@acme/gone, which is not there", "mistyped/a.ts": "noUnusedLocal",
				"inherited/a.ts": "noUnusedLocal", "tidy/a.ts": "",
			})
		})
	}
}

func TestWhatClangdSuppressesIsSaid(t *testing.T) {
	p := planted(t, plantError(`-- compile_flags.txt --
-- .clangd --
Diagnostics:
  Suppress: [unused-includes]
---
If:
  PathMatch: old/.*
  PathExclude: [.*/new\.c]
Diagnostics:
  Suppress: "*"
-- one/.clangd --
Diagnostics: {Suppress: undeclared_var_use}
-- a.c --
ERROR
-- old/a.c --
ERROR
-- old/new.c --
ERROR
-- one/a.c --
ERROR
`, "int f(void) { return missing; }"))
	p.Need("c")
	wantErrorOrNote(t, p.Open(nil), map[string]string{
		"a.c": "", "old/a.c": "suppresses every diagnostic", "old/new.c": "", "one/a.c": "undeclared_var_use",
	})
}
