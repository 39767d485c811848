package agreement

import (
	"fmt"
	"math/rand/v2"
	"path"
	"strings"
)

// dialect writes one language. Every module offers one function, which calls that of another module.
type dialect struct {
	name, fixed string
	// home is where the first module lies, and folders where the others may.
	home    string
	folders []string
	file    func(m module) string
	// uses imports another module's function into m, and gives the name to call it by.
	uses func(m, other module) (imports, callee string)
	// function declares m's function on one line, so that no edit moves a finding.
	function func(m module, parameters, result, value string) string
	// plain and widened are parameter lists. The result of number is declared, that of "" inferred.
	plain, widened, number string
	header                 func(m module) string
	// check is a statement that is wrong unless a value is a number.
	check, longString func(m module, value string) string
	comment           string
}

type module struct {
	name, folder string
	callee       *module
	// Ways to fall out of the index, and out of any checker's reach.
	long, latin1 bool
	wasWrong     bool
}

func (m module) function() string { return "F" + m.name }

type sample struct {
	dialect
	modules []module
	// edited is the module whose function becomes replacement.
	edited      module
	replacement string
}

func generate(d dialect, random *rand.Rand) sample {
	s := sample{dialect: d, modules: []module{{name: "m0", folder: d.home}}}
	for i := 1; i < 9; i++ {
		m := module{
			name: fmt.Sprint("m", i), folder: d.folders[random.IntN(len(d.folders))],
			long: random.IntN(4) == 0, wasWrong: random.IntN(4) == 0,
		}
		// Nothing imports the last one, so that only its own findings are unknown.
		m.latin1 = i == 8 && random.IntN(2) == 0
		m.callee = new(s.modules[random.IntN(min(i, 1+i/2))])
		s.modules = append(s.modules, m)
	}
	s.edited = s.modules[0]
	s.replacement = []string{
		d.function(s.edited, d.widened, d.number, "x"),
		d.function(s.edited, d.plain, "", `"text"`), // which travels on through inferred types
		d.function(module{name: "gone"}, d.plain, d.number, "x"),
	}[random.IntN(3)]
	return s
}

func (s sample) original() string { return s.function(s.edited, s.plain, s.number, "x") }

func (s sample) archive() string {
	var out strings.Builder
	out.WriteString(s.fixed)
	for _, m := range s.modules {
		lines := []string{s.header(m), s.original()}
		if m.callee != nil {
			imports, callee := s.uses(m, *m.callee)
			lines = []string{s.header(m), imports, s.function(m, s.plain, "", callee+"(x)"), s.check(m, callee+"(1)")}
		}
		if m.wasWrong {
			lines = append(lines, s.check(module{name: m.name + "old"}, `"wrong"`))
		}
		if m.long {
			lines = append(lines, s.longString(m, `"`+strings.Repeat("A", 30_000)+`"`))
		}
		if m.latin1 {
			lines = append(lines, s.comment+" caf\xe9")
		}
		fmt.Fprintf(&out, "-- %s --\n%s\n", s.file(m), strings.Join(lines, "\n"))
	}
	return out.String()
}

var awkward = []string{".", "app", "app/ports/out", "tool/venv", "build", "hidden", "hidden/deep"}

var python = dialect{
	name: "python", fixed: "-- pyrightconfig.json --\n" + `{"extraPaths": ["extra"]}` + "\n",
	home: "extra", folders: append([]string{"extra"}, awkward...),
	plain: "x: int", widened: "x: int, y: int", number: " -> int", comment: "#",
	file:   func(m module) string { return path.Join(m.folder, m.name+".py") },
	header: func(module) string { return "" },
	uses: func(m, other module) (string, string) {
		dotted := strings.ReplaceAll(strings.TrimPrefix(path.Join(other.folder, other.name), "extra/"), "/", ".")
		switch m.name[1] % 3 {
		case 0:
			return "import " + dotted + " as other", "other." + other.function()
		case 1:
			return "from " + dotted + " import *", other.function()
		}
		return "from " + dotted + " import " + other.function() + " as alias", "alias"
	},
	function: func(m module, parameters, result, value string) string {
		return fmt.Sprintf("def %s(%s)%s: return %s", m.function(), parameters, result, value)
	},
	check:      func(m module, value string) string { return m.name + "_number: int = " + value },
	longString: func(m module, value string) string { return m.name + "_logo = " + value },
}

var typescript = dialect{
	name: "typescript",
	fixed: "-- package.json --\n" + `{"devDependencies": {"typescript": "7"}}` + "\n-- tsconfig.json --\n" +
		`{"compilerOptions": {"strict": true, "types": [], "module": "preserve", "paths": {"@/*": ["./*"]}, ` +
		`"rootDirs": [".", "extra"]}}` + "\n",
	home: "extra", folders: awkward,
	plain: "x: number", widened: "x: number, y: number", number: ": number", comment: "//",
	file:   func(m module) string { return path.Join(m.folder, m.name+".ts") },
	header: func(module) string { return "" },
	uses: func(m, other module) (string, string) {
		specifier := "@/" + path.Join(other.folder, other.name)
		if m.folder == "." && other.folder == "extra" {
			specifier = "./" + other.name // through rootDirs
		}
		if m.name[1]%2 == 0 {
			return fmt.Sprintf("import * as other from %q", specifier), "other." + other.function()
		}
		return fmt.Sprintf("import { %s as alias } from %q", other.function(), specifier), "alias"
	},
	function: func(m module, parameters, result, value string) string {
		return fmt.Sprintf("export function %s(%s)%s { return %s }", m.function(), parameters, result, value)
	},
	check:      func(m module, value string) string { return "export const " + m.name + "Number: number = " + value },
	longString: func(m module, value string) string { return "export const " + m.name + "Logo = " + value },
}

var golang = dialect{
	name: "go", fixed: "-- go.mod --\nmodule example.test/app\n\ngo 1.22\n",
	home: "core", folders: awkward[1:],
	plain: "x int", widened: "x, y int", number: "int", comment: "//",
	file:   func(m module) string { return path.Join(m.folder, m.name, "code.go") },
	header: func(m module) string { return "package " + m.name },
	uses: func(_, other module) (string, string) {
		return fmt.Sprintf(
			"import other %q",
			path.Join("example.test/app", other.folder, other.name),
		), "other." + other.function()
	},
	function: func(m module, parameters, result, value string) string {
		switch {
		case value == `"text"`:
			result = "string"
		case result == "":
			result = "int"
		}
		return fmt.Sprintf("func %s(%s) %s { return %s }", m.function(), parameters, result, value)
	},
	check:      func(m module, value string) string { return "var Number" + m.name + " int = " + value },
	longString: func(m module, value string) string { return "const Logo" + m.name + " = " + value },
}
