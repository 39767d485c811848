package core_test

import (
	"os"
	"strings"
	"testing"

	"codeintel/internal/model"
	"codeintel/internal/testbed"
)

var pythonCheckers = map[string]object{"pyright": nil, "ty": {"servers": object{"ty": object{}}}}

func withEachPythonChecker(t *testing.T, test func(t *testing.T, config object)) {
	for name, config := range pythonCheckers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, config)
		})
	}
}

func TestChangedLinkToAFolderIsAGap(t *testing.T) {
	t.Parallel()
	for name, target := range map[string]string{"pointed elsewhere": "v2", "removed": ""} {
		t.Run(name, func(t *testing.T) {
			p := testbed.NewProject(t, "-- v1/impl.py --\ndef f(a): ...\n-- v2/impl.py --\ndef f(a, b): ...\n"+
				"-- main.py --\nfrom current.impl import f\nf(1)\n")
			p.Need("python")
			testbed.Must(t, os.Symlink("v1", p.Path("current")))
			p.Commit()
			agent := p.Open(nil)
			beginTurn(agent)
			sinceHead(t, p).wantComplete(t)

			testbed.Must(t, os.Remove(p.Path("current")))
			if target != "" {
				testbed.Must(t, os.Symlink(target, p.Path("current")))
			}
			settle(agent).wantGap(t, model.GapSettings, "current")
			sinceHead(t, p).wantGap(t, model.GapHistory, "current")
		})
	}
}

func TestAnyFolderIsAPythonPackage(t *testing.T) {
	withEachPythonChecker(t, func(t *testing.T, config object) {
		p := testbed.NewProject(t, "-- assets/logo.txt --\n-- notes/a.txt --\n-- tools/tools.py --\n-- lib/__init__.py --\n"+
			"-- main.py --\nimport assets\nnotes = 1\n-- other.py --\nimport tools\n-- user.py --\nimport lib\n")
		p.Need("python")
		p.Commit()
		agent := p.Open(config)
		beginTurn(agent)
		agent.WantErrors("main.py")
		testbed.Must(t, os.RemoveAll(p.Path("notes")))
		settle(agent).wantSilence(t)
		testbed.Must(t, os.RemoveAll(p.Path("lib")))
		settle(agent).want(t, 0, "user.py:1").wantComplete(t)

		testbed.Must(t, os.RemoveAll(p.Path("tools")))
		settle(agent).wantGap(t, model.GapDependants, "other.py")
		testbed.Must(t, os.RemoveAll(p.Path("assets")))
		settle(agent).wantGap(t, model.GapDependants, "main.py")
		heardIn(t, agent.Inspect("diagnostics", object{"since": "HEAD"})).wantGap(t, model.GapDependants, "main.py")
		agent.WantErrors("main.py", 1)
		testbed.Must(t, os.Mkdir(p.Path("assets"), 0o755))
		agent.WantErrors("main.py")
	})
}

func TestDependenciesBehindALinkAreFollowed(t *testing.T) {
	for _, c := range []struct {
		name, language, files, link, check string
		step                               staleStep
	}{
		{"pyright", "python", pythonBeside, ".venv", "main.py", pythonSteps[2]},
		{"tsserver", "typescript", scriptBeside("5.9.0"), "node_modules", "main.ts", scriptSteps[4]},
		{"tsgo", "typescript", scriptBeside("7.1.0"), "node_modules", "main.ts", scriptSteps[4]},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			elsewhere := strings.NewReplacer("app/"+c.link, "store/"+c.link).Replace
			p, lay := besideOthers(t, elsewhere(c.files))
			p.Need(c.language)
			testbed.Must(t, os.Symlink("../store/"+c.link, p.Path(c.link)))
			agent := p.Open(nil)
			agent.WantErrors(c.check)
			lay(elsewhere(c.step.files))
			agent.WantErrors(c.check, c.step.errors...)
		})
	}
}

func TestDataBehindALinkHasItsReadersChecked(t *testing.T) {
	inEach(t, []language{tsgo}, func(t *testing.T, w world) {
		w.Write("data/real.json", `{"width": 1}`)
		testbed.Must(t, os.Symlink("data/real.json", w.Path("sizes.json")))
		w.Write("reader.ts", "import sizes from './sizes.json';\nvoid sizes.width;\n")
		beginTurn(w.agent)
		w.Write("data/real.json", `{"breadth": 1}`)
		settle(w.agent).want(t, 0, "reader.ts:2")
	})
}

func TestTyTakesItsSettingsOnceTheirFolderIsThere(t *testing.T) {
	t.Parallel()
	p, lay := besideOthers(t, "-- app/ty.toml --\n[environment]\nextra-paths = ['../later']\n-- app/main.py --\nimport late\n")
	p.Need("python")
	agent := p.Open(pythonCheckers["ty"])
	agent.WantErrors("main.py", 1)
	lay("-- later/late.py --\n")
	agent.WantErrors("main.py")
}

func TestSweepIsOutdatedOnceItsEnvironmentChanges(t *testing.T) {
	for name, change := range map[string]string{
		"imports lead elsewhere": "-- app/.venv/lib/python3.11/site-packages/pricing.pth --\n$TOP/other\n",
		"a dependency is edited": "-- app/.venv/lib/python3.11/site-packages/taxes.py --\nrate = 2\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const taxes = "-- app/.venv/lib/python3.11/site-packages/taxes.py --\nrate = 1\n"
			p, lay := besideOthers(t, pythonBeside+taxes+"-- other/pricing.py --\n")
			p.Need("python")
			w, err := p.Open(nil).Workspace(t.Context())
			testbed.Must(t, err)
			seq, err := w.View.Sync(t.Context())
			testbed.Must(t, err)
			sweep := w.Servers.Sweep(seq, []string{p.Path("main.py")})
			for checked := range sweep.Verdicts(t.Context()) {
				if checked.Status != model.Current || sweep.IsOutdated() {
					t.Fatalf("nothing has changed, but got %+v", checked.Report)
				}
			}
			lay(change)
			testbed.Eventually(t, "its verdicts are outdated", sweep.IsOutdated)
		})
	}
}
