package csharp

import (
	"strings"

	"codeintel/index/graph"
)

var _ graph.RouteJoiner = family{}

// JoinRoute fills in the tokens of an attribute's template. One that starts with a slash ignores its controller's.
func (family) JoinRoute(prefix, path string, handler graph.Node) string {
	class := handler.Parent().Def().Name
	controller, isController := strings.CutSuffix(class, "Controller")
	path = strings.TrimPrefix(path, "~")
	if isController && strings.HasPrefix(path, "/") {
		prefix = ""
	}
	action := strings.ToLower(handler.Def().Name)
	tokens := strings.NewReplacer("[controller]", strings.ToLower(controller), "[action]", action)
	return tokens.Replace(graph.JoinURL(prefix, path))
}
