package pyenv

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"codeintel/internal/model"
	"codeintel/internal/text"
)

// finding is one of Pyright's, but for its place.
type finding struct{ code, message string }

func noAttribute(name, class string) finding {
	const form = "Cannot access attribute %q for class %q\n\u00a0\u00a0Attribute %[1]q is unknown"
	return finding{"reportAttributeAccessIssue", fmt.Sprintf(form, name, class)}
}

func notInModule(name, module string) finding {
	return finding{"reportAttributeAccessIssue", fmt.Sprintf("%q is not a known attribute of module %q", name, module)}
}

func noSymbol(name string) finding {
	return finding{"reportAttributeAccessIssue", fmt.Sprintf("%q is unknown import symbol", name)}
}

func noModule(name string) finding { return finding{"reportMissingImports", unresolved(name)} }

func undefined(name string) finding {
	return finding{"reportUndefinedVariable", fmt.Sprintf("%q is not defined", name)}
}

func misfit(given, parameter, wanted string) finding {
	const form = `Argument of type "%s" cannot be assigned to parameter "%s" of type "%s" in function "f"`
	return finding{"reportArgumentType", fmt.Sprintf(form, given, parameter, wanted)}
}

// explained adds the details on why a Value is no str.
func explained(f finding, culprit string) finding {
	f.message += fmt.Sprintf("\n  Type \"Value\" is not assignable to type \"str\"\n    %q is not assignable", culprit)
	return f
}

func undeclared(given, wanted string) finding {
	return finding{"reportAssignmentType", fmt.Sprintf("Type %q is not assignable to declared type %q", given, wanted)}
}

func badOperands(left, right string) finding {
	return finding{"reportOperatorIssue", fmt.Sprintf(`Operator "|" not supported for types %q and %q`, left, right)}
}

func notIterable(class string) finding {
	return finding{"reportGeneralTypeIssues", fmt.Sprintf("%q is not iterable", class)}
}

var (
	inKerberos  = []finding{notInModule("Name", "kerberos")}
	surplus     = finding{"reportCallIssue", "Expected 1 positional argument"}
	noOverloads = finding{"reportCallIssue", `No overloads for "f" match the provided arguments`}
)

const quietProject = `-- stubs/select.pyi --
import sys
if sys.platform == "darwin":
    class kqueue: ...
if sys.version_info >= (3, 99):
    def later(): ...
-- stubs/termios.pyi --
def drain(): ...
-- stubs/logging.pyi --
-- stubs/_io.pyi --
class TextIOWrapper:
    def reconfigure(self): ...
-- p/.venv/lib/python3.12/site-packages/logging.py --
def f(name=None): ...
-- p/.venv/lib/python3.12/site-packages/console.py --
from termios import *
class Screen:
    def __init__(self):
        self._rows = 1
def f(name=None): ...
-- p/.venv/lib/python3.12/site-packages/trees/__init__.py --
from .nodes import *
-- p/.venv/lib/python3.12/site-packages/trees/nodes.py --
class Info(Protocol): ...
class Node: ...
class Pair(Node):
    right = None
-- p/records.py --
from attrs import define, field
@define
class Typed:
    _path: str
@define
class Loose:
    size = field()
-- p/wire.py --
class Request:
    ALL = 1
class Builder(type): ...
class Schema(Builder): ...
-- p/wire.pyi --
-- p/auth/__init__.py --
-- p/auth/errors.py --
class Denied: ...
-- p/auth/kerberos.py --
-- p/compat.py --
from shop import gone
try:
    from quick import dumps
except ImportError:
    dumps = None
-- p/made.py --
for name in ["north"]:
    globals()[name] = 1
-- p/hooked.py --
sys.meta_path.append(Finder())
-- p/templates.py --
SOURCE = "a = 1\nceiling = 2"
-- p/version.py --
RELEASE = "1"
-- p/helpers/paths.py --
sys.path.insert(0, "extra")
-- p/extra/plugin.py --
-- p/shop.py --
builtins.tr = str
Side = Literal["left", "right"]
Pet = Union[Cat, Dog]
class Cat:
    def purr(self): ...
class Dog:
    def bark(self): ...
    def __iter__(self) -> Iterable[int]: ...
    def __or__(self, other: str):
        if isinstance(other, Cat):
            return other
class Cached:
    def __get__(self, owner, kind): ...
class Size(str, Enum): ...
class Level(Enum): ...
class Options:
    colour = 1
    def __init__(self, **given):
        self.__dict__.update(given)
class Parser(Base):
    def parse(self, words, env): ...
def pets() -> list[Pet]: ...
def dogs() -> list[Dog]: ...
def run(words: list[str]):
    if isinstance(words, str):
        words = words.split()
def is_code(code: str):
    if not isinstance(code, str):
        return False
def check(url: str):
    if not isinstance(url, str):
        raise TypeError(url)
def use(link, cookie):
    link.pause(), cookie._rest, link.strip(), link.bark()
-- p/tagging.py --
from shop import Options
def tag(cat: Cat):
    cat.serial = 1
Base.patched = 1
class Theme(Options): ...
Theme(shade=1)
`

// quietCase has the findings' places between « and », in the order of the findings.
type quietCase struct {
	source   string
	findings []finding
	path     string
}

func on(source string, findings ...finding) quietCase {
	return quietCase{source: source, findings: findings}
}

func inTest(source string, findings ...finding) quietCase {
	return quietCase{source, findings, "p/test_app.py"}
}

// diagnostics places the findings, and gives the source without its marks.
func (c quietCase) diagnostics() (source string, found []model.Diagnostic) {
	source = strings.NewReplacer("«", "", "»", "").Replace(c.source)
	var open []int
	line, column := 1, 1
	for _, char := range c.source {
		switch char {
		case '«':
			f := c.findings[len(found)]
			open = append(open, len(found))
			found = append(found, model.Diagnostic{
				Location: model.Location{Line: line, Column: column, Text: strings.Split(source, "\n")[line-1]},
				Severity: model.Error, Code: f.code, Message: f.message,
			})
		case '»':
			d := &found[open[len(open)-1]]
			d.EndLine, d.EndColumn, open = line, column, open[:len(open)-1]
		case '\n':
			line, column = line+1, 1
		default:
			column++
		}
	}
	return source, found
}

// quietPairs has for each rule code that may work, and then code like it that fails.
var quietPairs = map[string][2]quietCase{
	"another platform's name": {
		on("import select\nselect.«kqueue»()", notInModule("kqueue", "select")),
		on("import select\nselect.«later»()", notInModule("later", "select")),
	},
	"a library's star import": {
		on("import console\nconsole.«drain»()", notInModule("drain", "console")),
		on("import console\nconsole.«drian»()", notInModule("drian", "console")),
	},
	"a name that is bound under a condition": {
		on("from compat import «dumps»", noSymbol("dumps")),
		on("from compat import «gone»", noSymbol("gone")),
	},
	"a module that adds to its globals": {
		on("from made import «north»", noSymbol("north")),
		on("from made import «nort»", noSymbol("nort")),
	},
	"a star import of such a module": {
		on("from made import *\n«north»", undefined("north")),
		on("from made import *\n«nort»", undefined("nort")),
	},
	"an attribute that is set on a module": {
		on("import dep\ndep.«mark» = 1", notInModule("mark", "dep")),
		on("import dep\ndep.«mark».size = 1", notInModule("mark", "dep")),
	},
	"exec": {
		on("exec(open('version.py').read())\n«RELEASE»", undefined("RELEASE")),
		on("exec(open('version.py').read())\n«RELAESE»", undefined("RELAESE")),
	},
	"exec of a string": {
		on("exec(SOURCE)\n«ceiling»", undefined("ceiling")),
		on("exec(SOURCE)\n«cieling»", undefined("cieling")),
	},
	"an added built-in name": {on("«tr»('a')", undefined("tr")), on("«rt»('a')", undefined("rt"))},
	"a type comment": {
		on("a = 1  # type: «Count»", undefined("Count")),
		on("a: «Count» = 1", undefined("Count")),
	},
	"an import hook": {
		on("import «hooked.ext»", noModule("hooked.ext")),
		on("import «shop.ext»", noModule("shop.ext")),
	},
	"a path that an imported file adds": {
		on("from helpers import paths\nimport «plugin»", noModule("plugin")),
		on("import shop\nimport «plugin»", noModule("plugin")),
	},
	"an import for one platform": {
		on("if is_windows:\n    import «tray»", noModule("tray")),
		on("if is_winding:\n    import «tray»", noModule("tray")),
	},
	"an import deep in a try": {
		on("try:\n    if a:\n        import «tray»\nexcept ImportError:\n    pass", noModule("tray")),
		on("try:\n    def f():\n        import «tray»\nexcept ImportError:\n    pass", noModule("tray")),
	},
	"a version test": {
		on("import dep\nif dep.__version__ < '2':\n    dep.«old»()", notInModule("old", "dep")),
		on("import dep\nif dep.«platforn» == dep.platform:\n    pass", notInModule("platforn", "dep")),
	},
	"a call under a version test": {
		on("import dep\ndep.f(1, «2») if PY2 else 0", surplus),
		on("import shop\nshop.run(1, «2») if PY2 else 0", surplus),
	},
	"a wide handler around one statement": {
		on("import dep\ntry:\n    dep.«old»()\nexcept Exception:\n    pass", notInModule("old", "dep")),
		on("import dep\ntry:\n    a()\n    dep.«old»()\nexcept Exception:\n    pass", notInModule("old", "dep")),
	},
	"a handler further out": {
		on("try:\n    if a:\n        a.«b»\nexcept AttributeError:\n    pass", noAttribute("b", "Cat")),
		on("try:\n    pass\nexcept AttributeError:\n    pass\nelse:\n    a.«b»", noAttribute("b", "Cat")),
	},
	"a call in two forms": {
		on("try:\n    f(1, «2»)\nexcept TypeError:\n    f(1)", surplus),
		on("try:\n    f(1, «2»)\nexcept TypeError:\n    g(1)", surplus),
	},
	"an expected failure further out": {
		on("with raises(TypeError):\n    with a:\n        f(1, «2»)", surplus),
		on("with raises(KeyError):\n    with a:\n        f(TypeError, «2»)", surplus),
	},
	"an attribute that another file sets on the class": {
		on("a.«serial»", noAttribute("serial", "Cat")),
		on("a.«serial»", noAttribute("serial", "Dog")),
	},
	"a class that sets attributes by name": {
		on("a.«width»", noAttribute("width", "Options")),
		on("a.«color»", noAttribute("color", "Options")),
	},
	"a base that sets attributes by name": {
		on("a.«shade»", noAttribute("shade", "Theme")),
		on("a.«hue»", noAttribute("hue", "Theme")),
	},
	"a patched base": {
		on("a.«patched»", noAttribute("patched", "Parser")),
		on("a.«patched»", noAttribute("patched", "Dog")),
	},
	"a mock's member": {
		inTest("a.b.«assert_called_once»()", noAttribute("assert_called_once", "Cat")),
		inTest("a.b.«assert_caled_once»()", noAttribute("assert_caled_once", "Cat")),
	},
	"an empty first value": {
		on("a.b.«pause»()", noAttribute("pause", "tuple[()]")),
		on("a.b.«pause»()", noAttribute("pause", "tuple[int]")),
	},
	"a value for a base's property": {
		on("class A(B):\n    a = «1»", undeclared("int", "abstractproperty")),
		on("class A(B):\n    a = «1»", undeclared("int", "str")),
	},
	"a template": {
		on("«{»% if a %}", finding{"", "Expected expression"}),
		on("«{» if a }", finding{"", "Expected expression"}),
	},
	"a private field of attrs": {
		on("from records import Typed\nTyped(«path»=1)", finding{"reportCallIssue", `No parameter named "path"`}),
		on("from records import Typed\nTyped(«pth»=1)", finding{"reportCallIssue", `No parameter named "pth"`}),
	},
	"such a field that seems missing": {
		on("from records import Typed\n«Typed(path=1)»", finding{"reportCallIssue", `Argument missing for "_path"`}),
		on("from records import Typed\n«Typed()»", finding{"reportCallIssue", `Argument missing for "_path"`}),
	},
	"a field of attrs with no annotation": {
		on("from records import Loose\nLoose(«1»)", surplus),
		on("from records import Typed\nTyped(1, «2»)", surplus),
	},
	"a subclass in a library": {
		on("import trees\na.«right»", noAttribute("right", "Node")),
		on("import trees\na.«rihgt»", noAttribute("rihgt", "Node")),
	},
	"a library's protocol": {
		on("import trees\na.«pause»", noAttribute("pause", "Info")),
		on("import trees\na.«pause»", noAttribute("pause", "Node")),
	},
	"a class with a stub": {
		on("a.«ALL»", noAttribute("ALL", "type[Request]")),
		on("a.«AL»", noAttribute("AL", "type[Request]")),
	},
	"a metaclass at a remove": {
		on("cls.«pause»", noAttribute("pause", "Schema*")),
		on("cls.«paus»", noAttribute("paus", "Schema*")),
	},
	"a submodule behind __getattr__": {
		on("auth.errors.«Denied»", noAttribute("Denied", "Cat")),
		on("auth.errors.«Denid»", noAttribute("Denid", "Cat")),
	},
	"a namesake of an optional library": {
		{"try:\n    import kerberos\nexcept ImportError:\n    pass\nkerberos.«Name»", inKerberos, "p/auth/app.py"},
		{"import kerberos\nkerberos.«Name»", inKerberos, "p/auth/app.py"},
	},
	"a parameter of a lambda": {
		on("f(lambda a: a.«strip»())", noAttribute("strip", "bool")),
		on("f(lambda b: a.«strip»())", noAttribute("strip", "bool")),
	},
	"a library's alias of a union": {
		on("f(«a»)", explained(misfit("Value", "a", "str"), "bool")),
		on("f(«a»)", explained(misfit("Value", "a", "str"), "Value")),
	},
	"setattr on something that self holds": {
		on("class A:\n    def f(self):\n        setattr(self, k, 1)\n        self.«b»", noAttribute("b", "A*")),
		on("class A:\n    def f(self):\n        setattr(self.c, k, 1)\n        self.«b»", noAttribute("b", "A*")),
	},
	"a private name of a library's base": {
		on("import console\nclass A(console.Screen):\n    def f(self): self.«_rows»", noAttribute("_rows", "A*")),
		on("import console\nclass A(console.Screen):\n    def f(self): self.«_rws»", noAttribute("_rws", "A*")),
	},
	"a private name of a library's class": {
		on("a.«_rest»", noAttribute("_rest", "Cookie")),
		on("a.«_res»", noAttribute("_res", "Cookie")),
	},
	"a library's base class": {
		on("a.«pause»()", noAttribute("pause", "BaseTransport")),
		on("a.«paus»()", noAttribute("paus", "BaseTransport")),
	},
	"a kind of stream": {
		on("out.«reconfigure»()", noAttribute("reconfigure", "TextIO")),
		on("out.«configure»()", noAttribute("configure", "TextIO")),
	},
	"a descriptor": {
		on("a.b.«keys»()", noAttribute("keys", "Cached")),
		on("a.b.«keys»()", noAttribute("keys", "Cat")),
	},
	"super in a mixin": {
		on("class A:\n    def f(self): super().«save»()", noAttribute("save", "object")),
		on("class A(Cat):\n    def f(self): super().«save»()", noAttribute("save", "object")),
	},
	"a nested test class": {
		inTest("class A:\n    b = 1\n    class C:\n        def f(self): self.«b»", noAttribute("b", "C*")),
		on("class A:\n    b = 1\n    class C:\n        def f(self): self.«b»", noAttribute("b", "C*")),
	},
	"an element of a union": {
		on("for pet in pets():\n    pet.«purr»()", noAttribute("purr", "Dog")),
		on("for pet in dogs():\n    pet.«purr»()", noAttribute("purr", "Dog")),
	},
	"an element of which nothing is declared": {
		on("a, b = split()\nb.«purr»()", noAttribute("purr", "Dog")),
		on("a, b = split()\nb.«pur»()", noAttribute("pur", "Dog")),
	},
	"the result of calling a value": {
		on("render = make()\nrender().«strip»()", noAttribute("strip", "list[str]")),
		on("def render() -> list[str]: ...\nrender().«strip»()", noAttribute("strip", "list[str]")),
	},
	"a parameter's default": {
		on("def f(some=False) -> None:\n    for a in «some»: ...", notIterable("bool")),
		on("def f(some: bool = False) -> None:\n    for a in «some»: ...", notIterable("bool")),
	},
	"an __iter__ with a loose annotation": {
		on("for a in «pet»: ...", notIterable("Dog")),
		on("for a in «pet»: ...", notIterable("Cat")),
	},
	"a method that is left to subclasses": {
		on("class A:\n    def f(self): self.bark(«1»)\n    def bark(self, *, a): raise NotImplementedError", surplus),
		on("class A:\n    def f(self): self.bark(«1»)\n    def bark(self, *, a): pass", surplus),
	},
	"a stored callable": {
		on("class A:\n    def f(self, g):\n        self.h = g\n        self.h(1, «2»)", surplus),
		on("class A:\n    def f(self, g):\n        self.h = Cat()\n        self.h(1, «2»)", surplus),
	},
	"a callable from a factory": {
		on("f = make()\nf(1, «2»)", surplus),
		on("from collections import namedtuple\nf = namedtuple('f', 'x')\nf(1, «2»)", surplus),
	},
	"keywords for a Callable": {
		on("def f(g: Callable[[int], int]):\n    «g(a=1)»", finding{"reportCallIssue", "Expected 1 more"}),
		on("def f(g: Callable[[int], int]):\n    «g()»", finding{"reportCallIssue", "Expected 1 more"}),
	},
	"a class that is worked out": {on("type(a).f(a, «2»)", surplus), on("Cat.f(a, «2»)", surplus)},
	"overloads and unpacking":    {on("«f(*a)»", noOverloads), on("«f(1, 2, 3)»", noOverloads)},
	"overloads and an override":  {on("«a.parse(env=1)»", noOverloads), on("«a.parse(evn=1)»", noOverloads)},
	"a type that the callee tests for": {
		on("run(«'a b'»)", misfit("Literal['a b']", "words", "list[str]")),
		on("run(«1»)", misfit("Literal[1]", "words", "list[str]")),
	},
	"a callee that expects other types": {
		inTest("is_code(«[]»)", misfit("list[Any]", "code", "str")),
		inTest("check(«[]»)", misfit("list[Any]", "url", "str")),
	},
	"an operand that the method tests for": {
		on("«a | b»", badOperands("Dog", "Cat")),
		on("«a | b»", badOperands("Dog", "Level")),
	},
	"an attribute that starts as None": {
		on("def f(a: int):\n    «a | self.b»", badOperands("int", "None")),
		on("def f(a: int):\n    «a | None»", badOperands("int", "None")),
	},
	"an enumeration of strings": {
		on("f(«'s'»)", misfit("Literal['s']", "a", "Size")),
		on("f(«'s'»)", misfit("Literal['s']", "a", "Level")),
	},
	"an alias of literals": {on("f(«a»)", misfit("str", "a", "Side")), on("f(«a»)", misfit("int", "a", "Side"))},
	"a string for a path": {
		on("f(«a»)", misfit("str", "a", "PathLike[str]")),
		on("f(«a»)", misfit("str", "a", "Path")),
	},
	"a number for a flag": {
		on("f(«1»)", misfit("Literal[1]", "a", "bool")),
		on("f(«2»)", misfit("Literal[2]", "a", "bool")),
	},
	"a module for a protocol": {
		on("f(«json»)", misfit(`Module("json")`, "a", "Cat | str")),
		on("f(«json»)", misfit(`Module("json")`, "a", "str")),
	},
	"a dict that may be a TypedDict": {
		on("f(«{'a': 1}»)", misfit("dict[str, int]", "a", "Params")),
		on("f(«{'a': 1}»)", misfit("dict[str, int]", "a", "Cat")),
	},
	"a default in a library without stubs": {
		on("import console\nconsole.f(«1»)", misfit("Literal[1]", "name", "None")),
		on("import logging\nlogging.f(«1»)", misfit("Literal[1]", "name", "str | None")),
	},
	"a library's object in a test": {
		inTest("import dep\ndep.f(«dep.Name()»)", misfit("Name", "a", "str")),
		on("import dep\ndep.f(«dep.Name()»)", misfit("Name", "a", "str")),
	},
	"an overload that another argument chooses": {
		on("import dep\n«dep.f(a, «'w'»)»", noOverloads, misfit("Literal['w']", "b", "Literal['a']")),
		on("import dep\n«dep.f(«'w'»)»", noOverloads, misfit("Literal['w']", "b", "Literal['a']")),
	},
	"a type variable that another argument solves": {
		on("«f(a, «1»)»", noOverloads, misfit("int", "b", "SupportsLess[T@f]")),
		on("«f('a', «1»)»", noOverloads, misfit("int", "b", "SupportsLess[T@f]")),
	},
}

func TestWhatMayWorkIsAWarningAndWhatFailsAnError(t *testing.T) {
	wantPairs(t, quietProject, quietPairs)
}

// wantPairs holds the first of each pair to a warning, and the second to an error.
func wantPairs(t *testing.T, project string, pairs map[string][2]quietCase) {
	t.Helper()
	w := newWorld(t, venv("p/.venv")+project)
	for name, pair := range pairs {
		for i, want := range []model.Severity{model.Warning, model.Error} {
			path := w.path(cmp.Or(pair[i].path, "p/app.py"))
			request := w.request("p")
			request.StandardStubs = w.path("stubs")
			request.Files = func() []string { return append(filesUnder(w.path("p"))(), path) }
			source, found := pair[i].diagnostics()
			request.Narrow = byWholeWords(path, source)
			kept, _ := w.detect(request).Review(File{Path: path, Text: text.New(source + "\n")}, found)
			if len(kept) != len(found) || kept[0].Severity != want {
				t.Errorf("%s: want %s for\n%s\ngot %v", name, want, pair[i].source, kept)
			}
		}
	}
}

// byWholeWords narrows a search as the view's index does. One of the files is not on disk.
func byWholeWords(unsaved, source string) func([]string, string) []string {
	return func(files []string, phrase string) []string {
		return slices.DeleteFunc(slices.Clone(files), func(path string) bool {
			content := source
			if path != unsaved {
				saved, _ := os.ReadFile(path)
				content = string(saved)
			}
			isAbsent := func(word string) bool { return text.IndexWord(content, word) < 0 }
			return slices.ContainsFunc(slices.Collect(text.Words(phrase)), isAbsent)
		})
	}
}
