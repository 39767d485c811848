package typescript

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"codeintel/internal/model"
	"codeintel/internal/text"
	"codeintel/lang"
	"codeintel/lang/typescript/components"
	"codeintel/lang/typescript/nodeenv"
)

// Major is the major version of the npm package that a file's project uses.
func (Language) Major(name, path, checkout string) (major int, known bool) {
	return nodeenv.Major(name, path, checkout)
}

// Environment notices installs, says once what is not installed, and has the
// checkout's own packages resolve to their source.
func (Language) Environment(_ context.Context, p lang.Project) (*lang.Environment, error) {
	checkout := p.View.Root.Checkout(p.Dir)
	var dirs []string
	for _, manifest := range p.View.Manifests(p.Entry, checkout) {
		if filepath.Base(manifest) == "package.json" && p.View.Root.Checkout(manifest) == checkout {
			dirs = append(dirs, filepath.Dir(manifest))
		}
	}
	var generated []string
	if len(p.Guests) > 0 {
		generated = nodeenv.GeneratedFolders(dirs)
	}
	env := &lang.Environment{
		Watch: nodeenv.InstallMarks(checkout, dirs),
		HasSettings: func(path string) bool {
			return nodeenv.ConfigOf(path, checkout) != "" && nodeenv.Ungenerated(p.View.Root, generated, path, "") == ""
		},
		Review: func(found lang.Findings) lang.Review { return review(p, checkout, generated, found) },
	}
	plugins, err := readComponents(p, env)
	if err != nil {
		return nil, err
	}
	addPlugins(p, env, plugins...)
	if when := p.Server.When; when.Package != "" {
		env.Why = append(env.Why,
			fmt.Sprintf("%s: the project depends on %s %d or later", p.Server.Title, when.Package, when.MinMajor))
	}
	packages := nodeenv.Packages(dirs, func(path string) bool { return p.View.Ignored(path, false) })
	if len(packages) == 0 {
		return env, nil
	}
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		if !packages[name].Lost {
			continue
		}
		env.SearchGaps = append(env.SearchGaps, model.Gap{
			Kind: model.GapPackage,
			Reason: "the source behind an entry of package " + name + " was not found, so uses through that entry " +
				`may be missing; add a "source" condition to its exports`,
		})
		index := filepath.Join(packages[name].Dir, "src", "index")
		env.Watch = append(env.Watch, index+".ts", index+".tsx")
	}
	env.Why = append(env.Why,
		fmt.Sprintf("%d packages of the checkout resolve to their source, built or not", len(packages)))
	return env, redirectPackages(p, env, packages)
}

func review(p lang.Project, checkout string, generated []string, found lang.Findings) lang.Review {
	kept, notes, off := components.Remarks(found.Diagnostics)
	kept = append(kept, lostBlocks(p.View.View(), found)...)
	if missing := nodeenv.Ungenerated(p.View.Root, generated, found.Path, found.Text.String()); missing != "" {
		return lang.Review{Kept: nodeenv.WithoutGenerated(kept), ChecksOff: []string{missing}}
	}
	kept, unwritten := nodeenv.FoldNewRoute(kept)
	found.Diagnostics = kept
	reviewed := reviewScript(p, checkout, found)
	reviewed.Notes = slices.Concat(reviewed.Notes, notes)
	read := func(path string) *text.Text {
		content, laid := found.Overlay[path]
		if !laid {
			content, _ = p.View.Latest(path) // what cannot be read exports nothing
		}
		return content
	}
	lost := nodeenv.LostAutoImports(p.View.Root, generated, found.Path, found.Text.String(), read)
	reviewed.ChecksOff = slices.Concat(reviewed.ChecksOff, off, unwritten, lost)
	return reviewed
}

func reviewScript(p lang.Project, checkout string, found lang.Findings) lang.Review {
	r := p.View.Root
	if sign := nodeenv.SignOfDeno(r, found.Path, found.Text.String(), checkout); sign != "" {
		kept, off := nodeenv.SyntaxOfDeno(sign, found.Diagnostics)
		return lang.Review{Kept: kept, ChecksOff: []string{off}}
	}
	kept, unread := nodeenv.FoldComponents(found.Path, checkout, p.Guests, found.Diagnostics)
	kept, notes := nodeenv.FoldMissing(found.Path, checkout, kept)
	notes = append(notes, unread...)
	checks := nodeenv.ChecksOf(r, found.Path, found.Text.String(), checkout)
	if checks.SyntaxOnly {
		notes = append(notes, "JavaScript is checked for syntax only; `// @ts-check` or checkJs adds types")
	}
	return lang.Review{Kept: kept, Notes: notes, ChecksOff: checks.Off}
}

func redirectPackages(p lang.Project, env *lang.Environment, packages map[string]*nodeenv.Package) error {
	if p.Server.Quirks.ReadsOpenManifests {
		env.Shown = nodeenv.Manifests(packages)
		return nil
	}
	location, err := nodeenv.WritePlugin(p.Scratch, packages)
	addPlugins(p, env, map[string]any{"name": nodeenv.PluginName, "location": location})
	return err
}

// addPlugins puts ours after those that the config names.
func addPlugins(p lang.Project, env *lang.Environment, plugins ...any) {
	if len(plugins) == 0 {
		return
	}
	earlier, added := env.Initialization["plugins"].([]any)
	if !added {
		earlier, _ = p.Server.Initialization["plugins"].([]any)
	}
	env.Initialization = map[string]any{"plugins": slices.Concat(earlier, plugins)}
}
