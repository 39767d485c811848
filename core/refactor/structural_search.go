package refactor

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/syntax"
	"codeintel/internal/syntax/pattern"
)

// namedFiles lists the files that the call's path and paths name or hold, or with none those of the project.
func (c *call) namedFiles(keep func(path string) bool) (found model.Found[string], err error) {
	named := slices.Clone(c.Paths)
	if c.Path != "" || len(named) == 0 {
		named = append(named, cmp.Or(c.Path, c.w.Root.String()))
	}
	for _, name := range named {
		path, isFolder, err := c.w.IdentifyOwn(name)
		switch {
		case err != nil:
			return found, err
		case isFolder:
			within := c.w.View.Files(path, keep)
			found.Items = append(found.Items, within.Items...)
			found.Gaps.Add(within.Gaps...)
		case !c.w.View.Exists(path):
			return found, model.Problemf(model.NotFound, "%s does not exist; name a file or folder", c.w.Root.Rel(path))
		case !keep(path):
			return found, model.Problemf(model.Unsupported,
				"%s is not in a language that this %s is for; leave it out", c.w.Root.Rel(path), c.Action)
		default:
			found.Items = append(found.Items, path)
		}
	}
	slices.Sort(found.Items)
	found.Items = slices.Compact(found.Items)
	return found, nil
}

func (c *call) parserOf(ctx context.Context, path string) names.Parser {
	return func(code string) (*syntax.Node, error) { return c.w.Analysis.Parsers.Tree(ctx, path, code) }
}

// inLanguage gives the test for a language, named as the catalogue names it or its grammar, or by an extension.
func inLanguage(name string) (func(path string) bool, error) {
	isSource := func(path string) bool { return project.ClassOf(path) == project.Source }
	if name == "" {
		return isSource, nil
	}
	name = strings.ToLower(strings.TrimPrefix(name, "."))
	var known []string
	for _, grammar := range catalog.Grammars() {
		if grammar.IsManifest() {
			continue
		}
		known = append(known, grammar.Name)
		if grammar.Name == name || slices.Contains(grammar.Extensions, "."+name) {
			// A dialect such as tsx has all the rules of its language, and more.
			return func(path string) bool {
				own, _ := catalog.GrammarFor(path)
				isDialect := len(own.Queries) > 0 && len(grammar.Queries) > 0 && own.Queries[0] == grammar.Queries[0]
				return isSource(path) && (own.Name == grammar.Name || isDialect)
			}, nil
		}
	}
	return nil, model.Problemf(model.InvalidArgument,
		"there is no grammar for %q; choose among %s", name, strings.Join(known, ", "))
}

// findMatches visits each file that has matches of the call's pattern. What it cannot search joins the call's gaps.
func (c *call) findMatches(ctx context.Context, visit func(matched) error) (notes []string, err error) {
	template := pattern.NewTemplate(c.Pattern)
	keep, unknown := inLanguage(c.Language)
	misfit := template.Check(pattern.NewTemplate(c.Replacement))
	if err := cmp.Or(c.require("pattern", strings.TrimSpace(c.Pattern)), unknown, misfit); err != nil {
		return nil, err
	}
	files, err := c.namedFiles(keep)
	if err != nil {
		return nil, err
	}
	c.gaps.Add(files.Gaps...)
	byGrammar := map[string][]string{}
	for _, path := range files.Items {
		byGrammar[syntax.LanguageOf(path)] = append(byGrammar[syntax.LanguageOf(path)], path)
	}
	ctx, cancel := context.WithTimeout(ctx, c.w.Config.RequestTimeout())
	defer cancel()
	s := &patternSearch{call: c, template: template, visit: visit}
	for _, name := range slices.Sorted(maps.Keys(byGrammar)) {
		if err := s.search(ctx, name, byGrammar[name]); err != nil {
			return nil, err
		}
	}
	return s.conclude()
}

// patternSearch is one search, through the files of each grammar in turn.
type patternSearch struct {
	*call
	template pattern.Template
	visit    func(matched) error
	// understood and foreign are the grammars in which the pattern is code, and is not.
	understood, foreign []string
	// These hold the files or places that were not searched in full.
	noGrammar, components, broken, macros, unparsed []string
	// near are the places that almost match.
	near    []string
	matches bool
}

func (s *patternSearch) search(ctx context.Context, name string, paths []string) error {
	grammar, known := catalog.GrammarNamed(name)
	if !known {
		spelling, err := s.spelling(ctx, paths, s.template.Words())
		s.noGrammar = s.relative(spelling)
		return err
	}
	if grammar.Scripts != nil {
		grammar, _ = catalog.GrammarNamed(grammar.Scripts.Plain)
	}
	compiled, err := pattern.Compile(s.template, grammar.Name, s.parserOf(ctx, "pattern"+grammar.Extensions[0]))
	if err != nil {
		return err
	}
	if compiled == nil {
		spelling, err := s.spelling(ctx, paths, s.template.Words())
		s.foreign, s.unparsed = append(s.foreign, name), append(s.unparsed, s.relative(spelling)...)
		return err
	}
	s.understood = append(s.understood, name)
	paths, err = s.spelling(ctx, paths, compiled.Words())
	if err != nil {
		return err
	}
	if grammar.Name != name {
		s.components = append(s.components, s.relative(paths)...)
	}
	for _, path := range paths {
		if err := s.searchFile(ctx, compiled, path); err != nil {
			return err
		}
	}
	return nil
}

func (s *patternSearch) spelling(ctx context.Context, paths, words []string) ([]string, error) {
	found, err := s.w.View.Spelling(ctx, model.Found[string]{Items: paths}, strings.Join(words, " "))
	s.gaps.Add(found.Gaps...)
	return found.Items, err
}

func (s *patternSearch) relative(paths []string) (names []string) {
	for _, path := range paths {
		names = append(names, s.w.Root.Rel(path))
	}
	return names
}

func (s *patternSearch) searchFile(ctx context.Context, compiled *pattern.Pattern, path string) (err error) {
	file := matched{path: path}
	if file.content, err = s.w.View.Text(path); err != nil {
		return err
	}
	file.tree, err = s.parserOf(ctx, path)(file.content.String())
	if model.Is(err, syntax.ParserFailed) {
		s.broken = append(s.broken, s.w.Root.Rel(path))
		return nil
	} else if err != nil {
		return err
	}
	if file.matches, err = compiled.Find(ctx, file.tree, file.content.String()); err != nil {
		return err
	}
	if pattern.FirstError(file.tree, false) != nil {
		s.broken = append(s.broken, s.w.Root.Rel(path))
	}
	if compiled.Unread(file.tree, file.matches) != nil {
		s.macros = append(s.macros, s.w.Root.Rel(path))
	}
	for _, at := range compiled.Near(ctx, file.tree, file.content.String(), file.matches) {
		s.near = append(s.near, s.placeIn(file, at))
	}
	if len(file.matches) == 0 {
		return nil
	}
	s.matches = true
	return s.visit(file)
}

func (s *patternSearch) conclude() (notes []string, err error) {
	switch {
	case len(s.understood) > 0:
	case len(s.foreign) > 0:
		return nil, model.Problemf(model.InvalidArgument,
			"the pattern does not parse as %s; give a whole expression, statement or declaration, "+
				"with $NAME for one node and $$$NAME for several", strings.Join(s.foreign, " or "))
	default:
		return nil, model.Problemf(model.Unsupported,
			"no file there is in that language, or in one with a grammar; check the paths, or use a text search")
	}
	account := func(kind model.GapKind, files []string, why string) {
		if len(files) > 0 {
			s.gaps.Add(model.GapAt(kind, files, why))
		}
	}
	account(model.GapUnread, s.noGrammar, "not searched, for lack of a grammar; read there, or give language")
	account(model.GapBlindSpot, s.components, "only the scripts were searched; read the templates")
	account(model.GapBlindSpot, s.broken, "could not be parsed in full, so a match may be missed; read there")
	account(model.GapBlindSpot, s.macros, "a macro spells the pattern's words, and is not parsed as code; read there")
	if len(s.near) > 0 {
		notes = append(notes, model.Some(s.near, 3)+
			": would match but for a further part, such as a keyword, a type or an else; that takes another pattern")
	}
	const foreign = "not searched, since the pattern does not parse in their language"
	if !s.matches { // the pattern may have been meant for just those
		account(model.GapUnread, s.unparsed, foreign+"; check it, or give language")
	} else if len(s.unparsed) > 0 {
		notes = append(notes, model.Some(s.unparsed, 3)+": "+foreign)
	}
	return notes, nil
}
