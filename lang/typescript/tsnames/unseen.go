package tsnames

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/markup"
	"codeintel/internal/names"
	"codeintel/internal/project"
)

var stringForms = names.Strings{
	Opens:       lazy.MustCompile("[\"'`]$"),
	Closes:      lazy.MustCompile("^[\"'`]"),
	JoinsAfter:  lazy.MustCompile(`^(["']\s*\+|\$?\{|%s)`),
	JoinsBefore: lazy.MustCompile(`(\+\s*["']|\}|%s)$`),
	TestsPrefix: lazy.MustCompile(`startsWith\(["']$`),
}

// Clues implements names.Rules.
func (Rules) Clues(s *names.Survey) func(content string) bool {
	pieces, isMember := stringForms.Fragments(s), s.Kind == names.Member
	hyphenated := markup.Hyphenated(s.Old)
	return func(content string) bool {
		mayBeInTemplate := names.Spells(content, hyphenated) && NamesTemplate.MatchString(content)
		return pieces.OccurIn(content) || mayBeInTemplate ||
			isMember && (names.Spells(content, "Proxy") || wholeState.MatchString(content))
	}
}

var testTitles = []string{"describe", "it", "test", "suite", "bench", "skip", "only", "todo"}

// JudgeText implements names.Rules.
func (Rules) JudgeText(s *names.Survey, use names.Use) (names.Hazard, bool) {
	if isRouteParameter(s, use) {
		why := "the router may pass this parameter to the component as its property"
		return names.Hazard{Kind: names.NamedInString, Use: use, Why: why}, true
	}
	if isLivePage(use.File) {
		return names.Hazard{Kind: names.Unscanned, Use: use, Why: "the server does not read this page's code"}, true
	}
	if filepath.Ext(use.File.Path) != ".snap" {
		return names.Hazard{}, slices.Contains(testTitles, use.Callee)
	}
	// A test's recorded output names the class of each object, and each function.
	before, after := use.Around()
	switch {
	case strings.HasPrefix(before, "exports["): // the test's title
		return names.Hazard{}, true
	case strings.HasPrefix(after, " {"), strings.HasSuffix(before, "["), strings.HasSuffix(before, "[Function "):
		why := filepath.Base(use.File.Path) + " may refer to it by name"
		return names.Hazard{Kind: names.NamedInSetting, Use: use, Why: why}, true
	}
	return names.Hazard{}, false
}

// IsExample implements names.Rules.
func (Rules) IsExample(use names.Use) bool { return isLivePage(use.File) }

var (
	declarationFile = lazy.MustCompile(`\.d\.[cm]?ts$`)
	builtFolder     = lazy.MustCompile(`(^|/)(dist|build|out)/`)
)

// IsBuiltCopy implements names.Rules: output of the subject's own package.
func (Rules) IsBuiltCopy(s *names.Survey, path string) bool {
	isBuilt := func(path string) bool {
		return declarationFile.MatchString(path) || builtFolder.MatchString(s.View.Root.Rel(path))
	}
	source := s.First().File.Path
	return isBuilt(path) && !isBuilt(source) && s.View.Owns(path) &&
		packageOf(s.View, path) == packageOf(s.View, source)
}

// packageOf is the folder of the package that holds a file, or "".
func packageOf(view *project.View, path string) string {
	for path != view.Root.String() && view.Root.Contains(path) {
		path = filepath.Dir(path)
		if view.Exists(filepath.Join(path, "package.json")) {
			return path
		}
	}
	return ""
}

// NamesModule implements names.Rules. A module has no name but its path.
func (Rules) NamesModule(string, names.Use) bool { return false }
