package strict

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// DecodeArguments is Decode for a tool's arguments as models send them. Under strict
// function calling they fill every property, with "" for those that they do not need.
// They also say operation for action, as one of the tools does. An argument that the
// call's action does not use is refused.
func DecodeArguments(data []byte, into any, actions ...Action) error {
	return checker{noun: "argument", fromModel: true, actions: actions}.decode(data, into)
}

// dropBlanks removes the values that say nothing. A model that fills texts with "" fills numbers with 0.
func dropBlanks(object map[string]any, fields map[string]reflect.StructField) {
	fillsAll := slices.Contains(slices.Collect(maps.Values(object)), "")
	maps.DeleteFunc(object, func(name string, value any) bool {
		field, known := fields[name]
		mayBeEmpty := known && field.Type == reflect.TypeFor[*string]()
		countsFromOne := field.Tag.Get("min") == "1" && field.Tag.Get("required") != "true"
		return value == nil || value == "" && !mayBeEmpty || fillsAll && countsFromOne && value == json.Number("0")
	})
}

// renameOperation takes operation for action.
func renameOperation(object map[string]any, fields map[string]reflect.StructField) error {
	_, hasActions := fields["action"]
	operation, given := object["operation"]
	if !hasActions || !given {
		return nil
	}
	if object["action"] != nil && !reflect.DeepEqual(object["action"], operation) {
		return errors.New("action and operation disagree; give action alone")
	}
	object["action"] = operation
	delete(object, "operation")
	return nil
}

// requireAction refuses an action's details without the action, since a default would answer another question.
func requireAction(object map[string]any, fields map[string]reflect.StructField) error {
	action := fields["action"].Tag
	if object["action"] != nil || action.Get("required") != "true" {
		return nil
	}
	for name := range object {
		if fields[name].Tag.Get("required") != "true" {
			return fmt.Errorf("argument action is missing; give one of %s", strings.ReplaceAll(action.Get("enum"), ",", ", "))
		}
	}
	return nil
}
