package verify

import (
	"context"
	"slices"

	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// family is the members of one name that meet in one class, its own and its bases'.
// They override each other only as long as they share that name.
type family struct {
	class names.Class
	// members bear the name in question, and rivals the new name.
	members, rivals []Place
	// foreign is a base that is unknown or a library's, or "".
	foreign string
}

// joinedTo picks the families that are joined, through shared members, to a chosen member.
func joinedTo(families []family, chosen func(Place) bool) []family {
	var picked []family
	joined := map[Place]bool{}
	for {
		i := slices.IndexFunc(families, func(f family) bool {
			return slices.ContainsFunc(f.members, func(place Place) bool { return joined[place] || chosen(place) })
		})
		if i < 0 {
			return picked
		}
		for _, place := range families[i].members {
			joined[place] = true
		}
		picked = append(picked, families[i])
		families = slices.Delete(families, i, i+1)
	}
}

// familySearch finds what classes inherit. Servers answer no question about a class's bases, so
// a probe that names the members is put ahead of the class, and they are asked about that.
type familySearch struct {
	names.Inheritance
	name, rival string
	// asked are the members that each probe names. The first is the common one.
	asked     []string
	families  []family
	questions []question
	probes    map[string]edits.List
	overlay   project.Overlay
}

// question is one probe, within the overlay.
type question struct {
	family int
	base   *syntax.Node
	// places are those of the base's own name, then of each asked member.
	places []Place
}

// families finds the family of a name in each class that declares it or its rival, or that also accepts.
func (n *nameCheck) families(ctx context.Context, name, rival string, also func(names.Class) bool) ([]family, error) {
	inheritance, inherits := n.rules.(names.Inheritance)
	if !inherits {
		return nil, nil
	}
	s := &familySearch{
		Inheritance: inheritance, name: name, rival: rival, probes: map[string]edits.List{}, overlay: project.Overlay{},
	}
	s.asked = slices.DeleteFunc([]string{s.CommonMember(), name, rival}, func(member string) bool {
		return member == "" || n.traits.HasSigil(member)
	})
	for _, file := range n.Files {
		if file.IsParsed() && n.InLanguage(file) {
			s.addClasses(file, also)
		}
	}
	var places []Place
	for _, q := range s.questions {
		places = append(places, q.places...)
	}
	found, err := n.definitions(ctx, s.overlay, places)
	if err != nil {
		return nil, err
	}
	isLibrary := func(place Place) bool { return !n.View.Owns(place.Path) && !s.IsBuiltin(place.Path) }
	for _, q := range s.questions {
		s.takeAnswer(q, found, isLibrary)
	}
	return s.families, nil
}

func (s *familySearch) addClasses(file *names.File, also func(names.Class) bool) {
	members, rivals := declaredByClass(file, s.name), declaredByClass(file, s.rival)
	var probes edits.List
	var shift model.Offset
	for _, class := range s.Classes(file) {
		f := family{class: class, members: members[class.Node], rivals: rivals[class.Node]}
		if len(f.members) == 0 && len(f.rivals) == 0 && !also(class) {
			continue
		}
		s.families = append(s.families, f)
		for _, base := range class.Bases {
			probe := s.Probe(file, class.Node, base, s.asked)
			if len(probes) > 0 && probe.Start < probes[len(probes)-1].Start {
				continue // a class expression after a nested class, in one statement
			}
			q := question{family: len(s.families) - 1, base: base}
			for _, offset := range probe.Places {
				q.places = append(q.places, Place{Path: file.Path, At: probe.Start + shift + offset})
			}
			s.questions = append(s.questions, q)
			probes = append(probes, probe.TextEdit)
			shift += model.Offset(len(probe.NewText))
		}
	}
	if len(probes) > 0 {
		s.probes[file.Path] = probes
		s.overlay[file.Path] = text.New(probes.Apply(file.Text.String()))
	}
}

func (s *familySearch) takeAnswer(q question, found map[Place][]Place, isLibrary func(Place) bool) {
	f := &s.families[q.family]
	base, common := found[q.places[0]], found[q.places[1]]
	if len(common) == 0 || slices.ContainsFunc(slices.Concat(base, common), isLibrary) {
		f.foreign = q.base.Text()
	}
	for i, member := range s.asked[1:] {
		for _, place := range found[q.places[i+2]] {
			place.At = s.probes[place.Path].Backward(place.At)
			if member == s.name {
				f.members = append(f.members, place)
			} else {
				f.rivals = append(f.rivals, place)
			}
		}
	}
}

func declaredByClass(file *names.File, name string) map[*syntax.Node][]Place {
	byClass := map[*syntax.Node][]Place{}
	for _, use := range file.Uses(name) {
		if use.Role == names.Declared && !use.Static {
			owner := use.Declaration().Owner
			byClass[owner] = append(byClass[owner], placeOf(use))
		}
	}
	return byClass
}
