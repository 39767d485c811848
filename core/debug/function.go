package debug

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"codeintel/core/session"
	"codeintel/internal/facts"
	"codeintel/internal/model"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

const shownCandidates = 6

// definition is a named thing that the parser found. No language server is needed,
// so breakpoints by name work under the debug grant alone.
type definition struct {
	path, namePath string
	source         *text.Text
	facts.Def
}

// functionStart finds the first line of a function's body, in one file or in the whole project.
func functionStart(ctx context.Context, c *session.Context, path, symbol string) (string, int, error) {
	wanted := strings.NewReplacer("::", "/", ".", "/").Replace(symbol)
	files := []string{path}
	if path == "" {
		w, err := c.Workspace(ctx)
		if err != nil {
			return "", 0, err
		}
		if _, err := w.View.Sync(ctx); err != nil {
			return "", 0, err
		}
		spelling, err := w.View.Spelling(ctx, w.Servers.Sources(c.Root.String()).Found, wanted[strings.LastIndex(wanted, "/")+1:])
		if err != nil {
			return "", 0, err
		}
		files = spelling.Items
	}
	var found []definition
	for _, file := range files {
		more, err := definitions(ctx, c.Host.Parsers, file, wanted)
		if err != nil && (path != "" || ctx.Err() != nil) {
			return "", 0, err
		}
		found = append(found, more...)
	}
	// A whole name path wins over those that merely end in it.
	if exact := slices.DeleteFunc(slices.Clone(found), func(d definition) bool { return d.namePath != wanted }); len(exact) == 1 && path != "" {
		found = exact
	}
	var candidates []string
	var line int
	for _, d := range found {
		if start, isFunction := d.firstLine(ctx, c.Host.Parsers); isFunction {
			path, line = d.path, start
			candidates = append(candidates, fmt.Sprintf("%s (%s:%d)", d.namePath, c.Root.Rel(d.path), start))
		}
	}
	switch len(candidates) {
	case 0:
		return "", 0, model.Problemf(model.NotFound, "no function named %s has a body here; check the name, or give path and lines", symbol)
	case 1:
		return path, line, nil
	}
	return "", 0, model.Problemf(model.InvalidArgument, "%d functions are named %s; give its class or path, or a line: %s",
		len(candidates), symbol, strings.Join(candidates[:min(len(candidates), shownCandidates)], ", "))
}

func definitions(ctx context.Context, parsers *syntax.Pool, path, wanted string) ([]definition, error) {
	source, err := text.Read(path)
	if err != nil {
		return nil, err
	}
	file, err := parsers.Parse(ctx, path, []byte(source.String()))
	if err != nil {
		return nil, err
	}
	var found []definition
	for i, def := range file.Defs {
		if namePath := file.NamePath(facts.DefID(i)); strings.HasSuffix("/"+namePath, "/"+wanted) {
			found = append(found, definition{path, namePath, source, def})
		}
	}
	return found, nil
}

// firstLine is where a call of the function first stops. In an interpreted language the
// declaration's own line runs at load, not at a call.
func (d definition) firstLine(ctx context.Context, parsers *syntax.Pool) (line int, isFunction bool) {
	if !syntax.HasTree(d.path) {
		hasBody := strings.HasSuffix(strings.TrimSpace(d.source.String()[d.Start:d.End]), "}")
		return int(d.NameLine), hasBody && d.Kind.IsCallable()
	}
	tree, err := parsers.Tree(ctx, d.path, d.source.String())
	if err != nil {
		return 0, false
	}
	function := tree.At(model.Offset(d.NameAt)).Up()
	if value := function.Child("value"); value != nil { // a name for a function expression
		function = value
	}
	body := function.Child("body")
	if body == nil || strings.Contains(function.Type, "class") || strings.Contains(function.Type, "interface") {
		return 0, false
	}
	if body.Is("block", "statement_block") {
		for _, statement := range body.Children {
			docstring := statement.Is("expression_statement") && len(statement.Children) > 0 && statement.Children[0].Is("string")
			if statement.Is("expression_statement") && statement.Text() == "..." {
				return 0, false // an overload or a stub
			}
			if !docstring && !statement.Is("'{'", "comment", "function_declaration", "global_statement", "nonlocal_statement") {
				return d.source.Position(statement.Start).Line, true
			}
		}
	}
	return d.source.Position(body.Start).Line, true
}
