package launch

import (
	"context"
	"slices"

	"codeintel/core/session"
	"codeintel/internal/facts"
	"codeintel/internal/model"
	"codeintel/internal/namepath"
	"codeintel/internal/project"
	"codeintel/internal/syntax"
	"codeintel/lang"
)

// Function is one that has a body. The parser finds it and no language server
// is needed, so functions can be named under the debug grant alone.
type Function struct {
	Path, NamePath, Signature string
	// FirstLine is where a call first stops.
	FirstLine int
	// File and Def are unset if the name was a place.
	File lang.SourceFile
	Def  facts.Def

	fit namepath.Fit
}

// FindFunctions finds the functions that a symbol names best, in one file or else in the whole project.
// There is at least one. The gaps are files that may hold another, but could not be read.
func FindFunctions(ctx context.Context, c *session.Context, path, symbol string) (model.Found[Function], error) {
	var found model.Found[Function]
	var err error
	wanted := lang.ParseNamePath(symbol)
	named, failure := c.Readable(wanted.File)
	if wanted.File != "" && failure == nil && project.Unfollowed(c.Root).Exists(named) {
		path = named
	}
	if path != "" && wanted.Line > 0 {
		found.Items = []Function{{Path: path, FirstLine: wanted.Line}}
		return found, nil
	}
	if path != "" {
		wanted.File = path
		found, err = FunctionsInFile(ctx, c, project.Unfollowed(c.Root), path, wanted)
	} else {
		found, err = functionsInProject(ctx, c, wanted)
	}
	if err != nil {
		return found, err
	}
	found.Items = namepath.Best(found.Items, func(f Function) namepath.Fit { return f.fit })
	overloads := namepath.Overloads(wanted, found.Items, func(f Function) []string { return []string{f.Signature} })
	if wanted.Signature != "" && len(overloads) > 0 {
		found.Items = overloads
	}
	if len(found.Items) == 0 {
		caveat := ""
		if len(found.Gaps) > 0 {
			caveat = " (but " + found.Gaps[0].Reason + ")"
		}
		return found, model.Problemf(model.NotFound,
			"no function named %s has a body here%s; check the name", symbol, caveat)
	}
	found.Gaps = slices.DeleteFunc(found.Gaps, func(gap model.Gap) bool { return gap.Kind != model.GapUnreadable })
	return found, nil
}

func functionsInProject(ctx context.Context, c *session.Context, wanted namepath.Path) (model.Found[Function], error) {
	var found model.Found[Function]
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
		more, err := FunctionsInFile(ctx, c, w.View, path, wanted)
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

// FunctionsInFile lists those of one file that a name fits, however well.
func FunctionsInFile(
	ctx context.Context, c *session.Context, view *project.View, path string, wanted namepath.Path,
) (found model.Found[Function], err error) {
	name := []string{view.Root.Rel(path)}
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
			f := Function{Path: path, NamePath: d.NamePath, FirstLine: line, File: file, Def: d.Def, fit: fit}
			if lang.HasOverloads(path) {
				f.Signature = namepath.SignatureAt(content.String()[d.NameAt:])
			}
			found.Items = append(found.Items, f)
		}
	}
	return found, nil
}
