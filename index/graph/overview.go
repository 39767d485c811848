package graph

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"codeintel/internal/facts"
)

// Overview is a map of a project, or of one folder of it.
type Overview struct {
	Languages map[string]int // files in each
	Packages  []Package
	Entries   []Entry
	Routes    []Route
}

// Package is a folder, together with those below it that are not listed.
type Package struct {
	Folder       string
	Files, Tests int
	// Key lists its most widely named definitions, and Needs the packages it
	// imports, the most imported first.
	Key   []Node
	Needs []string
}

// Entry is a place where a program starts.
type Entry struct {
	Path string
	Line uint32 // 0 for a manifest
	What string
}

const (
	maxPackages = 40
	maxKey      = 6
)

// Overview describes the source files under a folder, "." for all.
func (v *View) Overview(under string) Overview {
	o := Overview{Languages: map[string]int{}, Routes: v.Routes(under)}
	var sources []*File
	for _, f := range v.sortedFiles() {
		if !Within(f.Path, under) {
			continue
		}
		if !f.IsManifest {
			o.Languages[f.Language]++
			sources = append(sources, f)
		}
		if !f.ForTests && !strings.Contains(f.Path, "testdata/") {
			o.Entries = append(o.Entries, v.entriesOf(f)...)
		}
	}
	listed := groupFolders(sources)
	packageOf := func(f *File) string {
		for folder := range Upward(f.Folder) {
			if listed[folder] {
				return folder
			}
		}
		return f.Folder
	}
	members := map[string][]*File{}
	for _, f := range sources {
		members[packageOf(f)] = append(members[packageOf(f)], f)
	}
	for _, folder := range slices.Sorted(maps.Keys(members)) {
		o.Packages = append(o.Packages, v.describe(folder, members[folder], packageOf))
	}
	return o
}

// groupFolders picks the folders to list by splitting the largest until there are enough.
func groupFolders(files []*File) map[string]bool {
	size, code, own, children := map[string]int{}, map[string]int{}, map[string]int{}, map[string][]string{}
	for _, f := range files {
		own[f.Folder]++
		for folder := range Upward(f.Folder) {
			if size[folder] == 0 && folder != "." {
				children[path.Dir(folder)] = append(children[path.Dir(folder)], folder)
			}
			size[folder]++
			if !f.ForTests {
				code[folder]++
			}
		}
	}
	listed, open := map[string]bool{".": true}, []string{"."}
	for shown := 1; len(open) > 0; {
		slices.SortFunc(open, func(a, b string) int { return cmp.Or(code[b]-code[a], strings.Compare(a, b)) })
		folder := open[0]
		grown := shown + len(children[folder]) - 1 + min(own[folder], 1)
		open = open[1:]
		if (grown > maxPackages || code[folder] == 0) && shown > 1 {
			continue
		}
		for _, child := range children[folder] {
			listed[child], open = true, append(open, child)
		}
		shown = grown
	}
	return listed
}

func (v *View) describe(folder string, files []*File, packageOf func(*File) string) Package {
	p := Package{Folder: folder, Files: len(files)}
	imports, fame := map[string]int{}, map[Node]int{}
	for _, f := range files {
		if f.ForTests {
			p.Tests++
			continue
		}
		last := ""
		for _, needed := range v.needs(f) {
			if needed.Folder != last {
				last = needed.Folder
				imports[packageOf(needed)]++
			}
		}
		for _, id := range f.childrenOf(facts.TopLevel) {
			n := Node{f, id}
			if n.IsTopLevel() && v.isNotable(n.Def()) {
				fame[n] = v.fameOf(n.Def())
			}
		}
	}
	delete(imports, folder)
	mostImported := func(a, b string) int { return cmp.Or(imports[b]-imports[a], strings.Compare(a, b)) }
	p.Needs = slices.SortedFunc(maps.Keys(imports), mostImported)
	mostNamed := func(a, b Node) int { return cmp.Or(fame[b]-fame[a], a.Compare(b)) }
	for _, n := range slices.SortedFunc(maps.Keys(fame), mostNamed) {
		if len(p.Key) == maxKey {
			break
		}
		if !slices.ContainsFunc(p.Key, func(m Node) bool { return m.Def().Name == n.Def().Name }) {
			p.Key = append(p.Key, n)
		}
	}
	return p
}

// isNotable reports whether a definition is a public type or function that another file names.
func (v *View) isNotable(d *facts.Def) bool {
	isPublic := !strings.HasPrefix(d.Name, "_")
	return isPublic && (d.Kind.IsType() || d.Kind == facts.Function) && len(v.mentions[d.Name]) > 1
}

// fameOf weighs how widely a definition is named. A name that many define, or a short one, is mentioned for other
// reasons, and a type says more of a package than a function does.
func (v *View) fameOf(d *facts.Def) int {
	fame := len(v.mentions[d.Name]) * min(len(d.Name), 8) / len(v.defs[d.Name])
	if !d.Kind.IsType() {
		fame /= 2
	}
	return fame
}

func (v *View) entriesOf(f *File) (entries []Entry) {
	if f.HasHint(facts.Entry) {
		return []Entry{{f.Path, 0, "runs as a script"}}
	}
	return f.family.rules.Entries(v.resolver(f), f)
}
