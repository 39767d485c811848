package core_test

import (
	"os"
	"os/exec"
	"testing"

	"codeintel/internal/model"
	"codeintel/internal/testbed"
)

func TestRegeneratedModuleThatGitIgnoresReachesItsUsers(t *testing.T) {
	inEach(t, []language{tsgo}, func(t *testing.T, w world) {
		w.Write(".gitignore", "gen/\nout/\n")
		w.Write("gen/api.ts", w.library)
		w.Write("gen/index.ts", "export * from './api';\n")
		w.Write("gen/sizes.json", `{"width": 1}`)
		w.Write("client.ts", w.user("gen/index")+"const old: number = '';\n")
		w.Write("reader.ts", "import sizes from './gen/sizes.json';\nvoid sizes.width;\n")
		w.Commit()
		beginTurn(w.agent)
		w.Write("out/bundle.ts", "export const wrong: number = '';\n")
		w.Write("gen/api.ts", w.library)
		settle(w.agent).wantSilence(t)

		w.Write("gen/api.ts", w.changedLibrary+"const wrong: number = '';\n")
		settle(w.agent).want(t, 0, "client.ts:2").wantComplete(t)
		if !resumes(w.agent) {
			t.Fatal("not sent back")
		}
		w.Write("gen/api.ts", w.library)
		settle(w.agent).want(t, 1)
		w.Write("gen/sizes.json", `{"breadth": 1}`)
		settle(w.agent).want(t, 0, "reader.ts:2").wantComplete(t)
	})
}

func TestChangedHeaderOfCgoBreaksItsUser(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("gcc"); err != nil {
		t.Skip("cgo needs gcc")
	}
	for name, c := range map[string]struct{ imports, header string }{
		"plain":         {`import "C"`, "sum.h"},
		"in brackets":   {`import ("C")`, "sum.h"},
		"behind a link": {`import "C"`, "include/real.h"},
	} {
		t.Run(name, func(t *testing.T) {
			p := testbed.NewProject(t, "-- go.mod --\nmodule example.test/m\n\ngo 1.21\n"+
				"-- "+c.header+" --\nstatic inline int sum(int a) { return a; }\n"+
				"-- m.go --\npackage m\n\n// #include \"sum.h\"\n"+c.imports+"\n\nvar One = C.sum(1)\n")
			p.Need("go")
			if c.header != "sum.h" {
				testbed.Must(t, os.Symlink(c.header, p.Path("sum.h")))
			}
			p.Commit()
			agent := p.Open(object{"servers": object{"cpp": object{"disabled": true}}})
			agent.WantErrors("m.go")
			p.Write(c.header, "static inline int sum(int a, int b) { return a + b; }\n")
			told := heardIn(t, agent.Inspect("diagnostics", object{"since": "HEAD"}))
			told.want(t, 0, "m.go:6").wantGap(t, model.GapEarlier, "m.go")
		})
	}
}

func TestSinceSaysThatADependantLacksItsPackages(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, `-- package.json --
{"dependencies": {"left-pad": "1"}, "devDependencies": {"typescript": "7"}}
-- lib.ts --
export const width = 1;
-- main.ts --
import pad from 'left-pad';
import { width } from './lib';
pad('a', width);
`)
	p.Commit()
	p.Write("lib.ts", "export const width = 'wide';\n")
	testbed.WantText(t, sinceHead(t, p).want(t, 0).text, "not installed", "left-pad")
}
