package syntax

import (
	"slices"
	"strings"

	"codeintel/internal/facts"
)

// define adds the definition at n and opens its scope.
func (e *extractor) define(n nodeID, kind facts.Kind, c captures) {
	name, owner := e.declaredName(c[nameSlot])
	if name == 0 || e.marked(name, markBinder) {
		return
	}
	if from := e.notes[n].from; from != facts.TopLevel && e.defs[from].function == n {
		e.openAnonymous(n, true) // a function literal that has a name of its own as well
		return
	}
	if c[ownerSlot] != 0 {
		owner = c[ownerSlot]
	}
	outer := e.notes[n].scope
	// Outside a class, only the object that a variable or an alias names has fields.
	where := e.scopes[outer].kind
	hasFields := where == classScope || where == fileScope && e.marked(e.nodes[n].parent, markOpen)
	if kind == facts.Field && !hasFields {
		return
	}
	isMember := owner != 0 || kind == facts.Method || kind == facts.Field
	lexical := !isMember && kind != facts.Test && kind != facts.Extension
	id := e.addDefinition(n, name, kind, outer)
	d := &e.file.Defs[id]
	if owner != 0 {
		owner = e.nameNode(owner)
		d.Owner = e.text(owner)
		e.nameID(d.Owner)
		if kind == facts.Function {
			d.Kind = facts.Method
		}
	}
	if kind == facts.Extension || name == c[valueSlot] {
		e.notes[name].marks &^= markBinder
	}
	e.defs[id].function, e.defs[id].declared = c[functionSlot], c[typeSlot]
	if value := c[valueSlot]; value != 0 {
		e.defs[id].values = append(e.defs[id].values, func() facts.ExprID { return e.value(value) })
	}
	if lexical {
		e.addBinding(outer, d.Name, &binding{def: id, name: name})
	}
	e.notes[n].from = id
	switch {
	case kind == facts.Module && !e.mixins:
		e.open(n, fileScope, id)
	case kind.IsType() || kind == facts.Extension || kind == facts.Module:
		e.open(n, classScope, id)
	case kind == facts.Test:
		e.open(n, blockScope, facts.TopLevel)
	case !kind.IsValue() && c[functionSlot] == 0:
		e.open(n, functionScope, id)
	}
}

func (e *extractor) addDefinition(n, name nodeID, kind facts.Kind, in int32) facts.DefID {
	d := facts.Def{Name: e.literal(name), Kind: kind, Parent: e.notes[n].from, NameAt: e.nodes[name].start}
	// A second name in one declaration is a sibling of the first.
	if d.Parent != facts.TopLevel && e.defs[d.Parent].node == n {
		d.Parent = e.file.Defs[d.Parent].Parent
	}
	switch where := e.scopes[in].kind; {
	case where == classScope && kind == facts.Function:
		d.Kind = facts.Method
	case where == classScope && kind == facts.Variable:
		d.Kind = facts.Field
	case where != classScope && where != fileScope:
		d.Flags |= facts.Local
	}
	if kind != facts.Test {
		e.nameID(d.Name)
	}
	outer, marks := n, e.notes[n].marks
	for at := n; at > 0 && e.marked(e.nodes[at].parent, markWrapper); at = e.nodes[at].parent {
		parent := e.nodes[at].parent
		marks |= e.notes[parent].marks
		if outer == at && !e.hasTwin(at) {
			outer = parent
		}
	}
	for m, flag := range [...]facts.Flags{facts.Exported, facts.Getter, facts.Bodiless, facts.Tested, facts.Automatic} {
		if marks&(markExported<<m) != 0 {
			d.Flags |= flag
		}
	}
	d.Start = e.withLeading(e.nodes[outer].start)
	d.End = max(d.NameAt, uint32(len(strings.TrimRight(e.source[:e.nodes[outer].end], " \t\r\n"))))
	d.Line, d.NameLine, d.EndLine = e.line(d.Start), e.line(d.NameAt), e.line(d.End)
	e.notes[name].marks |= markBinder
	for at := outer + 1; at < n; at++ { // its decorators
		if e.notes[at].from == d.Parent {
			e.notes[at].from = facts.DefID(len(e.defs))
		}
	}
	e.file.Defs, e.defs = append(e.file.Defs, d), append(e.defs, declaration{node: n})
	return facts.DefID(len(e.defs) - 1)
}

// hasTwin reports whether n has a sibling of its own kind.
func (e *extractor) hasTwin(n nodeID) bool {
	for sibling := range e.operands(e.nodes[n].parent) {
		if sibling != n && e.nodes[sibling].symbol == e.nodes[n].symbol {
			return true
		}
	}
	return false
}

// withLeading moves start back over the comments and attributes that stand on
// their own lines directly above it.
func (e *extractor) withLeading(start uint32) uint32 {
	for _, n := range slices.Backward(e.leading) {
		it := e.nodes[n]
		if it.end > start {
			continue
		}
		between := e.source[it.end-min(it.end, 1) : start]
		before := e.source[e.lineStarts[e.line(it.start)-1]:it.start]
		if len(between) > 200 || len(before) > 200 || strings.TrimSpace(e.source[it.end:start]) != "" ||
			strings.Count(between, "\n") > 1 || strings.Trim(before, " \t\ufeff") != "" {
			break
		}
		start = it.start
	}
	return start
}

// typeDefinitions gives each definition its declared type, or else that of its values.
func (e *extractor) typeDefinitions() {
	for id, d := range e.defs {
		result := nothing
		if d.declared != 0 {
			result = e.typed(d.declared)
		} else {
			for _, value := range d.values {
				result = e.either(result, value())
			}
		}
		e.file.Defs[id].Type = max(result, 0)
	}
}
