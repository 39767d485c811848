package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"codeintel/core"
	"codeintel/internal/text"
)

// document is a JSON file that keeps every byte but those changed, and lays out
// what is added as the file itself is laid out.
type document struct {
	bom   string
	whole hujson.Value
	// newline is empty in a file of one line.
	newline, indent string
}

// object is one of a document's objects.
type object struct {
	*hujson.Object
	in    *document
	depth int
}

// parseDocument takes strict JSON, since its other readers do.
func parseDocument(content []byte) (*document, error) {
	d := &document{newline: "\n", indent: "  "}
	content, hasBOM := bytes.CutPrefix(content, []byte(text.BOM))
	if hasBOM {
		d.bom = text.BOM
	}
	err := json.Unmarshal(content, new(json.RawMessage))
	if err == nil {
		d.whole, err = hujson.Parse(content)
	}
	if err != nil {
		return nil, explainSyntax(content, err)
	}
	top, isObject := d.whole.Value.(*hujson.Object)
	if !isObject {
		return nil, errors.New("its top level is not an object")
	}
	if bytes.Contains(content, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	if len(top.Members) > 0 {
		space := string(top.Members[0].Name.BeforeExtra)
		if end := strings.LastIndexByte(space, '\n'); end >= 0 {
			d.indent = space[end+1:]
		} else {
			d.newline, d.indent = "", ""
		}
	}
	return d, nil
}

func explainSyntax(content []byte, err error) error {
	var syntax *json.SyntaxError
	if bytes.IndexByte(content, 0) >= 0 {
		return errors.New("it is saved as UTF-16 or is binary, and must be UTF-8")
	} else if !errors.As(err, &syntax) || syntax.Offset == 0 {
		return fmt.Errorf("it is not valid JSON (%w)", err)
	}
	before, found := content[:syntax.Offset-1], content[syntax.Offset-1]
	cause := err.Error()
	if found == '/' || found == '#' {
		cause = "JSON has no comments"
	} else if (found == '}' || found == ']') && bytes.HasSuffix(bytes.TrimSpace(before), []byte(",")) {
		cause = "JSON has no comma after the last item"
	}
	return fmt.Errorf("it is not valid JSON (line %d: %s)", 1+bytes.Count(before, []byte("\n")), cause)
}

func (d *document) bytes() []byte { return append([]byte(d.bom), d.whole.Pack()...) }

func (d *document) top() object { return object{d.whole.Value.(*hujson.Object), d, 0} }

// margin is the space before an item at some depth.
func (d *document) margin(depth int) hujson.Extra {
	return hujson.Extra(d.newline + strings.Repeat(d.indent, depth))
}

func keyOf(m hujson.ObjectMember) string { return m.Name.Value.(hujson.Literal).String() }

// get is nil for an absent key. Of a repeated key the last counts, as in JavaScript.
func (o object) get(key string) *hujson.Value {
	for i := len(o.members()) - 1; i >= 0; i-- {
		if keyOf(o.Members[i]) == key {
			return &o.Members[i].Value
		}
	}
	return nil
}

func (o object) members() []hujson.ObjectMember {
	if o.Object == nil {
		return nil
	}
	return o.Members
}

// child is the object at a key. If there is none, it has no members and cannot be changed.
func (o object) child(key string) object {
	child := object{in: o.in, depth: o.depth + 1}
	if value := o.get(key); value != nil {
		child.Object, _ = value.Value.(*hujson.Object)
	}
	return child
}

func (o object) set(key string, value hujson.ValueTrimmed) {
	if old := o.get(key); old != nil {
		old.Value = value
	} else {
		o.insert(len(o.Members), key, value)
	}
}

func (o object) insert(at int, key string, value hujson.ValueTrimmed) {
	member := hujson.ObjectMember{
		Name: hujson.Value{BeforeExtra: o.in.margin(o.depth + 1), Value: literal(key)}, Value: hujson.Value{Value: value},
	}
	if o.in.newline != "" {
		member.Value.BeforeExtra = hujson.Extra(" ")
	}
	if len(o.Members) == 0 {
		o.AfterExtra = o.in.margin(o.depth)
	}
	o.Members = slices.Insert(o.Members, at, member)
}

func (o object) remove(keys []string) {
	o.Members = slices.DeleteFunc(o.Members, func(m hujson.ObjectMember) bool { return slices.Contains(keys, keyOf(m)) })
	if last := len(o.Members) - 1; last >= 0 {
		o.Members[last].Value.AfterExtra = nil // it would be written with a comma
	}
}

// texts is the list at a key, and whether that holds only strings.
func (o object) texts(key string) (texts []string, ok bool) {
	value := o.get(key)
	if value == nil {
		return nil, true
	}
	list, isList := value.Value.(*hujson.Array)
	for i := 0; isList && i < len(list.Elements); i++ {
		if list.Elements[i].Value.Kind() != '"' {
			return nil, false
		}
		texts = append(texts, list.Elements[i].Value.(hujson.Literal).String())
	}
	return texts, isList
}

// add puts a string at the end of the list at a key, which it makes if need be.
func (o object) add(key, item string) {
	if o.get(key) == nil {
		o.set(key, &hujson.Array{})
	}
	list, space := o.get(key).Value.(*hujson.Array), o.in.margin(o.depth+2)
	if len(list.Elements) == 0 {
		list.AfterExtra = o.in.margin(o.depth + 1)
	} else if space = list.Elements[len(list.Elements)-1].BeforeExtra; len(space) == 0 && o.in.newline != "" {
		space = hujson.Extra(" ")
	}
	list.Elements = append(list.Elements, hujson.Value{BeforeExtra: space, Value: literal(item)})
}

func literal(value any) hujson.Literal { return hujson.Literal(core.Encode(value)) }
