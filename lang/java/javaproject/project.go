// Package javaproject describes a Java project to Eclipse's server without running
// its build. The description lives outside the project and only links to its
// source folders, so the server has nothing of the project's to run or to write to.
package javaproject

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/root"
	"codeintel/internal/state"
	"codeintel/internal/text"
)

var (
	comment     = lazy.MustCompile(`(?s)/\*.*?\*/|//[^\n]*`)
	packageLine = lazy.MustCompile(`(?m)^\s*package\s+([\w.]+)\s*;`)
)

// SourceRoots finds the folders at which the packages of these files begin.
func SourceRoots(files []string) []string {
	var roots []string
	read := map[string]bool{}
	for _, path := range files {
		dir := filepath.Dir(path)
		if read[dir] || filepath.Base(path) == "module-info.java" {
			continue
		}
		read[dir] = true
		content, _ := text.ReadBytes(path, text.MaxFileBytes)
		top := dir
		code := comment.ReplaceAll(bytes.TrimPrefix(content, []byte(text.BOM)), nil)
		if name := packageLine.FindSubmatch(code); name != nil {
			top = strings.TrimSuffix(dir, "/"+strings.ReplaceAll(string(name[1]), ".", "/"))
			if top == dir { // in the wrong folder, which the server will say if another file shows the root
				continue
			}
		}
		roots = append(roots, top)
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

// Write makes dir an Eclipse project of these source folders and libraries.
func Write(dir string, roots, jars []string) error {
	var links, entries strings.Builder
	for i, top := range roots {
		// One project holds all modules, and may have no module declaration.
		excluded := []string{"module-info.java"}
		for _, other := range roots {
			if other != top && root.Under(top, other) {
				excluded = append(excluded, other[len(top)+1:]+"/")
			}
		}
		fmt.Fprintf(&links, "<link><name>source%d</name><type>2</type><location>%s</location></link>\n",
			i, escape(top))
		fmt.Fprintf(&entries, "<classpathentry kind=\"src\" path=\"source%d\" excluding=\"%s\"/>\n",
			i, escape(strings.Join(excluded, "|")))
	}
	for _, jar := range jars {
		fmt.Fprintf(&entries, "<classpathentry kind=\"lib\" path=\"%s\"/>\n", escape(jar))
	}
	if err := os.MkdirAll(filepath.Join(dir, ".settings"), 0o700); err != nil {
		return err
	}
	preferences := filepath.Join(dir, ".settings", "org.eclipse.core.resources.prefs")
	return errors.Join(
		writeIfNew(filepath.Join(dir, ".project"), fmt.Sprintf(projectFile, links.String())),
		writeIfNew(filepath.Join(dir, ".classpath"), fmt.Sprintf(classpathFile, entries.String())),
		writeIfNew(preferences, "eclipse.preferences.version=1\nencoding/<project>=UTF-8\n"),
	)
}

const projectFile = xml.Header + `<projectDescription><name>project</name>
<natures><nature>org.eclipse.jdt.core.javanature</nature></natures>
<linkedResources>
%s</linkedResources></projectDescription>
`

const classpathFile = xml.Header + `<classpath>
%s<classpathentry kind="con" path="org.eclipse.jdt.launching.JRE_CONTAINER"/>
<classpathentry kind="output" path="bin"/>
</classpath>
`

// writeIfNew leaves an existing file alone: a running server may have rewritten it.
func writeIfNew(path, content string) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	return state.WriteFile(path, []byte(content))
}

func escape(s string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(s))
	return escaped.String()
}
