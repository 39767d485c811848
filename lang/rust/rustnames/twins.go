package rustnames

import (
	"slices"

	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

// checkTwins flags what only the compiler would report: one scope that has the new
// name twice, and the old name's declaration for another build.
func checkTwins(found *names.Hazards, s *names.Survey) {
	scopes := map[scope]bool{}
	for _, use := range s.Renamed() {
		if declared, declares := scopeOf(use); declares {
			scopes[declared] = true
		}
	}
	for _, use := range slices.Concat(s.OldUses, s.NewUses) {
		if !s.InCode(use) || s.Edits(use) {
			continue
		}
		switch declared, declares := scopeOf(use); {
		case !declares || !scopes[declared]:
		case use.Text() == s.New:
			found.Add(names.Lookalike, use, "this scope would have %s twice", s.New)
		case isConditional(use.Node):
			found.Add(names.Lookalike, use, "this may declare the same %s for another build", s.Old)
		}
	}
}

// scope is a list that can hold each name once. The impls of one type count as one.
type scope struct {
	list        *syntax.Node
	owner, base string
}

func scopeOf(use names.Use) (scope, bool) {
	item := use.Node.Up()
	switch d := use.Declaration(); {
	case d.Owner.Is("impl_item"):
		return scope{owner: d.OwnerName.Text(), base: d.Owner.Child("trait").Text()}, true
	case use.Role == names.Declared, use.Node.Field == "name" && item.Is(itemTypes...),
		use.Node.Field == "pattern" && item.Is("parameter"):
		return scope{list: item.Up()}, true
	case bindsName(use):
		return scope{list: use.Node.Within(importTypes...).Up()}, true
	}
	return scope{}, false
}

func isConditional(n *syntax.Node) bool {
	for ; n != nil; n = n.Up() {
		if hasAttribute(n, "cfg") {
			return true
		}
	}
	return false
}
