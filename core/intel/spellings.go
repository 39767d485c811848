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

// recognize gives the arguments their own names, and leaves out those that say nothing.
// It also lists a few of the unknown ones, since the answer may not be what their sender meant.
func recognize(sent map[string]any) (given map[string]any, ignored []string, err error) {
	const maxIgnored, maxName = 5, 40
	given = map[string]any{}
	sentAs := map[string]string{}
	for _, spelling := range slices.Sorted(maps.Keys(sent)) {
		name, value := meantBy(spelling), sent[spelling]
		if text, isText := value.(string); isText {
			value = strings.TrimSpace(text)
		}
		switch {
		case value == nil, value == "", name == "operation" && value == "auto":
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
