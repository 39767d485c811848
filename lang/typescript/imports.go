package typescript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"codeintel/index/graph"
	"codeintel/internal/facts"
)

var (
	scriptEndings = []string{
		".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".d.ts", ".vue", ".svelte",
		"/index.ts", "/index.tsx", "/index.js", "/index.jsx", "/index.d.ts", "/index.vue",
	}
	// sourceEndings are what a compiled file's name may have been.
	sourceEndings = map[string][]string{
		".js":  {".ts", ".tsx", ".js", ".jsx", ".d.ts"},
		".jsx": {".tsx", ".jsx"},
		".mjs": {".mts", ".mjs", ".d.mts"},
		".cjs": {".cts", ".cjs", ".d.cts"},
	}
	outputFolders = graph.WordSet("dist build lib out esm cjs types")
)

// importResolver finds modules among the graph's files. A target is a path from the root, as an import spells it.
type importResolver struct{ graph.Resolver }

func (family) Locate(r graph.Resolver, f *graph.File, imported facts.Import) graph.Values {
	resolver := importResolver{r}
	specifier, _, _ := strings.Cut(imported.Module, "?")
	switch found := resolver.firstScript(resolver.targets(f, specifier)); {
	case found != "":
		return r.Module(graph.Module{Path: found})
	case isRelativeSpecifier(specifier):
		return graph.Opaque
	}
	return graph.Foreign
}

func isRelativeSpecifier(name string) bool {
	return name == "." || name == ".." || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../")
}

// targets lists the places at which to look for what f imports, in order.
func (r importResolver) targets(f *graph.File, specifier string) []string {
	if isRelativeSpecifier(specifier) {
		target := path.Join(f.Folder, specifier)
		return append([]string{target}, inPackage(r.File(path.Join(target, "package.json")), ".")...)
	}
	var targets []string
	for folder := range graph.Upward(f.Folder) {
		for _, config := range r.Manifests("tsconfig.json") {
			if config.Folder == folder {
				targets = append(targets, r.byConfiguration(config, specifier)...)
			}
		}
		// SvelteKit's alias is in a generated file, which is not indexed.
		if rest, isAlias := strings.CutPrefix(specifier, "$lib"); isAlias && r.IsFolder(path.Join(folder, "src/lib")) {
			return append(targets, path.Join(folder, "src/lib", rest))
		}
	}
	if strings.HasPrefix(specifier, "#") {
		return append(targets, inPackage(r.Nearest(f, "package.json"), specifier)...)
	}
	name, subpath := splitPackageName(specifier)
	for _, manifest := range r.packagesNamed(name) {
		targets = append(targets, inPackage(manifest, subpath)...)
	}
	return targets
}

// splitPackageName gives "@a/b" and "./c" for "@a/b/c".
func splitPackageName(specifier string) (name, subpath string) {
	count := 1
	if strings.HasPrefix(specifier, "@") {
		count = 2
	}
	segments := strings.SplitN(specifier, "/", count+1)
	name = strings.Join(segments[:min(count, len(segments))], "/")
	return name, "." + specifier[len(name):]
}

// packagesNamed lists the manifests of the project's own packages of one name.
func (r importResolver) packagesNamed(name string) []*graph.File {
	return graph.Filter(r.Manifests("package.json"), func(manifest *graph.File) bool {
		return name != "" && packageSettingsOf(manifest).name == name
	})
}

// firstScript finds the file behind the first target that has one, or returns "".
func (r importResolver) firstScript(targets []string) string {
	for _, target := range targets {
		extension := path.Ext(target)
		found := cmp.Or(
			r.FirstFile(strings.TrimSuffix(target, extension), sourceEndings[extension]...),
			r.FirstFile(target, ""),
			r.FirstFile(target, scriptEndings...),
		)
		if found != "" {
			return found
		}
	}
	return ""
}

// byConfiguration lists the targets that the paths and baseUrl of a tsconfig file give.
func (r importResolver) byConfiguration(config *graph.File, specifier string) (targets []string) {
	chain := r.withParents(config, nil)
	base := ""
	for _, c := range chain {
		if baseURL := compilerSettingsOf(c).baseURL; baseURL != "" {
			base = path.Join(c.Folder, baseURL)
			break
		}
	}
	for _, c := range chain {
		for _, target := range compilerSettingsOf(c).paths.targets(specifier) {
			targets = append(targets, path.Join(cmp.Or(base, c.Folder), target))
		}
	}
	if base != "" {
		targets = append(targets, path.Join(base, specifier))
	}
	return targets
}

// withParents adds a tsconfig file and those it extends to chain.
func (r importResolver) withParents(config *graph.File, chain []*graph.File) []*graph.File {
	if config == nil || config.Language != "tsconfig.json" || slices.Contains(chain, config) {
		return chain
	}
	chain = append(chain, config)
	for _, parent := range slices.Backward(compilerSettingsOf(config).extends) {
		name := strings.TrimSuffix(parent, ".json") + ".json"
		chain = r.withParents(r.File(path.Join(config.Folder, name)), chain)
	}
	return chain
}

// inPackage lists the targets behind a package's subpath, which may name built files. The manifest may be nil.
func inPackage(manifest *graph.File, subpath string) (targets []string) {
	if manifest == nil {
		return nil
	}
	for _, built := range append(packageSettingsOf(manifest).subpaths.targets(subpath), subpath) {
		built = strings.Replace(path.Clean(built), ".d.ts", ".js", 1)
		source := withoutOutputFolders(built)
		stem := strings.TrimSuffix(source, path.Ext(source))
		for _, target := range []string{"src/" + source, built, "src/" + stem} {
			targets = append(targets, path.Join(manifest.Folder, target))
		}
	}
	return targets
}

func withoutOutputFolders(file string) string {
	for {
		first, rest, more := strings.Cut(file, "/")
		if !more || !outputFolders[first] {
			return file
		}
		file = rest
	}
}
