package refactor_test

import (
	"encoding/json"
	"strings"
	"testing"

	"codeintel/core/refactor/verify"
	"codeintel/internal/model"
	"codeintel/internal/testbed"
	"codeintel/internal/text"
)

// notebookOf has a heading and then code cells, each with an output that spells the library's names.
func notebookOf(language string, sources ...string) string {
	cells := []arguments{{"cell_type": "markdown", "source": "# Sales"}}
	for _, source := range sources {
		cells = append(cells, arguments{
			"cell_type": "code", "source": strings.SplitAfter(source, "\n"),
			"outputs": []arguments{{"text": "total() from cart: zebra"}},
		})
	}
	stored, _ := json.MarshalIndent(arguments{
		"cells": cells, "metadata": arguments{"kernelspec": arguments{"language": language}},
	}, "", " ")
	return strings.ReplaceAll(string(stored), "\n", "\r\n")
}

func TestNotebooksAreReadAndEditedByCell(t *testing.T) {
	study := notebookOf("python",
		"%pip install no-such-thing\nimport asyncio\nimport no_such_thing\nfrom cart import total, timed",
		"def revenue(rows):\n    !ls\n    return total(rows)",
		"%%time\nawait asyncio.sleep(0)\ndisplay(no_such_thing)\n%time total([1])\n1 + 1",
		"def step(a): return a\ndef run(): return step(1)", "def step(a, b): return b\n%lprun -f timed timed()",
	)
	study = strings.Replace(study, "zebra", "zebra"+strings.Repeat("A", text.MaxFileBytes), 1)
	a := newAgent(t, map[string]string{
		"cart.py":     "def total(rows: list[int]) -> int:\n    return sum(rows)\n\n\ndef timed(): ...\n",
		"tool.py":     "print(1)\n",
		"study.ipynb": study, ".ipynb_checkpoints/study-checkpoint.ipynb": study,
		"shell.ipynb": notebookOf("python", "!python tool.py"),
		"jobs.py":     "def job(): ...\n",
		"writes.ipynb": notebookOf("python",
			"%%writefile run.py\nfrom jobs import job\ndata = job()", "!python x.py {rate}", "%%R -o frame\nframe <- 1",
			"print(data)\nprint(rate)\nprint(frame)", "def spare(): ..."),
		"set-up.py":   "def prepare(): ...\n",
		"runs.ipynb":  notebookOf("python", "%run ./set-up.py", "prepare()\nopen('shell.ipynb')\n%time for é in 'é': prepare()"),
		"query.ipynb": notebookOf("python", "low = 1\ndef above(frame): return frame.query('price > @low')"),
		"report.ipynb": `{"cells": [{"metadata": {"tags": ["parameters"]}, "source": "tax = 1\nidle = 2"},
			{"source": "net = tax * 2\n%time for n in [net]: print(n + 33)"}]}`,
		"split.ipynb": notebookOf("python", "a = '''x", "y'''"),
		"other.ipynb": notebookOf("R", "x <- 1"),
	}, nil)

	a.c.WantErrors("study.ipynb")
	if report := a.c.Report("study.ipynb"); report.Warnings > 0 {
		t.Errorf("a working notebook has %+v", report.Diagnostics)
	}
	testbed.WantText(t, a.c.Inspect("diagnostics", arguments{"path": "split.ipynb"}).Text(),
		"cell 2:1:5 error: the cell ends", "cell 3:1:2")
	testbed.WantText(t, a.c.Inspect("diagnostics", arguments{"path": "."}).Text(), "incomplete: ", "other.ipynb")
	for _, target := range []arguments{
		{"symbol": "total"}, {"symbol": "study.ipynb:cell 3:3:12"},
		{"path": "study.ipynb", "cell": 4, "line": 4, "column": 7},
	} {
		testbed.WantText(t, a.c.Inspect("references", target).Text(), "4 references", "cell 3:3:12 return total(rows)")
	}
	testbed.WantText(t, a.c.Inspect("references", arguments{"symbol": "timed"}).Text(),
		"possible (magics) study.ipynb:cell 6:2:11 %lprun -f timed timed()")
	testbed.WantText(t, a.c.Inspect("references", arguments{"symbol": "runs.ipynb:cell 3:3:11"}).Text(),
		"cell 3:3:11 %time for é in")
	if unused := a.c.Inspect("unused", arguments{"path": "set-up.py"}).Text(); strings.Contains(unused, "prepare") {
		t.Errorf("a notebook uses what it runs: %s", unused)
	}
	testbed.WantText(t, a.c.Inspect("source", arguments{"symbol": "revenue"}).Text(), "study.ipynb:cell 3:1-3")
	a.refused(model.BadPosition, "code_inspect", arguments{"action": "hover", "path": "study.ipynb", "line": 3})

	for _, c := range []struct {
		edit    arguments
		changes []string
	}{
		{
			arguments{"action": "rename", "symbol": "total", "new_name": "summed"},
			[]string{"total(rows", "summed(rows", "total([", "summed([", "total,", "summed,"},
		},
		{arguments{"action": "rename", "symbol": "revenue", "new_name": "income"}, []string{"revenue", "income"}},
		{
			arguments{"action": "move_file", "path": "cart.py", "new_path": "till.py"},
			[]string{"cart import", "till import"},
		},
		{
			arguments{"action": "change_signature", "symbol": "total", "add": "tax: int", "pass": "0"},
			[]string{"total(rows)", "total(rows, 0)", "total([1])", "total([1], 0)"},
		},
		{
			arguments{"action": "patch", "text": "--- a/study.ipynb\n+++ b/study.ipynb\n@@ -5 +5 @@\n" +
				"-   \"source\": \"# Sales\"\n+   \"source\": \"# Income\"\n"},
			[]string{"# Sales", "# Income"},
		},
	} {
		p := a.propose(c.edit)
		wantClean(t, p)
		if shown, _ := json.Marshal(p); strings.Contains(string(shown), "zebra") {
			t.Errorf("%s shows an output", p.Title)
		}
		a.tryOut(p, ".", func() {
			if a.read("study.ipynb") != strings.NewReplacer(c.changes...).Replace(study) {
				t.Errorf("%s changes other bytes", p.Title)
			}
		})
	}
	away := a.propose(arguments{"action": "move_file", "path": "runs.ipynb", "new_path": "away/runs.ipynb"})
	testbed.WantText(t, away.Text(), "review", "runs in its own folder", "cell 2:1:6 %run", "cell 3:2:7 open")
	limited := a.propose(arguments{"action": "rename", "path": "query.ipynb", "symbol": "low", "new_name": "floor"})
	testbed.WantText(t, a.c.Inspect("references", arguments{"symbol": "query.ipynb:low"}).Text(), "possible (string)")
	wantRisk(t, limited, verify.Review, verify.InString, "query.ipynb")
	for _, edit := range []arguments{
		{"action": "rename", "symbol": "report.ipynb:tax", "new_name": "duty"},
		{"action": "inline", "symbol": "report.ipynb:tax"},
		{"action": "safe_delete", "symbol": "report.ipynb:idle"},
		{"action": "move_symbol", "symbol": "report.ipynb:idle", "new_path": "spares.py"},
	} {
		wantRisk(t, a.propose(edit), verify.Review, verify.Convention, "report.ipynb")
	}
	wantClean(t, a.propose(arguments{"action": "rename", "symbol": "report.ipynb:net", "new_name": "gross"}))
	// The columns are those of `n + 33` as it was typed, so only its statement stands in the way.
	timed := a.call("code_propose", arguments{
		"action": "extract", "path": "report.ipynb", "cell": 2, "line": 2, "column": 29, "end_column": 35,
		"new_name": "v",
	})
	testbed.WantText(t, timed.Text(), "cell 2:2: this cannot become a variable")
	moved := a.propose(arguments{"action": "move_file", "path": "tool.py", "new_path": "job.py"})
	wantRisk(t, moved, verify.Review, verify.InString, "shell.ipynb")
	for _, edit := range []arguments{
		{"action": "move_file", "path": "jobs.py", "new_path": "tasks.py"},
		{"action": "move_symbol", "path": "jobs.py", "symbol": "job", "new_path": "tasks.py"},
	} {
		wantRisk(t, a.propose(edit), verify.Review, verify.InString, "writes.ipynb")
	}
	wantClean(t, a.propose(arguments{
		"action": "move_symbol", "path": "writes.ipynb", "symbol": "spare", "new_path": "spares.py",
	}))
	testbed.WantText(t, a.c.Inspect("diagnostics", arguments{"path": "writes.ipynb"}).Text(),
		"2 errors", `"data" is not defined`, `"rate" is not defined`, "only a magic could define frame")
	a.refused(model.Unsupported, "code_propose", arguments{"action": "safe_delete", "symbol": "revenue"})
}
