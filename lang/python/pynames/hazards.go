package pynames

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

// Members that the runtime, its standard library or the commonest frameworks call on any object that has them.
var protocolMembers = strings.Fields(`read read1 readinto readline readlines write writelines flush close closed seek
	tell fileno isatty readable writable seekable detach buffer encoding errors keys items send throw default
	_fields _asdict _missing_`)

// Decorators that do not care what their target is called.
var harmlessDecorators = strings.Fields(`property staticmethod classmethod abstractmethod overload override final
	cached_property cache lru_cache wraps contextmanager asynccontextmanager dataclass total_ordering setter getter
	deleter runtime_checkable singledispatch no_type_check deprecated unique`)

// Frameworks load these files and look their top-level names up.
var loadedFiles = strings.Fields(`conftest.py conf.py settings.py urls.py wsgi.py asgi.py gunicorn.conf.py noxfile.py
	fabfile.py lambda_function.py`)

var discoveredName = lazy.MustCompile(
	`^(test|Test|pytest_|pytestmark$|(setup|teardown|setUp|tearDown)(_?(?i:module|function|class|method))?$)`)

// ipythonHook is what IPython looks up on an object that it shows, or in an extension.
var ipythonHook = lazy.MustCompile(`^(_(repr|ipython)_\w+_|(un)?load_ipython_extension)$`)

type hazardSearch struct {
	*names.Survey
	isSoleFixture bool
	found         names.Hazards
}

// Hazards implements names.Rules.
func (Rules) Hazards(s *names.Survey) []names.Hazard {
	h := &hazardSearch{Survey: s, isSoleFixture: isSoleFixture(s)}
	h.checkMangling()
	h.checkExpressions()
	h.checkNotebookParameters()
	if h.isSoleFixture {
		h.checkSoleFixture()
	}
	for _, d := range s.Declarations {
		h.checkSpelling(d, s.Old)
		h.checkSpelling(d, s.New)
		h.checkDecorators(d)
		h.checkReflection(d)
		h.checkFixture(d)
		if s.New == "" && d.IsData() && len(d.Node.Up().Find("call")) > 0 {
			h.found.Add(names.Convention, d.Use, "its value comes from a call, whose effects would go with it")
		}
	}
	for _, use := range s.OldUses {
		if s.Edits(use) && len(use.Node.Within("interpolation").All("'='")) > 0 {
			h.found.Add(names.Reflection, use, "this f-string prints the name itself")
		}
	}
	pieces := fragments(s)
	if s.ForeignBase != "" {
		pieces = append(pieces, lookups(s)...)
	}
	return append(h.found, pieces.Hazards(s)...)
}

// checkMangling covers what servers do not model: inside a class, __name stands for _Class__name.
func (h *hazardSearch) checkMangling() {
	if !isMangled(h.New) || h.Kind == names.Local {
		return
	}
	home := h.First().Node.Within("class_definition")
	if h.First().IsClass {
		home = home.Within("class_definition")
	}
	for _, use := range h.OldUses {
		elsewhere := !use.Node.Up().Is("class_definition") && use.Node.Within("class_definition") != home
		if h.Edits(use) && (elsewhere && h.InCode(use) || isDoctest(use)) {
			h.found.Add(names.Lost, use,
				"Python mangles %s with the name of the class around it, so here it would be another name", h.New)
		}
	}
}

func (h *hazardSearch) checkSpelling(d names.Declaration, name string) {
	fileName, function := filepath.Base(d.File.Path), d.OwnerName.Text()
	inTests := names.SuggestsTest(h.View.Root.Rel(d.File.Path))
	mayBeCollected := inTests || d.Owner.Within("function_definition") == nil
	isTest := mayBeCollected && (strings.HasPrefix(function, "test") || strings.HasPrefix(function, "pytest_"))
	switch {
	case d.Kind == names.Parameter && isTest && h.Old != "self":
		h.found.Add(names.Convention, d.Use, "a test runner fills this function's parameters by their names")
	case d.Kind < names.Global:
	case isDunder(name), ipythonHook.MatchString(name),
		d.Kind == names.Member && slices.Contains(protocolMembers, name):
		h.found.Add(names.Convention, d.Use, "the runtime or a library gives the name %s a meaning of its own", name)
	case discoveredName.MatchString(name) && inTests:
		h.found.Add(names.Convention, d.Use, "test runners find %s by its name", name)
	case d.Kind == names.Global && slices.Contains(loadedFiles, fileName) && !h.isSoleFixture:
		h.found.Add(names.Convention, d.Use, "a framework may load %s and look up its names", fileName)
	}
}

func (h *hazardSearch) checkDecorators(d names.Declaration) {
	decorated, what := d.Definition, "its name"
	switch {
	case d.Kind == names.Parameter && h.Old != "self":
		decorated, what = d.Owner, "the names of its parameters"
	case d.Kind == names.Member && d.IsField():
		decorated, what = d.Owner, "the names of its fields"
	}
	if name := unknownDecorator(decorated); name != "" && !h.isSoleFixture {
		h.found.Add(names.Convention, d.Use, "the decorator @%s may rely on %s", name, what)
	}
}

func (h *hazardSearch) checkReflection(d names.Declaration) {
	switch {
	case d.Scope != nil:
		h.flagFirst(d.File, d.Scope, readsLocals, "this can reach local variables by name")
	case d.Kind == names.Global:
		h.flagFirst(d.File, d.File.Tree, readsGlobals, "this can reach the module's names by a computed string")
	case d.Kind == names.Member && d.IsData():
		h.checkFieldReaders(d)
	}
}

// checkFieldReaders looks, in the files that use a field, for code that turns fields into data.
func (h *hazardSearch) checkFieldReaders(d names.Declaration) {
	for _, file := range h.Files {
		knowsOwner := d.Owner == nil || names.Spells(file.Text.String(), d.OwnerName.Text())
		if !h.InLanguage(file) || !h.EditsFile(file.Path) || !knowsOwner {
			continue
		}
		reads := func(n *syntax.Node) bool {
			object, found := fieldsRead(n)
			class := n.Within("class_definition")
			// The flow knows whether another class's own objects have the field.
			return found && (object.Text() != "self" || class == nil || class == d.Owner)
		}
		for _, statement := range file.Tree.All() {
			h.flagFirst(file, statement, reads, "if this handles such an object, the field's name becomes data")
		}
	}
}

func (h *hazardSearch) flagFirst(file *names.File, within *syntax.Node, accepts func(*syntax.Node) bool, why string) {
	if n := names.First(within, accepts); n != nil {
		h.found.Add(names.Reflection, file.UseOf(n), "%s", why)
	}
}

func callsBuiltin(n *syntax.Node, functions ...string) bool {
	function := strings.TrimPrefix(n.Child("function").Text(), "builtins.")
	return n.Is("call") && slices.Contains(functions, function)
}

func readsLocals(n *syntax.Node) bool {
	return callsBuiltin(n, "eval", "exec") || callsBuiltin(n, "locals", "vars") && argument(n, 0) == nil
}

func readsGlobals(n *syntax.Node) bool {
	ownModule := n.Child("value").Text() == "sys.modules" && n.Child("subscript").Text() == "__name__"
	return ownModule || callsBuiltin(n, "globals")
}

// fieldsRead reports whether an expression reads all the fields of an object, and which one if that shows.
func fieldsRead(n *syntax.Node) (object *syntax.Node, found bool) {
	function := n.Child("function")
	switch {
	case n.Is("attribute") && n.Child("attribute").Text() == "__dict__":
		return n.Child("object"), keyOf(n) == nil && !staysInClass(n)
	case !n.Is("call"), unpickling(n) != nil, unpickling(argument(n, 0)) == n:
		return nil, false
	case names.Reads(lastName(function), "asdict", "vars"):
		return argument(n, 0), argument(n, 0) != nil
	}
	pickles := names.Reads(function, "pickle.dump", "pickle.dumps", "pickle.load", "pickle.loads")
	return nil, pickles || function.Child("attribute").Text() == "_asdict"
}
