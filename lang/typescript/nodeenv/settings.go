package nodeenv

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// extendsLimit bounds a chain of settings that extend each other.
const extendsLimit = 10

// settings are a tsconfig.json laid over those that it extends. Its paths are absolute.
type settings struct {
	options map[string]option
	// lists holds files, include and exclude, where they are set.
	lists      map[string][]string
	references []string
	packages   []string // those whose settings these extend
	absent     []string // the bases that are not there, as they are written
	unparsed   []string // the files that are there and cannot be read
	sought     []string // the files and folders whose change can alter all this
	rejected   []rejection
}

// rejection is what the compiler does not take of a file that others extend.
type rejection struct {
	file    string
	options []string
}

type option struct {
	value any
	file  string // where it is set
}

func (s settings) enabled(name string) bool { return s.options[name].value == true }

// folder is an option that names one, or "".
func (s settings) folder(name string) string {
	written, _ := s.options[name].value.(string)
	if written == "" {
		return ""
	}
	return filepath.Join(filepath.Dir(s.options[name].file), written)
}

// readSettings gives empty settings for a file that is absent.
func readSettings(path string) settings {
	s := settings{options: map[string]option{}, lists: map[string][]string{}}
	if filepath.Base(path) == "jsconfig.json" {
		s.options["skipLibCheck"] = option{true, path}
	}
	if isFile(path) {
		s.merge([]string{path})
	}
	return s
}

// merge applies the last file of a chain of `extends`, after its own bases.
func (s *settings) merge(chain []string) {
	path := chain[len(chain)-1]
	dir := filepath.Dir(path)
	s.sought = append(s.sought, path)
	var file struct {
		Extends                 any
		CompilerOptions         map[string]any
		Files, Include, Exclude []string
		References              []struct{ Path string }
	}
	if !readJSON(path, &file) {
		s.unparsed = append(s.unparsed, path)
		return
	}
	for _, name := range stringsOf(file.Extends) {
		isPackage := !strings.HasPrefix(name, ".") && !filepath.IsAbs(name)
		if isPackage {
			s.packages = append(s.packages, packageOf(name))
			for above := range upward(dir, "/") {
				s.sought = append(s.sought, filepath.Join(above, "node_modules", packageOf(name)))
			}
		} else {
			s.sought = append(s.sought, resolve(dir, name), resolve(dir, name)+".json")
		}
		switch base := findBase(dir, name, isPackage); {
		case base == "" && (!isPackage || !installed(packageOf(name), dir)):
			s.absent = append(s.absent, name)
		case base != "" && !slices.Contains(chain, base) && len(chain) < extendsLimit:
			s.merge(append(chain, base))
		}
	}
	if rejected := rejectedOptions(file.CompilerOptions); len(chain) > 1 && len(rejected) > 0 {
		s.rejected = append(s.rejected, rejection{path, rejected})
	}
	for name, value := range file.CompilerOptions {
		s.options[name] = option{value, path}
	}
	for key, entries := range map[string][]string{"files": file.Files, "include": file.Include, "exclude": file.Exclude} {
		for i, entry := range entries {
			entries[i] = resolve(dir, strings.Replace(entry, "${configDir}", filepath.Dir(chain[0]), 1))
		}
		if entries != nil {
			s.lists[key] = entries
		}
	}
	s.references = nil // they are not inherited
	for _, reference := range file.References {
		target := resolve(dir, reference.Path)
		if filepath.Ext(target) != ".json" {
			target = filepath.Join(target, "tsconfig.json")
		}
		s.references = append(s.references, target)
	}
}

// stringsOf reads a setting that is a string or a list of them.
func stringsOf(setting any) []string {
	items, isList := setting.([]any)
	if !isList {
		items = []any{setting}
	}
	var found []string
	for _, item := range items {
		if name, isString := item.(string); isString {
			found = append(found, name)
		}
	}
	return found
}

// findBase is the file that an entry of `extends` names, or "".
func findBase(dir, name string, isPackage bool) string {
	candidates := []string{resolve(dir, name), resolve(dir, name) + ".json"}
	if isPackage {
		candidates = nil
		for above := range upward(dir, "/") {
			candidates = append(candidates, packageSettings(filepath.Join(above, "node_modules"), name)...)
		}
	}
	if i := slices.IndexFunc(candidates, isFile); i >= 0 {
		return candidates[i]
	}
	return ""
}

// packageSettings lists the files of one node_modules that a name may stand for, likeliest first.
func packageSettings(modules, name string) []string {
	dir, subpath := filepath.Join(modules, packageOf(name)), "."+strings.TrimPrefix(name, packageOf(name))
	m := readManifest(dir)
	exported := m.Exports
	if table, isTable := exported.(map[string]any); isTable {
		exported = table[subpath]
	}
	targets := stringsOf(exported)
	if conditions, isTable := exported.(map[string]any); isTable {
		targets = stringsOf(slices.Collect(maps.Values(conditions)))
	}
	if subpath == "." && m.TSConfig != "" {
		targets = append(targets, m.TSConfig)
	}
	var files []string
	for _, target := range append(targets, subpath, subpath+".json", subpath+"/tsconfig.json") {
		if filepath.Ext(target) == ".json" {
			files = append(files, filepath.Join(dir, target))
		}
	}
	return files
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
