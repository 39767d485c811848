package pyenv

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"
)

// value is a piece of parsed TOML, JSON or YAML. Whatever has another shape than
// the one asked for reads as empty, since a manifest may hold anything.
type value struct{ raw any }

func readTOML(seen *observer, path string) value {
	var parsed map[string]any
	if toml.Unmarshal([]byte(seen.read(path)), &parsed) != nil {
		return value{}
	}
	return value{parsed}
}

func readPyproject(seen *observer, dir string) value {
	return readTOML(seen, filepath.Join(dir, "pyproject.toml"))
}

func (v value) absent() bool { return v.raw == nil }

func (v value) at(keys ...string) value {
	for _, key := range keys {
		v = value{v.table()[key]}
	}
	return v
}

func (v value) text() string {
	s, _ := v.raw.(string)
	return s
}

func (v value) table() map[string]any {
	table, _ := v.raw.(map[string]any)
	return table
}

func (v value) keys() []string { return slices.Sorted(maps.Keys(v.table())) }

// items are a list's elements or a table's values.
func (v value) items() []value {
	var items []value
	list, _ := v.raw.([]any)
	for _, item := range list {
		items = append(items, value{item})
	}
	for _, key := range v.keys() {
		items = append(items, v.at(key))
	}
	return items
}

// texts are the strings among the items; a lone string counts as a list of one.
func (v value) texts() []string {
	var texts []string
	for _, item := range append(v.items(), v) {
		if item.text() != "" {
			texts = append(texts, item.text())
		}
	}
	return texts
}

func is[T any](v value) bool {
	_, fits := v.raw.(T)
	return fits
}

// all reports whether each item passes a test.
func (v value) all(fits func(value) bool) bool {
	return !slices.ContainsFunc(v.items(), func(item value) bool { return !fits(item) })
}
