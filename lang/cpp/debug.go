package cpp

import (
	"context"

	"codeintel/internal/facts"
	"codeintel/internal/model"
	"codeintel/lang"
)

var _ lang.FunctionBodies = Language{}

// FirstLine is the line of the name. A function that is "= default" or "= delete" is defined, but has no body.
func (Language) FirstLine(ctx context.Context, f lang.SourceFile, d facts.Def) (int, error) {
	if d.Kind != facts.Function && d.Kind != facts.Method {
		return 0, nil
	}
	tree, err := f.Parsers.Tree(ctx, f.Path, f.Text.String())
	if err != nil {
		return 0, err
	}
	declaration := tree.At(model.Offset(d.NameAt)).Within("function_definition", "declaration", "field_declaration")
	if declaration.Child("body") == nil && len(declaration.All("try_statement")) == 0 {
		return 0, nil
	}
	return int(d.NameLine), nil
}
