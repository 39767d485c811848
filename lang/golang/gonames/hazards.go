package gonames

import (
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
)

// Methods that the standard library looks for on any value that it is given.
var protocolMethods = strings.Fields(`String GoString Format Error Unwrap Is As Timeout Temporary LogValue Scan Value
	MarshalJSON UnmarshalJSON MarshalText UnmarshalText AppendText MarshalBinary UnmarshalBinary MarshalXML UnmarshalXML
	MarshalYAML UnmarshalYAML GobEncode GobDecode IsZero IsBoolFlag WriteTo ReadFrom WriteString Flush Hijack Close`)

var (
	discoveredName = lazy.MustCompile(`^(Test|Benchmark|Fuzz|Example)`)
	directive      = lazy.MustCompile(`^\s*//(go:|export )`)
	stringForms    = names.Strings{
		Opens:       lazy.MustCompile("[\"`]$"),
		Closes:      lazy.MustCompile("^[\"`]"),
		JoinsAfter:  lazy.MustCompile(`^("\s*\+|%[sv])`),
		JoinsBefore: lazy.MustCompile(`(\+\s*"|%[sv])$`),
		TestsPrefix: lazy.MustCompile(`HasPrefix\(.*"$`),
	}
)

// fragments are only those of an exported member, since a program can look nothing else up by name.
func fragments(s *names.Survey) names.Fragments {
	if s.Kind != names.Member || !token.IsExported(s.Old) {
		return nil
	}
	return stringForms.Fragments(s)
}

// Clues implements names.Rules.
func (Rules) Clues(s *names.Survey) func(content string) bool { return fragments(s).OccurIn }

// Hazards implements names.Rules.
func (Rules) Hazards(s *names.Survey) []names.Hazard {
	found := fragments(s).Hazards(s)
	for _, d := range s.Declarations {
		for _, name := range []string{s.Old, s.New} {
			isTest := strings.HasSuffix(d.File.Path, "_test.go") && discoveredName.MatchString(name)
			switch {
			case d.Kind < names.Global || d.IsData():
			case d.Kind == names.Member && slices.Contains(protocolMethods, name):
				found.Add(names.Convention, d.Use, "libraries look for a method %s while the program runs", name)
			case isTest, d.Kind == names.Global && (name == "main" || name == "init"):
				found.Add(names.Convention, d.Use, "Go runs %s by its name", name)
			}
		}
	}
	for _, use := range s.OldUses {
		if s.InCode(use) && !s.Edits(use) && isOfOtherBuild(s.First(), use.Declaration()) {
			found.Add(names.Lookalike, use, "this declares the same %s for another build; rename it there too", s.Old)
		}
	}
	return found
}

// isOfOtherBuild reports whether two declarations would clash, were they ever compiled together.
func isOfOtherBuild(subject, other names.Declaration) bool {
	packageOf := func(d names.Declaration) string {
		return filepath.Dir(d.File.Path) + names.Nth(d.File.Tree.All("package_clause"), 0).Text()
	}
	declares := other.Node.Field == "name" && other.Role != names.Access
	return declares && subject.Kind >= names.Global && other.Kind == subject.Kind && other.File != subject.File &&
		other.OwnerName.Text() == subject.OwnerName.Text() && packageOf(other) == packageOf(subject)
}

// JudgeText implements names.Rules.
func (Rules) JudgeText(s *names.Survey, use names.Use) (names.Hazard, bool) {
	before, _ := use.Around()
	if use.Role == names.Prose && directive.MatchString(before) {
		return names.Hazard{Kind: names.NamedInSetting, Use: use, Why: "a directive names it"}, true
	}
	isTag := use.Literal != nil && use.Literal.Field == "tag"
	staysSerialised := isTag && s.Edits(use.File.UseOf(use.Literal.Up().Children[0]))
	// A running program can reach only exported members by name, and print only the names of types.
	unreachable := !s.First().IsClass && (s.Kind != names.Member || !token.IsExported(s.Old))
	return names.Hazard{}, staysSerialised || unreachable && use.Literal != nil && s.InLanguage(use.File)
}

// IsExample implements names.Rules. Go's examples are code.
func (Rules) IsExample(names.Use) bool { return false }

// IsBuiltCopy implements names.Rules.
func (Rules) IsBuiltCopy(*names.Survey, string) bool { return false }

// MaySearch implements names.Rules. A running program loads no source.
func (Rules) MaySearch(string) bool { return false }

var customs = []names.Custom{
	{Path: lazy.MustCompile(`_test\.go$`), AnyPlace: true, Finder: "go test finds this file"},
	{Path: lazy.MustCompile(`_(linux|darwin|windows|\w+bsd|js|wasm|wasip1|android|ios|amd64|arm64|arm|386)` +
		`(_test)?\.go$`), Finder: "Go picks this file for a platform"},
}

// MoveHazards implements names.Rules.
func (Rules) MoveHazards(m *names.Relocation) []names.Hazard {
	var found names.Hazards
	m.CheckCustoms(&found, customs...)
	if m.ChangesFolder() {
		found.Add(names.Convention, m.Top(), "it joins another package, with another folder for its data and tests")
	}
	return found
}

// NamesModule implements names.Rules. A file has no name but its path.
func (Rules) NamesModule(string, names.Use) bool { return false }
