package javaproject

import (
	"cmp"
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

const maxLibraries = 1000

// Libraries are the dependencies that build files declare, as far as the user's
// own builds have already downloaded them.
type Libraries struct {
	Jars []string
	// Missing names the project's own dependencies that were not found, and Awaited
	// the folders in which they would appear.
	Missing, Awaited []string
}

type dependency struct {
	Group    string `xml:"groupId"`
	Artifact string `xml:"artifactId"`
	Version  string `xml:"version"`
	Scope    string `xml:"scope"`
	Optional bool   `xml:"optional"`
}

func (d dependency) name() string { return d.Group + ":" + d.Artifact }

type pom struct {
	dependency
	Parent     dependency `xml:"parent"`
	Properties struct {
		All []struct {
			XMLName xml.Name
			Value   string `xml:",chardata"`
		} `xml:",any"`
	} `xml:"properties"`
	Managed      []dependency `xml:"dependencyManagement>dependencies>dependency"`
	Dependencies []dependency `xml:"dependencies>dependency"`
}

// resolver reads Maven's and Gradle's caches. Like Maven it takes the nearest
// declaration of each library. It knows no profiles, exclusions or imported
// version lists; where a version is unknown, the newest download stands in.
type resolver struct {
	maven, gradle string
	own           map[string]pom // the project's modules
}

// FindLibraries reads the project's pom.xml and Gradle files as text.
func FindLibraries(manifests []string, env root.Env) Libraries {
	gradleHome := cmp.Or(env.Get("GRADLE_USER_HOME"), filepath.Join(env.Get("HOME"), ".gradle"))
	r := resolver{
		maven:  filepath.Join(env.Get("HOME"), ".m2", "repository"),
		gradle: filepath.Join(gradleHome, "caches", "modules-2", "files-2.1"),
		own:    map[string]pom{},
	}
	var modules []pom
	var queue []dependency
	for _, path := range manifests {
		if filepath.Base(path) == "pom.xml" {
			module := readPOM(path)
			r.own[module.name()] = module
			modules = append(modules, module)
		} else {
			queue = append(queue, gradleDependencies(path)...)
		}
	}
	for _, module := range modules {
		queue = append(queue, r.dependenciesOf(module)...)
	}
	var found Libraries
	seen, direct := map[string]bool{}, len(queue)
	for i := 0; i < len(queue) && len(seen) < maxLibraries; i++ {
		wanted := queue[i]
		if _, own := r.own[wanted.name()]; own || seen[wanted.name()] {
			continue
		}
		seen[wanted.name()] = true
		jar, description := r.file(wanted, ".jar"), r.file(wanted, ".pom")
		if jar != "" {
			found.Jars = append(found.Jars, jar)
		} else if description == "" && i < direct {
			found.Missing = append(found.Missing, wanted.name())
			found.Awaited = append(found.Awaited, r.folders(wanted)...)
		}
		queue = append(queue, slices.DeleteFunc(r.dependenciesOf(readPOM(description)), func(d dependency) bool {
			return d.Optional || d.Scope == "test" || d.Scope == "provided"
		})...)
	}
	return found
}

func readPOM(path string) pom {
	var parsed pom
	content, _ := text.ReadBytes(path, text.MaxFileBytes)
	decoder := xml.NewDecoder(strings.NewReader(string(content)))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil }
	_ = decoder.Decode(&parsed) // what was read before a fault still counts
	parsed.Group = cmp.Or(parsed.Group, parsed.Parent.Group)
	parsed.Version = cmp.Or(parsed.Version, parsed.Parent.Version)
	return parsed
}

var property = lazy.MustCompile(`\$\{[^}]+\}`)

// dependenciesOf lists a module's dependencies and its parents', with properties filled in.
func (r resolver) dependenciesOf(module pom) []dependency {
	values := map[string]string{"${project.version}": module.Version, "${project.groupId}": module.Group}
	var all, managed []dependency
	for depth := 0; module.Artifact != "" && depth < 10; depth++ {
		all = append(all, module.Dependencies...)
		managed = append(managed, module.Managed...)
		for _, p := range module.Properties.All {
			key := "${" + p.XMLName.Local + "}"
			values[key] = cmp.Or(values[key], strings.TrimSpace(p.Value))
		}
		parent, own := r.own[module.Parent.name()]
		if !own {
			parent = readPOM(r.file(module.Parent, ".pom"))
		}
		module = parent
	}
	fill := func(s string) string {
		return strings.TrimSpace(property.ReplaceAllStringFunc(s, func(key string) string { return values[key] }))
	}
	for i, d := range all {
		if j := slices.IndexFunc(managed, func(m dependency) bool { return m.name() == d.name() }); j >= 0 {
			d.Version = cmp.Or(d.Version, managed[j].Version)
		}
		all[i].Group, all[i].Artifact, all[i].Version = fill(d.Group), fill(d.Artifact), fill(fill(d.Version))
	}
	return all
}

var (
	coordinates = lazy.MustCompile(`["']([a-zA-Z][\w.-]*):([\w.-]+)(?::([^"':]*))?["']`)
	plainName   = lazy.MustCompile(`^\w[\w.-]*$`)
)

func gradleDependencies(path string) []dependency {
	content, _ := text.ReadBytes(path, text.MaxFileBytes)
	var found []dependency
	for _, match := range coordinates.FindAllStringSubmatch(string(content), -1) {
		found = append(found, dependency{Group: match[1], Artifact: match[2], Version: match[3]})
	}
	return found
}

func (r resolver) folders(d dependency) []string {
	if !plainName.MatchString(d.Group) || !plainName.MatchString(d.Artifact) {
		return nil
	}
	return []string{
		filepath.Join(r.maven, strings.ReplaceAll(d.Group, ".", "/"), d.Artifact),
		filepath.Join(r.gradle, d.Group, d.Artifact),
	}
}

// file finds a downloaded jar or pom, or returns "".
func (r resolver) file(d dependency, suffix string) string {
	for _, folder := range r.folders(d) {
		versions := []string{d.Version}
		if !plainName.MatchString(d.Version) {
			versions = newestFirst(folder)
		}
		for _, version := range versions {
			name := d.Artifact + "-" + version + suffix
			// Gradle keeps each file in a folder named after its hash.
			for _, hash := range append([]string{""}, newestFirst(filepath.Join(folder, version))...) {
				path := filepath.Join(folder, version, hash, name)
				if _, err := os.Stat(path); err == nil {
					return path
				}
			}
		}
	}
	return ""
}

var number = lazy.MustCompile(`\d+`)

func newestFirst(folder string) []string {
	entries, _ := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	padded := func(s string) string {
		return number.ReplaceAllStringFunc(s, func(n string) string { return strings.Repeat("0", max(0, 9-len(n))) + n })
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(padded(b), padded(a)) })
	return names
}
