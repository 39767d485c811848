package graph

import (
	"path"
	"slices"
	"strings"

	"codeintel/internal/facts"
)

// wholeModule is the name of the export that replaces a CommonJS module.
const wholeModule = "="

var (
	scriptEndings = []string{".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".d.ts", ".vue", ".svelte",
		"/index.ts", "/index.tsx", "/index.js", "/index.jsx", "/index.d.ts", "/index.vue"}
	// sourceEndings are what a compiled file's name may have been.
	sourceEndings = map[string][]string{
		".js": {".ts", ".tsx", ".js", ".jsx", ".d.ts"}, ".jsx": {".tsx", ".jsx"},
		".mjs": {".mts", ".mjs", ".d.mts"}, ".cjs": {".cts", ".cjs", ".d.cts"},
	}
	outputFolders = wordSet("dist build lib out esm cjs types")
)

func (v *View) locateScript(f *file, imported facts.Import) values {
	name, _, _ := strings.Cut(imported.Module, "?")
	var found string
	if name == "." || name == ".." || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
		target := path.Join(f.folder, name)
		if found = v.scriptAt(target); found == "" {
			found = v.inPackage(v.files[path.Join(target, "package.json")], ".")
		}
		if found == "" {
			return opaqueValue
		}
	} else if found = v.byConfiguration(f, name); found == "" {
		found = v.inWorkspace(f, name)
	}
	if found == "" {
		return foreignValue
	}
	return moduleValue(module{family: ecmascript, path: found})
}

func (v *View) scriptAt(target string) string {
	extension := path.Ext(target)
	if found := v.firstFile(strings.TrimSuffix(target, extension), sourceEndings[extension]...); found != "" {
		return found
	}
	if f := v.files[target]; f != nil && f.family == ecmascript {
		return target
	}
	return v.firstFile(target, scriptEndings...)
}

// substitute matches name against a pattern with at most one "*", and fills in target's.
func substitute(pattern, name, target string) (string, bool) {
	before, after, wild := strings.Cut(pattern, "*")
	if !wild {
		return target, pattern == name
	}
	middle, starts := strings.CutPrefix(name, before)
	middle, ends := strings.CutSuffix(middle, after)
	return strings.Replace(target, "*", middle, 1), starts && ends
}

// matching lists what the settings under key make of name, most specific first.
func matching(f *file, key, name string) (targets []string) {
	settings := filter(f.Settings, func(s facts.Setting) bool { return s.Key == key })
	specificity := func(s facts.Setting) int { return strings.Index(s.Name+"-*", "*") }
	slices.SortStableFunc(settings, func(a, b facts.Setting) int { return specificity(b) - specificity(a) })
	for _, s := range settings {
		if target, ok := substitute(s.Name, name, s.Value); ok {
			targets = append(targets, target)
		}
	}
	return targets
}

// byConfiguration follows the paths and baseUrl of the tsconfig files above f.
func (v *View) byConfiguration(f *file, name string) string {
	for folder := range upward(f.folder) {
		for _, config := range v.manifestsOf("tsconfig.json") {
			if config.folder != folder {
				continue
			}
			chain := v.configurations(config, nil)
			base := ""
			if i := slices.IndexFunc(chain, func(c *file) bool { return c.setting(facts.BaseURL) != "" }); i >= 0 {
				base = path.Join(chain[i].folder, chain[i].setting(facts.BaseURL))
			}
			for _, c := range chain {
				for _, target := range matching(c, facts.PathAlias, name) {
					from := base
					if from == "" {
						from = c.folder
					}
					if found := v.scriptAt(path.Join(from, target)); found != "" {
						return found
					}
				}
			}
			if found := v.scriptAt(path.Join(base, name)); base != "" && found != "" {
				return found
			}
		}
		// SvelteKit's alias is in a generated file, which is not indexed.
		if rest, ok := strings.CutPrefix(name, "$lib"); ok && v.isFolder(path.Join(folder, "src/lib")) {
			return v.scriptAt(path.Join(folder, "src/lib", rest))
		}
	}
	return ""
}

// configurations adds a tsconfig file and those it extends to chain.
func (v *View) configurations(config *file, chain []*file) []*file {
	if config == nil || slices.Contains(chain, config) {
		return chain
	}
	chain = append(chain, config)
	for _, s := range slices.Backward(config.Settings) {
		if s.Key == facts.Extends {
			chain = v.configurations(v.files[path.Join(config.folder, strings.TrimSuffix(s.Value, ".json")+".json")], chain)
		}
	}
	return chain
}

// inWorkspace finds a module in one of the project's own packages.
func (v *View) inWorkspace(f *file, name string) string {
	if strings.HasPrefix(name, "#") {
		return v.inPackage(v.nearest(f, "package.json"), name)
	}
	for _, p := range v.manifestsOf("package.json") {
		own := p.setting(facts.PackageName)
		if rest, ok := strings.CutPrefix(name, own); ok && own != "" && (rest == "" || rest[0] == '/') {
			if found := v.inPackage(p, "."+rest); found != "" {
				return found
			}
		}
	}
	return ""
}

// inPackage finds the source behind a package's subpath, which may name built files.
func (v *View) inPackage(p *file, subpath string) string {
	if p == nil {
		return ""
	}
	for _, target := range append(matching(p, facts.Subpath, subpath), subpath) {
		target = strings.Replace(path.Clean(target), ".d.ts", ".js", 1)
		source := target
		for {
			first, rest, ok := strings.Cut(source, "/")
			if !ok || !outputFolders[first] {
				break
			}
			source = rest
		}
		stem := strings.TrimSuffix(source, path.Ext(source))
		for _, candidate := range []string{"src/" + source, target, "src/" + stem} {
			if found := v.scriptAt(path.Join(p.folder, candidate)); found != "" {
				return found
			}
		}
	}
	return ""
}

func (v *View) exportOfScript(m module, name string) (found values) {
	f := v.files[m.path]
	for _, e := range f.Exports {
		if e.Name == name {
			found = found.with(v.meaning(f, e.Value))
		}
	}
	found = found.with(distinct(filter(v.topLevel(f, name), func(n Node) bool { return n.is(facts.Exported) })))
	if len(found) > 0 || name == wholeModule {
		return found
	}
	whole := v.export(m, wholeModule)
	if name == "default" {
		if len(whole) > 0 {
			return moduleValue(m)
		}
		return opaqueValue
	}
	for _, e := range f.Exports {
		if e.Name == facts.Wildcard {
			next := v.meaning(f, e.Value).each(func(from value) values { return v.member(from, name) })
			if next.known() {
				return next
			}
			found = found.with(next)
		}
	}
	return found.with(v.read(whole).each(func(x value) values { return v.member(x, name) }))
}

// isScript reports whether a file's top level is global, as it is not a module.
func isScript(f *file) bool {
	return f.family == ecmascript && len(f.Imports) == 0 && len(f.Exports) == 0 && f.Language != "vue" && f.Language != "svelte" &&
		!slices.ContainsFunc(f.Defs, func(d facts.Def) bool { return d.Flags&facts.Exported != 0 && d.Parent == facts.TopLevel })
}

func (v *View) scriptGlobal(f *file, name string) values {
	return distinct(filter(v.defs[name], func(n Node) bool {
		return isTopLevel(n) && isScript(n.file) && (isScript(f) || strings.HasSuffix(n.file.path, ".d.ts"))
	})).guess()
}
