package rustnames

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/project"
)

// A module is known here by its place: the path of its file without .rs or /mod.rs, which is also its folder.

func placeOf(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(file, ".rs"), "/mod")
}

// tree finds a project's modules among its files.
type tree struct{ *project.View }

// text is empty for a file that cannot be read.
func (t tree) text(path string) string {
	content, err := t.Text(path)
	if err != nil {
		return ""
	}
	return content.String()
}

// filesOf lists those that hold the module at a place. The top of a package can have two.
func (t tree) filesOf(place string) []string {
	files := []string{place + ".rs", place + "/mod.rs", place + "/lib.rs", place + "/main.rs"}
	return slices.DeleteFunc(files, func(path string) bool { return !t.Exists(path) })
}

// crateTop is the folder in which a crate's modules begin, or "".
func (t tree) crateTop(path string) string {
	for dir := filepath.Dir(path); t.Root.Contains(dir) && dir != "/"; dir = filepath.Dir(dir) {
		if t.Exists(dir+"/lib.rs") || t.Exists(dir+"/main.rs") {
			return dir
		}
		if t.Exists(dir + "/Cargo.toml") {
			break
		}
	}
	return ""
}

// isCrateRoot reports whether Cargo starts a crate at a file, by its place.
func (t tree) isCrateRoot(file string) bool {
	dir, name := filepath.Dir(file), filepath.Base(file)
	holdsTargets := slices.Contains([]string{"tests", "examples", "benches"}, filepath.Base(dir)) &&
		t.Exists(filepath.Dir(dir)+"/Cargo.toml") || strings.HasSuffix(dir, "/src/bin")
	return name == "lib.rs" || name == "main.rs" || t.Exists(dir+"/Cargo.toml") && name == "build.rs" ||
		holdsTargets && name != "mod.rs"
}

// segments name the module at a place from the top of its crate.
func segments(top, place string) []string {
	rest := strings.TrimPrefix(strings.TrimPrefix(place, top), "/")
	if rest == "" || rest == "lib" || rest == "main" {
		return nil
	}
	return strings.Split(rest, "/")
}

var crateName = lazy.MustCompile(`(?m)^\[(?:package|lib)\][^\[]*?^name\s*=\s*["']([\w-]+)`)

// crateNameAt is the name by which other crates know the one that begins in a folder.
func (t tree) crateNameAt(top string) (name string) {
	for _, found := range crateName.FindAllStringSubmatch(t.text(filepath.Dir(top)+"/Cargo.toml"), -1) {
		name = strings.ReplaceAll(found[1], "-", "_")
	}
	return name
}

// declaration is a `mod name;` line, with the attributes and documentation above it.
type declaration struct {
	file                   string
	start, end             int
	attributes, visibility string
}

// declarationOf finds the line that makes a module of a place.
func (t tree) declarationOf(place string) (declaration, bool) {
	line := regexp.MustCompile(`(?m)^\x{FEFF}?((?:[ \t]*(?:#\[.*\]|///.*)\r?\n)*[ \t]*(?:#\[.*\][ \t]*)?)` +
		`(pub(?:\([^)]*\))?\s+)?mod\s+` + regexp.QuoteMeta(filepath.Base(place)) + `\s*;[ \t]*(?:\r?\n)?`)
	for _, file := range t.filesOf(filepath.Dir(place)) {
		content := t.text(file)
		if at := line.FindStringSubmatchIndex(content); at != nil {
			d := declaration{file: file, start: at[2], end: at[1], attributes: content[at[2]:at[3]]}
			if at[4] >= 0 {
				d.visibility = strings.TrimSpace(content[at[4]:at[5]])
			}
			return d, true
		}
	}
	return declaration{}, false
}

func isModuleName(name string) bool {
	return Rules{}.Traits().IsIdentifier(name) && !slices.Contains(reserved, name)
}

// Named implements names.Packages.
func (Rules) Named(use names.Use, exists func(path string) bool) string {
	item := use.Node.Up()
	if !item.Is("mod_item") || item.Child("body") != nil || item.Within("mod_item") != nil {
		return ""
	}
	folder := placeOf(use.File.Path)
	if base := filepath.Base(folder); base == "lib" || base == "main" || !exists(folder) {
		folder = filepath.Dir(folder)
	}
	switch place := filepath.Join(folder, use.Text()); {
	case exists(place + ".rs"):
		return place + ".rs"
	case exists(place + "/mod.rs"):
		return place
	}
	return ""
}
