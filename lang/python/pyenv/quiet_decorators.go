package pyenv

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
)

var (
	// reshaping matches the well-known decorators that supply arguments, or make a value of a function.
	reshaping = lazy.MustCompile(`property|\.[gs]etter$|(^|\.)(patch(\.\w+)?|composite|given|inject|pass_\w+|provide_\w+)$`)
	// forwarding is how a wrapper takes any arguments, and hands them on.
	forwarding    = lazy.MustCompile(`\(\s*((self|cls),\s*)?\*\w+,\s*\*\*\w+,?\s*\)`)
	nextStatement = lazy.MustCompile(`[\r\n][^\s)#]`)
)

// isWrapped reports whether a decorator may give a function other parameters than the checker thinks.
// That follows one with annotations, and takes any other for one that changes nothing.
func (r *quietReview) isWrapped(f definition) bool {
	return slices.ContainsFunc(f.decorators, func(written string) bool {
		if reshaping.MatchString(written) {
			return true
		}
		head, _, _ := strings.Cut(written, ".")
		path, name := r.finder().definer(f.path, head, map[[2]string]bool{})
		if !r.environment.request.Root.Owns(path) {
			return false
		}
		content := r.source(path).text
		if r.module(path).class(name) != nil {
			return !strings.Contains(topLevelBlock(content, "class "+name), "->")
		}
		body := topLevelBlock(content, "def "+name+"(")
		hasWrapper := containsAny(body, "wraps(", "*args", "**kw")
		return hasWrapper && !strings.Contains(body, "->") && len(forwarding.FindAllString(body, 2)) < 2
	})
}

// topLevelBlock is what follows the opening of one of a file's definitions, up to the next statement.
func topLevelBlock(content, opening string) string {
	_, rest, _ := strings.Cut(content, opening)
	if end := nextStatement.FindStringIndex(rest); end != nil {
		return rest[:end[0]]
	}
	return rest
}

// isFieldOf reports whether a decorator may have made a parameter of one of a class's members.
func (r *quietReview) isFieldOf(class *pythonClass, name string) bool {
	if class == nil || !class.isDecorated || !slices.Contains(class.members, name) {
		return false
	}
	// The checker knows the usual ones, unless the file picks one of several.
	isPicked := r.module(class.path).conditions["dataclass"] != ""
	return isPicked || !containsAny(r.source(class.path).text, "dataclass", "attr")
}
