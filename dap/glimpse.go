package dap

import (
	"cmp"
	"context"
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
