package graph

import (
	"strings"

	"codeintel/internal/facts"
)

type guessKey struct {
	file        *File
	name        string
	fromLibrary bool
}

// maxGuesses is how many members of one name are still worth listing.
const maxGuesses = 8

// guess picks the members named name that code in f may well mean, given nothing
// about their owner, or only that it came out of a library.
func (v *View) guess(f *File, name string, fromLibrary bool) Values {
	return v.guesses.get(v.resolved, guessKey{f, name, fromLibrary}, func() Values {
		var byNearness [5][]Node
		for _, n := range v.defs[name] {
			d := n.Def()
			isMember := d.Kind == facts.Method || d.Kind == facts.Field
			if isMember && n.file.family == f.family && (n.file == f || reachable(f, n)) {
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
		return Definitions(picked).Guess()
	})
}

// reachable reports whether code in another file f can have a value with member n.
func reachable(f *File, n Node) bool {
	if f.family.Bundles && (n.file.copied || f.copied) {
		return false
	}
	if n.file.Folder != f.Folder && isPrivate(n) {
		return false
	}
	return !n.file.ForTests || f.ForTests && !n.Is(facts.Local) && !n.Parent().Is(facts.Local)
}

func isUpper(name string) bool { return name != "" && name[:1] != strings.ToLower(name[:1]) }

// nearness is 0 for a member in f, 1 if f names its owner, 2 if f imports its
// file, if only indirectly, or lies beside it, and else 3. A member of an
// anonymous object in another file is 4.
func (v *View) nearness(f *File, n Node) int {
	owner := n.Def().Owner
	if owner == "" {
		owner = n.Parent().Def().Name
	}
	named, family := v.resolver(f).Mentions(f, owner), f.family
	switch {
	case n.file == f:
		return 0
	case family.Objects && n.Is(facts.Local):
		return 4
	case family.FolderPackages && n.file.Folder != f.Folder && !v.importsFile(f, n.file):
		return 3
	case named && family.ModuleValues && !v.includedBy(f)[n.file]:
		return 3
	case named:
		return 1
	case n.file.Folder == f.Folder || family.FolderPackages || !family.ImportsByName && v.includedBy(f)[n.file]:
		return 2
	}
	return 3
}

// oneEach keeps one of the overloads that each owner has.
func oneEach(members []Node) (kept []Node) {
	for len(members) > 0 && len(kept) <= maxGuesses {
		first, end := members[0], 1
		sameOwner := func(n Node) bool { return n.Parent() == first.Parent() && n.Def().Owner == first.Def().Owner }
		for end < len(members) && sameOwner(members[end]) {
			end++
		}
		kept, members = append(kept, Distinct(members[:end])[0].node), members[end:]
	}
	return kept
}
