package notebook

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func withSource(source string) string {
	quoted, _ := json.Marshal(source)
	return `{"cells": [{"cell_type": "code", "source": ` + string(quoted) + `}]}`
}

func mustParse(t *testing.T, stored string) *Notebook {
	t.Helper()
	n, err := Parse(stored)
	if err != nil {
		t.Fatalf("%v:\n%s", err, stored)
	}
	return n
}

func TestIPythonBecomesPythonLineForLine(t *testing.T) {
	for source, want := range map[string]string{
		"%matplotlib inline":             "pass  #| %matplotlib inline\n",
		"if a:\n    !ls\n":               "if a:\n    pass  #| !ls\n",
		"!echo $name":                    "pass  #% !echo $ name\n",
		"a, b = !ls":                     "a, b = get_ipython()  #| !ls\n",
		"!pip install \\\n  six\nx":      "pass  #| !pip install \\\n#|   six\nx\n",
		"d['a'] = !ls":                   "d['a'] = get_ipython()  #| !ls\n",
		"f('a', '=%d')":                  "f('a', '=%d')\n",
		"%%js\nkernel.execute('f()')":    "pass  #| %%js\n#% kernel.execute('f()')\n",
		"%load_ext mine":                 "pass  #% %load_ext mine\n",
		"pip install six":                "pass  #| pip install six\n",
		"len?\n??len":                    "pass  #% len?\npass  #% ??len\n",
		"%time x = f()":                  "pass; x = f()\n",
		"%timeit -n 9 -r3 f()":           "pass;            f()\n",
		"%time for i in x: f()":          "for i in x: f()\n",
		"v: list = !ls":                  "v: list = get_ipython()  #| !ls\n",
		"%time !ls":                      "pass  #% %time !ls\n",
		"%config A.b = limit":            "pass  #% %config A.b = limit\n",
		"%config A.b = 'svg'":            "pass  #| %config A.b = 'svg'\n",
		"%sql\nselect * from t":          "pass  #% %sql\n#% select * from t\n",
		"%sql select 1\nf()":             "pass  #% %sql select 1\nf()\n",
		"%md It's\nprose":                "pass  #| %md It's\n#| prose\n",
		"%python\nf()":                   "pass  #% %python\nf()\n",
		"x = %time f()":                  "x =       f()\n",
		"%lprun -f f f()":                "pass  #% %lprun -f f f()\n",
		"%run lib/set_up.py -v":          "from lib.set_up import *  #| %run -v\n",
		"%run other.ipynb":               "pass  #% %run other.ipynb\n",
		"\n%%time\nf()":                  "\npass  #% %%time\nf()\n",
		"%%capture out\nf()":             "out = get_ipython()  #| %%capture\nf()\n",
		"%%bash\nls (\r\n":               "pass  #| %%bash\n#| ls (\r\n",
		"%%cython\ncdef f()":             "pass  #% %%cython\n#% cdef f()\n",
		"  x = 1\n  y = 2":               "if True:  # %% 1\n  x = 1\n  y = 2\n",
		"%%time\n  x = 1\n  y = 2":       "if True:  # %% 1\n  pass  #% %%time\n  x = 1\n  y = 2\n",
		"%%capture out\r\n\r\n\tf()":     "if True:  # %% 1\n\tout = get_ipython()  #| %%capture\r\n\r\n\tf()\n",
		"  %%time\n  f()":                "if True:  # %% 1\n  pass  #% %%time\n  f()\n",
		" %%time\nf()":                   "pass  #% %%time\nf()\n",
		"%%prun\n%%time\n f()":           "if True:  # %% 1\n pass  #% %%prun\n pass  #% %%time\n f()\n",
		"%%time\n%%bash\n ls (":          "pass  #% %%time\npass  #| %%bash\n#|  ls (\n",
		"  %%bash\n  ls":                 "pass  #| %%bash\n#|   ls\n",
		"x = (a\n  % b\n  != c)":         "x = (a\n  % b\n  != c)\n",
		"x = a \\\n  % b":                "x = a \\\n  % b\n",
		"s = '''\n%d\n!'''  # (\n%cd ..": "s = '''\n%d\n!'''  # (\npass  #| %cd ..\n",
		"ls = 1  # why?":                 "ls = 1  # why?\n",
	} {
		if got := mustParse(t, withSource(source)).Script; got != want {
			t.Errorf("%q gives %q, want %q", source, got, want)
		}
	}
}

func TestNotebooksAsPeopleSaveThem(t *testing.T) {
	for stored, want := range map[string]string{
		"": "",
		bom + "{\r\n\"cells\": [{\"source\": [\"a\", \" = 1\\nb\\n\", \"\\u00e9\\ud83d\\ude00\"]}]}": "a = 1\nb\né😀\n",
		`{"cells": [{"source": []}, {"cell_type": "raw", "source": "r"}, {"source": "x",
			"outputs": [{"text": "secret", "n": NaN}]}]}`: "# %% 2\n#| r\npass  # %% 3\nx\n",
		`{"cells": [{"cell_type": "markdown", "source": "![](data:image/png;base64,AAAA)",
			"attachments": {"a": "secret"}}]}`: "#| ![](data:image/png\n",
		`{"cells": [{"source": "select", "metadata": {"vscode": {"languageId": "sql"}}}]}`:           "#| select\n",
		`{"worksheets": [{"cells": [{"cell_type": "code", "input": ["a", "b"]}]}], "nbformat": 3}`:   "a\nb\n",
		`{"worksheets": [{"cells": [{"cell_type": "code", "input": ["a\n", "b"]}]}], "nbformat": 3}`: "a\nb\n",
	} {
		if got := mustParse(t, stored).Script; got != want {
			t.Errorf("%s gives %q, want %q", stored, got, want)
		}
	}
	if n := mustParse(t, `{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}`); n.Kernel != "R" {
		t.Errorf("the kernel is %q", n.Kernel)
	}
	for stored, want := range map[string]string{
		"{\"cells\": [\n<<<<<<< HEAD\n": "merge conflict on line 2",
		"{\"cells\": [{},\n]}":          "not valid JSON (line 2)",
		`{"cells": ["\u12`:              "not valid JSON",
		strings.Repeat("[", 1e6):        "not valid JSON",
		`{}`:                            "no list of cells",
		`{"cells": [{"source": [1]}]}`:  "not text",
	} {
		if _, err := Parse(stored); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s gives %v, want %q", stored, err, want)
		}
	}
}

func TestEditsKeepTheLayoutOrAreRefused(t *testing.T) {
	const frame = "{\"cells\": [{\"source\": %s}, {\"source\": \"z\"}]}"
	for _, c := range []struct{ source, old, text, want string }{
		{"[\n \"a\\n\",\n \"b\"\n]", "a\n", "c\nd\n", "[\n \"c\\n\",\n \"d\\n\",\n \"b\"\n]"},
		{`["a\n", "b\n", "c"]`, "b\n", "", `["a\n", "c"]`},
		{`["a\n", "b"]`, "b\n", "", `["a"]`},
		{`["a\n", "b"]`, "b\n", "b\nc\n", `["a\n", "b\n", "c"]`},
		{`["a"]`, "a\n", "", `[""]`},
		{`"f('\u00e9\/', 1)"`, "f('é/', 1)", "g('é/', \"ü\")", `"g('\u00e9\/', \"\u00fc\")"`},
		{`"%time f()"`, "f", "go", `"%time go()"`},
		{`"%run lib/a.py"`, "lib.a", "lib.b", `"%run lib/b.py"`},
		{`"a\n!ls\nb"`, "a\npass  #| !ls\nb", "c\npass  #| !ls\nd", `"c\n!ls\nd"`},
		{`"%run a.py"`, "a ", "lib.a ", ""},
		{`"a\n!ls\nb"`, "a\npass  #| !ls\n", "", ""},
		{`"a"`, "a\npass  # %% 2\nz", "", ""},
		{`"a"`, "a", "%cd", ""},
	} {
		n := mustParse(t, fmt.Sprintf(frame, c.source))
		at := strings.Index(n.Script, c.old)
		edited, err := n.Edited([]Edit{{at, at + len(c.old), c.text}})
		switch {
		case c.want == "" && err == nil:
			t.Errorf("%+v is not refused: %s", c, edited.Stored)
		case c.want != "" && err != nil:
			t.Errorf("%+v: %v", c, err)
		case c.want != "" && edited.Stored != fmt.Sprintf(frame, c.want):
			t.Errorf("%+v gives %s", c, edited.Stored)
		}
	}
}

// drawn is a notebook in a drawn style. NAME stands for a name in code, and OUT for the same name elsewhere.
func drawn(r *rand.Rand) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	space := pick("", " ", "\n ", "\r\n\t")
	var cells []string
	for range 1 + r.IntN(4) {
		var lines []string
		for range r.IntN(5) {
			lines = append(lines, pick(`NAME()`,
				`x = \"\u00e9\\n\/\" + NAME`, `'😀\ud83d\ude00'; NAME`, `%time NAME(NAME)`,
				`!ls`, ``, `y = !ls`, `NAME`)+pick(`\n`, `\n`, `\r\n`))
		}
		last := pick("", "NAME", `\u0078`)
		source := `"` + strings.Join(lines, "") + last + `"`
		if r.IntN(3) > 0 {
			source = "[" + space + `"` + strings.Join(append(lines, last), pick("", `",`+space+`"`)) + `"` + space + "]"
		}
		fields := []string{
			`"source":` + space + source, `"outputs": [{"text": ["OUT\n"]}]`, `"metadata": {"source": "OUT"}`,
		}
		r.Shuffle(len(fields), func(i, j int) { fields[i], fields[j] = fields[j], fields[i] })
		cells = append(cells, "{"+strings.Join(fields, ","+space)+"}")
	}
	return pick("", bom) + `{"cells":` + space + "[" + strings.Join(cells, ","+space) + "]}" + pick("", "\n")
}

func TestARenameChangesNoOtherByte(t *testing.T) {
	const old, renamed = "total", "grand_sum"
	for seed := range uint64(500) {
		form := strings.ReplaceAll(drawn(rand.New(rand.NewPCG(seed, 1))), "OUT", old)
		n := mustParse(t, strings.ReplaceAll(form, "NAME", old))
		var edits []Edit
		for at := range len(n.Script) {
			if strings.HasPrefix(n.Script[at:], old) {
				edits = append(edits, Edit{at, at + len(old), renamed})
			}
		}
		edited, err := n.Edited(edits)
		if err != nil || edited.Stored != strings.ReplaceAll(form, "NAME", renamed) {
			t.Fatalf("seed %d: %v\n%s", seed, err, form)
		}
	}
}

func TestAnyEditOfPlainLinesStaysInItsCell(t *testing.T) {
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 2))
		n := mustParse(t, strings.NewReplacer("%time ", "", "!ls", "w").Replace(drawn(r)))
		cell := n.Cells[r.IntN(len(n.Cells))]
		bounds := []int{cell.Start}
		for line := range strings.Lines(n.Script[cell.Start:cell.End]) {
			bounds = append(bounds, bounds[len(bounds)-1]+len(line))
		}
		first := r.IntN(len(bounds))
		text := []string{"", "a\n", "é = \"\\\\\"\n\nNAME\n", "\n"}[r.IntN(4)]
		edit := Edit{bounds[first], bounds[first+r.IntN(len(bounds)-first)], text}
		edited, err := n.Edited([]Edit{edit})
		if err != nil {
			t.Fatalf("seed %d: %#v: %v\n%s", seed, edit, err, n.Stored)
		}
		source := cell.strings.whole
		keeps := strings.HasPrefix(edited.Stored, n.Stored[:source.at]) &&
			strings.HasSuffix(edited.Stored, n.Stored[source.at+len(source.raw):])
		if !keeps || !json.Valid([]byte(strings.TrimPrefix(edited.Stored, bom))) {
			t.Fatalf("seed %d:\n%s\nbecame\n%s", seed, n.Stored, edited.Stored)
		}
	}
}

func TestWhatACellLeavesOpenEndsWithIt(t *testing.T) {
	for source, want := range map[string]string{
		"a = '''x\r\ny":           "'''x\r\ny\n'''\n",
		`a = """x""" + r"""y`:     "\"\"\"y\n\"\"\"\n",
		"%time f('a') + '''":      "'''\n'''\n",
		"if a: \\":                "\\\n\n",
		"a = '''x\\\ny'''":        "",
		"a = 1 + \\\n2  # ''' \\": "",
		"%%bash\necho '''":        "",
		"!echo ''' \\":            "",
	} {
		n, got := mustParse(t, withSource(source)), ""
		for _, open := range n.Unclosed {
			got += n.Script[open.At:]
		}
		if got != want {
			t.Errorf("%q leaves %q, want %q", source, got, want)
		}
	}
}
