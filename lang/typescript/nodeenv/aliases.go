package nodeenv

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/lang"
)

// Alias sends the imports that fit a pattern to an absolute path. Each has at most one "*".
type Alias struct{ Pattern, Target string }

// Aliases lists what `paths` and `baseUrl` say in some settings, and in those that they refer to.
func Aliases(disk *lang.Disk, configs []string) (aliases []Alias) {
	type reading struct {
		aliases    []Alias
		references []string
	}
	visited, listed := map[string]bool{}, map[Alias]bool{}
	for queue := slices.Clone(configs); len(queue) > 0; queue = queue[1:] {
		config := queue[0]
		if visited[config] {
			continue
		}
		visited[config] = true
		read := lang.RememberWith(disk, config, "aliases", func() (reading, []string) {
			s := readSettings(config)
			return reading{s.aliases(filepath.Dir(config)), s.references}, s.sought
		})
		queue = append(queue, read.references...)
		for _, alias := range read.aliases {
			if !listed[alias] {
				listed[alias] = true
				aliases = append(aliases, alias)
			}
		}
	}
	return aliases
}

func (s settings) aliases(configDir string) (aliases []Alias) {
	place := func(dir, written string) string {
		return resolve(dir, strings.Replace(written, "${configDir}", configDir, 1))
	}
	var base string
	if written, isSet := s.options["baseUrl"].value.(string); isSet {
		base = place(filepath.Dir(s.options["baseUrl"].file), written)
		aliases = append(aliases, Alias{"*", filepath.Join(base, "*")})
	}
	paths, _ := s.options["paths"].value.(map[string]any)
	for _, pattern := range slices.Sorted(maps.Keys(paths)) {
		for _, target := range stringsOf(paths[pattern]) {
			aliases = append(aliases, Alias{pattern, place(cmp.Or(base, filepath.Dir(s.options["paths"].file)), target)})
		}
	}
	return aliases
}

// Needs lists the packages that one may import once it is installed.
func Needs(dir string) (names []string) {
	m := readManifest(dir)
	for _, declared := range []map[string]string{m.Dependencies, m.PeerDependencies, m.OptionalDependencies} {
		names = slices.AppendSeq(names, maps.Keys(declared))
	}
	return names
}
