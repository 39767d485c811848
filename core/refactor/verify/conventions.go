package verify

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"codeintel/core/refactor/names"
	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// Members that the runtime, its standard library or the commonest frameworks call on
// any object that has them.
var protocolMembers = map[names.Language][]string{
	names.Python: strings.Fields(`read read1 readinto readline readlines write writelines flush close closed seek tell fileno isatty
		readable writable seekable detach buffer encoding errors keys items send throw default _fields _asdict _missing_ _repr_html_`),
	names.Script: strings.Fields(`toString valueOf toJSON toLocaleString then next return throw done length handleEvent
		render componentDidMount componentDidUpdate componentWillUnmount ngOnInit ngOnDestroy connectedCallback disconnectedCallback`),
}

// Decorators that do not care what their target is called.
var harmlessDecorators = strings.Fields(`property staticmethod classmethod abstractmethod overload override final cached_property
	cache lru_cache wraps contextmanager asynccontextmanager dataclass total_ordering setter getter deleter runtime_checkable
	singledispatch no_type_check deprecated unique`)

var (
	discoveredName = regexp.MustCompile(`^(test|Test|pytest_|pytestmark$|(setup|teardown|setUp|tearDown)(_?(?i:module|function|class|method))?$)`)
	dispatchedName = regexp.MustCompile(`^(visit|do|on|handle|clean|validate|resolve|help|complete)_`)
	// Frameworks load these files and look their top-level names up.
	loadedFile = regexp.MustCompile(`^(conftest|conf|settings|urls|wsgi|asgi|gunicorn\.conf|noxfile|fabfile|lambda_function)\.py$|` +
		`^(page|layout|route|middleware|\+page|\+server|\+layout)\.|\.(config|stories)\.`)
	readsLocals = regexp.MustCompile(`\b(locals|vars)\(\s*\)|\b(eval|exec)\(`)
	readsFields = map[names.Language]*regexp.Regexp{
		names.Python: regexp.MustCompile(`\b(asdict|vars)\(\s*\w|\._asdict\(|\.__dict__\b|\bpickle\.(dump|load)`),
		names.Script: regexp.MustCompile(`\b(JSON\.(stringify|parse)|Object\.(keys|entries))\(|\.json\(`),
	}
	selfLookup = map[names.Language]*regexp.Regexp{
		names.Python: regexp.MustCompile(`\b(get|set|has)attr\(\s*(self|cls),\s*[^'"\s]`),
		names.Script: regexp.MustCompile(`\bthis( as \w+\))?\[[^'"]`),
	}
	globalsLookup = regexp.MustCompile(`\bglobals\(\)|\bsys\.modules\[__name__\]`)
)

// checkConventions looks for ways to depend on a name without spelling it.
func (n *naming) checkConventions() {
	for _, d := range n.declarations {
		n.checkSpelling(d)
		n.checkDecorators(d)
		if n.New == "" && d.IsData() && len(d.Node.Up().Find("call", "call_expression", "new_expression")) > 0 {
			n.flag(Convention, d.Use, "its value comes from a call, whose effects would go with it")
		}
		switch {
		case d.Scope != nil:
			n.flagMatch(d.File, d.Scope, readsLocals, "this can reach local variables by name")
		case d.Kind == names.Global && n.language == names.Python:
			n.flagMatch(d.File, d.File.Tree, globalsLookup, "this can reach the module's names by a computed string")
		case d.Kind == names.Member:
			n.checkMember(d)
		}
	}
	for _, use := range n.old {
		if n.language == names.Python && n.touched(siteOf(use)) && len(use.Node.Within("interpolation").All("'='")) > 0 {
			n.flag(Reflection, use, "this f-string prints the name itself")
		}
	}
	for _, use := range n.taken {
		if n.kind == names.Member && use.Role == names.Quoted && slices.Contains(reflectors, names.LastName(use.Call()).Text()) {
			n.flag(Reflection, use, "this look-up may now find the renamed member")
		}
	}
	if n.kind >= names.Global {
		n.checkFragments()
	}
}

func (n *naming) checkSpelling(d names.Declaration) {
	fileName := filepath.Base(d.File.Path)
	for _, name := range []string{n.Old, n.New} {
		switch {
		case d.Kind == names.Parameter && n.isInjected(d.Owner):
			n.flag(Convention, d.Use, "a test runner fills this function's parameters by their names")
		case d.Kind < names.Global:
		case n.language == names.Python && isDunder(name), d.Kind == names.Member && slices.Contains(protocolMembers[n.language], name):
			n.flag(Convention, d.Use, "the runtime or a library gives the name %s a meaning of its own", name)
		case n.language == names.Python && discoveredName.MatchString(name) && standIn.MatchString(n.root.Rel(d.File.Path)):
			n.flag(Convention, d.Use, "test runners find %s by its name", name)
		case d.Kind == names.Global && loadedFile.MatchString(fileName):
			n.flag(Convention, d.Use, "a framework may load %s and look up its names", fileName)
		case d.IsClass() && n.foreignBase != "" && name == n.Old:
			n.flag(Convention, d.Use, "its base %s is not the project's own, and may register it or store data under its name", n.foreignBase)
		}
	}
}

// isInjected reports whether pytest calls a function.
func (n *naming) isInjected(function *syntax.Node) bool {
	name := function.Child("name").Text()
	return n.Old != "self" && (strings.HasPrefix(name, "test") || strings.HasPrefix(name, "pytest_"))
}

func (n *naming) checkDecorators(d names.Declaration) {
	decorated, what := d.Definition, "its name"
	switch {
	case d.Kind == names.Parameter && n.Old != "self":
		decorated, what = d.Owner, "the names of its parameters"
	case d.Kind == names.Member && d.IsData() && n.language == names.Script:
		decorated = d.Node.Up()
	case d.Kind == names.Member && d.IsData() && d.Node.Field != "attribute":
		decorated, what = d.Owner, "the names of its fields"
	}
	for _, decorator := range names.Decorators(decorated) {
		if name := names.LastName(decorator).Text(); !slices.Contains(harmlessDecorators, name) {
			n.flag(Convention, d.Use, "the decorator @%s may rely on %s", name, what)
		}
	}
}

func (n *naming) checkMember(d names.Declaration) {
	n.flagMatch(d.File, d.Owner, selfLookup[n.language], "this can reach the class's members by a computed name")
	owner := d.Owner.Child("name").Text()
	switch {
	case n.foreignBase == "":
	case d.IsData() && d.Node.Field != "attribute":
		n.flag(Convention, d.Use, "its class extends %s, which may read, print or store fields by their names", n.foreignBase)
	case !n.isAccessed() || dispatchedName.MatchString(n.Old):
		n.flag(Convention, d.Use, "its class extends %s, which may call this by its name", n.foreignBase)
	}
	if n.language == names.Script {
		n.checkSuppliers(d)
	}
	if !d.IsData() {
		return
	}
	for _, file := range n.searched {
		_, planned := n.Plan.Find(file.Path)
		switch {
		case file.Tree == nil:
		case d.Owner.Is("enum_declaration"):
			n.flagMatch(file, file.Tree, regexp.MustCompile(`\b`+regexp.QuoteMeta(owner)+`\[[^\]]|\bObject\.\w+\(`+regexp.QuoteMeta(owner)+`\)`),
				"this turns the enum's names into strings, or strings into its members")
		case planned && (d.Owner == nil || len(names.Words(file.Text.String(), owner)) > 0):
			for _, statement := range file.Tree.Children {
				// An unrelated class that reads only its own fields cannot be handling the subject's.
				inherits := len(names.Bases(d.Owner)) > 0 || len(names.Bases(statement)) > 0
				if statement == d.Owner || inherits || !readsOnlyItself(statement, readsFields[n.language]) {
					n.flagMatch(file, statement, readsFields[n.language], "if this handles such an object, the field's name becomes data")
				}
			}
		}
	}
}

var ownFields = strings.NewReplacer("self.__dict__", "", "vars(self)", "", "asdict(self)", "")

// readsOnlyItself reports whether a Python class reads no fields but its own.
func readsOnlyItself(statement *syntax.Node, reads *regexp.Regexp) bool {
	return statement.Is("class_definition") && !reads.MatchString(ownFields.Replace(statement.Text()))
}

// checkSuppliers looks for objects that have the member although no renamed code gives it to them.
func (n *naming) checkSuppliers(d names.Declaration) {
	supplied := slices.ContainsFunc(n.old, func(use names.Use) bool { return n.touched(siteOf(use)) && use.Supplies() })
	if !supplied && n.isAccessed() {
		n.flag(Lookalike, d.Use, "no code of the project gives an object this member, so such objects come from a library or from data, with the old name")
	}
	for _, file := range n.searched {
		// A proxy for an interface may be typed anywhere in its file; one for a class is made from an instance.
		for _, made := range file.Tree.Find("new_expression") {
			around := file.Tree
			if !d.Owner.Is("interface_declaration", "object_type") {
				around = made
			}
			if made.Child("constructor").Text() == "Proxy" &&
				(len(names.Words(around.Text(), d.Owner.Child("name").Text())) > 0 || file == d.File && (around == file.Tree || len(names.Words(made.Text(), "this")) > 0)) {
				n.flag(Reflection, file.UseAt(made.Start, made.End), "if this proxy stands for such an object, it sees the member's name as a string")
			}
		}
	}
}

// flagMatch flags the first match that lies in code within a node.
func (r *run) flagMatch(file *names.File, within *syntax.Node, pattern *regexp.Regexp, why string) {
	for _, match := range pattern.FindAllStringIndex(within.Text(), -1) {
		if use := file.UseAt(within.Start+model.Offset(match[0]), within.Start+model.Offset(match[1])); use.Role.IsCode() {
			r.flag(Reflection, use, "%s", why)
			return
		}
	}
}

// calledAs is the name by which callers call the function whose parameter is the subject.
func (n *naming) calledAs() string {
	function := n.declarations[0].Owner
	if name := function.Child("name").Text(); name != "__init__" && name != "__new__" {
		return name
	}
	return function.Within("class_definition").Child("name").Text()
}

// takesUnseenArguments reports whether keyword arguments can reach the subject's
// function other than by being spelt out in a direct call.
func (n *naming) takesUnseenArguments() bool {
	name := n.declarations[0].Owner.Child("name").Text()
	if n.Old == "self" || n.Old == "cls" {
		return false
	}
	return name == "" || isDunder(name) || n.anyUse(name, func(use names.Use) bool {
		if !n.inCode(use) {
			return use.Role == names.Quoted
		}
		if use.Role == names.Imported || use.Role == names.Keyword || use.Declaration().Definition != nil {
			return false
		}
		call := use.Call()
		return names.LastName(call) != use.Node || len(call.Child("arguments").All("dictionary_splat")) > 0
	})
}

// passedByName reports whether any call of a function of that name may use the subject as a keyword.
func (n *naming) passedByName() bool {
	return n.takesUnseenArguments() || slices.ContainsFunc(n.old, func(use names.Use) bool {
		return use.Role == names.Keyword && names.LastName(use.Call()).Text() == n.calledAs()
	})
}

func (n *naming) anyUse(name string, matches func(names.Use) bool) bool {
	return slices.ContainsFunc(n.searched, func(file *names.File) bool { return slices.ContainsFunc(file.Uses(name), matches) })
}
