package namepath

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
)

var (
	endsInName     = lazy.MustCompile(`[\pL\pN_$>]$`)
	signatureToken = lazy.MustCompile(`[\pL\pN_$]+|\S`)
	// signatureStart passes over a function's name and its type parameters.
	signatureStart = lazy.MustCompile(`^[^\s(){};=]*\s*(?:<[^(){};]*>\s*)?\(`)
	constSuffix    = lazy.MustCompile(`^\s*const\b`)
)

// cutSignature parts put(int) into put and (int).
func cutSignature(spelt string) (name, signature string) {
	rest := strings.TrimSpace(strings.TrimSuffix(spelt, "const"))
	if !strings.HasSuffix(rest, ")") {
		return spelt, ""
	}
	depth := 0
	for i := len(rest) - 1; i > 0; i-- {
		switch rest[i] {
		case ')':
			depth++
		case '(':
			depth--
		}
		if depth == 0 && endsInName.MatchString(rest[:i]) {
			return spelt[:i], spelt[i:]
		}
	}
	return spelt, ""
}

// SignatureAt reads, on one line, the parameters of the function whose name starts some source.
func SignatureAt(source string) string {
	start := len(signatureStart.FindString(source)) - 1
	depth := 0
	for i := start; start >= 0 && i < len(source); i++ {
		switch source[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth > 0 {
			continue
		}
		signature := "(" + strings.Join(strings.Fields(source[start+1:i]), " ") + ")"
		if constSuffix.MatchString(source[i+1:]) {
			signature += " const"
		}
		return signature
	}
	return ""
}

// Overloads keeps those of some functions that have the path's signature: as it is written, else by the types of
// the parameters alone. signaturesOf gives the ways in which a function's is written.
func Overloads[T any](p Path, all []T, signaturesOf func(T) []string) []T {
	wanted := parametersOf(p.Signature)
	for _, same := range []func(given, declared []string) bool{slices.Equal[[]string], isTypeOf} {
		fits := func(signature string) bool { return slices.EqualFunc(wanted, parametersOf(signature), same) }
		kept := slices.DeleteFunc(slices.Clone(all), func(item T) bool {
			return !slices.ContainsFunc(signaturesOf(item), fits)
		})
		if len(kept) > 0 {
			return kept
		}
	}
	return nil
}

// parametersOf gives the tokens of each parameter, without its default value, and then of what follows the list.
func parametersOf(signature string) [][]string {
	parameters := [][]string{nil}
	depth, inDefault := 0, false
	for _, token := range signatureToken.FindAllString(signature, -1) {
		if strings.Contains(")]}>", token) {
			depth--
		}
		last := len(parameters) - 1
		switch {
		case depth == 0 && token == "(":
		case depth == 0 && token == ")", depth == 1 && token == ",":
			parameters, inDefault = append(parameters, nil), false
		case depth == 1 && token == "=":
			inDefault = true
		case !inDefault:
			parameters[last] = append(parameters[last], token)
		}
		if strings.Contains("([{<", token) {
			depth++
		}
	}
	return parameters
}

// isTypeOf reports whether a parameter is some type and a name, in either order.
func isTypeOf(given, declared []string) bool {
	if slices.Equal(given, declared) {
		return true
	}
	if len(given) == 0 || len(declared) <= len(given) {
		return false
	}
	last := len(declared) - 1
	typeFirst := slices.Equal(given, declared[:last]) && endsInName.MatchString(declared[last])
	return typeFirst || endsWith(declared, append([]string{":"}, given...))
}
