package pyenv

import (
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/model"
)

// Pyright gives a field one type for the whole project. It does not narrow it on
// assignment, and it adds whatever the model's own methods assign.

var (
	memberOfNone = regexp.MustCompile(`^"\w+" is not a known attribute of "None"`)
	// Pyright tries a union's alternatives with None last, and names the first that fails.
	failedUnion    = regexp.MustCompile(`Type "([^"]+ \| [^"]+)" is not assignable to type "([^"]+)"\n[\s\x{a0}]*(?:Type )?"([^"]+)"`)
	failedOperator = regexp.MustCompile(`Operator "[^"]+" not supported for types "([^"]+)" and "([^"]+)"`)
	fieldRead      = regexp.MustCompile(`(\w*)\s*\.\s*(\w+)\s*$`)
	operatorSign   = regexp.MustCompile(`[-+*/%<>=|&]+|\b(?:not\s+)?in\b`)

	queryExpressions = []string{"CombinedExpression", "F", "Value", "Case", "Func", "Now", "Coalesce", "Concat", "Greatest", "Least", "Subquery"}
)

// mismatch is an error that holds for only some of the types that a value may have.
type mismatch struct {
	operands []string // the source of the values
	culprits []string // the alternatives that fail; both sides' for an operator
	pairs    bool     // culprits come in pairs
}

// fieldValue lowers the errors that come of how Pyright types a model's fields.
func fieldValue(r *djangoReview, d model.Diagnostic, at place) ruling {
	m := mismatchAt(d, at)
	if len(m.culprits) == 0 {
		return ruling{}
	}
	if m.blames(queryExpressions...) {
		return ruling{doubt: "a query expression is assigned to the field somewhere; once saved and read again it is a value"}
	}
	for _, operand := range m.operands {
		read := fieldRead.FindStringSubmatch(operand)
		if read == nil {
			continue
		}
		owner := ""
		if read[1] == "self" {
			owner, _ = at.class()
		}
		nullable, reassigned := r.models().field(owner, read[2])
		switch {
		case nullable && m.blames("None"):
			return ruling{doubt: read[2] + " is a nullable field; the checker cannot tell whether it is set here"}
		case reassigned && m.pairs:
			return ruling{doubt: "the checker adds what the model's methods assign to " + read[2] + " to the field's own type"}
		}
	}
	return ruling{}
}

func mismatchAt(d model.Diagnostic, at place) mismatch {
	receiver := []string{strings.TrimSuffix(strings.TrimSpace(at.before), ".")}
	if memberOfNone.MatchString(d.Message) {
		return mismatch{operands: receiver, culprits: []string{"None"}}
	}
	if strings.HasPrefix(d.Code, "reportOptional") {
		return mismatch{operands: []string{at.marked}, culprits: []string{"None"}}
	}
	// A name that the field's own type lacks too gets an error of its own.
	if unknown := unknownAttribute.FindStringSubmatch(d.Message); unknown != nil && fieldRead.MatchString(receiver[0]) {
		return mismatch{operands: receiver, culprits: unknown[2:]}
	}
	if failed := failedOperator.FindAllStringSubmatch(d.Message, -1); len(failed) > 1 {
		m := mismatch{operands: operatorSign.Split(at.marked, -1), pairs: true}
		// The first line has the whole types, and each further one a pair that fails.
		if len(failed)-1 < len(known(failed[0][1]))*len(known(failed[0][2])) && !strings.HasSuffix(d.Message, "...") {
			for _, pair := range failed[1:] {
				m.culprits = append(m.culprits, pair[1:]...)
			}
		}
		return m
	}
	failed := failedUnion.FindStringSubmatch(d.Message)
	if failed == nil || failed[3] != "None" && !restFits(known(failed[1]), union(failed[2])) {
		return mismatch{}
	}
	value := at.marked
	if assigned := assignment.FindStringSubmatch(at.code); assigned != nil && strings.HasPrefix(d.Message, "Cannot assign to attribute") {
		value = assigned[2] // the finding marks the target
	}
	return mismatch{operands: []string{value}, culprits: failed[3:]}
}

func known(printed string) []string {
	return slices.DeleteFunc(union(printed), func(part string) bool { return part == "Unknown" || part == "Any" })
}

// restFits reports whether all alternatives but the query expressions are plainly wanted.
func restFits(given, wanted []string) bool {
	return !slices.ContainsFunc(given, func(part string) bool {
		return !slices.Contains(queryExpressions, part) && !slices.Contains(wanted, part) && (part != "int" || !slices.Contains(wanted, "float"))
	})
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

// field describes the fields of this name in one class, or with no owner in any model.
func (m *modelIndex) field(owner, name string) (nullable, reassigned bool) {
	_, classes := m.lineage(owner)
	if owner == "" {
		for _, namesakes := range m.classes {
			classes = append(classes, namesakes...)
		}
	}
	for _, class := range classes {
		for _, field := range class.fields {
			if field.name == name {
				nullable, reassigned = nullable || field.nullable, reassigned || slices.Contains(class.assigned, name)
			}
		}
	}
	return nullable, reassigned
}
