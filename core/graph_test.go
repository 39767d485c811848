package core_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"codeintel/core"
	"codeintel/core/intel"
	"codeintel/internal/testbed"
)

const shopProject = `
-- pyproject.toml --
[project]
name = "shop"
scripts = { shop = "shop:serve" }
-- shop.py --
from typing import TypeVar

T = TypeVar("T")

class Cart:
    def total(self):
        return tax(1)

class Invoice:
    def total(self):
        return 0

def tax(amount):
    return amount * 2

def same(x: T) -> T:
    return x

def checkout():
    return same(Cart()).total()

@app.post("/pay")
def serve():
    return checkout()

def unused(): ...
-- test_shop.py --
from shop import checkout, Invoice

def test_checkout():
    assert checkout()

def test_invoice():
    assert not Invoice().total()
`

func askGraph(a *testbed.Agent, arguments testbed.Object, want ...string) string {
	a.T.Helper()
	arguments["timeoutMs"] = 120000
	answer := testbed.Decode[intel.Result](a.T, a.Call("code_intel", arguments)).Report
	for _, part := range want {
		if absent, ok := strings.CutPrefix(part, "not "); ok == strings.Contains(answer, absent) {
			a.T.Errorf("%v: want %q in\n%s", arguments, part, answer)
		}
	}
	return answer
}

// Guesses are labelled, "no callers" states its limits, and a
// language server that is already running settles the guesses.
func TestImpactLabelsGuessesUntilAServerSettlesThem(t *testing.T) {
	a := testbed.NewProject(t, shopProject).Open(testbed.Object{"embedding": "none"})
	impact := func(symbol string, want ...string) string {
		return askGraph(a, testbed.Object{"operation": "impact", "symbol": symbol, "depth": 3}, want...)
	}
	impact("tax", "Distance 1:\n  shop.py:7 Cart/total calls it\n", "shop.py:20 checkout calls Cart/total (likely)",
		" -m pytest test_shop.py::test_checkout\n", "not test_invoice")
	impact("Invoice.total", "checkout calls it (likely)")
	impact("unused", "0 dependants", "does not prove it unused")
	impact("chekout", "no definition")
	if servers := a.Peek().Servers.Status(); len(servers) > 0 {
		t.Errorf("the graph started %v", servers)
	}

	a.Call("code_inspect", testbed.Object{"action": "diagnostics", "path": "shop.py"})
	// Settling has a short time limit, which a busy machine may miss.
	testbed.Eventually(
		t,
		"settled edges",
		func() bool { return !strings.Contains(impact("Invoice.total", "test_invoice"), "checkout") },
	)
	testbed.Eventually(
		t,
		"confirmed edges",
		func() bool { return !strings.Contains(impact("tax", "checkout calls Cart/total"), "(likely)") },
	)
}

func TestArchitectureShowsPathsSourceAndAMap(t *testing.T) {
	p := testbed.NewProject(t, shopProject)
	a := p.Open(testbed.Object{"embedding": "none"})
	flow := testbed.Object{"operation": "architecture", "query": "serve tax"}
	askGraph(
		a,
		flow,
		"serve -> checkout [shop.py:24] -> Cart/total [:20] (likely) -> tax [:7]",
		"### shop.py",
		"14     return amount * 2",
	)
	askGraph(
		a,
		testbed.Object{"operation": "architecture"},
		"command shop = shop:serve",
		"POST /pay shop.py:22 serve",
		"./ 2 files (1 of tests)",
	)

	p.Write("shop.py", strings.Replace(p.Read("shop.py"), "return checkout()", "return 0", 1))
	askGraph(a, flow, "No short call path", "not serve ->")
}

func TestAffectedTestsSinceARevision(t *testing.T) {
	p := testbed.NewProject(t, shopProject+"-- extra.py --\nX = 1\n-- test_extra.py --\nimport extra\ndef test_x(): ...\n")
	git := exec.Command(
		"sh",
		"-ec",
		"git init -q; git add .; git -c user.name=t -c user.email=t@example.invalid commit -qm first",
	)
	git.Dir, git.Env = p.Dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	testbed.Must(t, git.Run())
	a := p.Open(testbed.Object{"embedding": "none"})
	since := func() intel.Affected {
		return testbed.Decode[intel.Affected](t, core.AffectedTests(t.Context(), a.Context, "HEAD"))
	}
	if found := since(); len(found.Changed)+len(found.Commands) > 0 {
		t.Errorf("nothing has changed, but: %+v", found)
	}
	p.Write("shop.py", strings.Replace(p.Read("shop.py"), "amount * 2", "amount * 3", 1))
	testbed.Must(t, os.Remove(p.Path("extra.py")))
	script := since().Text()
	if !strings.HasSuffix(script, " -m pytest test_extra.py test_shop.py") ||
		!strings.Contains(script, "Widened: serve in shop.py handles requests") {
		t.Errorf("got\n%s", script)
	}
	p.Write("rates.json", "{}")
	script = since().Text()
	if !strings.HasSuffix(script, " -m pytest") || !strings.Contains(script, "cannot trace: rates.json") {
		t.Errorf("got\n%s", script)
	}
	if reply := core.AffectedTests(t.Context(), a.Context, "--no-such-revision"); reply.Status() != "unavailable" {
		t.Errorf("a bad revision gave %+v", reply)
	}
}
