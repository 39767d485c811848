package core

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"codeintel/core/access"
	"codeintel/core/feedback"
	"codeintel/core/navigate"
	"codeintel/core/session"
	"codeintel/core/symbols"
	"codeintel/internal/model"
	"codeintel/internal/strict"
)

// InspectArguments are those of code_inspect.
type InspectArguments struct {
	Action string `json:"action"            required:"true" enum:"status,diagnostics,definition,references,hover,symbols,workspace_symbols,implementations,type_definition,callers,callees,source,unused,feedback"`
	symbols.Target
	Symbols []string `json:"symbols,omitempty"                                                                                                                                                                 max:"20"   doc:"For source: several names, in place of symbol."`
	Paths   []string `json:"paths,omitempty" doc:"For unused: more files or folders."`
	Query   string   `json:"query,omitempty"                                                                                                                                                                   max:"1024" doc:"For workspace_symbols: part of a name. For feedback: a cause, to list all its findings."`
	Since   string   `json:"since,omitempty"                                                                                                                                                                   max:"1024" doc:"For diagnostics: a git revision; only what the working tree has introduced since."`
	navigate.Page
}

func init() {
	declare(Tool{
		Name:     "code_inspect",
		Grant:    access.Semantic,
		ReadOnly: true,
		Summary:  "Find errors and navigate code with the project's language servers.",
		Description: "Use it in place of a text search when you need the real uses, callers, type or source of a symbol, or the errors of a file or folder. " +
			"Name the place by symbol (name, Class/method, pkg.module.name, or a library's, such as requests.Session/send) or by path, line and column, all from 1; path alone is a module. " +
			"symbols outlines a file or folder, workspace_symbols finds declarations by part of a name, unused lists dead code, and feedback tells what your edits broke since the last call. " +
			"Only status current can mean clean, and a list marked incomplete may miss items.",
		Actions: strict.Actions{
			{Names: "status"},
			{Names: "diagnostics", With: "since", Takes: "path limit"},
			{Names: "diagnostics symbols", Takes: "path start limit"},
			{Names: "workspace_symbols", Takes: "query path start limit"},
			{Names: "feedback", Takes: "path query limit"},
			{Names: "unused", Takes: "path paths start limit"},
			{Names: "hover", Takes: placeArguments},
			{Names: "source", Takes: placeArguments + " symbols start limit"},
			{
				Names: "definition type_definition references implementations callers callees",
				Takes: placeArguments + " start limit",
			},
		},
	}, inspect)
}

func inspect(ctx context.Context, c *session.Context, a InspectArguments) (Result, error) {
	if a.Action == "" || a.Action == "status" {
		return status(ctx, c), nil
	}
	w, err := c.Workspace(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, w.Config.RequestTimeout())
	defer cancel()
	switch a.Action {
	case "feedback":
		var saved []string
		if a.Path != "" {
			saved = append(saved, a.Path)
		}
		return inspectFeedback(ctx, w, feedback.Request{Saved: saved, Limit: a.Limit, Cause: a.Query})
	case "diagnostics":
		return diagnostics(ctx, w, a)
	case "symbols":
		return navigate.Outline(ctx, w, a.Path, a.Page)
	case "unused":
		if a.Path != "" || len(a.Paths) == 0 {
			a.Paths = append(a.Paths, cmp.Or(a.Path, w.Root.String()))
		}
		return navigate.Unused(ctx, w, a.Paths, a.Page)
	case "workspace_symbols":
		return navigate.SearchSymbols(ctx, w, a.Path, a.Query, a.Page)
	}
	if a.Action == "source" {
		return source(ctx, w, a)
	}
	rule := symbols.FirstNameOrEnclosing
	if a.Action == "callers" || a.Action == "callees" {
		rule = symbols.Enclosing
	}
	subject, err := symbols.ResolveBy(ctx, w, a.Target, rule)
	module := new(symbols.ModuleError)
	switch {
	case errors.As(err, &module) && a.Action == "references":
		return navigate.Importers(ctx, w, module.Path, a.Page)
	case errors.As(err, &module) && a.Action == "definition":
		return navigate.ModuleDefinition(w, module.Path, a.Page)
	case err != nil:
		return nil, err
	}
	switch a.Action {
	case "definition":
		return navigate.Definition(ctx, w, subject, a.Page)
	case "type_definition":
		return navigate.TypeDefinition(ctx, w, subject, a.Page)
	case "references":
		return navigate.References(ctx, w, subject, a.Page)
	case "implementations":
		return navigate.Implementations(ctx, w, subject, a.Page)
	case "callers":
		return navigate.Callers(ctx, w, subject, a.Page)
	case "callees":
		return navigate.Callees(ctx, w, subject, a.Page)
	}
	return navigate.Hover(ctx, w, subject)
}

func source(ctx context.Context, w *session.Workspace, a InspectArguments) (Result, error) {
	sourceOf := func(name string) (navigate.Body, error) {
		target := a.Target
		target.Symbol = name
		subject, err := symbols.ResolveBy(ctx, w, target, symbols.Enclosing)
		if module := new(symbols.ModuleError); errors.As(err, &module) {
			return navigate.ModuleSource(w, module.Path, a.Page)
		}
		if err != nil {
			return navigate.Body{}, err
		}
		return navigate.Source(ctx, w, subject, a.Page)
	}
	switch {
	case len(a.Symbols) == 0:
		return sourceOf(a.Symbol)
	case a.Symbol != "" && !slices.Contains(a.Symbols, a.Symbol):
		a.Symbols = slices.Insert(a.Symbols, 0, a.Symbol)
	}
	return navigate.Sources(w, a.Symbols, sourceOf)
}

func diagnostics(ctx context.Context, w *session.Workspace, a InspectArguments) (Result, error) {
	if a.Path == "" && a.Since == "" {
		return nil, model.Problemf(model.InvalidArgument, `diagnostics needs path; name a file, or a folder such as "."`)
	}
	path, isFolder, err := w.IdentifyOwn(a.Path)
	switch {
	case err != nil:
		return nil, err
	case a.Since != "":
		return feedback.Since(ctx, w, path, a.Since, a.Limit)
	case isFolder:
		return navigate.CheckFolder(ctx, w, path, a.Page)
	}
	return navigate.Paged(checkFile(ctx, w, path).Report, a.Page), nil
}

// asked is feedback that the agent asked for, which is never answered with silence.
type asked struct{ feedback.Feedback }

func (a asked) Text() string {
	return cmp.Or(a.Feedback.Text(), "no source file has changed since the last feedback")
}

func inspectFeedback(ctx context.Context, w *session.Workspace, request feedback.Request) (Result, error) {
	tracker := trackerOf(w)
	first := !tracker.Following()
	result, err := collect(ctx, w, w.Config.CompletionWaitMS, request)
	if first && len(request.Saved) == 0 {
		result.Notes = append(
			result.Notes,
			`edits are followed from now on; for earlier ones ask for diagnostics with since "HEAD"`,
		)
	}
	return asked{result}, err
}
