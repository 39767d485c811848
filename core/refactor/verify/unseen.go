package verify

import (
	"maps"
	"slices"

	"codeintel/internal/names"
)

// judgement is the risk at one place. The zero value is none.
type judgement struct {
	kind Kind
	why  string
}

// checkRemainingUses sorts the places that keep the old name: those that provably mean
// something else are left out, prose is a mention, and the rest are risks. It reports
// whether it left out any code.
func (n *nameCheck) checkRemainingUses() (dismissed bool) {
	used := map[Place]bool{} // declarations that some other place is known to mean
	for place, meaning := range n.meanings {
		for _, declaration := range meaning {
			used[declaration] = used[declaration] || declaration != place
		}
	}
	unseenArguments := n.Kind == names.Parameter && n.namedArguments().TakesUnseenArguments(n.Survey)
	for _, use := range n.OldUses {
		var judged judgement
		switch {
		case n.editsUse(use) && n.isRenamedOnAGuess(use):
			n.flag(Unresolved, use, "the server cannot tell what this means, and renames it on a guess; "+
				"if it is another %s, change it back", n.Old)
		case n.editsUse(use):
		case n.unrelated[placeOf(use)]:
			dismissed = true
		case n.InCode(use):
			judged = n.judgeCode(use, used[placeOf(use)], unseenArguments)
			dismissed = dismissed || judged.kind == ""
		default:
			judged = n.judgeText(use, unseenArguments)
		}
		if judged.kind != "" {
			n.offer(n.Subject.Path, judged.kind, use, n.replacement(use), judged.why)
		}
	}
	return dismissed
}

func (n *nameCheck) judgeCode(use names.Use, used, unseenArguments bool) judgement {
	meaning := n.meanings[placeOf(use)]
	elsewhere := n.meaningElsewhere(use)
	isBuiltCopy := func(place Place) bool { return n.rules.IsBuiltCopy(n.Survey, place.Path) }
	switch {
	case slices.ContainsFunc(elsewhere, n.touched) && !use.Shorthand:
		return judgement{} // the check of meaning has seen to it
	case n.ofLibraries[placeOf(use)]:
		return judgement{}
	case use.InMacro:
		return judgement{Unresolved, "the server cannot tell what a name in a macro's body means"}
	case n.traits.ResolvesAll && len(meaning) == 0:
		return judgement{Unresolved,
			"the server cannot tell what this means; it may be in an inactive branch, a macro or broken code"}
	case n.Kind == names.Member && use.Role == names.Key:
		return n.judgeKey(elsewhere, used)
	case n.Kind == names.Member && use.Role == names.Declared:
		return n.judgeNamesake(use.Declaration(), used)
	case slices.ContainsFunc(elsewhere, isBuiltCopy):
		return judgement{Unscanned,
			"this means a built or installed copy, which will have the new name once it is made again"}
	case len(elsewhere) > 0:
		return judgement{}
	}
	return n.judgeUnresolved(use, len(meaning) > 0, unseenArguments)
}

// judgeUnresolved weighs code for which the server knows no declaration, unless it declares the name itself.
func (n *nameCheck) judgeUnresolved(use names.Use, declares, unseenArguments bool) judgement {
	if use.InMarkup && !declares && (use.Role == names.Variable || use.Shorthand) {
		return judgement{Unresolved, "the server cannot tell where this " + n.Old + " comes from"}
	}
	switch use.Role {
	case names.Access:
		if n.Kind == names.Member || n.Kind == names.Global && !use.OnSelf {
			return judgement{Unresolved, "the server cannot tell what this object is, so this may be the same " + n.Old}
		}
	case names.Keyword:
		setsField := n.Kind == names.Member && n.First().IsField()
		mayBePassed := n.Kind == names.Parameter && (unseenArguments || use.Callee == n.First().CalledAs)
		if setsField || mayBePassed {
			return judgement{Unresolved, "the server cannot tell where this argument ends up"}
		}
	case names.Imported, names.Variable:
		if n.Kind == names.Global && (use.Role == names.Imported || !declares) {
			return judgement{Unresolved, "the server cannot tell where this " + n.Old + " comes from"}
		}
	}
	return judgement{}
}

// judgeKey weighs a key of an object literal that is not known to mean the subject.
func (n *nameCheck) judgeKey(meaning []Place, used bool) judgement {
	typed := slices.ContainsFunc(meaning, func(place Place) bool {
		declaration, parsed := n.useAt(place)
		return !parsed || declaration.Role == names.Declared
	})
	if typed || used && !n.mayBeAbsent() {
		return judgement{}
	}
	return judgement{Unresolved, "this object has no declared type, and may be used as one that has the renamed member"}
}

// judgeNamesake weighs another member of the same name, which no declared relation ties to the subject.
func (n *nameCheck) judgeNamesake(other names.Declaration, used bool) judgement {
	inProtocol := func(d names.Declaration) bool { return d.InProtocol }
	switch {
	case other.InProtocol || slices.ContainsFunc(n.Declarations, inProtocol):
		return judgement{Lookalike,
			"a protocol is matched by the names of its members, and this one keeps the old name"}
	case other.Optional || n.mayBeAbsent():
		return judgement{Lookalike,
			"if one of these types is used as the other, the optional member would silently go missing"}
	case n.mayBeTwin(other):
		return judgement{Lookalike,
			"a library may fill one of these types from the other, by the names of their fields"}
	case !used && !n.traits.ResolvesAll && names.SuggestsTest(n.root.Rel(other.File.Path)+other.OwnerName.Text()):
		return judgement{Lookalike, "nothing is known to use this member, so it may stand in for the renamed one"}
	}
	return judgement{}
}

// mayBeTwin reports whether a field of a library's model has a namesake in a type that is used beside its own.
func (n *nameCheck) mayBeTwin(other names.Declaration) bool {
	if n.ForeignBase == "" || !n.First().IsField() || !other.IsData() {
		return false
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(n.files)), func(file *names.File) bool {
		content := file.Text.String()
		return names.Spells(content, n.First().OwnerName.Text()) && names.Spells(content, other.OwnerName.Text())
	})
}

func (n *nameCheck) mayBeAbsent() bool {
	return slices.ContainsFunc(n.Declarations, func(d names.Declaration) bool { return d.MayBeAbsent })
}
