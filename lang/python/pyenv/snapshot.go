package pyenv

import (
	"cmp"

	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// snapshot is the project as the checker saw it when it checked one file. It serves
// one review, on one goroutine, and reads and parses nothing until it is asked.
type snapshot struct {
	File
	cache   *sourceCache
	sources map[string]*source // nil for a file that is absent
	modules map[string]*module
	root    *syntax.Node
	parsed  bool
	failure error // the parser's first
}

func (e *Environment) snapshot(file File) *snapshot {
	return &snapshot{File: file, cache: e.sources, sources: map[string]*source{}, modules: map[string]*module{}}
}

// source is nil for a file that is absent.
func (s *snapshot) source(path string) *source {
	if known, found := s.sources[path]; found {
		return known
	}
	var file *source
	content, overlaid := s.Tried[path]
	switch {
	case path == s.Path:
		file = s.cache.withText(path, s.Text.String())
	case content != nil:
		file = s.cache.withText(path, content.String())
	case !overlaid:
		file = s.cache.onDisk(path)
	}
	s.sources[path] = file
	return file
}

func (s *snapshot) exists(path string) bool { return s.source(path) != nil }

// module is an empty one for a file that is absent.
func (s *snapshot) module(path string) *module {
	file := s.source(path)
	if file == nil {
		return new(module)
	}
	if s.modules[path] == nil {
		read, err := s.cache.module(file)
		s.modules[path] = read
		s.failure = cmp.Or(s.failure, err)
	}
	return s.modules[path]
}

// tree is that of the checked file, or nil.
func (s *snapshot) tree() *syntax.Node {
	if !s.parsed {
		root, err := s.cache.tree(s.source(s.Path))
		s.root, s.parsed = root, true
		s.failure = cmp.Or(s.failure, err)
	}
	return s.root
}

// marked is the smallest node that covers a finding, or nil for one that is not in the text.
func (s *snapshot) marked(d model.Diagnostic) *syntax.Node {
	start, err := s.Text.Offset(d.Start())
	end, endErr := s.Text.Offset(d.End())
	if err != nil || endErr != nil {
		return nil
	}
	node := s.tree().At(start)
	for node != nil && node.End < end {
		node = node.Up()
	}
	return node
}

// receiver is `order` for a finding on the last name of `order.total`, and else nil.
func (s *snapshot) receiver(d model.Diagnostic) *syntax.Node {
	name := s.marked(d)
	if !name.Up().Is("attribute") || name.Field != "attribute" {
		return nil
	}
	return unwrapped(name.Up().Child("object"))
}

// importGuard is the try statement that lets a finding's import fail, or nil.
func (s *snapshot) importGuard(d model.Diagnostic) *syntax.Node {
	return s.guard(d, "ImportError", "ModuleNotFoundError")
}

// guard is the try or with statement right around a finding that catches one of some exceptions, or nil.
func (s *snapshot) guard(d model.Diagnostic, exceptions ...string) *syntax.Node {
	statement := s.marked(d).Within("block").Up()
	if statement == nil || handlerOf(s.marked(d), append(exceptions, "BaseException")...).Up() != statement {
		return nil
	}
	return statement
}

// imports reports whether the file has `import module`.
func (s *snapshot) imports(module string) bool {
	for _, statement := range s.tree().Find("import_statement") {
		for _, name := range statement.Find("dotted_name") {
			if name.Text() == module {
				return true
			}
		}
	}
	return false
}

// importedFrom is the module of the `from … import` that holds a finding, or "".
func (s *snapshot) importedFrom(d model.Diagnostic) string {
	return s.marked(d).Within("import_from_statement").Child("module_name").Text()
}
