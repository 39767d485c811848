package typescript

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/markup"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/lang"
)

// lostBlocks reports each block of a Vue component whose src names no file. The checker looks only for a typed script.
func lostBlocks(view *project.View, found lang.Findings) (lost []model.Diagnostic) {
	source := found.Text.String()
	if !strings.EqualFold(filepath.Ext(found.Path), ".vue") || !strings.Contains(source, "src") {
		return nil
	}
	file := lang.SourceFile{Path: found.Path, Text: found.Text}
	importer, state := plainScript{file: file}, lang.State{Exists: view.With(found.Overlay).Exists}
	for _, part := range markup.Read(source, markup.Directives).Parts {
		path := part.Path(source)
		isBlock := part.Element == "style" || part.Element == "template" || part.Element == "script"
		if !isBlock || !isRelativeSpecifier(path) || importer.locate(state, path) != "" {
			continue
		}
		message := fmt.Sprintf("there is no file %q for this <%s>", path, part.Element)
		d := file.Finding(model.Offset(part.Start), model.Offset(part.End), model.Error, "unresolved-import", message)
		isSame := func(known model.Diagnostic) bool {
			return known.Line == d.Line && strings.Contains(known.Message, path)
		}
		if !slices.ContainsFunc(found.Diagnostics, isSame) {
			lost = append(lost, d)
		}
	}
	return lost
}
