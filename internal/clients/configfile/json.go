// Package configfile adds to files that belong to other programs, and takes out again what it
// added. Every other byte stays as it is.
package configfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"codeintel/internal/text"
)

// JSON is a JSON file, which may have comments and trailing commas. Each change is a splice of its text.
// The first failure sticks: later changes do nothing, and Text returns it.
type JSON struct {
	bom, source string
	top         hujson.Value
	grew        bool
	err         error
}

// Path leads to a value: a string is a key, and an int an index.
type Path []any

// To is a longer path.
func (p Path) To(steps ...any) Path { return append(p[:len(p):len(p)], steps...) }

func (p Path) String() string {
	steps := make([]string, len(p))
	for i, step := range p {
		steps[i] = fmt.Sprint(step)
	}
	return strings.Join(steps, ".")
}

// ParseJSON takes a blank file for an empty object.
func ParseJSON(content string) *JSON {
	d := &JSON{}
	source := strings.TrimPrefix(content, text.BOM)
	d.bom = content[:len(content)-len(source)]
	if strings.TrimSpace(source) == "" {
		source += "{}" + newlineOf(source)
	}
	d.load(source)
	return d
}

func (d *JSON) load(source string) {
	top, err := hujson.Parse([]byte(source + "\n")) // which ends a last comment
	switch {
	case err != nil:
		d.err = fmt.Errorf("it is not valid JSON (%s)", strings.TrimPrefix(err.Error(), "hujson: "))
	case top.Value.Kind() != '{':
		d.err = errors.New("its top level is not an object")
	default:
		d.source, d.top = source, top
	}
}

// Text is the file as it is now.
func (d *JSON) Text() (string, error) { return d.bom + d.source, d.err }

// Grew holds once a member or an element has been added.
func (d *JSON) Grew() bool { return d.grew }

// IsEmpty holds if the file has neither a member nor a comment.
func (d *JSON) IsEmpty() bool { return withoutSpace(d.source) == "{}" }

// item is a member of an object or an element of an array.
type item struct {
	step       any
	start, end int
	value      *hujson.Value
}

func itemsOf(v *hujson.Value) (items []item) {
	switch container := v.Value.(type) {
	case *hujson.Object:
		for i := range container.Members {
			m := &container.Members[i]
			key := m.Name.Value.(hujson.Literal).String()
			items = append(items, item{key, m.Name.StartOffset, m.Value.EndOffset, &m.Value})
		}
	case *hujson.Array:
		for i := range container.Elements {
			e := &container.Elements[i]
			items = append(items, item{i, e.StartOffset, e.EndOffset, e})
		}
	}
	return items
}

// indexOf is -1 for an absent step. Of a repeated key the last counts, as in JavaScript.
func indexOf(items []item, step any) int {
	i := len(items) - 1
	for i >= 0 && items[i].step != step {
		i--
	}
	return i
}

func (d *JSON) find(path Path) *hujson.Value {
	if d.err != nil {
		return nil
	}
	v := &d.top
	for _, step := range path {
		items := itemsOf(v)
		i := indexOf(items, step)
		if i < 0 {
			return nil
		}
		v = items[i].value
	}
	return v
}

// Len is the number of members or elements at a path.
func (d *JSON) Len(path Path) int {
	if v := d.find(path); v != nil {
		return len(itemsOf(v))
	}
	return 0
}

// Has reports whether a path leads to a value.
func (d *JSON) Has(path Path) bool { return d.find(path) != nil }

// Get is the value at a path as encoding/json decodes it, or nil.
func (d *JSON) Get(path Path) any {
	v := d.find(path)
	if v == nil {
		return nil
	}
	standard := v.Clone()
	standard.Standardize()
	var value any
	_ = json.Unmarshal(standard.Pack(), &value) // a number out of range stays nil
	return value
}

// Set replaces the value of a key, or adds the key and the objects that lead to it.
func (d *JSON) Set(path Path, value any) {
	parent, key := path[:len(path)-1], path[len(path)-1]
	if old := d.find(path); old != nil {
		d.load(d.source[:old.StartOffset] + d.encode(value, len(path), true) + d.source[old.EndOffset:])
	} else if container := d.find(parent); container != nil {
		d.insert(parent, '{', d.encode(key, 0, false)+": ", value)
	} else if d.err == nil {
		d.Set(parent, map[string]any{fmt.Sprint(key): value})
	}
}

// Append adds an element to the list at a path, which it makes if need be.
func (d *JSON) Append(path Path, value any) {
	if d.Has(path) {
		d.insert(path, '[', "", value)
	} else {
		d.Set(path, []any{value})
	}
}

// insert adds a last item to a container. It goes after the comments that follow the item before it.
func (d *JSON) insert(path Path, kind hujson.Kind, label string, value any) {
	container := d.find(path)
	if container.Value.Kind() != kind {
		d.err = fmt.Errorf("%s is not %s", path, map[hujson.Kind]string{'{': "an object", '[': "a list"}[kind])
		return
	}
	items, closer := itemsOf(container), container.EndOffset-1
	at := len(strings.TrimRight(d.source[:closer], space))
	before, after := d.source[:at], d.source[at:]
	inside := d.source[container.StartOffset:closer]
	multiline := strings.Contains(inside, "\n") || len(items) == 0 && (len(path) == 0 || d.indent() != "")
	added := label + d.encode(value, len(path)+1, multiline)

	if len(items) > 0 {
		last := items[len(items)-1]
		if d.commaAfter(last) >= 0 {
			added += ","
		} else {
			before = before[:last.end] + "," + before[last.end:]
		}
	}
	switch {
	case multiline && strings.Contains(inside, "\n"):
		added = d.margin(len(path)+1) + added
	case multiline:
		added = d.margin(len(path)+1) + added + d.margin(len(path))
	case len(items) > 0:
		added = " " + added
	}
	d.grew = true
	d.load(before + added + after)
}

// commaAfter is the offset of the comma that follows an item, or -1.
func (d *JSON) commaAfter(i item) int {
	at := i.end + len(i.value.AfterExtra)
	if d.source[at] != ',' {
		return -1
	}
	return at
}

// Delete removes a value, and then each container that this leaves with nothing in it.
func (d *JSON) Delete(path Path) {
	if !d.Has(path) {
		return
	}
	parent := path[:len(path)-1]
	items := itemsOf(d.find(parent))
	i := indexOf(items, path[len(path)-1])
	gone := items[i]
	if d.hasComment(gone) {
		d.err = fmt.Errorf("%s holds a comment, which would be lost; remove it by hand", path)
		return
	}
	before, after := d.source[:gone.start], d.source[gone.end:]
	if comma := d.commaAfter(gone); comma >= 0 {
		after = d.source[gone.end:comma] + d.source[comma+1:]
	} else if i > 0 {
		comma = d.commaAfter(items[i-1])
		before = before[:comma] + before[comma+1:]
	}
	// The space before it goes too, unless that ends a comment which would then swallow what follows.
	trimmed := strings.TrimRight(before, space)
	endsLine := strings.HasPrefix(strings.TrimLeft(after, " \t\r"), "\n")
	if endsLine || !strings.Contains(before[len(trimmed):], "\n") {
		before = trimmed
	}
	d.load(before + after)

	if container := d.find(parent); len(parent) > 0 && container != nil {
		if withoutSpace(d.source[container.StartOffset+1:container.EndOffset-1]) == "" {
			d.Delete(parent)
		}
	}
}

func (d *JSON) hasComment(i item) bool {
	whole := d.source[i.start:i.end]
	if _, isMember := i.step.(string); isMember {
		whole = "{" + whole + "}"
	}
	standard, err := hujson.Standardize([]byte(whole)) // comments and trailing commas become spaces
	return err != nil || bytes.Count(standard, []byte("/")) != strings.Count(whole, "/")
}

// indent is one step of the file's indentation, and empty in a file of one line.
func (d *JSON) indent() string {
	items := itemsOf(&d.top)
	if len(items) == 0 {
		return "  "
	}
	lead := d.source[d.top.StartOffset:items[0].start]
	line := lead[strings.LastIndexByte(lead, '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (d *JSON) margin(depth int) string {
	return newlineOf(d.source) + strings.Repeat(d.indent(), depth)
}

func (d *JSON) encode(value any, depth int, multiline bool) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if multiline {
		encoder.SetIndent("", d.indent())
	}
	if err := encoder.Encode(value); err != nil {
		d.err = err
	}
	return strings.ReplaceAll(strings.TrimSuffix(out.String(), "\n"), "\n", d.margin(depth))
}
