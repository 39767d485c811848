package names

import (
	"slices"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// Observer is code, known by its text, that sees the names in whatever value it is given.
type Observer struct {
	Pattern *lazy.Regexp
	Why     string
	// Harmless, if there is one, tells the matches that cannot matter.
	Harmless func(Use) bool
}

// Observers stand in for Flow. They follow no value, and go by which files can get hold of one: those that
// spell its type, a function or type declared with it, and the functions that such files spell.
type Observers struct {
	// Type is the name of the type that holds the subject's name.
	Type string
	List []Observer
	// Enclosing is the name of the function or type whose declaration holds a node, or nil.
	Enclosing func(*syntax.Node) *syntax.Node
}

// OccurIn reports whether Hazards must see a file.
func (o Observers) OccurIn(content string) bool {
	return slices.ContainsFunc(o.List, func(observer Observer) bool {
		return Spells(content, o.Type) || observer.Pattern.MatchString(content)
	})
}

// Hazards finds the observers that a value of the type may reach.
func (o Observers) Hazards(s *Survey) (found Hazards) {
	if len(o.List) == 0 {
		return nil
	}
	holders := o.holders(s)
	isSpeltByHolder := func(name string) bool {
		return slices.ContainsFunc(holders, func(file *File) bool { return Spells(file.Text.String(), name) })
	}
	for _, file := range s.Sources() {
		for _, observer := range o.List {
			for _, use := range file.Matches(observer.Pattern) {
				isNear := slices.Contains(holders, file) || isSpeltByHolder(o.carrier(use))
				if isNear && use.Role != Prose && use.Role != Example &&
					(observer.Harmless == nil || !observer.Harmless(use)) {
					found.Add(Reflection, use, "%s", observer.Why)
				}
			}
		}
	}
	return found
}

// carrier is the name by which other files reach the code at a use, or "".
func (o Observers) carrier(use Use) string {
	if name := o.Enclosing(use.Node).Text(); name != "main" && name != "new" {
		return name
	}
	return ""
}

func (o Observers) holders(s *Survey) []*File {
	carriers := []string{o.Type}
	for _, file := range s.Sources() {
		for _, use := range file.Uses(o.Type) {
			if name := o.carrier(use); use.Role.IsCode() && !slices.Contains(carriers, name) {
				carriers = append(carriers, name)
			}
		}
	}
	return slices.DeleteFunc(s.Sources(), func(file *File) bool {
		return !slices.ContainsFunc(carriers, func(name string) bool { return Spells(file.Text.String(), name) })
	})
}

// Sources are those of the survey's files that are parsed, and in the subject's language.
func (s *Survey) Sources() []*File {
	return slices.DeleteFunc(slices.Clone(s.Files), func(file *File) bool {
		return !file.IsParsed() || !s.InLanguage(file)
	})
}

// Renamed lists the uses in code that the edit replaces.
func (s *Survey) Renamed() []Use {
	return slices.DeleteFunc(slices.Clone(s.OldUses), func(use Use) bool { return !s.InCode(use) || !s.Edits(use) })
}

// Matches describes the places at which a pattern matches.
func (f *File) Matches(pattern *lazy.Regexp) []Use {
	var uses []Use
	for _, at := range pattern.FindAllStringIndex(f.Text.String(), -1) {
		uses = append(uses, f.UseAt(model.Offset(at[0]), model.Offset(at[1])))
	}
	return uses
}
