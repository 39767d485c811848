package debug

import (
	"bytes"
	"context"
	"debug/buildinfo"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"codeintel/core/config"
	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/root"
)

// commandLine turns a command, as one would type it, into a target. No shell reads it.
type commandLine struct {
	ctx  context.Context
	root root.Root
	dir  string
	env  root.Env

	target  config.Target
	runtime string // set if the command chooses what runs the program
}

var (
	pythonName = regexp.MustCompile(`^(python|pypy)[\d.]*$`)
	// Python programs that are also modules, and so run under the project's interpreter.
	pythonModules = map[string]string{
		"pytest": "pytest", "py.test": "pytest", "django-admin": "django", "flask": "flask", "uvicorn": "uvicorn",
	}
	packageManagers = []string{"npm", "pnpm", "yarn"}
	// Options whose value is the next word.
	pythonValueOptions = []string{"-W", "-X", "--check-hash-based-pycs"}
	nodeValueOptions   = []string{"-r", "--require", "--import", "--loader", "--experimental-loader", "--env-file", "-C", "--conditions"}
)

func (l *commandLine) read(words []string) error {
	name, rest := filepath.Base(words[0]), words[1:]
	bare := name == words[0]
	switch {
	case len(rest) > 1 && rest[0] == "run" && slices.Contains([]string{"uv", "poetry", "pdm", "pipenv"}, name):
		return l.read(rest[1:]) // the project's environment is found anyway
	case pythonName.MatchString(name):
		return l.python(words[0], rest)
	case pythonModules[name] != "":
		if interpreter := filepath.Join(filepath.Dir(l.path(words[0])), "python"); !bare && root.Executable(interpreter) {
			l.runtime = interpreter
		}
		l.target.Type, l.target.Module, l.target.Args = "python", pythonModules[name], rest
		return nil
	case name == "node" || name == "nodejs":
		return l.node(words[0], rest)
	case name == "go":
		return l.golang(rest)
	case name == "cargo":
		return l.cargo(words[0], rest)
	case name == "npx" && len(rest) > 0:
		if !l.installed(rest[0], rest[1:]) {
			return model.Problemf(model.NotFound, "%s is not in node_modules/.bin; install the project's dependencies", rest[0])
		}
		return nil
	case slices.Contains(packageManagers, name):
		l.target.Type, l.target.Args = "node", rest
		return l.find(words[0])
	case bare && l.installed(name, rest):
		return nil
	}
	if _, err := os.Lstat(l.path(words[0])); err != nil && bare && filepath.Ext(name) == "" {
		if name == "attach" {
			return errAttach
		}
		return model.Problemf(model.Unsupported,
			"%s is neither a file here nor a command that can be debugged; start with python, pytest, node, npx, npm, go, cargo or a program's path", name)
	}
	l.target.Program, l.target.Args = l.path(words[0]), rest
	return nil
}

func (l *commandLine) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(l.dir, name)
}

// find makes a program, by path or on the caller's PATH, the runtime.
func (l *commandLine) find(name string) error {
	candidates := []string{l.path(name)}
	if !strings.Contains(name, "/") {
		candidates = nil
		for _, dir := range filepath.SplitList(l.env.Get("PATH")) {
			candidates = append(candidates, filepath.Join(l.path(dir), name))
		}
	}
	i := slices.IndexFunc(candidates, root.Executable)
	if i < 0 {
		return model.Problemf(model.RuntimeMissing, "there is no program %s; install it, or give its path", name)
	}
	l.runtime = candidates[i]
	return nil
}

// options splits off the leading words that are options, with their values.
func options(words, withValue []string, final ...string) (leading, rest []string) {
	i := 0
	for ; i < len(words) && strings.HasPrefix(words[i], "-") && !slices.Contains(final, words[i]); i++ {
		if slices.Contains(withValue, words[i]) && i+1 < len(words) {
			i++
		}
	}
	return words[:i], words[i:]
}

func (l *commandLine) python(interpreter string, words []string) error {
	l.target.Type = "python"
	l.target.RuntimeArgs, words = options(words, pythonValueOptions, "-m", "-c", "-")
	switch {
	case len(words) == 0 || words[0] == "-c" || words[0] == "-" || words[0] == "-m" && len(words) == 1:
		return model.Problemf(model.InvalidArgument, "name a file to run, or -m and a module")
	case slices.Contains(l.target.RuntimeArgs, "-I") || slices.Contains(l.target.RuntimeArgs, "-E"):
		return model.Problemf(model.Unsupported, "the debugger is loaded through PYTHONPATH, which -I and -E switch off; leave them out")
	case words[0] == "-m":
		l.target.Module, l.target.Args = words[1], words[2:]
	default:
		l.target.Program, l.target.Args = l.path(words[0]), words[1:]
	}
	if interpreter == "python" || interpreter == "python3" {
		return nil
	}
	return l.find(interpreter)
}

func (l *commandLine) node(interpreter string, words []string) error {
	l.target.Type = "node"
	leading, rest := options(words, nodeValueOptions)
	switch {
	case slices.ContainsFunc(leading, func(option string) bool { return strings.HasPrefix(option, "--inspect") }):
		return model.Problemf(model.InvalidArgument, "the debugger opens Node's inspector itself; leave out --inspect")
	case slices.Contains(leading, "--test") || slices.Contains(leading, "--run"):
		l.target.RuntimeArgs = words
	case len(rest) == 0 || slices.Contains(leading, "-e") || slices.Contains(leading, "-p"):
		return model.Problemf(model.InvalidArgument, "name a file to run, or give --test")
	default:
		l.target.RuntimeArgs, l.target.Program, l.target.Args = leading, l.path(rest[0]), rest[1:]
	}
	if interpreter == "node" {
		return nil
	}
	return l.find(interpreter)
}

// installed runs a program of the project's npm dependencies, if it has one of this name.
func (l *commandLine) installed(name string, args []string) bool {
	program := filepath.Join("node_modules", ".bin", name)
	dir, found := root.Nearest(l.dir, l.root.String(), program)
	if found {
		l.target.Type, l.target.Args, l.runtime = "node", args, filepath.Join(dir, program)
	}
	return found
}

// typeOf tells a target's type from its program, or returns "".
func typeOf(program, module string) string {
	language, known := catalog.ForFile(program)
	goFiles, _ := os.ReadDir(program)
	switch {
	case module != "":
		return "python"
	case program == "":
		return "node"
	case strings.HasSuffix(program, "_test.go"):
		return "go-test"
	case known && len(language.Adapters) > 0:
		return language.Adapters[0].Type
	case slices.ContainsFunc(goFiles, func(entry os.DirEntry) bool { return filepath.Ext(entry.Name()) == ".go" }):
		return "go"
	}
	head := headOf(program)
	if firstLine, _, _ := bytes.Cut(head, []byte("\n")); bytes.HasPrefix(head, []byte("#!")) {
		return regexp.MustCompile(`python|node`).FindString(string(firstLine))
	}
	if !bytes.HasPrefix(head, []byte("\x7fELF")) && !bytes.HasPrefix(head, []byte("\xcf\xfa\xed\xfe")) {
		return ""
	}
	if _, err := buildinfo.ReadFile(program); err == nil {
		return "go-binary"
	}
	if isRust(program) {
		return "rust"
	}
	return "cpp"
}

func headOf(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, 256))
	return head
}
