package reshape

import (
	"fmt"
	"math"
	"slices"
)

// Signature is what a call must fit. It holds no node, so it can outlast its tree.
type Signature []Formal

// Formal is a parameter that a call can fill.
type Formal struct {
	Name     string
	Kind     ParameterKind
	Optional bool
}

// Signature leaves out the receiver and the markers.
func (fn Function) Signature() Signature {
	var formals Signature
	for _, p := range fn.slots() {
		if p.Kind != Receiver && !p.isMarker() {
			formals = append(formals, Formal{Name: p.Name, Kind: p.Kind, Optional: p.Optional})
		}
	}
	return formals
}

// Required is how many arguments a call must give.
func (s Signature) Required() int {
	return len(s.where(func(f Formal) bool { return f.Kind <= KeywordOnly && !f.Optional }))
}

// Most is how many arguments a call may give, apart from further named ones.
func (s Signature) Most() int {
	if s.has(Rest) {
		return math.MaxInt
	}
	return len(s.where(func(f Formal) bool { return f.Kind <= KeywordOnly }))
}

func (s Signature) where(keep func(Formal) bool) Signature {
	return slices.DeleteFunc(slices.Clone(s), func(f Formal) bool { return !keep(f) })
}

func (s Signature) has(kind ParameterKind) bool {
	return slices.ContainsFunc(s, func(f Formal) bool { return f.Kind == kind })
}

// IsCountable reports whether a call spells out each argument that it gives.
func (c Call) IsCountable() bool {
	spreads := func(a Argument) bool { return a.Spreads != 0 }
	return !slices.ContainsFunc(c.Arguments, spreads) && !HasErrors(c.List)
}

// Mismatch says why a countable call does not fit, in words that follow the function's name, or is "".
func (l *Language) Mismatch(s Signature, call Call) string {
	given := 0
	var keywords []string
	for _, argument := range call.Arguments[call.Skip:] {
		if argument.Keyword == "" {
			given++
		} else {
			keywords = append(keywords, argument.Keyword)
		}
	}
	positional := s.where(func(f Formal) bool { return f.Kind == Plain || f.Kind == PositionalOnly })
	if given > len(positional) && !s.has(Rest) {
		return fmt.Sprintf("gets too many arguments from this call: %d for %d", given, len(positional))
	}
	filled := positional[:min(given, len(positional))]
	unfilled := slices.Concat(positional[len(filled):], s.where(func(f Formal) bool { return f.Kind == KeywordOnly }))
	for _, keyword := range keywords {
		isMeant := func(f Formal) bool { return f.Name == keyword && f.Kind != PositionalOnly }
		switch {
		case slices.ContainsFunc(filled, isMeant):
			return fmt.Sprintf("gets %q twice from this call", keyword)
		case !slices.ContainsFunc(unfilled, isMeant) && !s.has(RestKeywords):
			return fmt.Sprintf("takes no argument named %q", keyword)
		}
		unfilled = slices.DeleteFunc(unfilled, isMeant)
	}
	missing := unfilled.where(func(f Formal) bool { return !f.Optional })
	switch {
	case len(missing) == 0:
		return ""
	case l.Keyword == "":
		return fmt.Sprintf("gets too few arguments from this call: %d of %d", given, given+len(missing))
	}
	return fmt.Sprintf("gets no argument for %q from this call", missing[0].Name)
}
