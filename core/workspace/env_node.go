package workspace

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/lang/typescript/nodeenv"
	"codeintel/lsp"
)

// holds reports whether a file's project meets a server's condition.
func (w *Workspace) holds(when catalog.Condition, path string) bool {
	if when.Package == "" {
		return true
	}
	major, known := nodeenv.Major(when.Package, path, w.Root.Checkout(path))
	return known && major >= when.MinMajor
}

// nodeEnvironment notices installs, says once what is not installed, and has the
// checkout's own packages resolve to their source.
func (w *Workspace) nodeEnvironment(language catalog.Language, server catalog.Server, dir string) (*environment, error) {
	checkout := w.Root.Checkout(dir)
	var dirs []string
	for _, manifest := range w.manifestsOf(language, checkout) {
		if filepath.Base(manifest) == "package.json" && w.Root.Checkout(manifest) == checkout {
			dirs = append(dirs, filepath.Dir(manifest))
		}
	}
	env := &environment{
		Watch:      nodeenv.InstallMarks(checkout, dirs),
		Configured: func(path string) bool { return nodeenv.ConfigOf(path, checkout) != "" },
		Refine: func(doc lsp.Document, verdict lsp.Verdict) ([]model.Diagnostic, []string) {
			kept, unread := nodeenv.FoldComponents(doc.Path, checkout, verdict.Diagnostics)
			kept, notes := nodeenv.FoldMissing(doc.Path, checkout, kept)
			notes = append(notes, unread...)
			if nodeenv.SyntaxOnly(doc.Path, doc.Text.String(), checkout) {
				notes = append(notes, "JavaScript is checked for syntax only; `// @ts-check` or checkJs adds types")
			}
			return kept, notes
		},
	}
	if when := server.When; when.Package != "" {
		env.Why = append(env.Why, fmt.Sprintf("%s: the project depends on %s %d or later", server.Title, when.Package, when.MinMajor))
	}
	rules := w.ignoreRules()
	packages := nodeenv.Packages(dirs, func(path string) bool { return rules.Ignored(path, false) })
	if len(packages) == 0 {
		return env, nil
	}
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		if p := packages[name]; p.Lost {
			env.Gaps = append(env.Gaps, model.Gap{Kind: model.GapPackage, Reason: "the source behind an entry of package " + name +
				" was not found, so uses through that entry may be missing; add a \"source\" condition to its exports"})
			env.Watch = append(env.Watch, filepath.Join(p.Dir, "src", "index.ts"), filepath.Join(p.Dir, "src", "index.tsx"))
		}
	}
	env.Why = append(env.Why, fmt.Sprintf("%d packages of the checkout resolve to their source, built or not", len(packages)))
	return env, w.redirectPackages(env, server, packages)
}

func (w *Workspace) redirectPackages(env *environment, server catalog.Server, packages map[string]*nodeenv.Package) error {
	if server.Quirks.ReadsOpenManifests {
		env.Shown = nodeenv.Manifests(packages)
		return nil
	}
	scratch, err := w.Context.Host.Scratch()
	if err != nil {
		return err
	}
	location, err := nodeenv.WritePlugin(scratch, packages)
	plugins, _ := server.Initialization["plugins"].([]any)
	env.Initialization = map[string]any{
		"plugins": append(slices.Clone(plugins), map[string]any{"name": nodeenv.PluginName, "location": location}),
	}
	return err
}
