// Package strict decodes JSON from people and models into a struct. It takes what
// can mean only one thing, such as "3" for a number, and names whatever is wrong.
package strict

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"codeintel/internal/text"
)

// Decode fills into from data. noun is what a field is called in errors.
func Decode(data []byte, into any, noun string) error { return checker{noun: noun}.decode(data, into) }

func (c checker) decode(data []byte, into any) error {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte(text.BOM))))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return fmt.Errorf("not valid JSON (%w); send one JSON object", err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more follows the JSON object; send only one")
	}
	value, err := c.conform(value, reflect.TypeOf(into).Elem(), "")
	if err != nil {
		return err
	}
	if data, err = json.Marshal(value); err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// Fields lists a struct's fields by their JSON names, embedded ones included.
func Fields(t reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" && field.IsExported() {
			fields[name] = field
		}
	}
	return fields
}

type checker struct {
	noun string
	// fromModel applies the allowances of DecodeArguments.
	fromModel bool
	actions   Actions
}

var unmarshaler = reflect.TypeFor[json.Unmarshaler]()

func (c checker) conform(value any, t reflect.Type, at string) (any, error) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if value == nil || t.Kind() == reflect.Interface || reflect.PointerTo(t).Implements(unmarshaler) {
		return value, nil
	}
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		if object, isObject := value.(map[string]any); isObject {
			return object, c.conformObject(object, t, at)
		}
		return nil, c.mismatch(at, "an object")
	case reflect.Slice:
		list, isList := value.([]any)
		if !isList {
			return nil, c.mismatch(at, "a list")
		}
		for i := range list {
			var err error
			if list[i], err = c.conform(list[i], t.Elem(), fmt.Sprintf("%s[%d]", at, i)); err != nil {
				return nil, err
			}
		}
		return list, nil
	}
	return c.conformScalar(value, t, at)
}

func (c checker) conformObject(object map[string]any, t reflect.Type, at string) error {
	var fields map[string]reflect.StructField
	if t.Kind() == reflect.Struct {
		fields = Fields(t)
	}
	if c.fromModel && fields != nil {
		dropBlanks(object, fields)
		if err := renameOperation(object, fields); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		path := strings.TrimPrefix(at+"."+name, ".")
		field, known := fields[name]
		if t.Kind() == reflect.Map {
			field.Type = t.Elem()
		} else if !known {
			return c.unknown(path, name, slices.Sorted(maps.Keys(fields)))
		}
		var err error
		if object[name], err = c.conform(object[name], field.Type, path); err != nil {
			return err
		}
	}
	if at == "" {
		if err := c.actions.refuseUnused(object); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if err := c.checkTags(object[name], fields[name].Tag, strings.TrimPrefix(at+"."+name, ".")); err != nil {
			return err
		}
	}
	if c.fromModel {
		return requireAction(object, fields)
	}
	return nil
}

// checkTags applies enum:"a,b" to text, and min:"N" and max:"N" to a number or a length.
func (c checker) checkTags(value any, tag reflect.StructTag, at string) error {
	var size float64
	unit := ""
	switch value := value.(type) {
	case string:
		if enum := tag.Get("enum"); enum != "" && value != "" && !slices.Contains(strings.Split(enum, ","), value) {
			return c.mismatch(at, "one of "+strings.ReplaceAll(enum, ",", ", "))
		}
		size, unit = float64(utf8.RuneCountInString(value)), " characters long"
	case []any:
		size, unit = float64(len(value)), " items long"
	case int64:
		size = float64(value)
	case float64:
		size = value
	default:
		return nil
	}
	if low, err := strconv.ParseFloat(tag.Get("min"), 64); err == nil && size < low {
		return c.mismatch(at, "at least "+tag.Get("min")+unit)
	}
	if high, err := strconv.ParseFloat(tag.Get("max"), 64); err == nil && size > high {
		return c.mismatch(at, "at most "+tag.Get("max")+unit)
	}
	return nil
}

func (c checker) conformScalar(value any, t reflect.Type, at string) (any, error) {
	spelt := fmt.Sprint(value)
	switch t.Kind() {
	case reflect.String:
		switch value.(type) {
		case string, json.Number:
			return spelt, nil
		}
		return nil, c.mismatch(at, "text")
	case reflect.Bool:
		switch strings.ToLower(spelt) {
		case "true", "yes", "on":
			return true, nil
		case "false", "no", "off":
			return false, nil
		}
		return nil, c.mismatch(at, "true or false")
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(spelt), 64)
	if err != nil || math.IsNaN(number) || math.Abs(number) > 1<<53 {
		return nil, c.mismatch(at, "a number")
	}
	if t.Kind() == reflect.Float64 {
		return number, nil
	}
	if number != math.Trunc(number) {
		return nil, c.mismatch(at, "a whole number")
	}
	return int64(number), nil
}

func (c checker) mismatch(at, want string) error {
	if at == "" {
		return fmt.Errorf("expected %s of %ss", want, c.noun)
	}
	return fmt.Errorf("%s %s must be %s", c.noun, at, want)
}

func (c checker) unknown(path, name string, known []string) error {
	if near := text.Nearest(name, slices.Values(known), 1); len(near) > 0 {
		return fmt.Errorf("unknown %s %q; did you mean %s?", c.noun, path, near[0])
	}
	return fmt.Errorf("unknown %s %q; use %s", c.noun, path, strings.Join(known, ", "))
}
