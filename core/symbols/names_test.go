package symbols_test

import (
	"fmt"
	"strings"
	"testing"

	"codeintel/core"
	"codeintel/core/navigate"
	"codeintel/core/symbols"
	"codeintel/internal/model"
	"codeintel/internal/testbed"
)

type object = testbed.Object

// wantDefined fails unless each name is defined at these places, in their order.
func wantDefined(t *testing.T, agent *testbed.Agent, places map[string]string) {
	t.Helper()
	for name, want := range places {
		reply := agent.Inspect("definition", object{"symbol": name})
		var got []string
		if !reply.Failed() {
			for _, place := range testbed.Decode[navigate.Places](t, reply).Items {
				got = append(got, fmt.Sprintf("%s:%d", place.Path, place.Line))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: want %s, got %s", name, want, reply.Text())
		}
	}
}

func sourceOf(agent *testbed.Agent, name string) string {
	return agent.Inspect("source", object{"symbol": name}).Text()
}

func TestPythonNames(t *testing.T) {
	t.Parallel()
	agent := testbed.NewProject(t, `
-- .venv/pyvenv.cfg --
home = /usr/bin
version = 3.11.2
-- .venv/bin/python --
-- .venv/lib/python3.11/site-packages/requests/__init__.py --
from .sessions import Session
-- .venv/lib/python3.11/site-packages/requests/sessions.py --
class Session:
    def send(self, request):
        return "as installed"
-- pyproject.toml --
[project.scripts]
run = "shop.tax:main"
-- src/shop/__init__.py --
from .inner.deep import rebate
-- src/shop/inner/deep.py --
def rebate(): ...
-- src/shop/prices.py --
def net(gross):
    """Discounted sum."""
    rate = 2
    return gross / rate

class Cart:
    def net(self):
        return net(1)
-- src/shop/tax.py --
def net(x): ...
def rebate(): ...
def main(): ...
-- main.py --
import requests
from shop.prices import net
from shop import tax
requests.Session().send(net(1))
-- tests/test_cart.py --
import shop.prices
class TestCart:
    def test_net(self): ...
def test_net(): ...
`).Open(nil)
	wantDefined(t, agent, map[string]string{
		"shop.prices.net": "src/shop/prices.py:1", "shop.tax:net": "src/shop/tax.py:1",
		"prices.Cart.net": "src/shop/prices.py:7", "src/shop/prices.py:net": "src/shop/prices.py:1",
		"prices.py:Cart/net": "src/shop/prices.py:7", "shop.rebate": "src/shop/inner/deep.py:1",
		"tests/test_cart.py::TestCart::test_net[a-1]": "tests/test_cart.py:3",
		"tests/test_cart.py::test_net":                "tests/test_cart.py:4",
		"test_net (tests.test_cart.TestCart)":         "tests/test_cart.py:3",
		"src/shop/prices.py:4":                        "src/shop/prices.py:1",
		"shop.tax":                                    "src/shop/tax.py:1",
		"other.prices.net":                            "",
	})
	testbed.WantText(t, sourceOf(agent, "src/shop/prices.py:3"), "def net(gross)", "return gross")
	testbed.WantText(t, sourceOf(agent, "src/shop/prices.py:8"), "Cart/net", "def net(self)")
	callers := agent.Inspect("callers", object{"path": "src/shop/prices.py", "line": 4})
	testbed.WantText(t, callers.Text(), "callers of net", "Cart/net")

	misspelt := agent.Inspect("references", object{"symbol": "Discountd"})
	if !misspelt.Failed() || strings.Contains(misspelt.Text(), "Discounted") {
		t.Errorf("a word of a comment is offered: %s", misspelt.Text())
	}
	testbed.WantFailure(t, agent.Inspect("hover", object{"symbol": "Cart/nett"}), model.NotFound, "Cart/net")
	testbed.WantFailure(t, agent.Inspect("hover", object{"symbol": "Cart/main"}), model.NotFound, "names: main")

	testbed.WantText(t, sourceOf(agent, "requests.Session/send"), "site-packages/requests/sessions.py", "as installed")
	testbed.WantText(t, agent.Inspect("references", object{"symbol": "requests.Session.send"}).Text(), "main.py")
	testbed.WantText(t, agent.Inspect("hover", object{"symbol": "str.join"}).Text(), "def join")
	testbed.WantText(t, agent.Inspect("hover", object{"symbol": "yaml.safe_load"}).Text(), "install the package")

	agent.WantReferences(object{"symbol": "shop.prices"}, "main.py:2", "tests/test_cart.py:1")
	importers := agent.Inspect("references", object{"path": "src/shop/tax.py"}).Text()
	testbed.WantText(t, importers, "1 import of tax", "from shop import tax", "incomplete: pyproject.toml")
	testbed.WantText(t, sourceOf(agent, "src/shop/tax.py"), "module tax src/shop/tax.py:1-3")
	rename := agent.Call("code_propose", object{"action": "rename", "symbol": "shop.tax", "new_name": "duty"})
	testbed.WantFailure(t, rename, model.InvalidArgument, "whole module")

	several := agent.Inspect("source", object{"symbols": []string{"Cart/net", "net", "tax.main"}})
	testbed.WantText(t, several.Text(), "def net(self)", "def main()", `incomplete: net: "net" matches 3`)
	folder := agent.Inspect("symbols", object{"path": "src/shop"}).Text()
	testbed.WantText(t, folder, "src/shop/inner/deep.py\n 1 function rebate", "  7-8 method net")

	for operation, wants := range map[string]map[string]string{
		"impact": {
			"prices.py:net": "main.py:4", "src/shop/prices.py:4": "main.py:4", "shop.prices": "main.py:4",
			"tests/test_cart.py::TestCart::test_net": "TestCart/test_net",
		},
		"symbol":     {"shop.tax.net": "src/shop/tax.py:1", "requests.Session": "class Session"},
		"references": {"shop.prices": "import shop.prices", "shop.prices.net": "main.py:4"},
	} {
		for name, want := range wants {
			testbed.WantText(t, agent.Call("code_intel", object{"operation": operation, "symbol": name}).Text(), want)
		}
	}
}

func TestScriptNames(t *testing.T) {
	t.Parallel()
	agent := testbed.NewProject(t, `
-- tsconfig.json --
{"compilerOptions": {"strict": true, "lib": ["es5"], "types": [], "allowJs": true, "module": "commonjs"}}
-- node_modules/@acme/queue/index.d.ts --
export declare class Queue { push(item: string): number }
export interface Options { retries: number }
-- card.ts --
export type Props = { label: string } & {
  busy: boolean
  press(): void
}
export const card = (props: Props) => props.busy
-- shelf.js --
function Shelf() { this.count = 0 }
Shelf.prototype.restock = function (n) {
  this.count += n
}
Shelf.prototype.fill = function () { this.restock(9) }
module.exports = Shelf
`).Open(nil)
	const library = "node_modules/@acme/queue/index.d.ts"
	wantDefined(t, agent, map[string]string{
		"Props/press": "card.ts:3", "label": "card.ts:1", "Shelf.prototype.fill": "shelf.js:5", "Shelf#fill": "shelf.js:5",
		"@acme/queue.Queue/push": library + ":1", "@acme/queue.Options.retries": library + ":2",
	})
	testbed.WantText(t, agent.Inspect("references", object{"symbol": "Props/busy"}).Text(), "props.busy")
	testbed.WantText(t, agent.Inspect("references", object{"symbol": "Shelf/restock"}).Text(), "this.restock(9)")
	testbed.WantText(t, sourceOf(agent, "Props/busy"), "card.ts:2-2")
	testbed.WantText(t, sourceOf(agent, "shelf.js:3"), "restock shelf.js:2-4")
	testbed.WantText(t, agent.Inspect("hover", object{"symbol": "JSON.parse"}).Text(), "reviver")
}

func TestOverloadsAndPrototypes(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, `
-- compile_flags.txt --
-xc++
-- box.hpp --
struct Box {
  void put(int);
  void put(const char *s);
  int size() const { return 1; }
  int size() { return 2; }
};
int twice(int n);
-- box.cpp --
#include "box.hpp"
void Box::put(int n) {}
void Box::put(const char *s) {}
static int half(int);
int twice(int n) { return 4 * half(n); }
static int half(int n) { return n / 2; }
-- main.cpp --
#include "box.hpp"
int main() { return twice(1); }
`)
	p.Need("cpp")
	agent := p.Open(nil)
	atCall := object{"path": "main.cpp", "line": 2, "column": 22}
	testbed.WantText(t, agent.Inspect("source", atCall).Text(), "4 * half(n)")
	wantDefined(t, agent, map[string]string{
		"twice": "box.cpp:5 box.hpp:7", "half": "box.cpp:6 box.cpp:4", "Box/put(int)": "box.cpp:2 box.hpp:2",
		"Box::put(const char*)": "box.cpp:3 box.hpp:3", "size() const": "box.hpp:4",
	})
	for _, name := range []string{"Box/put", "Box/size", "put(long)"} {
		reply := agent.Inspect("references", object{"symbol": name})
		testbed.WantFailure(t, reply, symbols.Ambiguous, "matches 2")
		for _, candidate := range reply.Result.(core.Failure).Candidates {
			testbed.WantText(t, sourceOf(agent, candidate.NamePath()), fmt.Sprintf("%s:%d-", candidate.Path, candidate.Line))
		}
	}
}

func TestGoNames(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, `
-- go.mod --
module example.com/shop

go 1.22
-- main.go --
package main

import "example.com/shop/store"

func run() int { return new(store.Cart).Total() }
func main()    { run() }
-- store/cart.go --
package store

type Cart struct{}

func (c *Cart) Total() int { return 1 }
-- store/strings.go --
package store

type Builder struct{}
`)
	p.Need("go")
	agent := p.Open(nil)
	wantDefined(t, agent, map[string]string{
		"main.run": "main.go:5", "store.(*Cart).Total": "store/cart.go:5", "example.com/shop/store.Cart": "store/cart.go:3",
	})
	testbed.WantText(t, agent.Inspect("hover", object{"symbol": "strings.Builder"}).Text(), "strings/builder.go")
	testbed.WantText(t, sourceOf(agent, "unicode/utf8.RuneLen"), "func RuneLen(")
	testbed.WantText(t, sourceOf(agent, "strings.Builder/WriteString"), "func (b *Builder) WriteString(")
	agent.WantReferences(object{"path": "store"}, "main.go:3")
}
