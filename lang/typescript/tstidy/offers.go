package tstidy

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
	"codeintel/internal/tidy"
)

// nodeModules holds, for those of Node's modules that are used whole, how their members start.
var nodeModules = map[string]*lazy.Regexp{
	"fs":     lazy.MustCompile(`^(\w+Sync|readFile|writeFile|promises|create\w+Stream)\b`),
	"path":   lazy.MustCompile(`^(resolve|dirname|basename|extname|relative|sep|join\(\s*[^'"\s)])`),
	"os":     lazy.MustCompile(`^(homedir|tmpdir|platform|cpus|EOL|hostname)\b`),
	"assert": lazy.MustCompile(`^(ok|\w*[eE]qual|throws|rejects|match)\b`),
}

// Known implements tidy.Imports.
func (Imports) Known(file tidy.Importer, missing tidy.Missing) []tidy.Offer {
	members := nodeModules[missing.Name]
	if members == nil || len(missing.Members) == 0 || !members.MatchString(file.Text.String()[missing.Members[0]:]) {
		return nil
	}
	return []tidy.Offer{{Import: tidy.Import{Module: "node:" + missing.Name, Local: missing.Name}}}
}

// Offers implements tidy.Imports.
func (t Imports) Offers(file tidy.Importer, other *names.File, name string) (offers []tidy.Offer) {
	for _, b := range t.Bindings(other) {
		if b.Local != name {
			continue
		}
		if strings.HasPrefix(b.Module, ".") {
			b.Module = relative(file.Path, filepath.Join(filepath.Dir(other.Path), b.Module))
		}
		if b.Name == "" && required(b.Statement) != nil && !t.usesRequire(file.File) {
			b.Name = defaultExport
		}
		offers = append(offers, tidy.Offer{Import: b.Import})
	}
	for _, use := range other.Uses(name) {
		if exported := exportedAs(use); exported != "" {
			i := tidy.Import{Module: t.specifier(file, other.Path), Name: exported, Local: name}
			return append(offers, tidy.Offer{Import: i})
		}
	}
	return offers
}

// exportedAs is the name under which an occurrence offers its own name's value, or "".
func exportedAs(use names.Use) string {
	n := use.Node
	holder := n.Up()
	if holder.Is("variable_declarator") {
		holder = holder.Up()
	}
	assigned := n.Within("assignment_expression").Child("left").Text()
	switch {
	case !use.Role.IsCode():
	case n.Field == "name" && holder.Field == "declaration" && holder.Up().Up().Is("program"):
		if has(holder.Up(), defaultExport) {
			return defaultExport
		}
		return n.Text()
	case n.Field == "value" && holder.Is("export_statement"), n.Field == "right" && assigned == "module.exports":
		return defaultExport
	case holder.Is("export_specifier") && (n.Field == "alias" || holder.Child("alias") == nil),
		n.Field == "property" && holder.Field == "left" && plainExport.MatchString(assigned),
		use.Role == names.Key && assigned == "module.exports" && n.Within("object").Field == "right":
		return n.Text()
	}
	return ""
}

func relative(from, to string) string {
	path := tidy.Relative(from, to)
	if !strings.HasPrefix(path, "../") && path != "." && path != ".." {
		return "./" + path
	}
	return path
}

// specifier names a file as the importer names its others. Node's own modules need the extension.
func (t Imports) specifier(file tidy.Importer, path string) string {
	extension := filepath.Ext(path)
	spelt := syntax.LanguageOf(file.Path) == "javascript" && !t.usesRequire(file.File) ||
		slices.Contains([]string{".mjs", ".cjs", ".mts", ".cts"}, extension)
	for _, b := range t.Bindings(file.File) {
		if strings.HasPrefix(b.Module, ".") && !asset.MatchString(b.Module) {
			spelt = syntax.LanguageOf(b.Module) != ""
		}
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(path, extension), ".d")
	if spelt {
		return relative(file.Path, stem+strings.NewReplacer("tsx", "js", "ts", "js").Replace(extension))
	}
	return relative(file.Path, strings.TrimSuffix(stem, "/index"))
}

func (t Imports) usesRequire(file *names.File) bool {
	isScript := syntax.LanguageOf(file.Path) == "javascript" &&
		len(file.Tree.All("import_statement", "export_statement")) == 0
	return isScript && (filepath.Ext(file.Path) == ".cjs" || commonJS.MatchString(file.Text.String()))
}

var commonJS = lazy.MustCompile(`\brequire\(|\bmodule\.exports\b|(?m)^exports\.`)

// Spell implements tidy.Imports.
func (Imports) Spell(i tidy.Import) string { return spell(i, `"`, false) }

func spell(i tidy.Import, quote string, requires bool) string {
	source, target := quote+i.Module+quote, "{ "+item(i, requires)+" }"
	switch {
	case i.Name == defaultExport, i.Name == "" && requires:
		target = i.Local
	case i.Name == "":
		target = "* as " + i.Local
	}
	switch {
	case requires:
		return "const " + target + " = require(" + source + ")"
	case i.TypeOnly:
		target = "type " + target
	}
	return "import " + target + " from " + source
}

func item(i tidy.Import, requires bool) string {
	switch {
	case i.Name == i.Local:
		return i.Name
	case requires:
		return i.Name + ": " + i.Local
	}
	return i.Name + " as " + i.Local
}

// directive is a comment about the whole file.
var directive = lazy.MustCompile(
	`^///|@(ts-(no)?check|flow|jsx|file|module|(jest|vitest)-environment)|eslint-(disable|env)\b[^-]`)

// Add implements tidy.Imports.
func (t Imports) Add(file tidy.Importer, i tidy.Import) []model.TextEdit {
	requires := t.usesRequire(file.File)
	for _, b := range t.Bindings(file.File) {
		inList := b.Node.Up().Is("named_imports", "object_pattern") && len(b.Node.Up().All("rest_pattern")) == 0
		isNamed := i.Name != "" && i.Name != defaultExport
		if inList && isNamed && b.Module == i.Module && has(b.Statement, "type") == i.TypeOnly {
			return tidy.AddItem(file.File, names.Parts(b.Node.Up()), item(i, requires))
		}
	}
	var heading, previous, first *syntax.Node
	for _, n := range names.Parts(file.Tree) {
		switch {
		case first != nil:
		case n.Is("import_statement"), requires && required(n) != nil:
			previous = n
		case n.Is("hash_bang_line"), n.Is("expression_statement") && n.Children[0].Is("string"):
			heading = n
		default:
			first = n
		}
	}
	line := spell(i, quoteOf(file.Tree), requires) + semicolonOf(file.Tree)
	switch {
	case previous != nil:
		return tidy.InsertAfter(file.File, previous, line)
	case heading != nil:
		return tidy.InsertAfter(file.File, heading, "\n"+line)
	}
	before := file.Tree.Children[:slices.Index(file.Tree.Children, first)]
	return tidy.Insert(file.CommentsAbove(first.Start, before, directive), line+"\n\n")
}

func quoteOf(tree *syntax.Node) string {
	first := names.First(tree, func(n *syntax.Node) bool { return n.Is("string") && !n.Up().Is("jsx_attribute") })
	return (first.Text() + `"`)[:1]
}

func semicolonOf(tree *syntax.Node) string {
	first := names.First(tree, func(n *syntax.Node) bool {
		return n.Is("import_statement", "expression_statement", "lexical_declaration", "return_statement")
	})
	if first != nil && !strings.HasSuffix(first.Text(), ";") {
		return ""
	}
	return ";"
}
