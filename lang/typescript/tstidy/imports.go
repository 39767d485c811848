// Package tstidy tells which imports and declarations of a TypeScript or JavaScript file are needed, and
// edits imports, also those made with require. It asks no server.
package tstidy

import (
	"cmp"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
	"codeintel/internal/tidy"
)

// Imports are those of TypeScript and JavaScript.
type Imports struct{}

const defaultExport = "default"

func unquoted(n *syntax.Node) string { return strings.Trim(n.Text(), "\"'`") }

func has(n *syntax.Node, token string) bool { return len(n.All("'"+token+"'")) > 0 }

// required is the string in const x = require("…"), or nil.
func required(statement *syntax.Node) *syntax.Node {
	declarators := statement.All("variable_declarator")
	call := names.Nth(declarators, 0).Child("value")
	source := names.Nth(names.Parts(call.Child("arguments")), 0)
	if len(declarators) != 1 || call.Child("function").Text() != "require" || !source.Is("string") {
		return nil
	}
	return source
}

// Bindings implements tidy.Imports.
func (Imports) Bindings(file *names.File) (all []tidy.Binding) {
	for _, statement := range file.Tree.All() {
		source := cmp.Or(statement.Child("source"), required(statement))
		add := func(n *syntax.Node, name, local string) {
			typeOnly := has(statement, "type") || has(n, "type")
			i := tidy.Import{Module: unquoted(source), Name: name, Local: local, TypeOnly: typeOnly}
			all = append(all, tidy.Binding{Import: i, Node: n, Statement: statement, Source: source})
		}
		if source == nil {
			continue
		}
		for _, part := range names.Nth(statement.All("import_clause"), 0).All() {
			switch part.Type {
			case "identifier":
				add(part, defaultExport, part.Text())
			case "namespace_import":
				add(part, "", names.Nth(names.Parts(part), 0).Text())
			}
			for _, n := range part.All("import_specifier") {
				add(n, n.Child("name").Text(), cmp.Or(n.Child("alias"), n.Child("name")).Text())
			}
		}
		target := names.Nth(statement.All("variable_declarator"), 0).Child("name")
		if target.Is("identifier") {
			add(target, "", target.Text())
		}
		for _, n := range target.All() {
			if n.Is("shorthand_property_identifier_pattern") {
				add(n, n.Text(), n.Text())
			} else if n.Is("pair_pattern") && n.Child("value").Is("identifier") {
				add(n, n.Child("key").Text(), n.Child("value").Text())
			}
		}
	}
	return all
}

var (
	exempt = lazy.MustCompile(`(?i)(eslint-disable|biome-ignore|oxlint-disable).*unused|side.effect`)
	// A comment can use a name as a type, in a link, or as the factory of JSX.
	commentUse = lazy.MustCompile(`(\{[^}]*|@jsx\w* +|@see +|@extends +|@implements +)$`)
	factories  = []string{"React", "h", "Fragment", "jsx", "createElement"}
)

// Idle implements tidy.Imports.
func (t Imports) Idle(file tidy.Importer) (all []tidy.Idle) {
	hasJSX := len(file.Tree.Find("jsx_element", "jsx_self_closing_element")) > 0
	for _, b := range t.Bindings(file.File) {
		isUse := func(use names.Use) bool {
			before, _ := use.Around()
			switch {
			case b.Statement.Start <= use.Start && use.End <= b.Statement.End:
				return false
			case use.Role == names.Prose:
				return use.Node.Is("comment") && commentUse.MatchString(before)
			case use.Role == names.Imported:
				return use.Node.Field == "name" &&
					use.Node.Within("export_statement", "import_statement").Child("source") == nil
			}
			return use.Role == names.Variable || use.Shorthand || use.LookedUp || use.Node.Within("ERROR") != nil
		}
		if slices.ContainsFunc(file.Uses(b.Local), isUse) {
			continue
		}
		idle := tidy.Idle{Binding: b, Needless: b.TypeOnly}
		first, last := file.Text.Position(b.Statement.Start).Line, file.Text.Position(b.Statement.End).Line
		switch {
		case exempt.MatchString(file.Text.Lines(first-1, last)):
			idle.Keep = "a comment says so"
		case hasJSX && slices.Contains(factories, b.Local):
			idle.Keep = "JSX may compile to calls of it"
		case asset.MatchString(b.Module):
			idle.Keep = "it may be there for what loading it does"
		case (b.Name == "" || b.Name == defaultExport) && acting.MatchString(b.Module):
			idle.KeepForeign = "it may be there for what loading it does"
		}
		all = append(all, idle)
	}
	return all
}

var (
	asset  = lazy.MustCompile(`\.(css|scss|sass|less|styl)$`)
	acting = lazy.MustCompile(
		`polyfill|shim|register|/auto$|/config$|^(core-js|reflect-metadata|zone\.js|should|colors)\b`)
)

// These are the codes of "cannot find name", with its variants.
var undefinedCodes = strings.Fields("2304 2552 2503 2686 2662 2663 2833 18004")

// globals are those of Node and of test runners, which the server knows only with their types installed.
var globals = strings.Fields(`require module exports process Buffer global __dirname __filename arguments setImmediate
	describe it test expect jest before after beforeEach afterEach beforeAll afterAll`)

// Missing implements tidy.Imports. The server does not check plain JavaScript, so there the parser speaks.
func (Imports) Missing(file tidy.Importer) []tidy.Missing {
	member := func(n *syntax.Node) *syntax.Node {
		if n.Field != "object" {
			return nil
		}
		return n.Up().Child("property")
	}
	found := file.Undefined(undefinedCodes, member)
	if syntax.LanguageOf(file.Path) != "javascript" || len(found) > 0 {
		return found
	}
	file.Findings = nil
	for _, name := range file.Free {
		for _, use := range file.Uses(name) {
			isTag := use.Node.Up().Is("jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element") &&
				name == strings.ToLower(name)
			if (use.Role == names.Variable || use.Shorthand) && !isTag && !slices.Contains(globals, name) {
				file.Findings = append(file.Findings,
					model.Diagnostic{Location: use.Location(), Severity: model.Error, Code: undefinedCodes[0]})
			}
		}
	}
	found = file.Undefined(undefinedCodes, member)
	for i := range found {
		found[i].Tentative = true
	}
	return found
}

// Takes implements tidy.Imports: a module offers only what it exports, and an export is a use.
func (Imports) Takes(*names.File, string, string) bool { return false }

// Acts implements tidy.Imports.
func (Imports) Acts(module *names.File, _ bool) bool {
	return slices.ContainsFunc(module.Tree.All(), acts)
}

var plainExport = lazy.MustCompile(`^(module\.exports|exports\.)`)

func acts(statement *syntax.Node) bool {
	switch inner := names.Nth(names.Parts(statement), 0); statement.Type {
	case "import_statement":
		return inner.Is("string")
	case "expression_statement":
		return !inner.Is("string") && (!inner.Is("assignment_expression") || !plainExport.MatchString(inner.Text()))
	case "if_statement":
		return !strings.Contains(statement.Child("condition").Text(), "require.main")
	case "for_statement", "for_in_statement", "while_statement", "try_statement", "ambient_declaration":
		return true
	}
	return len(statement.All("decorator")) > 0 || len(statement.Child("declaration").All("decorator")) > 0
}

// Remove implements tidy.Imports.
func (Imports) Remove(file *names.File, b tidy.Binding) []model.TextEdit {
	for n := b.Node; n.Up().Is("named_imports", "import_clause", "object_pattern"); n = n.Up() {
		if len(names.Parts(n.Up())) > 1 {
			return tidy.RemoveItem(file, n)
		}
	}
	return tidy.RemoveCode(file, b.Statement.Start, b.Statement.End)
}
