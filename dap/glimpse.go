package dap

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	godap "github.com/google/go-dap"
)

// glimpsed is how many parts are shown at each depth.
var glimpsed = []int{12, 4, 2}

// glimpse is a value with its first parts, for an adapter that shows an aggregate as
// nothing and a pointer as an address.
func (p *peer) glimpse(ctx context.Context, value godap.Variable, depth int) string {
	total := value.IndexedVariables + value.NamedVariables
	pointer := strings.HasPrefix(value.Value, "0x") && !strings.Contains(value.Value, " ") && value.Value != "0x0"
	if value.VariablesReference == 0 || total == 0 || value.Value != "" && value.IndexedVariables == 0 && !pointer {
		return value.Value
	}
	var body godap.VariablesResponseBody
	if depth == len(glimpsed) || p.call(ctx, "variables", godap.VariablesArguments{
		VariablesReference: value.VariablesReference, Count: min(glimpsed[depth], total),
	}, &body) != nil {
		return cmp.Or(value.Value, "{...}")
	}
	var parts []string
	for _, part := range body.Variables {
		text := p.glimpse(ctx, part, depth+1)
		if pointer && total == 1 && (part.Name == "*" || part.Name == "value") {
			return value.Value + " -> " + text
		}
		if value.IndexedVariables == 0 {
			text = part.Name + ": " + text
		}
		parts = append(parts, text)
	}
	if total > len(parts) {
		parts = append(parts, "...")
	}
	return strings.TrimSpace(value.Value + " {" + strings.Join(parts, ", ") + "}")
}

// retell is a value by its parts, for an adapter that spends a value's room on its type, as on a table test's row.
func (p *peer) retell(ctx context.Context, value godap.Variable, depth int) string {
	const mostFields, mostRows = 20, 3
	quirks := p.session.spec.Adapter.Quirks
	matches := func(pattern string) bool {
		return pattern != "" && regexp.MustCompile(pattern).MatchString(value.Value)
	}
	switch {
	case value.VariablesReference == 0:
		return value.Value
	case matches(quirks.Machinery):
		return strings.Fields(value.Value)[0]
	case depth > 2 || !matches(quirks.WordyValues):
		return value.Value
	}
	filter, count := "", 0
	if value.IndexedVariables > 0 {
		filter, count = "indexed", min(mostRows, value.IndexedVariables)
	}
	parts, err := handle{peer: p, id: value.VariablesReference}.parts(ctx, filter, 0, count)
	if err != nil {
		return value.Value
	}
	var texts []string
	for _, part := range parts[:min(len(parts), mostFields)] {
		text := p.retell(ctx, part, depth+1)
		if filter == "" && part.Name != "" {
			text = part.Name + ": " + text
		}
		texts = append(texts, text)
	}
	if len(texts) < max(len(parts), value.IndexedVariables) {
		texts = append(texts, "...")
	}
	switch {
	case filter != "":
		return fmt.Sprintf("len: %d, [%s]", value.IndexedVariables, strings.Join(texts, ", "))
	case len(parts) == 1 && parts[0].Name == "": // what a pointer leads to
		return "*" + texts[0]
	}
	return "{" + strings.Join(texts, ", ") + "}"
}
