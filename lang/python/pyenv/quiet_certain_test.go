package pyenv

import (
	"strconv"
	"testing"

	"codeintel/internal/model"
)

const certainProject = `-- stubs/builtins.pyi --
class str:
    def upper(self): ...
class list:
    def append(self, item): ...
-- p/.venv/lib/python3.12/site-packages/plugins/__init__.py --
from . import tools
globals().update(found)
-- p/.venv/lib/python3.12/site-packages/plugins/tools.py --
def hammer(): ...
-- p/sources.py --
def guess(a): return a
def count() -> int: ...
def one(): return 1
def nothing(): ...
@deferred
def later(): return 1
def pair() -> tuple[int, int]: ...
def row() -> list[int]: ...
def show(text: str = None, title: str = ""): ...
def walk(dog: Dog, spare: Dog):
    dog.bark()
def close(channel):
    channel.closing = True
if OLD:
    def convert(a): return a
    def size() -> int: ...
LIMIT = 1
LOADED = load()
Point.__new__.__defaults__ = (0,)
class Shelf:
    def __init__(self, loose, width: int):
        self.loose = loose
        self.width = width
        self.depth = None
    def measure(self):
        self.depth = 1
    def stack(self, height): ...
class Rack:
    def stack(self, height, neatly=False): ...
class Speaker(Protocol): ...
class BaseStore: ...
class Box:
    def __class_getitem__(cls, held): ...
if FAST:
    class Watcher(Shelf): ...
else:
    class Watcher: ...
def load(loader, module):
    setattr(module, "address", 1)
    loader.exec_module(module)
class Chooser:
    def __new__(cls, *given): ...
    def __init__(self): ...
`

var (
	intForStr  = misfit("int", "a", "str")
	missingOne = finding{"reportCallIssue", `Argument missing for parameter "y"`}
	noKeyword  = finding{"reportCallIssue", `No parameter named "neatly"`}
)

// passed is a file that ends by giving an int for a str.
func passed(source string) quietCase { return on("from sources import *\n"+source, intForStr) }

func inMethod(imported string) quietCase {
	return on("class A:\n    def m(self):\n        from sources import "+imported+" as g\n        f(«g()»)", intForStr)
}

// evidencePairs has a value whose type is a guess, and then one like it whose type is certain.
var evidencePairs = map[string][2]quietCase{
	"a result":                 {passed("f(«guess(1)»)"), passed("f(«count()»)")},
	"a decorated function":     {passed("f(«later()»)"), passed("f(«one()»)")},
	"a function with no value": {passed("f(«nothing()»)"), passed("f(«one()»)")},
	"a global":                 {passed("f(«LOADED»)"), passed("f(«LIMIT»)")},
	"an attribute":             {passed("f(«shelf.loose»)"), passed("f(«shelf.width»)")},
	"one that starts as None":  {passed("f(«shelf.depth»)"), passed("f(«shelf.width»)")},
	"a variable":               {passed("b = guess(1)\nf(«b»)"), passed("b = count()\nf(«b»)")},
	"a parameter":              {passed("def g(b=1): f(«b»)"), passed("def g(b: int): f(«b»)")},
	"an operation":             {passed("f(«count() + guess(1)»)"), passed("f(«count() + 1»)")},
	"a choice":                 {passed("f(«1 if b else guess(1)»)"), passed("f(«1 if guess(1) else 2»)")},
	"the target of with":       {passed("with guess(1) as b: f(«b»)"), passed("with count() as b: f(«b»)")},
	"the target of :=":         {passed("if b := guess(1): f(«b»)"), passed("if b := count(): f(«b»)")},
	"unpacking":                {passed("b, c = row()\nf(«b»)"), passed("b, c = pair()\nf(«b»)")},
	"a stored container":       {passed("b = [1]\nf(«b[0]»)"), passed("b: list[int] = [1]\nf(«b[0]»)")},
	"an import in a method":    {inMethod("guess"), inMethod("count")},
	"a narrowed union": {
		passed("b: int | str = guess(1)\nf(«b»)"),
		passed("b: int = guess(1)\nf(«b»)"),
	},
	"a function under a condition": {
		on("from sources import convert\nf(«convert(1)»)", intForStr),
		on("from sources import size\nf(«size()»)", intForStr),
	},
	"a value for an attribute": {
		on("def g(b): a.«width» = b", unassignable("int")),
		on("def g(b: str): a.«width» = b", unassignable("int")),
	},
	"a member of another built-in class": {
		on("def g(b): b.«append»(1)", noAttribute("append", "str")),
		on("def g(b: str): b.«append»(1)", noAttribute("append", "str")),
	},
	"a name that is no slip": {
		on("def g(b): b.«render»()", noAttribute("render", "str")),
		on("def g(b): b.«uper»()", noAttribute("uper", "str")),
	},
	"a name that is no slip for a library's class": {
		on("import trees\ndef g(b): b.«render»", noAttribute("render", "Pair")),
		on("import trees\ndef g(b): b.«rihgt»", noAttribute("rihgt", "Pair")),
	},
	"a keyword of another method": {
		on("def g(b): b.stack(1, «neatly»=True)", noKeyword),
		on("def g(b: Shelf): b.stack(1, «neatly»=True)", noKeyword),
	},
	"a library's result": {
		on("import trees\nb = trees.parse()\nb.«pause»()", noAttribute("pause", "Node")),
		on("import trees\nb = trees.Node()\nb.«pause»()", noAttribute("pause", "Node")),
	},
	"a private name of a returned base": {
		on("b = count()\nb.«_rows»", noAttribute("_rows", "BaseStore")),
		on("b = BaseStore()\nb.«_rows»", noAttribute("_rows", "BaseStore")),
	},
	"a base for a subclass": {
		on("f(«b»)", misfit("BaseStore", "a", "Cat")),
		on("f(«BaseStore()»)", misfit("BaseStore", "a", "Cat")),
	},
	"a protocol of the project": {
		on("b.«bark»()", noAttribute("bark", "Speaker")),
		on("b.«brak»()", noAttribute("brak", "Speaker")),
	},
	"a type that says nothing": {
		on("b, c = «d»", notIterable("NoReturn")),
		on("b, c = «d»", notIterable("int")),
	},
	"an attribute that is not set yet": {
		on("a.b.«render»()", noAttribute("render", "None")),
		on("b = None\nb.«render»()", noAttribute("render", "None")),
	},
	"such an attribute as an argument": {
		on("f(«a.b»)", misfit("None", "a", "str")),
		on("f(«None»)", misfit("None", "a", "str")),
	},
}

func unassignable(wanted string) finding {
	const opening = "Cannot assign to attribute \"width\" for class \"Shelf\"\n  \"str\" is not assignable to "
	return finding{"reportAttributeAccessIssue", opening + strconv.Quote(wanted)}
}

// declarationPairs has code that works against a declaration, and then code like it that fails.
var declarationPairs = map[string][2]quietCase{
	"a default of None": {
		on("show(«None»)", misfit("None", "text", "str")),
		on("show(title=«None»)", misfit("None", "title", "str")),
	},
	"defaults that are set later": {on("«Point(1)»", missingOne), on("«Line(1)»", missingOne)},
	"a stand-in that the callee does not use": {
		inTest("walk(d, «'a'»)", misfit("Literal['a']", "spare", "Dog")),
		inTest("walk(«'a'», d)", misfit("Literal['a']", "dog", "Dog")),
	},
	"what the code sets on a test's double": {
		inTest("class Fake: ...\nFake().«closing»", noAttribute("closing", "Fake")),
		inTest("Cat().«closing»", noAttribute("closing", "Cat")),
	},
	"a class that chooses its object": {
		on("from sources import Chooser\nChooser(«1»)", surplus),
		on("from sources import Rack\nRack(«1»)", surplus),
	},
	"a value for a descriptor": {
		on("a.«width» = 's'", unassignable("Cached")),
		on("a.«width» = 's'", unassignable("Cat")),
	},
	"a class that a subscript chooses": {
		on("from sources import Box\n«Box[int]()»", missingOne),
		on("from sources import Box\n«Box()»", missingOne),
	},
	"a name that a loader gives": {on("«address»", undefined("address")), on("«loader»", undefined("loader"))},
	"a class with two definitions": {
		on("a.«stack»", noAttribute("stack", "Watcher")),
		on("a.«stack»", noAttribute("stack", "Box")),
	},
	"a stub": {
		{"a: «Count»", []finding{undefined("Count")}, "p/app.pyi"},
		{"a: «)»", []finding{{"", "Expected expression"}}, "p/app.pyi"},
	},
	"a value in place of a class": {
		on("class A: ...\nA = «[A]»", undeclared("list[type[A]]", "type[A]")),
		on("b: type[Cat] = «[1]»", undeclared("list[int]", "type[Cat]")),
	},
	"a class for a stub's callable": {
		on("f(«Cat»)", misfit("type[Cat]", "a", "_Factory")),
		on("f(«Cat»)", misfit("type[Cat]", "a", "Dog")),
	},
	"a module in place of another": {
		on("try:\n    import a\nexcept ImportError:\n    import dep as a\na.«old»", notInModule("old", "dep")),
		on("import dep as a\na.«old»", notInModule("old", "dep")),
	},
	"a library that adds to its globals": {
		on("from plugins import «hammer»", noSymbol("hammer")),
		on("from plugins import «hamer»", noSymbol("hamer")),
	},
	"a name that IPython gives": {
		on("«get_ipython»()", undefined("get_ipython")),
		on("«get_python»()", undefined("get_python")),
	},
	"a test that did not narrow": {
		on("if isinstance(b, Pipe):\n    b.«drip»()", noAttribute("drip", "BaseTransport")),
		on("if isinstance(c, Pipe):\n    b.«drip»()", noAttribute("drip", "BaseTransport")),
	},
	"a library's object under a version test": {
		on("if PY2:\n    b.«old»()", noAttribute("old", "Node")),
		on("if PY2:\n    b.«old»()", noAttribute("old", "Cat")),
	},
	"a decorator from a factory": {
		on("«@make()»\ndef g(): ...", missingOne),
		on("«@make»\ndef g(): ...", missingOne),
	},
	"a subclass with a second base": {
		on("class A:\n    def m(cls): cls(«1»)\nclass B(A, int): ...", surplus),
		on("class A:\n    def m(cls): cls(«1»)\nclass B(A): ...", surplus),
	},
}

func TestAnErrorNeedsACertainType(t *testing.T) {
	wantPairs(t, quietProject+certainProject, evidencePairs)
}

func TestWhatWorksAgainstADeclarationIsAWarning(t *testing.T) {
	wantPairs(t, quietProject+certainProject, declarationPairs)
}

func TestALoweredErrorKeepsItsInnermostCause(t *testing.T) {
	got := abridged(model.Diagnostic{Message: "no fit\n  the union\n    a member"}).Message
	if want := "no fit\n    a member"; got != want {
		t.Errorf("want %q, got %q", want, got)
	}
}
