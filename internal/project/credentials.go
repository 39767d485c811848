package project

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"codeintel/internal/secret"
	"codeintel/internal/text"
	"codeintel/internal/watch"
)

// Shown is a file's text as an answer may quote it: without its values, if the file holds credentials.
// Its lines keep their numbers.
func (p *Project) Shown(path string, content *text.Text) *text.Text {
	kind := cmp.Or(p.LinkedCredentials(path), secret.KindOfFile(p.Root.Rel(path), content.String))
	if kind == secret.None {
		return content
	}
	return text.New(kind.Text(content.String()))
}

// Secrets lists the values in the files of credentials that a program may load: all of the
// project's, ignored and linked ones too, and the .env of each folder above. They are for
// masking alone. A view that is not followed looks only from each of dirs up to the root.
func (v *View) Secrets(dirs ...string) (values []secret.Value) {
	var paths []string
	if v.Watcher != nil {
		v.Walk(v.Root.String(), func(entry watch.Entry) bool {
			paths = append(paths, entry.Path)
			return true
		})
	}
	for _, dir := range dirs {
		for ; v.Root.Contains(dir) && dir != "/"; dir = parentOf(dir) {
			entries, _ := os.ReadDir(dir) // what we cannot read, neither can the program
			for _, entry := range entries {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	for dir := v.Root.String(); dir != "/"; {
		dir = parentOf(dir)
		paths = append(paths, filepath.Join(dir, ".env"))
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !secret.InFile(v.Root.Rel(path)) })
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if scanned, err := v.Scan(path); err == nil {
			values = append(values, valuesIn(v.Root.Rel(path), scanned)...)
		}
	}
	return values
}

func valuesIn(name string, scanned Scanned) []secret.Value {
	if scanned.Binary && secret.KindOf(name) == secret.Opaque { // a key store, which no program shows as text
		return nil
	}
	return secret.ValuesIn(name, scanned.Text.String())
}

// Credentials says how a file holds credentials, going by its names and by what it now holds.
func (v *View) Credentials(path string) secret.Kind {
	if kind := v.LinkedCredentials(path); kind != secret.None {
		return kind
	}
	return secret.KindOfFile(v.Root.Rel(path), func() string {
		content, _ := v.Bytes(path, text.MaxFileBytes) // then its name decides, and each quoted line
		return string(content)
	})
}

// LinkedCredentials judges a file by the links to it, as when .env leads to the settings of one stage.
func (p *Project) LinkedCredentials(path string) secret.Kind {
	if p.Watcher == nil || ClassOf(path) == Source {
		return secret.None
	}
	kind := secret.None
	for _, alias := range p.Watcher.Aliases(path) {
		kind = max(kind, secret.KindOf(p.Root.Rel(alias)))
	}
	return kind
}
