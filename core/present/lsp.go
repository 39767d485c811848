package present

import (
	"path/filepath"
	"slices"

	"codeintel/internal/model"
	"codeintel/internal/root"
)

type object = map[string]any

// LSPStyle rewrites decoded JSON so that each location, diagnostic and symbol has
// the form that LSP gives it, counting from 0.
func LSPStyle(r root.Root, value any) any {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = LSPStyle(r, item)
		}
	case object:
		for key, item := range value {
			value[key] = LSPStyle(r, item)
		}
		if _, isPlace := value["end_column"]; isPlace {
			return lspObject(r, value)
		}
	}
	return value
}

func lspObject(r root.Root, ours object) object {
	path, _ := ours["path"].(string)
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.String(), path)
	}
	within := object{
		"start": lspPosition(ours["line"], ours["column"]),
		"end":   lspPosition(ours["end_line"], ours["end_column"]),
	}
	location := object{"uri": root.ToURI(path), "range": within}
	if container, nested := ours["within"]; nested && ours["extent"] != nil {
		ours["containerName"] = container
	}
	for _, key := range []string{"path", "line", "column", "end_line", "end_column", "text", "within"} {
		delete(ours, key)
	}
	if extent, isSymbol := ours["extent"].(object); isSymbol {
		start, _ := extent["start"].(object)
		end, _ := extent["end"].(object)
		kind, _ := ours["kind"].(string)
		delete(ours, "extent")
		ours["kind"], ours["location"], ours["selectionRange"] = slices.Index(model.SymbolKinds, kind)+1, location, within
		ours["range"] = object{
			"start": lspPosition(start["line"], start["column"]),
			"end":   lspPosition(end["line"], end["column"]),
		}
		return ours
	}
	if severity, isDiagnostic := ours["severity"].(string); isDiagnostic {
		ours["severity"] = model.Severity(severity).Rank() + 1
	}
	ours["uri"], ours["range"] = location["uri"], within
	return ours
}

func lspPosition(line, column any) object {
	l, _ := line.(float64)
	c, _ := column.(float64)
	return object{"line": int(l) - 1, "character": int(c) - 1}
}
