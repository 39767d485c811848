package strict

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Action says which arguments some actions of a tool use. Lists are separated by spaces.
type Action struct {
	// Names are values of the argument action. None stands for a call without that argument.
	Names string
	// With, if set, limits the row to calls that give this argument.
	With  string
	Takes string
}

// Actions are a tool's rows, of which the first that fits a call counts. An argument
// that no row lists, such as the id of a session, goes with every action.
type Actions []Action

func (a Action) fits(name string, object map[string]any) bool {
	named := a.Names == name || slices.Contains(strings.Fields(a.Names), name)
	return named && (a.With == "" || !isZero(object[a.With]))
}

// Arguments lists all that the row takes.
func (a Action) Arguments() []string { return strings.Fields(a.With + " " + a.Takes) }

// Uses reports whether any row lists an argument.
func (all Actions) Uses(argument string) bool {
	return slices.ContainsFunc(all, func(a Action) bool { return slices.Contains(a.Arguments(), argument) })
}

// refuseUnused fails if a call gives a value that its action would not look at. A zero
// there is only a model's way to fill every property, and is removed.
func (all Actions) refuseUnused(object map[string]any) error {
	name, _ := object["action"].(string)
	i := slices.IndexFunc(all, func(a Action) bool { return a.fits(name, object) })
	if i < 0 {
		return nil
	}
	var unused []string
	for _, argument := range slices.Sorted(maps.Keys(object)) {
		switch {
		case !all.Uses(argument) || slices.Contains(all[i].Arguments(), argument):
		case isZero(object[argument]):
			delete(object, argument)
		default:
			unused = append(unused, argument)
		}
	}
	if len(unused) == 0 {
		return nil
	}
	subject := cmp.Or(name, "a call")
	if all[i].With != "" {
		subject += " with " + all[i].With
	}
	takes := cmp.Or(strings.Join(all[i].Arguments(), ", "), "no argument of its own")
	return fmt.Errorf("%s does not use %s, so nothing was done; leave that out or empty (it takes %s)",
		subject, strings.Join(unused, ", "), takes)
}

// isZero takes a value that conform has returned.
func isZero(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	}
	return slices.Contains([]any{nil, "", false, int64(0), 0.0}, value)
}
