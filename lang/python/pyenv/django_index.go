package pyenv

import (
	"cmp"
	"slices"
	"strings"

	"codeintel/internal/text"
)

// modelIndex answers one review's questions about the project's classes. For each it
// parses only the files whose text may hold the answer. Classes are known by bare name,
// as they are in Pyright's messages, so namesakes pool their attributes.
type modelIndex struct {
	snapshot *snapshot
	files    []*source

	// Answers so far.
	byName, byBase map[string][]*pythonClass
	referring      []*pythonClass
	user           string
}

func (d *djangoProject) index(s *snapshot) *modelIndex {
	overlaid := []string{s.Path}
	for path := range s.Tried {
		if path != s.Path {
			overlaid = append(overlaid, path)
		}
	}
	files := slices.DeleteFunc(slices.Clone(*d.listed.Load()), func(file *source) bool {
		_, tried := s.Tried[file.path]
		return tried || file.path == s.Path
	})
	for _, path := range overlaid {
		if d.mayHoldModels(path) && s.exists(path) {
			files = append(files, s.source(path))
		}
	}
	return &modelIndex{snapshot: s, files: files, byName: map[string][]*pythonClass{}, byBase: map[string][]*pythonClass{}}
}

// modules parses the files that pass a test. The test sees a file as it was listed,
// and the module is of the file as it is now.
func (m *modelIndex) modules(wanted func(*source) bool) []*module {
	var modules []*module
	for _, file := range m.files {
		if wanted(file) {
			modules = append(modules, m.snapshot.module(file.path))
		}
	}
	return modules
}

func (m *modelIndex) classes(inFile func(*source) bool, wanted func(*pythonClass) bool) []*pythonClass {
	classes := []*pythonClass{}
	for _, module := range m.modules(inFile) {
		for _, class := range module.classes {
			if wanted(class) {
				classes = append(classes, class)
			}
		}
	}
	return classes
}

func (m *modelIndex) named(name string) []*pythonClass {
	if m.byName[name] == nil {
		header := "class " + name
		m.byName[name] = m.classes(
			func(file *source) bool { return text.IndexWord(file.spellings().headers, header) >= 0 },
			func(class *pythonClass) bool { return class.name == name })
	}
	return m.byName[name]
}

// subclasses are the classes that name a base themselves.
func (m *modelIndex) subclasses(base string) []*pythonClass {
	if m.byBase[base] == nil {
		m.byBase[base] = m.classes(
			func(file *source) bool { return text.IndexWord(file.spellings().headers, base) >= 0 },
			func(class *pythonClass) bool { return slices.Contains(class.bases, base) })
	}
	return m.byBase[base]
}

// descendants are the classes built on any of some bases, however indirectly.
func (m *modelIndex) descendants(bases ...string) []*pythonClass {
	var classes []*pythonClass
	for i := 0; i < len(bases); i++ {
		for _, class := range m.subclasses(bases[i]) {
			classes = append(classes, class)
			if !slices.Contains(bases, class.name) {
				bases = append(bases, class.name)
			}
		}
	}
	return distinct(classes)
}

// lineage is the names of a class and of all its bases, and those classes that were found.
func (m *modelIndex) lineage(name string) (names []string, classes []*pythonClass) {
	names = []string{name}
	for i := 0; i < len(names); i++ {
		for _, class := range m.named(names[i]) {
			classes = append(classes, class)
			names = distinct(append(names, class.bases...))
		}
	}
	return names, classes
}

// withRelations are the classes that have a relation, or may take one from an abstract base.
func (m *modelIndex) withRelations() []*pythonClass {
	if m.referring != nil {
		return m.referring
	}
	m.referring = m.classes(
		func(file *source) bool { return file.spellings().relations },
		func(class *pythonClass) bool { return slices.ContainsFunc(class.fields, modelField.isRelation) })
	var abstract []string
	for _, class := range m.referring {
		if class.abstract {
			abstract = append(abstract, class.name)
		}
	}
	m.referring = append(m.referring, m.descendants(abstract...)...)
	return m.referring
}

// withField are the classes that may have a field of some name.
func (m *modelIndex) withField(name string) []*pythonClass {
	return m.classes(
		func(file *source) bool { return file.spellings().fields && text.IndexWord(file.text, name) >= 0 },
		func(class *pythonClass) bool { return len(class.fields) > 0 })
}

// annotates reports whether some query gives its rows an attribute.
func (m *modelIndex) annotates(attribute string) bool {
	spelled, _, _ := strings.Cut(attribute, "__") // line__count is written Count("line")
	modules := m.modules(func(file *source) bool {
		return file.spellings().annotations && strings.Contains(file.text, spelled)
	})
	return slices.ContainsFunc(modules, func(m *module) bool { return slices.Contains(m.annotations, attribute) })
}

// setsOnRequest reports whether some code gives a request an attribute.
func (m *modelIndex) setsOnRequest(attribute string) bool {
	modules := m.modules(func(file *source) bool {
		return strings.Contains(file.text, "request."+attribute) ||
			strings.Contains(file.text, "setattr") && strings.Contains(file.text, attribute)
	})
	return slices.ContainsFunc(modules, func(m *module) bool { return slices.Contains(m.onRequest, attribute) })
}

func (m *modelIndex) userModel() string {
	if m.user == "" {
		for _, module := range m.modules(func(file *source) bool { return file.spellings().settings }) {
			m.user = max(m.user, module.userModel)
		}
		m.user = cmp.Or(m.user, "User")
	}
	return m.user
}
