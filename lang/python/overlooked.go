package python

import (
	"context"
	"path/filepath"

	"codeintel/internal/model"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
	"codeintel/lang"
)

// Overlooked finds import cycles that fail, and functions that reach callers without annotations.
func (Language) Overlooked(ctx context.Context, a lang.Aftermath) []model.Diagnostic {
	calling := lang.Calling{
		IsHandedOn: isHandedOn,
		Unchecked:  func(path string) bool { return filepath.Ext(path) == ".py" || text.HasCells(path) },
	}
	return append(failingCycles(ctx, a), calling.HandedOn(ctx, a)...)
}

func isHandedOn(name *syntax.Node) bool {
	if !name.Is("identifier") {
		return false
	}
	value := name
	if name.Field == "attribute" {
		value = name.Up()
	}
	switch holder := value.Up(); {
	case holder.Is("keyword_argument", "pair"):
		return value.Field == "value"
	case holder.Is("assignment"):
		return value.Field == "right" && !holder.Child("left").Is("identifier")
	default:
		return holder.Is("argument_list", "list", "tuple", "set", "return_statement")
	}
}
