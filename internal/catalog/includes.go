package catalog

// Inclusion is a directive by which source takes in a file that it does not import.
type Inclusion struct {
	// Directive matches one, with the file's name as its group. Within, if set, must match the same source.
	Directive Pattern `yaml:"directive"`
	Within    Pattern `yaml:"within"`
	// Words, if set, are spelt by every source that holds one, which spares reading the others.
	Words string `yaml:"words"`
	// Extension, if set, is that of the only source files that can hold it.
	Extension string `yaml:"extension"`
	// Except matches the files that are followed already, as imports or as data.
	Except Pattern `yaml:"except"`
	// Opaque: any content will do, so only a file that comes or goes matters.
	Opaque bool `yaml:"opaque"`
	// SeenBeside matches the files whose change the checker notices if they lie in the source's folder.
	// It is not known to notice any other.
	SeenBeside Pattern `yaml:"seen_beside"`
	// Advice is the next step after a change that the checker may not notice, if that is not a new build.
	Advice string `yaml:"advice"`
}

// Takes reports whether the directive's files can include one of this name.
func (i Inclusion) Takes(path string) bool { return i.Except == "" || !i.Except.MatchString(path) }

// Names lists the files that a source's directives name, as they are written.
func (i Inclusion) Names(source string) []string {
	var names []string
	for _, match := range i.Directive.compiled().FindAllStringSubmatch(source, -1) {
		names = append(names, match[1])
	}
	// Second, since few files have a directive, and that is much quicker to look for.
	if len(names) == 0 || !i.Within.MatchString(source) {
		return nil
	}
	return names
}
