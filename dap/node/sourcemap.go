package node

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/neelance/sourcemap"

	"codeintel/internal/lazy"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

const maxSourceMapBytes = 256 << 20

// sourceMap relates a script to its sources, which it names by resolved path.
type sourceMap struct {
	sources []string
	// mappings decodes on first use, in generated order. Lines count from 1, columns from 0.
	mappings func() []*sourcemap.Mapping
}

var notInMappings = lazy.MustCompile(`[^A-Za-z0-9+/,;]`)

// loadSourceMap reads an inline map or a local file, never a remote one.
func loadSourceMap(script, mapURL string) (*sourceMap, error) {
	content, dir, err := readSourceMap(script, mapURL)
	if err != nil {
		return nil, err
	}
	var raw struct {
		sourcemap.Map
		Sections []json.RawMessage
	}
	if err := json.Unmarshal(bytes.TrimPrefix(content, []byte(text.BOM)), &raw); err != nil {
		return nil, fmt.Errorf("it is not JSON (%w)", err)
	}
	if len(raw.Sections) > 0 {
		return nil, errors.New("maps in sections are not supported")
	}
	// The decoder would never return from a stray character, or from a last segment that nothing ends.
	if notInMappings.MatchString(raw.Mappings) {
		return nil, errors.New("its mappings are damaged")
	}
	raw.Mappings += ";"
	for i, source := range raw.Sources {
		raw.Sources[i] = resolveSource(dir, raw.SourceRoot, source)
	}
	return &sourceMap{sources: raw.Sources, mappings: sync.OnceValue(func() (mappings []*sourcemap.Mapping) {
		defer func() { _ = recover() }() // it panics on an index out of range; such a map maps nothing
		mappings = slices.DeleteFunc(raw.DecodedMappings(), func(m *sourcemap.Mapping) bool {
			return m.GeneratedColumn < 0 || m.OriginalFile != "" && (m.OriginalLine < 1 || m.OriginalColumn < 0)
		})
		slices.SortStableFunc(mappings, func(a, b *sourcemap.Mapping) int {
			return cmp.Or(cmp.Compare(a.GeneratedLine, b.GeneratedLine), cmp.Compare(a.GeneratedColumn, b.GeneratedColumn))
		})
		return mappings
	})}, nil
}

func readSourceMap(script, mapURL string) (content []byte, dir string, err error) {
	dir = filepath.Dir(script)
	if inline, isInline := strings.CutPrefix(mapURL, "data:"); isInline {
		kind, data, _ := strings.Cut(inline, ",")
		if strings.HasSuffix(kind, ";base64") {
			content, err = base64.StdEncoding.DecodeString(data)
			return content, dir, err
		}
		data, err = url.PathUnescape(data)
		return []byte(data), dir, err
	}
	path := resolveSource(dir, "", mapURL)
	content, err = text.ReadBytes(path, maxSourceMapBytes)
	return content, filepath.Dir(path), err
}

// Bundlers name sources under a scheme of their own, such as webpack://app/./src/a.ts.
var bundlerScheme = lazy.MustCompile(`^[a-z-]+://[^/]*/`)

// resolveSource takes a name as a path and then as a URL, since compilers write either.
func resolveSource(dir, sourceRoot, name string) string {
	if sourceRoot != "" && !filepath.IsAbs(name) && !strings.Contains(name, "://") {
		name = strings.TrimSuffix(sourceRoot, "/") + "/" + name
	}
	unescaped, _ := url.PathUnescape(name)
	candidates := []string{name, cmp.Or(unescaped, name)}
	if file, isFile := root.FromURI(name); isFile {
		candidates = []string{file}
	} else if scheme := bundlerScheme.FindString(name); scheme != "" {
		for above := dir; above != filepath.Dir(above); above = filepath.Dir(above) {
			candidates = append(candidates, filepath.Join(above, name[len(scheme):]))
		}
	}
	for i, candidate := range candidates {
		if !filepath.IsAbs(candidate) {
			candidates[i] = filepath.Join(dir, candidate)
		}
		if resolved, err := filepath.EvalSymlinks(candidates[i]); err == nil {
			return resolved
		}
	}
	return candidates[0]
}

// original maps a position of the script, from 0. Only mappings of the same line count.
func (m *sourceMap) original(line, column int) (place, bool) {
	mappings := m.mappings()
	next := sort.Search(len(mappings), func(i int) bool {
		return cmp.Or(cmp.Compare(mappings[i].GeneratedLine, line+1), cmp.Compare(mappings[i].GeneratedColumn, column)) > 0
	})
	if next == 0 || mappings[next-1].GeneratedLine != line+1 || mappings[next-1].OriginalFile == "" {
		return place{}, false
	}
	found := mappings[next-1]
	return place{path: found.OriginalFile, line: found.OriginalLine, column: found.OriginalColumn + 1}, true
}

// generated finds, from 0, where the code of a line starts, or that of the next line that has any.
func (m *sourceMap) generated(path string, line int) (at location, found bool) {
	var best *sourcemap.Mapping
	for _, mapping := range m.mappings() {
		if mapping.OriginalFile == path && mapping.OriginalLine >= line && (best == nil ||
			cmp.Or(cmp.Compare(mapping.OriginalLine, best.OriginalLine), cmp.Compare(mapping.OriginalColumn, best.OriginalColumn)) < 0) {
			best = mapping
		}
	}
	if best == nil {
		return location{}, false
	}
	return location{Line: best.GeneratedLine - 1, Column: best.GeneratedColumn}, true
}
