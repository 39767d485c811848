package names

// Lineage stands in for Inheritance where classes list their bases by name. It holds the last
// names of each class's bases, for the classes that have been seen.
type Lineage map[string][]string

// mayDescend reports whether a class can have another above it. It can have any above a base that is not known.
func (l Lineage) mayDescend(class, ancestor string, seen map[string]bool) bool {
	bases, known := l[class]
	if class == ancestor || !known {
		return true
	}
	if seen[class] {
		return false
	}
	seen[class] = true
	for _, base := range bases {
		if l.mayDescend(base, ancestor, seen) {
			return true
		}
	}
	return false
}

// Joins reports whether the members of two classes can meet in one object.
func (l Lineage) Joins(a, b string) bool {
	return l.mayDescend(a, b, map[string]bool{}) || l.mayDescend(b, a, map[string]bool{})
}

// Kin lists the methods among some uses that the edit leaves alone, in the other classes that may join the subject's.
func (l Lineage) Kin(s *Survey, uses []Use) (kin []Declaration) {
	if s.Kind != Member || s.First().IsData() {
		return nil
	}
	owner := s.First().OwnerName.Text()
	for _, use := range uses {
		if use.Role != Declared || !s.InCode(use) || s.Edits(use) {
			continue
		}
		other := use.Declaration()
		if !other.IsData() && other.OwnerName.Text() != owner && l.Joins(owner, other.OwnerName.Text()) {
			kin = append(kin, other)
		}
	}
	return kin
}
