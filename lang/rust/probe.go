package rust

import (
	"strings"

	"codeintel/lang"
)

var _ lang.Libraries = Language{}

// Probe takes the path as that of an item, and then as that of a type's member.
func (Language) Probe(content, spelt string) lang.Probe {
	probe, parts := lang.NewProbe(content), lang.Identifiers(spelt)
	if len(parts) < 2 {
		return probe
	}
	last := len(parts) - 1
	owner := strings.Join(parts[:last], "::")
	probe.Add("use "+owner+"::", parts[last], " as _;")
	probe.Add("fn _probe() { let _ = "+owner+"::", parts[last], "; }")
	probe.Add("fn _probe_field(v: "+owner+") { let _ = v.", parts[last], "; }")
	return probe
}
