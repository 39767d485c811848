package pyenv

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// moduleScope is the names that a module binds.
type moduleScope struct {
	imported map[string]string // the dotted name behind each; a relative one keeps its dots
	starred  []string          // the modules of `import *`
	defined  []string
}

var fromImport = regexp.MustCompile(`^from\s+([\w.]+)\s+import\b\s*\(?([\s\S]*)`)

func (m *moduleScope) scan(s statement) {
	list, isImport := strings.CutPrefix(s.code, "import ")
	prefix := ""
	if from := fromImport.FindStringSubmatch(s.code); from != nil {
		list, isImport, prefix = from[2], true, strings.TrimSuffix(from[1], ".")+"."
	}
	if !isImport {
		if s.indent > 0 {
			return
		}
		if member := memberLine.FindStringSubmatch(s.code); member != nil {
			m.defined = append(m.defined, member[1]+member[2])
		}
		return
	}
	if m.imported == nil {
		m.imported = map[string]string{}
	}
	for _, item := range arguments(list + ")") {
		switch words := strings.Fields(item); {
		case item == "*":
			m.starred = append(m.starred, prefix)
		case len(words) == 3:
			m.imported[words[2]] = prefix + words[0]
		default:
			top, _, _ := strings.Cut(item, ".")
			m.imported[top] = prefix + top
		}
	}
}

func (f djangoFacts) class(name string) *pythonClass {
	if i := slices.IndexFunc(f.classes, func(class *pythonClass) bool { return class.name == name }); i >= 0 {
		return f.classes[i]
	}
	return nil
}

func (f djangoFacts) binds(name string) bool {
	return f.scope.imported[name] != "" || slices.Contains(f.scope.defined, name) || f.class(name) != nil
}

func (c *pythonClass) has(attribute string) bool {
	return slices.Contains(c.members, attribute) || slices.Contains(c.assigned, attribute)
}

// classFinder follows imports from a name to its class, in the project or a library.
type classFinder struct {
	roots []string
	read  func(path string) (djangoFacts, bool)
	// stubs: take a stub before the source, as the checker does.
	stubs bool
}

// module reads a module that the file at from imports.
func (f classFinder) module(from, dotted string) (path string, facts djangoFacts, found bool) {
	roots, name := f.roots, strings.TrimLeft(dotted, ".")
	if dots := len(dotted) - len(name); dots > 0 {
		roots = []string{filepath.Join(from, strings.Repeat("../", dots))}
	}
	plain := strings.ReplaceAll(name, ".", "/")
	top, rest, _ := strings.Cut(plain, "/")
	forms := [][2]string{{plain, ".py"}}
	if f.stubs {
		forms = [][2]string{{filepath.Join(top+"-stubs", rest), ".pyi"}, {plain, ".pyi"}, forms[0]}
	}
	for _, form := range forms {
		for _, root := range roots {
			for _, ending := range []string{"/__init__", ""} {
				path = filepath.Join(root, form[0]) + ending + form[1]
				if facts, found = f.read(path); found {
					return path, facts, true
				}
			}
		}
	}
	return "", djangoFacts{}, false
}

// find is the class behind a dotted name as the file at path writes it, or nil.
func (f classFinder) find(path, written string) *pythonClass {
	return f.follow(path, written, map[[2]string]bool{})
}

func (f classFinder) follow(path, written string, visited map[[2]string]bool) *pythonClass {
	const maxSteps = 200 // an import cycle can make ever longer names
	if visited[[2]string{path, written}] || len(visited) > maxSteps {
		return nil
	}
	visited[[2]string{path, written}] = true
	facts, _ := f.read(path)
	if class := facts.class(written); class != nil {
		return class
	}
	var targets []string
	if head, _, _ := strings.Cut(written, "."); facts.scope.imported[head] != "" {
		targets = append(targets, facts.scope.imported[head]+written[len(head):])
	}
	for _, prefix := range facts.scope.starred {
		targets = append(targets, prefix+written)
	}
	for _, target := range targets {
		// The longest part that is a module holds the rest.
		dots := len(target) - len(strings.TrimLeft(target, "."))
		for cut := strings.LastIndex(target, "."); cut >= max(dots-1, 0); cut = strings.LastIndex(target[:cut], ".") {
			if inside, _, found := f.module(path, target[:max(cut, dots)]); found {
				if class := f.follow(inside, target[cut+1:], visited); class != nil {
					return class
				}
				break
			}
		}
	}
	return nil
}

// Bases that add no attribute that a mixin would use.
var plainBases = []string{"object", "Generic", "Protocol", "ABC"}

// lineage is a class and all its bases, depth first. It is not whole if one could not be read.
func (f classFinder) lineage(class *pythonClass) (classes []*pythonClass, whole bool) {
	whole = true
	var add func(class *pythonClass)
	add = func(class *pythonClass) {
		if slices.ContainsFunc(classes, class.same) {
			return
		}
		classes = append(classes, class)
		for i, written := range class.written {
			if slices.Contains(plainBases, class.bases[i]) {
				continue
			}
			if base := f.find(class.path, written); base != nil && !base.same(class) {
				add(base)
			} else {
				whole = false
			}
		}
	}
	add(class)
	return classes, whole
}

func (c *pythonClass) same(other *pythonClass) bool {
	return c.path == other.path && c.name == other.name
}
