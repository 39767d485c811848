package typescript

import (
	"strconv"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/lang"
)

var _ lang.Libraries = Language{}

// packageName parts a module from what follows its first dot, or else its last slash.
var packageName = lazy.MustCompile(`^((?:node:|@)?\w[\w-]*(?:/\w[\w-]*)*)[./](.+)$`)

// Probe looks in the module and in its default export, and then among the globals: for a value, and for a type.
func (Language) Probe(content, spelt string) lang.Probe {
	probe, name := lang.NewProbe(content), packageName.FindStringSubmatch(spelt)
	if name == nil || lang.Identifiers(name[2]) == nil {
		return probe
	}
	probe.Text += ";import * as _probe from " + strconv.Quote(name[1]) + ";\n"
	probe.Text += "import _probeDefault from " + strconv.Quote(name[1]) + ";\n"
	add := func(owners []string, last string) {
		owner := strings.Join(owners, ".")
		probe.Add(owner+".", last, ";")
		probe.Add("(_: "+owner+".", last, ") => {};")
		probe.Add("(_: "+owner+") => _.", last, ";")
		probe.Add(owner+".prototype.", last, ";")
	}
	parts := lang.Identifiers(name[2])
	last := len(parts) - 1
	for _, module := range []string{"_probe", "_probeDefault"} {
		add(append([]string{module}, parts[:last]...), parts[last])
	}
	if global := lang.Identifiers(spelt); global != nil {
		add(append([]string{"globalThis"}, global[:len(global)-1]...), parts[last])
	}
	return probe
}
