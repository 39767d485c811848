package graph_test

import "testing"

func TestUnseenCallersWidenTheChoice(t *testing.T) {
	web := projectOf(`-- pytest.ini --
[pytest]
-- app/routes.py --
def total(): return "route"
@router.get("/total")
def read(): return total()
-- app/main.py --
from app import routes
-- app/cli.py --
def greet(): return "command"
@click.command()
def hello(): greet()
-- app/views.py --
def index(request): return "by settings"
-- app/urls.py --
from app import views
urlpatterns = [path("", views.index)]
-- app/tool.py --
def main(): print("program")
if __name__ == "__main__":
    main()
-- app/rules.py --
def plain(): return "plain"
@lru_cache
def cached(): return plain()
def unused(): return plain()
def connect(): return "fixture"
def shared(): return "inherited"
-- app/ops.py --
def op_a(): return "global"
def run(kind): return globals()["op_" + kind]()
-- app/visitor.py --
class Visitor:
    def visit(self, kind): return getattr(self, "visit_" + kind)()
    def visit_a(self): return "member"
-- tests/test_ops.py --
from app.ops import op_a, run
from app.visitor import Visitor
def test_direct(): op_a(), Visitor().visit_a()
def test_run(): run("a")
def test_visit(): Visitor().visit("a")
-- tests/db/conftest.py --
from app.rules import connect
@pytest.fixture(autouse=True)
def db(): connect()
-- tests/db/test_db.py --
def test_db(): ...
-- tests/test_http.py --
from app import main
def test_get(): client.get("/total")
-- tests/test_cli.py --
from app.cli import hello
def test_named(): invoke("hello")
-- tests/test_run.py --
import subprocess
def test_run(): subprocess.run("tool")
-- tests/test_rules.py --
from app.rules import cached
def test_cached(): cached()
def test_apart(): ...
-- tests/base.py --
from app.rules import shared
class Contract:
    def test_shared(self): shared()
-- tests/test_heir.py --
from tests.base import Contract
class TestHeir(Contract): ...
`)
	for _, c := range []struct{ path, old, want string }{
		{"app/routes.py", `"route"`, " tests/test_http.py"},
		{"app/cli.py", `"command"`, " tests/test_cli.py"},
		{"app/views.py", `"by settings"`, ""},
		{"app/tool.py", `"program"`, " tests/test_run.py"},
		{"app/ops.py", `"global"`, " tests/test_ops.py::test_direct tests/test_ops.py::test_run"},
		{"app/visitor.py", `"member"`, " tests/test_ops.py::test_direct tests/test_ops.py::test_visit"},
		{"app/rules.py", `"plain"`, " tests/test_rules.py::test_cached"},
		{"app/rules.py", `"fixture"`, " tests/db/test_db.py"},
		{"app/rules.py", `"inherited"`, " tests/test_heir.py"},
	} {
		wantSelection(t, web, c.path, c.old, "0", "python -m pytest"+c.want)
	}
}

func TestEachProjectGetsItsOwnRunner(t *testing.T) {
	p := projectOf(`-- c/CMakeLists.txt --
project(twice C)
-- c/twice.c --
int twice(int n) { return 2 * n; }
-- c/tests/twice_test.c --
int main(void) { return twice(2) != 4; }
-- j/pom.xml --
<project/>
-- j/core/pom.xml --
<project/>
-- j/core/src/main/java/app/Calc.java --
package app;
class Calc { static int twice(int n) { return 2 * n; } }
-- j/core/src/test/java/app/BaseTest.java --
package app;
abstract class BaseTest { @Test void doubles() { Calc.twice(2); } }
-- j/core/src/test/java/app/HeirTest.java --
package app;
class HeirTest extends BaseTest {}
-- u/setup.py --
setup()
-- u/calc.py --
def twice(n): return 2 * n
-- u/test_calc.py --
import unittest, calc
class Twice(unittest.TestCase):
    def test_it(self): calc.twice(2)
-- m/package.json --
{"scripts": {"test": "tsc && npm run unit", "unit": "TZ=UTC nyc mocha -r tsx -R dot --exit 'test/**/*.ts'"}}
-- m/calc.ts --
export function twice(n: number) { return 2 * n }
-- m/test/calc.ts --
import { twice } from "../calc"
it("doubles", () => twice(2))
-- g/go.mod --
module g
-- g/a/a.go --
package a
func Twice(n int) int { return 2 * n }
-- g/b/b_test.go --
package b
func TestApart() {}
`)
	for path, want := range map[string]string{
		"c/twice.c": "(cd ./c && cmake -S . -B build && cmake --build build && " +
			"ctest --test-dir build --output-on-failure --no-tests=error)",
		"j/core/src/main/java/app/Calc.java": "(cd ./j && mvn test -Dtest=BaseTest,HeirTest " +
			"-Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false)",
		"u/calc.py": "(cd ./u && python -m unittest test_calc)",
		"m/calc.ts": "(cd ./m && env TZ=UTC npx mocha -r tsx --exit test/calc.ts)",
		"g/a/a.go":  "(cd ./g && go test ./...)",
	} {
		wantSelection(t, p, path, "2 * n", "3 * n", want)
	}
}
