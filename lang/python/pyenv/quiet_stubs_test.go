package pyenv

import "testing"

// The checker has stubs of three libraries, of which orm alone is not installed.
const stubbedProject = `-- stubs/orm-dist/orm.pyi --
-- stubs/trees-dist/trees/__init__.pyi --
-- stubs/fast-dist/fast.pyi --
-- p/.venv/lib/python3.12/site-packages/fast.cpython-312-x86_64-linux-gnu.so --
-- p/tables.py --
import orm as db
class Table(db.Model): ...
class User(Table):
    def greet(self): ...
class Plain: ...
`

var stubPairs = map[string][2]quietCase{
	"a module's attribute": {
		on("import orm\norm.«start»()", notInModule("start", "orm")),
		on("import trees\ntrees.«start»()", notInModule("start", "trees")),
	},
	"a compiled module is installed": {
		on("import orm\norm.f(1, «2»)", surplus),
		on("import fast\nfast.f(1, «2»)", surplus),
	},
	"an imported name": {
		on("from orm import «start»", noSymbol("start")),
		on("from trees import «start»", noSymbol("start")),
	},
	"an attribute of a subclass": {
		on("from tables import User\nUser.«Absent»", noAttribute("Absent", "type[User]")),
		on("from tables import Plain\nPlain.«Absent»", noAttribute("Absent", "type[Plain]")),
	},
	"an inherited method": {
		on("from tables import User\nUser.select(1, «2»)", surplus),
		on("from tables import User\nUser.greet(1, «2»)", surplus),
	},
	"a method of a result": {
		on("from orm import Base\na = Base()\na.f(1, «2»)", surplus),
		on("from trees import Base\na = Base()\na.f(1, «2»)", surplus),
	},
	"an argument": {
		on("import orm\norm.f(«1»)", misfit("Literal[1]", "a", "str")),
		on("import orm\norm.g(f(«1»))", misfit("Literal[1]", "a", "str")),
	},
	"an argument that fits no overload": {
		on("import orm\n«f(«orm.g()»)»", noOverloads, misfit("int", "a", "str")),
		on("import trees\n«f(«trees.g()»)»", noOverloads, misfit("int", "a", "str")),
	},
	"a result for a declared type": {
		on("import orm\na: str = «orm.f()»", undeclared("int", "str")),
		on("import orm\norm.f(«nothing»)", undefined("nothing")),
	},
}

func TestTheStubOfALibraryThatIsNotInstalledGivesNoError(t *testing.T) {
	wantPairs(t, quietProject+stubbedProject, stubPairs)
}
