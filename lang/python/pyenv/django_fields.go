package pyenv

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// Pyright gives a field one type for the whole project. It does not narrow it on
// assignment, and it adds whatever the model's own methods assign.

var (
	memberOfNone = lazy.MustCompile(`^"\w+" is not a known attribute of "None"`)
	// Pyright tries a union's alternatives with None last, and names the first that fails.
	failedUnion = lazy.MustCompile(
		`Type "([^"]+ \| [^"]+)" is not assignable to type "([^"]+)"\n[\s\x{a0}]*(?:Type )?"([^"]+)"`)
	failedOperator = lazy.MustCompile(`Operator "[^"]+" not supported for types "([^"]+)" and "([^"]+)"`)

	queryExpressions = []string{
		"CombinedExpression", "F", "Value", "Case", "Func", "Now", "Coalesce", "Concat", "Greatest", "Least", "Subquery",
	}
)

// mismatch is an error that holds for only some of the types that a value may have.
type mismatch struct {
	value    *syntax.Node
	culprits []string // the alternatives that fail; both sides' for an operator
	pairs    bool     // culprits come in pairs
}

// fieldValue lowers the errors that come of how Pyright types a model's fields.
func fieldValue(r *djangoReview, d model.Diagnostic) ruling {
	m := r.mismatchAt(d)
	if len(m.culprits) == 0 {
		// The field's own type does not fit.
		return ruling{fails: slices.ContainsFunc(slices.Concat(quoted(d, 0), quoted(d, 1)), holdsExpression)}
	}
	if m.blames(queryExpressions...) {
		return ruling{
			unknowable: "a query expression is assigned to the field somewhere; once saved and read again it is a value",
		}
	}
	for _, read := range attributesRead(m.value) {
		name, owner := lastName(read), ""
		if read.Child("object").Text() == "self" {
			owner = read.Within("class_definition").Child("name").Text()
		}
		nullable, reassigned := r.models().field(owner, name)
		switch {
		case nullable && m.blames("None"):
			return ruling{unknowable: name + " is a nullable field; the checker cannot tell whether it is set here"}
		case reassigned && m.pairs:
			return ruling{
				unknowable: "the checker adds what the model's methods assign to " + name + " to the field's own type",
			}
		}
	}
	return ruling{}
}

// holdsExpression reports whether a printed type is a union with a query expression in it.
func holdsExpression(printed string) bool {
	isExpression := func(member string) bool { return slices.Contains(queryExpressions, member) }
	return isUnion(printed) && slices.ContainsFunc(union(printed), isExpression)
}

// attributesRead are the attributes whose values an expression yields or operates on.
func attributesRead(value *syntax.Node) []*syntax.Node {
	value = unwrapped(value)
	switch {
	case value.Is("attribute"):
		return []*syntax.Node{value}
	case value.Is("boolean_operator"):
		return attributesRead(value.Child("right"))
	case !value.Is("binary_operator", "comparison_operator", "unary_operator", "augmented_assignment",
		"conditional_expression"):
		return nil
	}
	parts := operands(value)
	if value.Is("conditional_expression") && len(parts) == 3 {
		parts = slices.Delete(parts, 1, 2) // the condition is not the value
	}
	var reads []*syntax.Node
	for _, part := range parts {
		reads = append(reads, attributesRead(part)...)
	}
	return reads
}

func (r *djangoReview) mismatchAt(d model.Diagnostic) mismatch {
	if memberOfNone.MatchString(d.Message) {
		return mismatch{value: r.receiver(d), culprits: []string{"None"}}
	}
	if strings.HasPrefix(d.Code, "reportOptional") {
		return mismatch{value: r.marked(d), culprits: []string{"None"}}
	}
	// A name that the field's own type lacks too gets an error of its own.
	unknown := unknownAttribute.FindStringSubmatch(d.Message)
	if unknown != nil && r.receiver(d).Is("attribute") {
		return mismatch{value: r.receiver(d), culprits: unknown[2:]}
	}
	if failed := failedOperator.FindAllStringSubmatch(d.Message, -1); len(failed) > 1 {
		// The first line has the whole types, and each further one a pair that fails.
		allPairs := len(knownTypes(failed[0][1])) * len(knownTypes(failed[0][2]))
		if len(failed)-1 >= allPairs || strings.HasSuffix(d.Message, "...") {
			return mismatch{}
		}
		m := mismatch{value: r.marked(d), pairs: true}
		for _, pair := range failed[1:] {
			m.culprits = append(m.culprits, pair[1:]...)
		}
		return m
	}
	failed := failedUnion.FindStringSubmatch(d.Message)
	if failed == nil || failed[3] != "None" && !restFits(knownTypes(failed[1]), union(failed[2])) {
		return mismatch{}
	}
	value := r.marked(d)
	assignment := value.Within("assignment")
	if assignment != nil && strings.HasPrefix(d.Message, "Cannot assign to attribute") {
		value = assignment.Child("right") // the finding marks the target
	}
	return mismatch{value: value, culprits: failed[3:]}
}

func knownTypes(printed string) []string {
	return slices.DeleteFunc(union(printed), func(part string) bool { return part == "Unknown" || part == "Any" })
}

// restFits reports whether all alternatives but the query expressions are plainly wanted.
func restFits(given, wanted []string) bool {
	for _, part := range given {
		promoted := part == "int" && slices.Contains(wanted, "float")
		if !slices.Contains(queryExpressions, part) && !slices.Contains(wanted, part) && !promoted {
			return false
		}
	}
	return true
}

// blames reports whether each failure involves one of these types.
func (m mismatch) blames(types ...string) bool {
	size := 1
	if m.pairs {
		size = 2
	}
	for failure := range slices.Chunk(m.culprits, size) {
		if !slices.ContainsFunc(failure, func(part string) bool { return slices.Contains(types, part) }) {
			return false
		}
	}
	return true
}
