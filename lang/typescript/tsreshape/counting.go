package tsreshape

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/names"
	"codeintel/internal/reshape"
)

// countsArguments holds where the compiler checks a call against the function's own parameters.
func countsArguments(f *file, call reshape.Call, fn reshape.Function) bool {
	given := min(len(call.Arguments)-call.Skip, len(fn.Parameters))
	return isTypeScript(f) && isTypeScript(fn.File) && !isSilenced(f, call) && !mayBeRetyped(fn) &&
		!slices.ContainsFunc(fn.Parameters[given:], mayBeVoid)
}

func isTypeScript(f *file) bool {
	return slices.Contains([]string{".ts", ".tsx", ".mts", ".cts"}, filepath.Ext(f.Path))
}

// isSilenced reports whether a comment may tell the compiler to pass over a call.
func isSilenced(f *file, call reshape.Call) bool {
	line := f.Text.Location(f.Path, call.Node.Start, call.Node.Start).Line
	return strings.Contains(f.Text.Line(line-1)+call.Node.Text(), "@ts-") ||
		strings.Contains(f.Text.String(), "@ts-nocheck")
}

// mayBeRetyped holds for a function that is assigned to a member, and for a member
// of an object literal unless that gives a variable or an export its type.
func mayBeRetyped(fn reshape.Function) bool {
	literal := fn.Name.Parent.Up()
	if !literal.Is("object") {
		return fn.Node.Up().Is("assignment_expression")
	}
	for literal.Up().Is("pair", "object") {
		literal = literal.Parent
	}
	holder := literal.Up()
	return !holder.Is("variable_declarator", "export_statement") || holder.Child("type") != nil
}

// mayBeVoid reports whether a parameter may need no argument. A type parameter can stand for void.
func mayBeVoid(p reshape.Parameter) bool {
	if strings.Contains(p.Type, "=>") {
		return false
	}
	isNamed := func(variable *node) bool { return names.Spells(p.Type, variable.Child("name").Text()) }
	for around := p.Node; around != nil; around = around.Parent {
		if slices.ContainsFunc(around.Child("type_parameters").All("type_parameter"), isNamed) {
			return true
		}
	}
	return names.Spells(p.Type, "void")
}
