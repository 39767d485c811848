package toolchain

// Drift says how an installed tool's files differ from those of its pin. It
// returns "" if they do not, or if the tool is not there at all.
func (s *Store) Drift(name string) string {
	pin, err := s.pin(name)
	if err != nil || !exists(s.folder(pin)) {
		return ""
	}
	return findDamage(s.folder(pin))
}
