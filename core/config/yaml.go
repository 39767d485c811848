package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"

	"codeintel/internal/strict"
)

const (
	// maxExpandedBytes bounds a file with each alias written out.
	maxExpandedBytes = 1 << 20
	maxKeys          = 1000
)

func decodeYAML(content []byte) (values map[string]any, err error) {
	var document yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, withUnseenCause(err, string(content))
	}
	for {
		var more yaml.Node
		if err := decoder.Decode(&more); errors.Is(err, io.EOF) {
			break
		} else if err != nil || more.Content[0].ShortTag() != "!!null" {
			return nil, errors.New("it holds more than one document")
		}
	}
	if expandedSize(&document, map[*yaml.Node]int{}) > maxExpandedBytes {
		return nil, fmt.Errorf("with its aliases written out it is over the limit of %d bytes", maxExpandedBytes)
	}
	if err := checkKeys(&document); err != nil {
		return nil, err
	}
	keepSpelling(document.Content[0], reflect.TypeFor[Config]())
	err = document.Decode(&values)
	return values, err
}

// withUnseenCause adds to a syntax error what looks right on a screen, and is not.
func withUnseenCause(err error, content string) error {
	for i, line := range strings.Split(content, "\n") {
		switch line = strings.TrimLeft(line, " "); {
		case strings.HasPrefix(line, "\t") && strings.TrimSpace(line) != "":
			return fmt.Errorf("%w; line %d is indented with a tab, where YAML needs spaces", err, i+1)
		case strings.HasPrefix(line, "\u00a0") || strings.Contains(line, ":\u00a0"):
			return fmt.Errorf("%w; line %d has a no-break space, where YAML needs a plain one", err, i+1)
		}
	}
	return err
}

// expandedSize is past the limit for a node that holds itself.
func expandedSize(node *yaml.Node, known map[*yaml.Node]int) int {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	size, seen := known[node]
	if !seen {
		size, known[node] = 1+len(node.Value), maxExpandedBytes+1
		for _, child := range node.Content {
			size = min(size+expandedSize(child, known), maxExpandedBytes+1)
		}
		known[node] = size
	}
	return size
}

// checkKeys goes ahead of the library, which compares every pair of a mapping's
// keys and writes a message for each equal pair.
func checkKeys(node *yaml.Node) error {
	lines := map[string]int{}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			key := cmp.Or(child.Alias, child)
			if line, repeated := lines[key.Value]; repeated {
				return fmt.Errorf("line %d: key %q is already defined at line %d", child.Line, key.Value, line)
			}
			if lines[key.Value] = child.Line; len(lines) > maxKeys {
				return fmt.Errorf("line %d: a mapping is over the limit of %d keys", child.Line, maxKeys)
			}
		}
		if err := checkKeys(child); err != nil {
			return err
		}
	}
	return nil
}

// keepSpelling marks as text each scalar that stands where t has text. YAML would
// make the arguments 1.10, 007 and 2024-01-31 into 1.1, 7 and a time.
func keepSpelling(node *yaml.Node, t reflect.Type) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch node.Kind {
	case yaml.AliasNode:
		*node = *node.Alias // a copy, since the same scalar may be a number elsewhere
		keepSpelling(node, t)
	case yaml.ScalarNode:
		isDate := node.ShortTag() == "!!timestamp" // JSON has none, so it is text everywhere
		if isDate || t.Kind() == reflect.String && node.ShortTag() != "!!null" && node.Style&yaml.TaggedStyle == 0 {
			node.Tag = "!!str"
		}
	case yaml.SequenceNode:
		if t.Kind() == reflect.Slice {
			t = t.Elem()
		}
		for _, item := range node.Content {
			keepSpelling(item, t)
		}
	case yaml.MappingNode:
		for i := 0; i < len(node.Content); i += 2 {
			key, inner := node.Content[i], t
			if key.ShortTag() != "!!merge" {
				keepSpelling(key, reflect.TypeFor[string]())
				inner = memberType(t, key.Value)
			}
			keepSpelling(node.Content[i+1], inner)
		}
	}
}

func memberType(t reflect.Type, key string) reflect.Type {
	if t.Kind() == reflect.Map {
		return t.Elem()
	}
	if t.Kind() == reflect.Struct {
		if field, known := strict.Fields(t)[key]; known {
			return field.Type
		}
	}
	return reflect.TypeFor[any]()
}
