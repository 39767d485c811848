package python

import (
	"fmt"
	"strings"

	"codeintel/lang"
)

var _ interface {
	lang.Libraries
	lang.Stubs
} = Language{}

// Probe tries each beginning of the name as the module, longest first, and then the built-in names.
func (Language) Probe(content, spelt string) lang.Probe {
	probe, parts := lang.NewProbe(content), lang.Identifiers(spelt)
	last := len(parts) - 1
	for end := last; end >= 0; end-- {
		module := strings.Join(parts[:end], ".")
		if end == 0 {
			module = "builtins"
		}
		if end == last {
			probe.Add("from "+module+" import ", parts[last], " as _probe")
			continue
		}
		alias := fmt.Sprint("_probe", end)
		owners := strings.Join(parts[end:last], ".")
		probe.Add("import "+module+" as "+alias+"; "+alias+"."+owners+".", parts[last], "")
	}
	return probe
}

// IsStub goes by the suffix.
func (Language) IsStub(path string) bool { return strings.HasSuffix(path, ".pyi") }

// StubCaveat knows the stubs of other people's packages that come with the checker.
func (Language) StubCaveat(path string) string {
	if !strings.Contains(path, "/typeshed-fallback/stubs/") {
		return ""
	}
	return "this is the checker's own stub, as the package's source was not found; " +
		"install the package in the project's environment"
}
