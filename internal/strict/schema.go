package strict

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Schema describes what Decode accepts for a type. Besides the tags that Decode
// checks, it reads doc:"…" and required:"true".
func Schema(t reflect.Type) *jsonschema.Schema { return describer{closed: true}.describe(t, nil) }

// ResultSchema describes what a type encodes to. Later releases may add fields.
func ResultSchema(t reflect.Type) *jsonschema.Schema { return describer{}.describe(t, nil) }

type describer struct{ closed bool }

func (d describer) describe(t reflect.Type, enclosing []reflect.Type) *jsonschema.Schema {
	switch t.Kind() {
	case reflect.Pointer:
		return d.describe(t.Elem(), enclosing)
	case reflect.Interface:
		return &jsonschema.Schema{}
	case reflect.String:
		return &jsonschema.Schema{Type: "string"}
	case reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	case reflect.Float64:
		return &jsonschema.Schema{Type: "number"}
	case reflect.Slice:
		return &jsonschema.Schema{Type: "array", Items: d.describe(t.Elem(), enclosing)}
	case reflect.Map:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: d.describe(t.Elem(), enclosing)}
	case reflect.Struct:
		return d.describeStruct(t, enclosing)
	}
	return &jsonschema.Schema{Type: "integer"}
}

func (d describer) describeStruct(t reflect.Type, enclosing []reflect.Type) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "object"}
	if slices.Contains(enclosing, t) {
		return schema
	}
	if d.closed {
		schema.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	}
	schema.Properties = map[string]*jsonschema.Schema{}
	fields := Fields(t)
	for name := range fields {
		schema.PropertyOrder = append(schema.PropertyOrder, name)
	}
	slices.SortFunc(
		schema.PropertyOrder,
		func(a, b string) int { return slices.Compare(fields[a].Index, fields[b].Index) },
	)
	for _, name := range schema.PropertyOrder {
		field := fields[name]
		property := d.describe(field.Type, append(enclosing, t))
		applyTags(property, field.Tag)
		schema.Properties[name] = property
		if field.Tag.Get("required") == "true" {
			schema.Required = append(schema.Required, name)
		}
	}
	return schema
}

func applyTags(schema *jsonschema.Schema, tag reflect.StructTag) {
	schema.Description = tag.Get("doc")
	for value := range strings.FieldsFuncSeq(tag.Get("enum"), func(r rune) bool { return r == ',' }) {
		schema.Enum = append(schema.Enum, value)
	}
	bound := func(name string, number **float64, length, items **int) {
		value, err := strconv.Atoi(tag.Get(name))
		switch {
		case err != nil:
		case schema.Type == "string":
			*length = &value
		case schema.Type == "array":
			*items = &value
		default:
			*number = new(float64(value))
		}
	}
	bound("min", &schema.Minimum, &schema.MinLength, &schema.MinItems)
	bound("max", &schema.Maximum, &schema.MaxLength, &schema.MaxItems)
}
