// Package names says what the spelling of a file alone tells about a name: where it
// occurs, in which role, and what kind of thing a declaration declares. It asks no
// server and reads no file.
package names

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"codeintel/internal/model"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// Language is a language whose rules of naming are known here.
type Language int

// The languages. Script is TypeScript and JavaScript.
const (
	Other Language = iota
	Python
	Script
)

// LanguageOf goes by a file's extension.
func LanguageOf(path string) Language {
	switch {
	case syntax.LanguageOf(path) == "python":
		return Python
	case syntax.HasTree(path):
		return Script
	}
	return Other
}

// File is one revision of a file. Without a Tree it is read as plain text.
type File struct {
	Path string
	Text *text.Text
	Tree *syntax.Node
	// Lossy: the file is too large or not UTF-8, so it can be searched but not edited.
	Lossy bool
}

// Role is the part that a name plays where it occurs.
type Role int

// The roles. Those up to Imported are code, which a server can be asked about.
const (
	Variable  Role = iota // by itself
	Access                // after a dot, or the key of a pattern that takes an object apart
	Declared              // declares a member of a class, interface or enum
	Key                   // a key of an object literal
	Keyword               // names an argument or a JSX attribute
	Imported              // in an import or export list
	Quoted                // a whole string
	InString              // a word of a longer string
	Example               // in a doctest
	Prose                 // in a comment, docstring or document
	PlainText             // in any other file: settings, templates, data, other languages
)

// IsCode reports whether a server can say what a name in this role means.
func (r Role) IsCode() bool { return r <= Imported }

// Use is one occurrence of a name.
type Use struct {
	File       *File
	Start, End model.Offset
	Role       Role
	Node       *syntax.Node // nil in plain text
}

// Location describes the use, with an absolute path.
func (u Use) Location() model.Location { return u.File.Text.Location(u.File.Path, u.Start, u.End) }

// Around returns the rest of the use's line, before it and after it.
func (u Use) Around() (before, after string) {
	content := u.File.Text.String()
	before, after = content[:u.Start], content[u.End:]
	if end := strings.IndexAny(after, "\r\n"); end >= 0 {
		after = after[:end]
	}
	return before[strings.LastIndexAny(before, "\r\n")+1:], after
}

// IsShorthand reports whether the use is both a key and a variable, as in { name }.
func (u Use) IsShorthand() bool {
	return u.Node.Is("shorthand_property_identifier", "shorthand_property_identifier_pattern")
}

func isNamePart(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mn, unicode.Mc, unicode.Nl, unicode.Pc)
}

// Words finds name in content wherever it is not part of a longer word.
func Words(content, name string) []model.Offset {
	var found []model.Offset
	for at := 0; name != ""; at += len(name) {
		next := strings.Index(content[at:], name)
		if next < 0 {
			break
		}
		at += next
		before, _ := utf8.DecodeLastRuneInString(content[:at])
		after, _ := utf8.DecodeRuneInString(content[at+len(name):])
		escaped := at >= 2 && content[at-2] == '\\' && strings.ContainsRune("nrt", before)
		if (!isNamePart(before) || escaped) && !isNamePart(after) {
			found = append(found, model.Offset(at))
		}
	}
	return found
}

// Uses lists the occurrences of a name.
func (f *File) Uses(name string) []Use {
	var uses []Use
	for _, start := range Words(f.Text.String(), name) {
		use := f.UseAt(start, start+model.Offset(len(name)))
		// $name and #name are other names.
		if !use.Role.IsCode() || use.Node.Text() == name || len(use.Node.Children) > 0 {
			uses = append(uses, use)
		}
	}
	return uses
}

var documentExtensions = []string{".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc"}

// UseAt describes the name between two offsets.
func (f *File) UseAt(start, end model.Offset) Use {
	use := Use{File: f, Start: start, End: end, Role: PlainText}
	switch {
	case f.Tree != nil && LanguageOf(f.Path) == Python:
		use.Node = f.Tree.At(start)
		use.Role = pythonRole(use)
	case f.Tree != nil:
		use.Node = f.Tree.At(start)
		use.Role = scriptRole(use)
	case slices.Contains(documentExtensions, strings.ToLower(filepath.Ext(f.Path))):
		use.Role = Prose
	}
	if use.Role == Variable && use.Node.Within("ERROR") != nil {
		use.Role = Access // the grammar has lost its way, and this role rules out the least
	}
	if use.Role == Prose {
		before, _ := use.Around()
		if before = strings.TrimSpace(before); strings.HasPrefix(before, ">>>") || strings.HasPrefix(before, "... ") {
			use.Role = Example
		}
	}
	return use
}

// stringRole tells a string that is only the name from one that holds more.
func stringRole(use Use, literal *syntax.Node) Role {
	content := use.File.Text.String()
	prefix := strings.TrimLeft(content[literal.Start:use.Start], "rRbBuUfF")
	if strings.Trim(prefix+content[use.End:literal.End], "\"'`") == "" {
		return Quoted
	}
	return InString
}

// Kind is how far a declared name reaches.
type Kind int

// The kinds, narrowest first.
const (
	Local     Kind = iota // only the code around it can name it
	Parameter             // a local that Python callers can name too
	Global                // other files can import it
	Member                // reached through an object
)

// Declaration is what a declaring use declares.
type Declaration struct {
	Use
	Kind Kind
	// Scope holds all the uses of a Local or, callers apart, a Parameter.
	Scope *syntax.Node
	// Definition is the function or class that the name names, if it names one.
	Definition *syntax.Node
	// Owner is the class of a Member or the function of a Parameter.
	Owner *syntax.Node
}

// Declaration reads the use as the place where its name is declared.
func (u Use) Declaration() Declaration {
	if LanguageOf(u.File.Path) == Python {
		return pythonDeclaration(u)
	}
	return scriptDeclaration(u)
}

// IsClass reports whether the declaration is of a class.
func (d Declaration) IsClass() bool { return d.Definition.Is(classTypes...) }

// IsData reports whether the declaration is of a value, and not of code.
func (d Declaration) IsData() bool { return d.Definition == nil }

// Decorators lists the decorators of a function, class or field.
func Decorators(definition *syntax.Node) []*syntax.Node {
	all := definition.All("decorator")
	if parent := definition.Up(); parent.Is("decorated_definition", "export_statement") {
		all = append(all, parent.All("decorator")...)
	} else if parent.Is("class_body") { // TypeScript puts a method's decorators before it
		for i := slices.Index(parent.Children, definition) - 1; i >= 0 && parent.Children[i].Is("decorator"); i-- {
			all = append(all, parent.Children[i])
		}
	}
	return all
}

// LastName is the final name of an expression such as a.b.c, a.b[T] or @a.b(x).
func LastName(expression *syntax.Node) *syntax.Node {
	for expression != nil && len(expression.Children) > 0 {
		var next *syntax.Node
		for _, field := range []string{"attribute", "property", "function", "constructor", "value", "name"} {
			if next = expression.Child(field); next != nil {
				break
			}
		}
		if next == nil && expression.Is("decorator") {
			next = expression.Children[min(1, len(expression.Children)-1)]
		}
		expression = next
	}
	return expression
}

// Call is the call that calls the use, or that has it as a direct argument or keyword.
func (u Use) Call() *syntax.Node {
	n := u.Node
	if !u.Role.IsCode() {
		n = n.Within("string", "template_string")
	}
	if n.Up().Is("attribute", "member_expression") && n.Field != "object" || n.Up().Is("keyword_argument") {
		n = n.Up()
	}
	if n.Up().Is("argument_list", "arguments") {
		n = n.Up()
	}
	if n.Up().Is("call", "call_expression", "new_expression") {
		return n.Up()
	}
	return nil
}
