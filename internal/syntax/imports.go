package syntax

import (
	"cmp"
	"strings"

	"codeintel/internal/facts"
)

// A prefix is the start of every import path inside a node.
type prefix struct {
	node nodeID
	path string
}

var separators = strings.NewReplacer("::", ".", `\`, ".", " ", "", "\n", "", "\r", "", "\t", "")

// dotted spells a qualified name with dots, whatever its language uses.
func dotted(path string) string { return strings.Trim(separators.Replace(path), ".") }

func (e *extractor) declareImport(variant string, n nodeID, c captures) {
	if e.marked(c[subjectSlot], markBinder) {
		return
	}
	e.notes[c[subjectSlot]].marks |= markBinder
	imported := facts.Import{
		Line:  e.line(e.nodes[c[subjectSlot]].start),
		Local: e.scopes[e.notes[n].scope].kind != fileScope,
	}
	fields := map[slot]*string{moduleSlot: &imported.Module, nameSlot: &imported.Name, aliasSlot: &imported.Alias}
	for s, field := range fields {
		if c[s] != 0 {
			*field = e.literal(c[s])
			e.notes[c[s]].marks |= markIgnored
		}
	}
	if c[pathSlot] != 0 {
		e.notes[c[pathSlot]].marks |= markIgnored
		imported.Module = e.qualified(c[pathSlot])
	}
	bound := imported.Name
	switch variant {
	case "prefix":
		e.prefixes = append(e.prefixes, prefix{n, imported.Module})
		return
	case "default":
		imported.Name = "default"
	case "all":
		imported.Name, imported.Module = facts.Wildcard, strings.TrimSuffix(imported.Module, ".*")
	case "head":
		e.addImport(imported)
		imported.Module, _, _ = strings.Cut(imported.Module, ".")
		bound = imported.Module
	case "last":
		bound = imported.Module
		if e.importNoise != nil {
			bound = e.importNoise.ReplaceAllString(bound, "")
		}
		bound = bound[strings.LastIndexAny(bound, "/-")+1:]
	case "path":
		path := strings.TrimSuffix(imported.Module, ".self")
		dot := strings.LastIndexByte(path, '.')
		bound, imported.Module = path[dot+1:], path
		if dot >= 0 {
			imported.Module, imported.Name = path[:dot], bound
		}
	}
	if imported.Alias == "" {
		imported.Alias = bound
	}
	id := e.addImport(imported)
	if imported.Alias != "" {
		e.addBinding(e.notes[n].scope, imported.Alias, &binding{def: facts.TopLevel, alias: true, result: id})
	}
}

// qualified is the dotted path at n, after that of the group it stands in.
func (e *extractor) qualified(n nodeID) string {
	for i := len(e.prefixes) - 1; i >= 0; i-- {
		if p := e.prefixes[i]; e.contains(p.node, n) {
			return dotted(p.path + "." + e.text(n))
		}
	}
	return dotted(e.text(n))
}

func (e *extractor) addImport(imported facts.Import) facts.ExprID {
	key := imported
	key.Line = 0
	index, ok := e.imports[key]
	if !ok {
		index = int32(len(e.file.Imports))
		e.imports[key], e.file.Imports = index, append(e.file.Imports, imported)
		for _, name := range []string{imported.Name, imported.Alias} {
			if name != "" && name != facts.Wildcard {
				e.nameID(name)
			}
		}
	}
	return e.expr(facts.Imported, 0, index)
}

var exportNames = map[string]string{"default": "default", "module": facts.WholeModule, "all": facts.Wildcard}

func (e *extractor) declareExport(variant string, n nodeID, c captures) {
	export := facts.Export{Name: exportNames[variant]}
	for _, s := range []slot{nameSlot, aliasSlot} {
		if c[s] != 0 {
			export.Name = e.literal(c[s])
			e.nameID(export.Name)
		}
	}
	if c[aliasSlot] != 0 {
		e.notes[c[aliasSlot]].marks |= markIgnored
	}
	if c[moduleSlot] != 0 {
		imported := facts.Import{Module: e.literal(c[moduleSlot]), Line: e.line(e.nodes[c[subjectSlot]].start)}
		if c[nameSlot] != 0 {
			imported.Name = e.literal(c[nameSlot])
		}
		e.notes[n].marks |= markIgnored
		export.Value = e.addImport(imported)
		e.file.Exports = append(e.file.Exports, export)
		return
	}
	if c[nameSlot] == c[valueSlot] {
		e.notes[n].marks |= markIgnored
	}
	e.deferred = append(e.deferred, func() {
		value := c[valueSlot]
		from := e.notes[value].from
		isDefinition := from != facts.TopLevel &&
			(e.defs[from].node == value || e.defs[from].node == n || e.defs[from].function == value)
		if isDefinition {
			export.Value = e.expr(facts.Defined, 0, int32(from))
		} else {
			export.Value = e.value(value)
		}
		e.file.Exports = append(e.file.Exports, export)
	})
}

// declareHint records the text of n. Of a comment it records what the groups of commentImports match.
func (e *extractor) declareHint(kind facts.HintKind, n nodeID) {
	texts := []string{e.literal(n)}
	switch {
	case kind == facts.Entry || kind == facts.Global || kind == facts.Private:
		texts = []string{""}
	case e.nodes[n].extra && e.commentImports != nil:
		texts = nil
		for _, match := range e.commentImports.FindAllStringSubmatch(e.text(n), -1) {
			texts = append(texts, cmp.Or(match[1:]...))
		}
	}
	for _, text := range texts {
		hint := facts.Hint{Kind: kind, Text: text}
		if !e.hints[hint] {
			e.hints[hint] = true
			e.file.Hints = append(e.file.Hints, hint)
		}
	}
}
