package intel

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"codeintel/core/present"
)

// aliases are the names that models bring from other tools, folded.
var aliases = map[string]string{
	"action": "operation", "method": "operation",
	"path": "relativePath", "file": "relativePath", "filepath": "relativePath",
}

func folded(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// meantBy is the argument that a name stands for, or "".
func meantBy(name string) string {
	name = folded(name)
	for _, spec := range arguments {
		if folded(spec.name) == name {
			return spec.name
		}
	}
	return aliases[name]
}

func cannotBeZero(name string) bool {
	return slices.ContainsFunc(arguments, func(spec argument) bool { return spec.name == name && spec.Minimum > 0 })
}

// recognize gives the arguments their own names, and leaves out those that say nothing.
// It also lists a few of the unknown ones, since the answer may not be what their sender meant.
func recognize(sent map[string]any) (given map[string]any, ignored []string, err error) {
	const maxIgnored, maxName = 5, 40
	given = map[string]any{}
	sentAs := map[string]string{}
	// A model that fills texts with "" fills numbers with 0.
	fillsAll := slices.Contains(slices.Collect(maps.Values(sent)), "")
	for _, spelling := range slices.Sorted(maps.Keys(sent)) {
		name, value := meantBy(spelling), sent[spelling]
		if text, isText := value.(string); isText {
			value = strings.TrimSpace(text)
		}
		switch {
		case value == nil, value == "", name == "operation" && value == "auto":
		case fillsAll && value == 0.0 && cannotBeZero(name):
		case name == "":
			ignored = append(ignored, strconv.Quote(present.Cut(spelling, maxName)))
		case given[name] != nil && !reflect.DeepEqual(given[name], value):
			return nil, nil, refusal("%s and %s disagree; give %s alone", sentAs[name], spelling, name)
		default:
			given[name], sentAs[name] = value, spelling
		}
	}
	return given, ignored[:min(len(ignored), maxIgnored)], nil
}
