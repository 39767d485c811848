package navigate

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/session"
	"codeintel/index"
	"codeintel/index/graph"
	"codeintel/index/search"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/text"
)

// moduleSubject is the start of a module's file, under the module's name.
func moduleSubject(w *session.Workspace, path string) (analysis.Subject, error) {
	content, err := w.View.Text(path)
	if err != nil {
		return analysis.Subject{}, err
	}
	start, err := content.Offset(model.Position{Line: 1, Column: 1})
	return analysis.Subject{
		Location: content.Location(path, start, start), Name: project.ModuleName(path), Kind: "module", Source: content,
	}, err
}

// ModuleDefinition is the file of a module.
func ModuleDefinition(w *session.Workspace, path string, page Page) (Places, error) {
	module, err := moduleSubject(w, path)
	found := model.Found[model.Location]{Items: []model.Location{module.Location}}
	return Places{newList("definition", &module, found, page)}, err
}

// ModuleSource is the text of a module's file.
func ModuleSource(w *session.Workspace, path string, page Page) (Body, error) {
	module, err := moduleSubject(w, path)
	if err != nil {
		return Body{}, err
	}
	last := module.Source.LineCount()
	if last > 1 && module.Source.Line(last) == "" {
		last--
	}
	symbol := model.Symbol{Name: module.Name, Kind: module.Kind, Location: module.Location}
	symbol.Extent = model.Extent{Start: module.Start(), End: model.Position{Line: last + 1, Column: 1}}
	return pageOfBody(w, symbol, module.Source, 1, last, page, nil)
}

// Importers finds the lines that import a module. Files that may use it in another way are gaps.
func Importers(ctx context.Context, w *session.Workspace, path string, page Page) (Places, error) {
	module, err := moduleSubject(w, path)
	if err != nil {
		return Places{}, err
	}
	snapshot, err := w.Analysis.Snapshot(ctx, index.Auto)
	if err != nil {
		return Places{}, err
	}
	name := w.Root.Rel(path)
	if _, indexed := snapshot.Sources()[name]; !indexed {
		return Places{}, model.Problemf(model.Unsupported,
			"the graph lacks %s, so its importers are not known; name a symbol in it, or use a text search", name)
	}
	var lines []graph.Importer
	var others []string
	err = w.Analysis.ReadGraph(ctx, snapshot, func(g *graph.View) { lines, others = g.Importers(name) })
	if err != nil {
		return Places{}, err
	}
	found := importLines(w, snapshot, module.Name, lines)
	if len(others) > 0 {
		found.Gaps.Add(model.GapAt(model.GapDependants, others,
			"may use the module with no import that can be followed; ask for references of its symbols"))
	}
	untraced, err := w.Analysis.Untraced(ctx, snapshot, []string{path}, []string{module.Name})
	if err != nil {
		return Places{}, err
	}
	found.Gaps.Add(untraced...)
	mentions, err := mentionsOf(ctx, w, module, found.Items)
	found.Gaps.Add(mentions...)
	return places(ctx, w, "import", module, found, page), err
}

// importLines places each import at the module's name, if its first line has that.
func importLines(
	w *session.Workspace, snapshot *index.Snapshot, name string, lines []graph.Importer,
) (found model.Found[model.Location]) {
	for _, line := range lines {
		path := filepath.Join(w.Root.String(), line.Path)
		content, err := w.View.Text(path)
		if err != nil || content.Digest() != snapshot.Sources()[line.Path] {
			found.Gaps.Add(model.GapAt(model.GapChanged, []string{line.Path},
				"imports the module, but cannot be read as it was indexed; ask again, or read there"))
			continue
		}
		start, _ := content.Offset(model.Position{Line: int(line.Line), Column: 1}) // it is of this text
		end := start
		if at := text.IndexWord(content.Line(int(line.Line)), name); at >= 0 {
			start += model.Offset(at)
			end = start + model.Offset(len(name))
		}
		found.Items = append(found.Items, content.Location(path, start, end))
	}
	return found
}

// mentionsOf names the other code and settings that spell the module's path, as those that load it by name do.
func mentionsOf(
	ctx context.Context, w *session.Workspace, module analysis.Subject, imports []model.Location,
) (model.Gaps, error) {
	folder := filepath.Dir(module.Path)
	if filepath.Base(folder) == module.Name {
		folder = filepath.Dir(folder)
	}
	parent := filepath.Base(folder)
	files := w.View.Files(w.View.Checkout(module.Path), func(path string) bool {
		imported := slices.ContainsFunc(imports, func(l model.Location) bool { return l.Path == path })
		return path != module.Path && !imported && !isProse(path) && project.ClassOf(path) != project.Generated &&
			project.ClassOf(path) != project.Other
	})
	spelling, err := w.View.Spelling(ctx, files, parent+" "+module.Name)
	var mentioning []string
	for _, path := range spelling.Items {
		content, err := w.View.Text(path)
		spells := func(separator string) bool {
			return text.IndexWord(content.String(), parent+separator+module.Name) >= 0
		}
		if err != nil || slices.ContainsFunc(strings.Fields(". / ::"), spells) {
			mentioning = append(mentioning, w.Root.Rel(path))
		}
	}
	if len(mentioning) > 0 {
		spelling.Gaps.Add(model.GapAt(model.GapUnresolved, mentioning,
			"the module's path stands here, though in no import of it; read there"))
	}
	return spelling.Gaps, err
}

func isProse(path string) bool { return search.RoleOf(filepath.Base(path)) == search.Prose }
