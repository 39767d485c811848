package unused

import (
	"context"
	"path/filepath"
	"runtime"
	"slices"

	"codeintel/core/analysis"
	"codeintel/index"
	"codeintel/index/graph"
	"codeintel/internal/catalog"
	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/internal/safe"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
	"codeintel/internal/tidy"
	"codeintel/lang"
)

// survey is one search of a checkout.
type survey struct {
	*analysis.Analyzer
	scope    []string
	gaps     model.Gaps
	snapshot *index.Snapshot

	list  []*file
	files map[string]*file // by root-relative path
	nodes []*node
	named map[string][]*node // the declarations
}

// file is any file of the checkout. Without a summary it is only text.
type file struct {
	*names.File
	*tidy.Summary
	failure  error
	standing tidy.Standing
	forTests bool
	// unit is what shares its top-level names: its folder, or else itself.
	unit    string
	imports []graph.Resolved
	mayLoad []string
	// resolved: the graph has this very text.
	resolved bool

	top      *node
	declared []*node
}

// history tells of names that are long gone.
var history = lazy.MustCompile(`(?i)^(change(s|log)|history|news|release.?notes)(\.(md|rst|txt))?$`)

// listFiles takes in the source files that git ignores one by one, such as local settings.
func (s *survey) listFiles() model.Found[string] {
	checkout := s.View.Checkout(filepath.Join(s.scope[0], "any"))
	paths := s.View.Files(checkout, func(path string) bool {
		return project.ClassOf(path) != project.Generated && !history.MatchString(filepath.Base(path))
	})
	for _, named := range s.scope {
		if !slices.ContainsFunc(paths.Items, func(path string) bool {
			return root.Under(named, path) && lang.UsageRulesOf(path) != nil
		}) {
			paths.Gaps.Add(model.GapAt(model.GapUnread, []string{s.Root.Rel(named)},
				"has no file of this checkout that counts and is in a language whose unused code can be found"))
		}
	}
	paths.Items = append(paths.Items, s.View.Present(checkout, func(path string) bool {
		return project.ClassOf(path) == project.Source && s.View.Owns(path) && s.View.Checkout(path) == checkout &&
			s.View.Ignored(path, false) && !s.View.Ignored(filepath.Dir(path), true)
	})...)
	return paths
}

func (s *survey) read(ctx context.Context) (err error) {
	paths := s.listFiles()
	s.gaps.Add(paths.Gaps...)
	if s.snapshot, err = s.Snapshot(ctx, index.Auto); err != nil {
		return err
	}
	s.list = make([]*file, len(paths.Items))
	tasks, reading := safe.NewTasks(ctx, runtime.GOMAXPROCS(0))
	for i, path := range paths.Items {
		tasks.Go(func() error {
			s.list[i] = s.readFile(reading, path)
			return reading.Err()
		})
	}
	if err := tasks.Wait(); err != nil {
		return err
	}
	s.account()
	sources := s.snapshot.Sources()
	return s.ReadGraph(ctx, s.snapshot, func(g *graph.View) {
		for name, f := range s.files {
			f.resolved = g.Speaks(name) && sources[name] == f.Text.Digest()
			f.imports, f.mayLoad = g.Imports(name)
		}
	})
}

func (s *survey) readFile(ctx context.Context, path string) *file {
	f := &file{File: lang.NewFile(path, text.New("")), unit: path, forTests: lang.IsTestFile(s.Root.Rel(path))}
	f.standing.Entry = true
	isSource := project.ClassOf(path) == project.Source
	scanned, err := s.View.Scan(path)
	switch {
	case err != nil && (isSource || !model.Is(err, model.TooLarge)):
		f.failure = err
		return f
	case err != nil, scanned.Binary && !isSource:
		return f
	}
	f.Text = scanned.Text
	usage := lang.UsageRulesOf(path)
	if usage == nil || !isSource || !s.View.Counts(path) {
		return f
	}
	if f.failure = scanned.Lossy; f.failure != nil {
		return f
	}
	source := s.SourceFile(path, f.Text)
	f.Summary, f.failure = lang.FromTree(ctx, source, "usage", func(tree *syntax.Node) *tidy.Summary {
		parsed := *f.File
		parsed.Tree = tree
		return tidy.Summarize(&parsed, usage, lang.ImportFixerOf(path))
	})
	if f.Summary != nil && f.Broken {
		f.Summary, f.failure = nil, model.Problemf(syntax.ParserFailed, "it has syntax that cannot be parsed")
	}
	if f.Summary != nil {
		f.standing = usage.Standing(s.View, f.File)
	}
	if grammar, _ := catalog.GrammarFor(path); lang.GraphFamily(grammar.Family).Traits().FolderPackages {
		f.unit = filepath.Dir(path)
	}
	return f
}

// account makes the nodes, and a gap of each file that may hide a use or unused code.
func (s *survey) account() {
	var unread, unparsed, foreign []string
	for _, f := range s.list {
		name := s.Root.Rel(f.Path)
		s.files[name] = f
		s.addNodes(f)
		switch {
		case f.failure != nil && f.Text.String() == "":
			unread = append(unread, name)
		case !s.inScope(f.Path) || !s.View.Counts(f.Path) || f.forTests || f.Summary != nil:
		case f.failure != nil:
			unparsed = append(unparsed, name)
		case project.ClassOf(f.Path) == project.Source && syntax.LanguageOf(f.Path) != "":
			foreign = append(foreign, name)
		}
	}
	add := func(kind model.GapKind, files []string, why string) {
		if len(files) > 0 {
			s.gaps.Add(model.GapAt(kind, files, why))
		}
	}
	add(model.GapUnreadable, unread, "cannot be read, and may use what is listed; search there before you delete")
	add(model.GapUnreadable, unparsed,
		"cannot be parsed, so nothing in it is listed; what it names counts as used")
	add(model.GapUnread, foreign, "unused code is not looked for in this language; name other paths to leave it out")
}

func (s *survey) addNodes(f *file) {
	whole := tidy.Declaration{Name: filepath.Base(f.Path), Kind: "file", End: model.Offset(len(f.Text.String()))}
	whole.At = tidy.Top(f.File)
	f.top = &node{Declaration: whole, file: f}
	f.top.Reach = f.standing.Reach
	s.nodes = append(s.nodes, f.top)
	if f.Summary == nil || f.forTests {
		return
	}
	if f.Acts && f.top.Reach == "" {
		f.top.Reach = "it does work when it is loaded, so it may be run as a script"
	}
	for _, d := range f.Declarations {
		n := &node{Declaration: d, file: f}
		f.declared, s.named[d.Name] = append(f.declared, n), append(s.named[d.Name], n)
	}
	s.nodes = append(s.nodes, f.declared...)
}
