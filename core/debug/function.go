package debug

import (
	"context"
	"fmt"
	"slices"

	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/namepath"
	"codeintel/internal/project"
	"codeintel/internal/syntax"
	"codeintel/lang"
)

const shownCandidates = 6

// function is one that a breakpoint can be put on. The parser finds it and no language
// server is needed, so breakpoints by name work under the debug grant alone.
type function struct {
	path, namePath string
	firstLine      int
	fit            namepath.Fit
	signature      string
}

// findFunction finds the one function that a symbol names, in one file or else in the whole project.
// The next summary tells of files that may hold another, but could not be read.
func (s *debuggee) findFunction(ctx context.Context, path, symbol string) (function, error) {
	c := s.owner
	var found model.Found[function]
	var err error
	wanted := lang.ParseNamePath(symbol)
	named, failure := c.Readable(wanted.File)
	if wanted.File != "" && failure == nil && project.Unfollowed(c.Root).Exists(named) {
		path = named
	}
	if path != "" && wanted.Line > 0 {
		return function{path: path, firstLine: wanted.Line}, nil
	}
	if path != "" {
		wanted.File = path
		found, err = functionsInFile(ctx, c, project.Unfollowed(c.Root), path, wanted)
	} else {
		found, err = functionsInProject(ctx, c, wanted)
	}
	found.Items = namepath.Best(found.Items, func(f function) namepath.Fit { return f.fit })
	overloads := namepath.Overloads(wanted, found.Items, func(f function) []string { return []string{f.signature} })
	if wanted.Signature != "" && len(overloads) > 0 {
		found.Items = overloads
	}
	switch {
	case err != nil:
		return function{}, err
	case len(found.Items) == 1:
		s.note(slices.DeleteFunc(found.Gaps, func(gap model.Gap) bool { return gap.Kind != model.GapUnreadable }))
		return found.Items[0], nil
	case len(found.Items) == 0:
		caveat := ""
		if len(found.Gaps) > 0 {
			caveat = " (but " + found.Gaps[0].Reason + ")"
		}
		return function{}, model.Problemf(model.NotFound,
			"no function named %s has a body here%s; check the name, or give path and lines", symbol, caveat)
	}
	var candidates []string
	for _, f := range found.Items {
		name := f.namePath + f.signature
		candidates = append(candidates, fmt.Sprintf("%s (%s:%d)", name, c.Root.Rel(f.path), f.firstLine))
	}
	return function{}, model.Problemf(model.InvalidArgument,
		"%d functions are named %s; give its class or path, or a line: %s",
		len(candidates), symbol, model.Some(candidates, shownCandidates))
}

func functionsInProject(ctx context.Context, c *session.Context, wanted namepath.Path) (model.Found[function], error) {
	var found model.Found[function]
	w, err := c.Workspace(ctx)
	if err != nil {
		return found, err
	}
	if _, err := w.View.Sync(ctx); err != nil {
		return found, err
	}
	// Whether a language server reads a file has no bearing on whether it can be debugged.
	isSource := func(path string) bool { return project.ClassOf(path) == project.Source }
	files, err := w.View.Spelling(ctx, w.View.Files(c.Root.String(), isSource), wanted.Name())
	if err != nil {
		return found, err
	}
	found.Gaps = files.Gaps
	for _, path := range files.Items {
		more, err := functionsInFile(ctx, c, w.View, path, wanted)
		if ctx.Err() != nil {
			return found, ctx.Err()
		}
		if err != nil {
			found.Gaps.Add(model.GapAt(model.GapUnreadable, []string{c.Root.Rel(path)}, "not searched: "+err.Error()))
		}
		found.Items = append(found.Items, more.Items...)
		found.Gaps.Add(more.Gaps...)
	}
	return found, nil
}

func functionsInFile(
	ctx context.Context, c *session.Context, view *project.View, path string, wanted namepath.Path,
) (found model.Found[function], err error) {
	name := []string{c.Root.Rel(path)}
	if syntax.LanguageOf(path) == "" {
		found.Gaps.Add(model.GapAt(model.GapUnread, name, "no parser reads such files"))
		return found, nil
	}
	content, err := view.Text(path)
	if err != nil {
		return found, err
	}
	file := lang.SourceFile{Path: path, Text: content, Parsers: c.Host.Parsers, Cache: &lang.ParseCache{}}
	outline, err := file.Outline(ctx)
	if err != nil {
		return found, err
	}
	if outline.Broken {
		found.Gaps.Add(model.GapAt(model.GapUnread, name, "the parser could not read all of it"))
	}
	for _, d := range outline.Definitions {
		declared := func() string { return outline.Package }
		fit := wanted.Fit(namepath.Declaration{File: path, Parts: namepath.Split(d.NamePath), Package: declared})
		if fit == namepath.NoFit {
			continue
		}
		line, err := lang.FirstLine(ctx, file, d.Def)
		if err != nil {
			return found, err
		}
		if line > 0 {
			f := function{path: path, namePath: d.NamePath, firstLine: line, fit: fit}
			if lang.HasOverloads(path) {
				f.signature = namepath.SignatureAt(content.String()[d.NameAt:])
			}
			found.Items = append(found.Items, f)
		}
	}
	return found, nil
}
