package golang

import (
	"go/parser"
	"go/token"
	"path"
	"strconv"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/lang"
)

var _ lang.Libraries = Language{}

var (
	// qualifiedName has an import path, an exported name and perhaps a member, as in net/http.(*Client).Do.
	qualifiedName = lazy.MustCompile(`^(\w[\w~-]*(?:[./]\w[\w~-]*)*?)\.\(?\*?([A-Z]\w*)\)?(?:[./](\w+))?(?:\(\))?$`)
	majorVersion  = lazy.MustCompile(`[/.]v\d+$`)
)

// Probe imports the package by its path, or by that under which the file imports a package of that name.
func (Language) Probe(content, spelt string) lang.Probe {
	name := qualifiedName.FindStringSubmatch(spelt)
	file, err := parser.ParseFile(token.NewFileSet(), "", content, parser.ImportsOnly)
	if name == nil || err != nil {
		return lang.Probe{}
	}
	importPath, exported, member := name[1], name[2], name[3]
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
		localName := path.Base(majorVersion.ReplaceAllString(imported, ""))
		if spec.Name != nil {
			localName = spec.Name.Name
		}
		if strings.TrimPrefix(localName, "go-") == name[1] {
			importPath = imported
		}
	}
	clauseEnd := int(file.Name.End()) - 1
	probe := lang.NewProbe(content[:clauseEnd] + "; import _probe " + strconv.Quote(importPath) + content[clauseEnd:])
	probe.Kept = clauseEnd
	if member == "" {
		probe.Add("var _ = _probe.", exported, "")
		return probe
	}
	probe.Add("func _(v _probe."+exported+") { _ = v.", member, " }")
	probe.Add("var _ = _probe."+exported+".", member, "")
	return probe
}
