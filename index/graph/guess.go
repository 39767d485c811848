package graph

import (
	"slices"
	"strings"

	"codeintel/internal/facts"
)

// libraryNames are methods of standard types. A call of one on an unknown value
// is more often the library's than the project's.
var libraryNames = wordSet(`get set add append extend insert remove pop push shift clear copy update keys values items entries has delete
	map filter reduce find some every sort reverse slice splice concat includes indexOf forEach join split replace strip trim
	format encode decode lower upper startswith endswith match search test exec group read write close flush open seek send
	toUpperCase toLowerCase startsWith endsWith normalize padStart substring toFixed lstrip rstrip splitlines setdefault
	then catch finally call apply bind next toString valueOf length size name index count put contains equals hashCode isEmpty
	len iter clone into unwrap to_string new each first last
	String Error Close Read Write Len Lock Unlock Add Get Set Done Err Wait Reset`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

type guessKey struct {
	file        *file
	name        string
	fromLibrary bool
}

// maxGuesses is how many members of one name are still worth listing.
const maxGuesses = 8

// guess picks the members named name that code in f may well mean, given nothing
// about their owner, or only that it came out of a library.
func (v *View) guess(f *file, name string, fromLibrary bool) values {
	return v.guesses.get(v.resolved, guessKey{f, name, fromLibrary}, func() values {
		var byNearness [5][]Node
		for _, n := range v.defs[name] {
			d := n.Def()
			if n.file.family == f.family && (d.Kind == facts.Method || d.Kind == facts.Field) && (n.file == f || reachable(f, n)) {
				nearness := v.nearness(f, n)
				byNearness[nearness] = append(byNearness[nearness], n)
			}
		}
		tiers := byNearness[:]
		if libraryNames[name] {
			tiers = tiers[:2]
		} else if fromLibrary {
			tiers = tiers[:3]
		}
		var picked []Node
		for i, tier := range tiers {
			tier = oneEach(tier)
			if len(picked)+len(tier) > maxGuesses || i >= 3 && len(picked) > 0 {
				break
			}
			picked = append(picked, tier...)
		}
		return definitions(picked).guess()
	})
}

// reachable reports whether code in another file f can have a value with member n.
func reachable(f *file, n Node) bool {
	if (n.file.copied || f.copied) && f.family == ecmascript || f.family == golang && n.file.folder != f.folder && !isUpper(n.Def().Name) {
		return false
	}
	return !n.file.forTests || f.forTests && !n.is(facts.Local) && !n.Parent().is(facts.Local)
}

func isUpper(name string) bool { return name != "" && name[:1] != strings.ToLower(name[:1]) }

// nearness is 0 for a member in f, 1 if f names its owner, 2 if f imports its
// file, if only indirectly, or lies beside it, and else 3. A member of an
// anonymous object in another file is 4.
func (v *View) nearness(f *file, n Node) int {
	owner := n.Def().Owner
	if owner == "" {
		owner = n.Parent().Def().Name
	}
	_, named := slices.BinarySearchFunc(v.mentions[owner], f, compareFiles)
	switch {
	case n.file == f:
		return 0
	case f.family == ecmascript && n.is(facts.Local):
		return 4
	case named && f.family == ecmascript && !v.includedBy(f)[n.file]:
		return 3
	case named && (f.family != golang || n.file.folder == f.folder || v.importsFile(f, n.file)):
		return 1
	case n.file.folder == f.folder || f.family == golang && v.importsFile(f, n.file) || f.family != golang && f.family.byPath && v.includedBy(f)[n.file]:
		return 2
	}
	return 3
}

// oneEach keeps one of the overloads that each owner has.
func oneEach(members []Node) (kept []Node) {
	for len(members) > 0 && len(kept) <= maxGuesses {
		first, end := members[0], 1
		for end < len(members) && members[end].Parent() == first.Parent() && members[end].Def().Owner == first.Def().Owner {
			end++
		}
		kept, members = append(kept, distinct(members[:end])[0].node), members[end:]
	}
	return kept
}
