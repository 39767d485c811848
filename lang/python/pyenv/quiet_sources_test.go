package pyenv

import (
	"fmt"
	"strings"
	"testing"
)

const sourcesProject = `-- stubs/builtins.pyi --
class list:
    def append(self, item): ...
class float:
    def hex(self): ...
-- p/.venv/lib/python3.12/site-packages/markup/__init__.py --
-- p/.venv/lib/python3.12/site-packages/markup/tree.cpython-312-x86_64-linux-gnu.so --
-- p/.venv/lib/python3.12/site-packages/scanner.py --
class Report:
    def __init__(self, **kw):
        self.__dict__.update(kw)
def scan(path, **options): return Report(scope=1)
def walk(path, depth=1): ...
class Options(TypedDict): ...
if TYPE_CHECKING:
    def both(first, *rest): ...
else:
    def both(*all): ...
-- p/.venv/lib/python3.12/site-packages/modelling.py --
class Base:
    """Has an id."""
    def __init__(self, **kw):
        setattr(self, "a", dict(id=1))
-- p/wrapping.py --
def needs_store(method):
    def inner(self, store=None, *args, **kwargs):
        return method(self, store or self.store, *args, **kwargs)
    return inner
def timed(function):
    def inner(*args, **kwargs):
        return function(*args, **kwargs)
    return inner
def register(name):
    def add(function): return function
    return add
def post(url, **options: Unpack[Options]): ...
class Query:
    @register("a")
    def drop(self, store): ...
    @needs_store
    def run(self, store): ...
    @timed
    def count(self, store): ...
    def send(self, *args: P.args): ...
    def stop(self, *, store): ...
    def refresh(self): ...
class Remote(Query):
    def refresh(self, rows): ...
@composite
def orders(draw): ...
@cache
def totals(draw): ...
-- p/orm.py --
def connect(name, **options): ...
def close(name): ...
class Table:
    def __init__(self):
        self._rows = []
def tidy(): ...
-- p/orm.pyi --
-- p/forms.py --
class Maker(type):
    def __new__(meta, name, bases, members):
        members["fields"] = {}
        made = super().__new__(meta, name, bases, members)
        made.ordering = []
    def __call__(cls, *args): ...
class Task(metaclass=Maker): ...
class Plain: ...
from modelling import Base
class User(Base): ...
class Unbound: ...
class Text:
    def render(self): ...
class Form:
    title = Text()
    LIMIT = 80
    subtitle: Unbound
    motor: Engine
class Row(metaclass=library.Rows):
    name = 1
class Sheet:
    def export(self): ...
def register(key): setattr(Sheet, key, 1)
Event = Text | Plain
def read() -> Event: ...
def write() -> Plain: ...
class Strict: ...
Parser = type("Parser", (Strict, Text), {})
class TidyMixin:
    def tidy(self): ...
try:
    from socks import Proxy
except ImportError:
    class Proxy: ...
class Router:
    route: Callable
class Sender(Protocol):
    def send(self): ...
    @abstractmethod
    def open(self): ...
-- p/levels/__init__.py --
from .names import *
-- p/levels/names.py --
for name in ["LOW"]:
    globals()[name] = name
-- p/steps/two/shop/models.py --
class Order: ...
`

func lacks(name string) finding {
	return finding{"reportCallIssue", fmt.Sprintf("Argument missing for parameter %q", name)}
}

func unknownKeyword(name string) finding {
	return finding{"reportCallIssue", fmt.Sprintf("No parameter named %q", name)}
}

func abstract(method string) finding {
	return finding{"reportAbstractUsage", fmt.Sprintf("Cannot instantiate abstract class \"A\"\n  %q is not implemented", method)}
}

var (
	takesNone    = finding{"reportCallIssue", "Expected 0 positional arguments"}
	takesOneMore = finding{"reportCallIssue", "Expected 1 more positional argument"}
)

const withQuery = "from wrapping import *\ndef f(q: Query):\n    "

const withModel = "from pydantic import BaseModel\nclass Tag(BaseModel):\n    name: str\n"

var sourcePairs = map[string][2]quietCase{
	"a keyword that a model ignores": {
		inTest(withModel+"Tag(«slug»=1)", unknownKeyword("slug")), inTest(withModel+"Tag(«names»=1)", unknownKeyword("names")),
	},
	"a library's dictionary": {
		on("import scanner\n«scanner.Options(a=1)»", noOverloads), on("class A(TypedDict): ...\n«A(a=1)»", noOverloads),
	},
	"a definition for the checker": {
		on("import scanner\n«scanner.both()»", lacks("first")), on("import scanner\n«scanner.walk()»", lacks("path")),
	},
	"a comparison of columns": {on("f(«Row.id == 1»)", misfit("bool", "a", "str")), on("f(«2 == 1»)", misfit("bool", "a", "str"))},
	"a list of heirs": {
		on("def g(a: list[Remote]):\n    f(«a»)", misfit("list[Remote]", "a", "list[Query]")),
		on("def g(a: list[Plain]):\n    f(«a»)", misfit("list[Plain]", "a", "list[Query]")),
	},
	"a base in a call of type": {
		on("self.«render»", noAttribute("render", "Strict*")), on("self.«render»", noAttribute("render", "Plain*")),
	},
	"a slip in a mixin": {
		on("self.«shelve»", noAttribute("shelve", "TidyMixin*")), on("self.«tidyy»", noAttribute("tidyy", "TidyMixin*")),
	},
	"what a wrapper sets on self": {
		on("def wrap(self):\n    self.port = 1\nself.«port»", noAttribute("port", "Plain*")),
		on("class A:\n    def f(self):\n        self.port = 1\nself.«port»", noAttribute("port", "Plain*")),
	},
	"a class for a failed import": {
		on("from forms import *\nProxy.«FIVE»", noAttribute("FIVE", "type[Proxy]")),
		on("from forms import *\nPlain.«FIVE»", noAttribute("FIVE", "type[Plain]")),
	},
	"a slip beside a star from nowhere": {
		on("from absent import *\ndef connect(): ...\n«listen»", undefined("listen")),
		on("from absent import *\ndef connect(): ...\n«conect»", undefined("conect")),
	},
	"a decorator that expects a failure": {
		inTest("@raises(TypeError)\ndef f():\n    «g()»", lacks("a")), inTest("@raises(KeyError)\ndef f():\n    «g()»", lacks("a")),
	},
	"a class that the source does not name": {
		on("from forms import *\na, b = read(), 1\na.«render»", noAttribute("render", "tuple[int]")),
		on("from forms import *\na = write()\na.«render»", noAttribute("render", "Plain")),
	},
	"a union from a library": {
		on("import scanner\nscanner.key().««encrypt»»", noAttribute("encrypt", "Signing"), noAttribute("encrypt", "Exchange")),
		on("import scanner\nscanner.key().«encrypt»", noAttribute("encrypt", "Signing")),
	},
	"members by name": {
		on("from forms import *\nSheet().«latex»", noAttribute("latex", "Sheet")),
		on("from forms import *\nSheet().«exprot»", noAttribute("exprot", "Sheet")),
	},
	"a library's metaclass": {
		on("from forms import *\nRow.«id»", noAttribute("id", "type[Row]")),
		on("from forms import *\nRow.«email»", noAttribute("email", "type[Row]")),
	},
	"a global that a function sets": {
		on("a = 1.0\ndef f():\n    global a\ndef g():\n    a.«encrypt»", noAttribute("encrypt", "float")),
		on("a = 1.0\ndef g():\n    a.«encrypt»", noAttribute("encrypt", "float")),
	},
	"a test for some versions": {
		on("import scanner\n@mark.skipif(sys.version_info < (3, 13))\ndef f():\n    scanner.«later»", notInModule("later", "scanner")),
		on("import scanner\n@mark.skipif(SLOW)\ndef f():\n    scanner.«later»", notInModule("later", "scanner")),
	},
	"a decorator that only registers": {on(withQuery+"«q.run()»", lacks("store")), on(withQuery+"«q.drop()»", lacks("store"))},
	"keywords that a stub lists": {
		on("import scanner\nscanner.walk('a', «depth»=1)", unknownKeyword("depth")),
		on("import scanner\nscanner.scan('a', «depth»=1)", unknownKeyword("depth")),
	},
	"keywords that Unpack lists": {
		on("import orm\norm.connect('a', «body»=1)", unknownKeyword("body")),
		on("import wrapping\nwrapping.post('a', «body»=1)", unknownKeyword("body")),
	},
	"a library's method on a guessed receiver": {
		on("def f(q=make()):\n    q.stop(«store»=1)", unknownKeyword("store")),
		on("class A:\n    def f(self, p):\n        self.p = p / 'x'\n        self.p.mkdir(«deep»=1)", unknownKeyword("deep")),
	},
	"a word in a library's base": {
		on("from scanner import Report\nReport().«scope»", noAttribute("scope", "Report")),
		on("from forms import User\nUser().«id»", noAttribute("id", "User")),
	},
	"a class's constant": {
		on("from forms import *\nf(«Form.title»)", misfit("Text", "a", "str")),
		on("from forms import *\nf(«Form.LIMIT»)", misfit("int", "a", "str")),
	},
	"a member in a test": {
		inTest("def f(c: Column):\n    c.kind.«length»", noAttribute("length", "Engine")),
		inTest("from forms import *\ndef f(c: Form):\n    c.motor.«length»", noAttribute("length", "Engine")),
	},
	"a plain base": {
		on("def f(base):\n    class A(base):\n        def __init__(self):\n            super().__init__(«1»)", takesNone),
		on("from forms import *\nclass A(Plain):\n    def __init__(self):\n        super().__init__(«1»)", takesNone),
	},
	"a decorator of the project":   {on(withQuery+"«q.run()»", lacks("store")), on(withQuery+"«q.count()»", lacks("store"))},
	"a decorator that supplies":    {on(withQuery+"«orders()»", lacks("draw")), on(withQuery+"«totals()»", lacks("draw"))},
	"arguments that are passed on": {on(withQuery+"«q.send()»", lacks("store")), on(withQuery+"«q.stop(1)»", lacks("store"))},
	"a list of arguments":          {on(withQuery+"q.refresh(«*q»)", takesNone), on(withQuery+"q.refresh(«q»)", takesNone)},
	"an override of a guessed receiver": {
		on("from wrapping import *\ndef f(q=Query()):\n    q.refresh(«1»)", takesNone),
		on("from wrapping import *\ndef f(q=Query()):\n    q.refresh(«1», 2)", takesNone),
	},
	"a stub's parameters": {
		on("import orm\norm.connect('a', «pool»=1)", unknownKeyword("pool")), on("import orm\norm.close('a', «pool»=1)", unknownKeyword("pool")),
	},
	"a stub's members": {
		on("from orm import Table\nTable().«_rows»", noAttribute("_rows", "Table")),
		on("from orm import Table\nTable().«_rws»", noAttribute("_rws", "Table")),
	},
	"a stub's globals":  {on("from orm import «tidy»", noSymbol("tidy")), on("from orm import «tdy»", noSymbol("tdy"))},
	"a compiled module": {on("from markup import «tree»", noSymbol("tree")), on("from markup import «tre»", noSymbol("tre"))},
	"a library's open class": {
		on("from scanner import Report\nReport().«scope»", noAttribute("scope", "Report")),
		on("from scanner import Report\nReport().«scpe»", noAttribute("scpe", "Report")),
	},
	"the call of a metaclass": {on("from forms import *\nTask(«1»)", takesNone), on("from forms import *\nPlain(«1»)", takesNone)},
	"what a metaclass sets": {
		on("from forms import *\nTask.«ordering»", noAttribute("ordering", "type[Task]")),
		on("from forms import *\nTask.«ordring»", noAttribute("ordring", "type[Task]")),
	},
	"a metaclass's namespace": {
		on("from forms import *\nTask().«fields»", noAttribute("fields", "Task")),
		on("from forms import *\nTask().«feilds»", noAttribute("feilds", "Task")),
	},
	"a class's own attribute": {
		on("from forms import *\nForm().title.«render»", noAttribute("render", "Unbound")),
		on("from forms import *\nForm().subtitle.«render»", noAttribute("render", "Unbound")),
	},
	"a stored function": {
		on("from forms import *\n«Router().route(1)»", takesOneMore), on("«[].append()»", takesOneMore),
	},
	"keywords for a stub's callable": {
		on("def f(p: property):\n    p.fget(request=«1»)", takesOneMore), on("def f(p: property):\n    «p.fget()»", takesOneMore),
	},
	"a mixin's next base": {
		on("class A:\n    def __init__(self):\n        super().__init__(«1»)", takesNone),
		on("class B:\n    def __init__(self): ...\nclass A(B):\n    def __init__(self):\n        super().__init__(«1»)", takesNone),
	},
	"a class that is passed": {
		on("def f(make: type[A | B]):\n    make(«1»)", takesNone), on("from forms import *\ndef f(make: type[Plain]):\n    make(«1»)", takesNone),
	},
	"a protocol's method": {on("«A()»", abstract("Sender.send")), on("«A()»", abstract("Sender.open"))},
	"globals behind a star": {
		on("import levels\nlevels.«LOW»", notInModule("LOW", "levels")), on("import levels\nlevels.«LWO»", notInModule("LWO", "levels")),
	},
	"a star from nowhere": {on("from absent import *\n«Schema»", undefined("Schema")), on("from orm import *\n«Schema»", undefined("Schema"))},
	"a copy of a package": {
		{"from shop.models import «Order»", []finding{noSymbol("Order")}, "p/steps/two/app.py"},
		{"from shop.models import «Order»", []finding{noSymbol("Order")}, "p/steps/one/app.py"},
	},
	"a class in quotes":         {on(`a: Mapped["«Form»"]`, undefined("Form")), on(`a: Mapped["«Frm»"]`, undefined("Frm"))},
	"another checker's comment": {on("«a»  # noqa: F821", undefined("a")), on("«a»  # noqa: E501", undefined("a"))},
	"a module's name in a class": {
		on("class A: ...\nclass B:\n    A = «A»", finding{"reportUnboundVariable", `"A" is unbound`}),
		on("class A: ...\ndef b():\n    A = «A»", finding{"reportUnboundVariable", `"A" is unbound`}),
	},
	"what a closure sets": {
		on("def f():\n    a = 'x'\n    def g():\n        nonlocal a\n    «a | 1»", badOperands("str", "int")),
		on("def f():\n    a = 'x'\n    «a | 1»", badOperands("str", "int")),
	},
	"a generic function's result": {
		on("sum(rows).«render»", noAttribute("render", "float")), on("float(rows).«render»", noAttribute("render", "float")),
	},
}

func TestAnErrorIsBorneOutByTheSource(t *testing.T) { wantPairs(t, sourcesProject, sourcePairs) }

func TestABlockEndsWithAnyLineEnding(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		source := strings.ReplaceAll("def a():\n    one\n\ndef b():\n    two\n", "\n", end)
		if got := strings.TrimSpace(topLevelBlock(source, "def a():")); got != "one" {
			t.Errorf("with %q, got %q", end, got)
		}
	}
}
