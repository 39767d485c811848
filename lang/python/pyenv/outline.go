package pyenv

import (
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/model"
)

// outline says where in a file's statements a finding lies. It reads them on first need.
type outline struct {
	File
	all []statement
}

func (o *outline) statements() []statement {
	if o.all == nil {
		o.all = slices.Collect(statements(o.Text.String()))
	}
	return o.all
}

// place is a finding's statement and the blocks around it.
type place struct {
	statement
	blocks []statement // their first lines, innermost first
	// before is the statement's source up to the finding, and marked the finding's own.
	before, marked string
}

// placeOf is the zero place for a finding that is not in the text.
func (o *outline) placeOf(d model.Diagnostic) place {
	start, err := o.Text.Offset(d.Start())
	end, endErr := o.Text.Offset(d.End())
	if err != nil || endErr != nil || end < start {
		return place{}
	}
	all := o.statements()
	at := slices.IndexFunc(all, func(s statement) bool { return s.start <= int(start) && int(start) < s.end })
	if at < 0 {
		return place{}
	}
	p := place{statement: all[at], before: o.Text.Slice(model.Offset(all[at].start), start), marked: o.Text.Slice(start, end)}
	for indent := p.indent; at >= 0; at-- {
		if all[at].indent < indent {
			p.blocks, indent = append(p.blocks, all[at]), all[at].indent
		}
	}
	return p
}

// class is the name of the innermost class around a place, and its first line.
func (p place) class() (name string, header statement) {
	for _, block := range p.blocks {
		if match := classLine.FindStringSubmatch(block.code); match != nil {
			return match[1], block
		}
	}
	return "", statement{}
}

var calleeName = regexp.MustCompile(`[\w.]+$`)

// callee is the name of the innermost call around a place, as written.
func (p place) callee() string {
	var open []int
	for i := 0; i < len(p.before); i++ {
		switch c := p.before[i]; {
		case c == '"' || c == '\'':
			i = stringEnd(p.before, i) - 1
		case c == '#':
			i += max(0, strings.IndexByte(p.before[i:], '\n'))
		case bracket(c) > 0:
			open = append(open, i)
		case bracket(c) < 0 && len(open) > 0:
			open = open[:len(open)-1]
		}
	}
	if len(open) == 0 {
		return ""
	}
	return calleeName.FindString(p.before[:open[len(open)-1]])
}

// body lists the statements directly under a block's first line, and the one that follows the block.
func (o *outline) body(header statement) (body []statement, after statement) {
	all := o.statements()
	for _, s := range all[slices.Index(all, header)+1:] {
		if s.indent <= header.indent {
			return body, s
		}
		if len(body) == 0 || s.indent == body[0].indent {
			body = append(body, s)
		}
	}
	return body, statement{}
}

var catchesImport = regexp.MustCompile(`^except\b[^:]*\b(?:ImportError|ModuleNotFoundError)\b`)

// importGuard finds the start of the try block that lets a finding's import fail.
func (o *outline) importGuard(d model.Diagnostic) (start int, found bool) {
	p := o.placeOf(d)
	if len(p.blocks) == 0 || p.blocks[0].code != "try:" {
		return 0, false
	}
	_, handler := o.body(p.blocks[0])
	return p.blocks[0].start, catchesImport.MatchString(handler.code)
}

// imports reports whether the file has `import module`.
func (o *outline) imports(module string) bool {
	return slices.ContainsFunc(o.statements(), func(s statement) bool {
		list, isImport := strings.CutPrefix(s.code, "import ")
		return isImport && slices.ContainsFunc(arguments(list+")"), func(item string) bool { return strings.Fields(item)[0] == module })
	})
}

// importedFrom is the module of the `from … import` that holds a finding, or "".
func (o *outline) importedFrom(d model.Diagnostic) string {
	if match := fromImport.FindStringSubmatch(o.placeOf(d).code); match != nil {
		return match[1]
	}
	return ""
}
