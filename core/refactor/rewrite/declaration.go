// Package rewrite works out edits that no server offers: those of a whole declaration,
// and of Python's imports when a module moves. It reads and writes no file.
package rewrite

import (
	"regexp"
	"slices"
	"strings"

	"codeintel/core/refactor/names"
	"codeintel/internal/model"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// Declaration is the whole text of one symbol.
type Declaration struct {
	file *names.File
	name string
	// Its comments begin at leading, its decorators or export keyword at start, and the rest at head.
	leading, start, head, end model.Offset
	statement, body           *syntax.Node // nil without a tree
}

var containers = []string{"module", "block", "program", "statement_block", "class_body", "interface_body", "object_type", "object", "enum_body"}

// Find gives a symbol the extent of its statement. Servers leave out keywords, values
// or decorators, so their extent counts only for a file without a tree.
func Find(file *names.File, symbol model.Symbol) (Declaration, error) {
	d := Declaration{file: file, name: symbol.Name}
	if file.Tree == nil {
		d.start, _ = file.Text.Offset(symbol.Extent.Start) // both come from this text
		d.end, _ = file.Text.Offset(symbol.Extent.End)
		d.leading, d.head = d.start, d.start
		return d, nil
	}
	at, err := file.Text.Offset(symbol.Start())
	if err != nil {
		return d, err
	}
	n := file.Tree.At(at)
	d.body = file.UseAt(n.Start, n.End).Declaration().Definition.Child("body")
	for d.head = n.Start; !n.Up().Is(containers...); n = n.Up() {
		shared := n.Up() == nil || n.Is("parameters", "formal_parameters", "pattern_list", "tuple_pattern", "object_pattern", "array_pattern") ||
			len(n.Up().All("variable_declarator")) > 1 || n.Child("right").Is("assignment") ||
			n.Up().Is("for_statement", "for_in_statement", "with_statement", "import_statement", "import_from_statement")
		if shared {
			return d, model.Problemf(model.Unsupported, "%s has no statement of its own on line %d; edit that line by hand", symbol.Name, symbol.Line)
		}
		if !n.Up().Is("decorated_definition", "export_statement") {
			d.head = n.Up().Start
		}
	}
	d.statement, d.start, d.end = n, n.Start, n.End
	d.extendOverSiblings()
	return d, nil
}

func (d *Declaration) extendOverSiblings() {
	siblings := d.statement.Up().Children
	if d.statement.Up().Is("block") && siblings[0] == d.statement { // a block's first comments lie outside it
		outer := d.statement.Up().Up().Children
		siblings = slices.Concat(outer[:slices.Index(outer, d.statement.Up())], siblings)
	}
	i := slices.Index(siblings, d.statement)
	if i+1 < len(siblings) && siblings[i+1].Is("';'", "','") {
		d.end = siblings[i+1].End
	}
	for i--; i >= 0 && siblings[i].Is("decorator"); i-- {
		d.start = siblings[i].Start
	}
	line := func(at model.Offset) int { return d.file.Text.Position(at).Line }
	for d.leading = d.start; i >= 0 && siblings[i].Is("comment"); i-- {
		comment := siblings[i]
		if _, alone := d.indentAt(comment.Start); !alone || line(comment.End) < line(d.leading)-1 || fileHeader.MatchString(comment.Text()) {
			break
		}
		d.leading = comment.Start
	}
}

var (
	fileHeader     = regexp.MustCompile(`^#!|^#.*coding[:=]|^///|@ts-(no)?check|(?i:copyright|spdx-)`)
	pythonComments = regexp.MustCompile(`^(\s*#.*)*\s*`)
	otherComments  = regexp.MustCompile(`^(\s*(//.*|/\*(?s:.*?)\*/))*\s*`)
	pythonHeader   = regexp.MustCompile(`^(@|(async\s+)?def\s|class\s|[)#]|$)`)
	scriptHeader   = regexp.MustCompile(`^(@|(export|function|async function|class|abstract|public|private|protected|static)\b)`)
	methodHeader   = regexp.MustCompile(`^((async|get|set|override)\s+)*\*?[\w$#]+\s*[(<].*([({,}]|\{\s*//.*)$`)
	statementStart = regexp.MustCompile(`^(return|if|for|while|throw|await|super|switch|try|yield)\b|^[\w$]+\(.*=>\s*\{$`)
)

// splitComments separates the comments that a snippet starts with from its code.
func (d Declaration) splitComments(snippet string) (comments, code string) {
	pattern := otherComments
	if d.isPython() {
		pattern = pythonComments
	}
	comments = pattern.FindString(snippet)
	return comments, snippet[len(comments):]
}

// indentAt is the white space that starts an offset's line; alone, if nothing else precedes the offset.
func (d Declaration) indentAt(at model.Offset) (indent string, alone bool) {
	before, _ := names.Use{File: d.file, Start: at, End: at}.Around()
	before = strings.TrimPrefix(before, text.BOM)
	rest := strings.TrimLeft(before, " \t")
	return before[:len(before)-len(rest)], rest == ""
}

// lineEnd is the end of the declaration's last line, if only a comment follows it there.
func (d Declaration) lineEnd() (end model.Offset, alone bool) {
	_, after := names.Use{File: d.file, Start: d.end, End: d.end}.Around()
	rest := strings.TrimSpace(after)
	if rest == "" || strings.HasPrefix(rest, "//") || d.isPython() && rest[0] == '#' {
		return d.end + model.Offset(len(after)), true
	}
	return d.end, false
}

func (d Declaration) isPython() bool { return names.LanguageOf(d.file.Path) == names.Python }

// Holds reports whether an offset lies within the declaration.
func (d Declaration) Holds(at model.Offset) bool { return d.leading <= at && at < d.end }

// Replace puts a snippet in the declaration's place. Comments, decorators and an export
// keyword stay unless the snippet brings its own. A snippet that is only statements
// replaces only the inside of a function or class.
func (d Declaration) Replace(snippet Snippet) model.TextEdit {
	comments, code := d.splitComments(snippet.Text)
	if d.body != nil && !d.declares(snippet, code) {
		return d.replaceInside(snippet, code)
	}
	start := d.head
	switch {
	case strings.TrimSpace(comments) != "":
		start = d.leading
	case strings.HasPrefix(code, "@") || strings.HasPrefix(code, "export "):
		start = d.start
	}
	indent, _ := d.indentAt(start)
	replacement := snippet.indented(indent)
	if kept := d.file.Text.Slice(d.start, d.head); start == d.leading && !strings.HasPrefix(code, "@") && !strings.HasPrefix(code, "export ") {
		above, rest := d.splitComments(replacement)
		replacement = above + kept + rest
	}
	if d.file.Text.Slice(d.end-1, d.end) == "," && !strings.HasSuffix(replacement, ",") {
		replacement += ","
	}
	return model.TextEdit{Start: start, End: d.end, NewText: replacement}
}

// declares tells a whole declaration from the statements of a body.
func (d Declaration) declares(snippet Snippet, code string) bool {
	name := regexp.QuoteMeta(d.name)
	if !d.isPython() {
		first, _, _ := strings.Cut(code, "\n")
		named := regexp.MustCompile(`^((const|let|var|readonly)\s+)?` + name + `\s*[=:?]`)
		return scriptHeader.MatchString(first) || named.MatchString(first) || methodHeader.MatchString(first) && !statementStart.MatchString(first)
	}
	named, onlyHeaders := regexp.MustCompile(`^((async\s+)?def|class)\s+`+name+`\b`), true
	for line := range strings.SplitSeq(snippet.indented(""), "\n") {
		if named.MatchString(line) {
			return true
		}
		onlyHeaders = onlyHeaders && (indentOf(line) != "" || pythonHeader.MatchString(line))
	}
	return onlyHeaders
}

func (d Declaration) replaceInside(snippet Snippet, code string) model.TextEdit {
	outer, _ := d.indentAt(d.start)
	tabs, width := Indentation(d.file.Text)
	inner := outer + strings.Repeat(" ", width)
	if tabs {
		inner = outer + "\t"
	}
	edit := model.TextEdit{Start: d.body.Start, End: d.body.End}
	switch {
	case d.isPython():
		colons := d.body.Up().All("':'")
		edit.Start, edit.NewText = colons[len(colons)-1].End, "\n"+inner+snippet.indented(inner)
	case strings.HasPrefix(code, "{") && strings.HasSuffix(strings.TrimSpace(code), "}"):
		edit.NewText = snippet.indented(outer)
	default:
		edit.NewText = "{\n" + inner + snippet.indented(inner) + "\n" + outer + "}"
	}
	return edit
}

// gap is the line breaks that set a snippet apart from the declaration.
func (d Declaration) gap(snippet Snippet) string {
	indent, _ := d.indentAt(d.start)
	switch {
	case d.statement != nil && d.body == nil && !strings.Contains(strings.TrimSpace(snippet.Text), "\n"):
		return "\n"
	case d.isPython() && indent == "":
		return "\n\n\n"
	}
	return "\n\n"
}

// InsertBefore adds a snippet above the declaration and its comments.
func (d Declaration) InsertBefore(snippet Snippet) model.TextEdit {
	indent, _ := d.indentAt(d.leading)
	return model.TextEdit{Start: d.leading, End: d.leading, NewText: snippet.indented(indent) + d.gap(snippet) + indent}
}

// InsertAfter adds a snippet below the declaration.
func (d Declaration) InsertAfter(snippet Snippet) model.TextEdit {
	indent, _ := d.indentAt(d.start)
	end, _ := d.lineEnd()
	return model.TextEdit{Start: end, End: end, NewText: d.gap(snippet) + indent + snippet.indented(indent)}
}

var (
	blankLinesAfter  = regexp.MustCompile(`^([ \t]*(\r\n|\r|\n))*`)
	blankLinesBefore = regexp.MustCompile(`(\r\n|\r|\n)(([ \t]*(\r\n|\r|\n))*)$`)
)

// Delete removes the declaration with its comments, and the narrower of the gaps around it.
func (d Declaration) Delete() model.TextEdit {
	content := d.file.Text.String()
	indent, startsLine := d.indentAt(d.leading)
	end, endsLine := d.lineEnd()
	block := d.statement.Up()
	if block.Is("block") && len(block.Children)-len(block.All("comment")) == 1 {
		return model.TextEdit{Start: d.leading, End: end, NewText: "pass"}
	}
	if !startsLine || !endsLine {
		return model.TextEdit{Start: d.leading, End: d.end}
	}
	start := d.leading - model.Offset(len(indent))
	below := blankLinesAfter.FindString(content[end:])
	ending := model.Offset(min(len(below), 1))
	if strings.HasPrefix(below, "\r\n") {
		ending = 2
	}
	above := blankLinesBefore.FindStringSubmatch(content[:start])
	rest := strings.TrimSpace(content[end:])
	if above != nil && (len(above[2]) < len(below)-int(ending) || rest == "" || rest[0] == '}') {
		return model.TextEdit{Start: start - model.Offset(len(above[2])), End: end + ending}
	}
	return model.TextEdit{Start: start, End: end + model.Offset(len(below))}
}
