package pynames

import (
	"slices"
	"strings"

	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

// MaySearch implements names.Rules.
func (Rules) MaySearch(content string) bool {
	return slices.ContainsFunc(slices.Concat(listers, recursiveListers, loaders), func(function string) bool {
		return strings.Contains(content, function+"(")
	})
}

func (h *moveSearch) checkSearches(file *names.File) {
	for _, call := range file.Tree.Find("call") {
		function, first := lastName(call).Text(), argument(call, 0)
		recursive := slices.Contains(recursiveListers, function)
		computed := !first.Is("string") || len(first.Find("interpolation")) > 0
		loads := slices.Contains(loaders, function) && (computed || function == "spec_from_file_location")
		if !recursive && !loads && !slices.Contains(listers, function) {
			continue
		}
		text := names.Expand(call, func(n *syntax.Node) []*syntax.Node { return sourcesOf(file, n) })
		h.CheckSearch(&h.found, file, names.Search{
			Call: call, Text: text, FromOwnFolder: ownFolder.MatchString(text),
			Recursive: recursive || strings.Contains(text, "**/"),
		})
	}
}

// sourcesOf lists what a file assigns to a variable, or passes to the function whose parameter it is.
func sourcesOf(file *names.File, n *syntax.Node) (sources []*syntax.Node) {
	if !n.Is("identifier") || n.Field == "attribute" {
		return nil
	}
	for _, use := range file.Uses(n.Text()) {
		scope := scopeOf(use.Node)
		switch {
		case use.Role != names.Variable || scope != nil && (n.Start < scope.Start || scope.End <= n.Start):
		case use.Node.Field == "left" && use.Node.Up().Is("assignment", "for_statement", "for_in_clause"):
			sources = append(sources, use.Node.Up().Child("right"))
		case use.Node.Within("parameters") != nil:
			for _, call := range file.Tree.Find("call") {
				if lastName(call).Text() == scope.Child("name").Text() {
					sources = append(sources, call.Child("arguments"))
				}
			}
		}
	}
	return sources
}
