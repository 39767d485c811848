package tsnames

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

var customs = []names.Custom{
	{Path: lazy.MustCompile(`\.(test|spec|cy)\.\w+$|/__tests__/`), AnyPlace: true,
		Finder: "test runners find this file"},
	{Path: lazy.MustCompile(`\.stories\.\w+$`), AnyPlace: true, Finder: "Storybook finds this file"},
	{Path: lazy.MustCompile(`/__mocks__/|/setupTests\.\w+$`), Finder: "test runners load this file"},
	{Path: lazy.MustCompile(`\.config\.\w+$|/\.\w+rc\.\w+$|/(gulpfile|Gruntfile)\.\w+$`),
		Finder: "a tool loads this file"},
	{Path: lazy.MustCompile(`/\+(page|layout|server|error)[\w.@()-]*$|/migrations/[^/]+$`),
		Finder: "a framework loads this file"},
}

// routers are the packages that make routes of files or import them unasked, and the paths that they read.
var routers = map[string]string{
	"next": `/pages/|/app/(.*/)?(page|layout|route|loading|error|not-found|template|default)\.\w+$` +
		`|/(middleware|proxy|instrumentation)\.\w+$`,
	"nuxt":                    `/(pages|layouts|middleware|plugins|components|composables|utils|server)/|/(app|error)\.vue$`,
	"unplugin-vue-components": `/components/`,
	"unplugin-auto-import":    `/(composables|stores?|hooks|utils)/`,
	"unplugin-vue-router":     `/pages/`,
	"vite-plugin-pages":       `/pages/`,
	"vite-plugin-vue-layouts": `/layouts/`,
	"astro":                   `/src/(pages/|middleware\.)`,
	"gatsby":                  `/src/(pages|api)/|/gatsby-\w+\.\w+$`,
	"expo-router":             `/app/`,
	"@sveltejs/kit":           `/src/(hooks\.|params/)`,
	"@remix-run/react":        `/app/(routes/|root\.|entry\.)`,
	"@react-router/dev":       `/app/(routes[/.]|root\.|entry\.)`,
	"@tanstack/react-router":  `/routes/`,
}

var (
	lister      = lazy.MustCompile(`(^|\.)((read|open)dir(Sync)?|glob(Sync|by)?|glob\.sync|require\.context)$`)
	maySearch   = lazy.MustCompile(`(import|require)\s*\(\s*([^"'\s]|["'][^"']*["']\s*\+)`)
	ownFolder   = lazy.MustCompile("__dirname|import\\.meta|[\"'`]\\./")
	isRecursive = lazy.MustCompile(`\*\*/|recursive|\.context\(`)
)

// MaySearch implements names.Rules.
func (Rules) MaySearch(content string) bool {
	has := func(word string) bool { return strings.Contains(content, word) }
	return slices.ContainsFunc([]string{"readdir", "opendir", "glob", "require.context"}, has) ||
		maySearch.MatchString(content)
}

type moveSearch struct {
	*names.Relocation
	// onlyExactPaths: an import finds the moved file only by its whole name.
	onlyExactPaths bool
	found          names.Hazards
}

// MoveHazards implements names.Rules.
func (Rules) MoveHazards(m *names.Relocation) []names.Hazard {
	h := &moveSearch{Relocation: m}
	h.onlyExactPaths = isComponent(m.From) && h.namesScript(stem(m.From))
	m.CheckCustoms(&h.found, customs...)
	dir, name := filepath.Split(m.From)
	for _, companion := range []string{stem(name) + ".d.ts", "__mocks__/" + name, "__snapshots__/" + name + ".snap"} {
		m.CheckCompanion(&h.found, filepath.Join(dir, companion))
	}
	h.checkPackage()
	h.checkOwnLocation()
	h.checkMovedComponent()
	h.checkFiles()
	return h.found
}

// AssetHazards implements names.Assets.
func (Rules) AssetHazards(m *names.Relocation) []names.Hazard {
	h := &moveSearch{Relocation: m, onlyExactPaths: true}
	for _, file := range h.Files {
		h.checkPaths(file)
	}
	return h.found
}

// FolderHazards implements names.Rules.
func (Rules) FolderHazards(m *names.Relocation) []names.Hazard {
	h := &moveSearch{Relocation: m}
	for _, inner := range m.Contents() {
		each := &moveSearch{Relocation: inner}
		inner.CheckCustoms(&each.found, customs...)
		if !m.Folders.Carry(packageOf(m.View, inner.From)) {
			each.checkPackage()
		}
		if m.ChangesFolder() && strings.Contains(inner.Moved.Text.String(), `..`) {
			each.checkOwnLocation()
		}
		h.found = append(h.found, each.found...)
	}
	h.checkFiles()
	return h.found
}

func (h *moveSearch) checkFiles() {
	for _, file := range h.Files {
		h.checkSearches(file)
		h.checkPaths(file)
	}
}

func (h *moveSearch) checkPaths(file *names.File) {
	for _, literal := range file.Tree.Find("string", "template_string") {
		h.checkPath(file, literal)
	}
}

// manifest is what a move needs of a package.json.
type manifest struct {
	dir                           string
	Type, Main                    string
	Exports, Bin                  json.RawMessage
	Dependencies, DevDependencies map[string]string
}

func (h *moveSearch) manifestOf(path string) manifest {
	m := manifest{dir: packageOf(h.View, path)}
	if m.dir != "" {
		content, _ := h.View.Bytes(filepath.Join(m.dir, "package.json"), text.MaxFileBytes)
		_ = json.Unmarshal([]byte(strings.TrimPrefix(string(content), text.BOM)), &m) // Node refuses a broken one too
	}
	return m
}

// moduleType is how Node loads a file.
func (h *moveSearch) moduleType(path string) string {
	switch filepath.Ext(path) {
	case ".mjs", ".mts":
		return "module"
	case ".cjs", ".cts":
		return "commonjs"
	}
	return cmp.Or(h.manifestOf(path).Type, "commonjs")
}

func (h *moveSearch) checkPackage() {
	if before, after := h.moduleType(h.From), h.moduleType(h.To); before != after {
		h.found.Add(names.Convention, h.Top(),
			"Node would load this file as type %s, and no longer as %s", after, before)
	}
	home := h.manifestOf(h.From)
	if home.dir != h.manifestOf(h.To).dir {
		h.found.Add(names.Convention, h.Top(), "it goes to another package, with other dependencies and settings")
	}
	if h.isEntry(home) {
		h.found.Add(names.Convention, h.Top(), "this file, or what is built from it, is an entry of its package")
	}
	for router, paths := range routers {
		if home.Dependencies[router]+home.DevDependencies[router] != "" {
			h.CheckCustoms(&h.found, names.Custom{Path: lazy.Now(paths), Finder: router + " loads this file"})
		}
	}
}

// isEntry reports whether a package starts at the moved file without naming it.
func (h *moveSearch) isEntry(home manifest) bool {
	if home.dir == "" {
		return false
	}
	within := strings.TrimPrefix(stem(h.From), home.dir+"/")
	if within == "index" && home.Main == "" && home.Exports == nil {
		return true
	}
	source := strings.TrimPrefix(within, "src/")
	built := lazy.Now(`\b(dist|build|out|lib)/((src|esm|cjs)/)?` + regexp.QuoteMeta(source) + `\.`)
	return built.MatchString(home.Main + " " + string(home.Exports) + string(home.Bin))
}

func (h *moveSearch) checkOwnLocation() {
	own := names.First(h.Moved.Tree, func(n *syntax.Node) bool {
		locates := n.Is("identifier", "shorthand_property_identifier", "member_expression") && names.Reads(n,
			"__dirname", "__filename", "import.meta.url", "import.meta.dirname", "import.meta.filename")
		if !locates {
			return false
		}
		path := names.Nth(names.Parts(n.Up()), 0) // which is rewritten, if it is that of a URL
		return !path.Is("string") || !isSpecifier(path) || !isRelative(contentOf(path))
	})
	if own != nil && h.ChangesFolder() {
		h.found.Add(names.Reflection, h.Moved.UseOf(own), "this depends on where the file lies")
	}
}

func (h *moveSearch) checkSearches(file *names.File) {
	for _, call := range file.Tree.Find("call_expression") {
		function, first := call.Child("function").Text(), names.Nth(names.Parts(call.Child("arguments")), 0)
		computed := !first.Is("string", "template_string") || len(first.All("template_substitution")) > 0
		loads := computed && (function == "import" || function == "require")
		if !loads && !lister.MatchString(function) {
			continue
		}
		code := names.Expand(call, func(n *syntax.Node) []*syntax.Node { return sourcesOf(file, n) })
		h.CheckSearch(&h.found, file, names.Search{
			Call: call, Text: code, FromOwnFolder: ownFolder.MatchString(code),
			Recursive: isRecursive.MatchString(code),
		})
	}
}

// sourcesOf lists what a file gives a variable, or passes to the function whose parameter it is.
func sourcesOf(file *names.File, n *syntax.Node) (sources []*syntax.Node) {
	if !n.Is("identifier") || n.Field == "function" {
		return nil
	}
	for _, use := range file.Uses(n.Text()) {
		function := use.Node.Within(functionTypes...)
		switch {
		case function != nil && (n.Start < function.Start || function.End <= n.Start):
		case use.Node.Field == "name" && use.Node.Up().Is("variable_declarator"):
			sources = append(sources, use.Node.Up().Child("value"))
		case use.Node.Within("formal_parameters") != nil:
			for _, call := range file.Tree.Find("call_expression") {
				if lastName(call).Text() == nameOf(function).Text() {
					sources = append(sources, call.Child("arguments"))
				}
			}
		}
	}
	return sources
}

// nameOf is the name of a function or class, or of the variable or key that holds it; else nil.
func nameOf(definition *syntax.Node) *syntax.Node {
	if definition != nil && definition.Field == "value" {
		return cmp.Or(definition.Up().Child("name"), definition.Up().Child("key"), definition.Up().Child("property"))
	}
	return definition.Child("name")
}
