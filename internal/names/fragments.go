package names

import (
	"slices"
	"strings"
	"unicode"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
)

// Fragment is text from which a program may build a name, with what must surround it.
// It is found in plain text, since it decides which files are worth parsing.
type Fragment struct {
	Text          string
	Before, After *lazy.Regexp
	Why           string
}

// Fragments are those of one name.
type Fragments []Fragment

// Strings are how a language writes strings. Each pattern matches the text on one side of a fragment.
type Strings struct {
	Opens, Closes *lazy.Regexp
	// JoinsAfter and JoinsBefore: something computed is added on that side.
	JoinsAfter, JoinsBefore *lazy.Regexp
	// TestsPrefix opens a string that is compared with the start of another.
	TestsPrefix *lazy.Regexp
}

// Fragments lists the pieces and other spellings of the old name that are worth a search.
func (q Strings) Fragments(s *Survey) Fragments {
	if s.Kind < Global {
		return nil
	}
	const (
		built  = "this builds a name that may be the old one"
		picked = "this picks names by a prefix of the old one"
	)
	var list Fragments
	previous := rune(0)
	for i, r := range s.Old {
		head, tail := s.Old[:i], s.Old[i:]
		atHump := unicode.IsUpper(r) && unicode.IsLower(previous)
		afterUnderscore := previous == '_' && r != '_'
		atUnderscore := i > 0 && r == '_' && previous != '_'
		previous = r

		hasHead := i > 1 && strings.Trim(head, "_") != ""
		if hasHead && (atHump || afterUnderscore) {
			list = append(list, Fragment{head, q.Opens, q.JoinsAfter, built})
		}
		if hasHead && afterUnderscore {
			list = append(list, Fragment{head, q.TestsPrefix, q.Closes, picked})
		}
		if len(tail) > 2 && (atHump || atUnderscore) {
			list = append(list, Fragment{tail, q.JoinsBefore, q.Closes, built})
		}
	}
	if s.First().IsClass && innerCapital.MatchString(s.Old) {
		const derived = "this may be derived from the class's name"
		list = append(list, Fragment{strings.ToLower(s.Old), q.Opens, q.Closes, derived})
	}
	return list
}

// Pasting is how a language's macros join words into a name. Each pattern matches the text on a joined side.
type Pasting struct{ Before, After *lazy.Regexp }

var wordStarts, wordEnds = lazy.MustCompile(`\W$`), lazy.MustCompile(`^(\W|$)`)

// Fragments lists the pieces from which a macro may paste the old name.
func (p Pasting) Fragments(s *Survey) Fragments {
	words := Strings{Opens: wordStarts, Closes: wordEnds, JoinsAfter: p.After, JoinsBefore: p.Before}
	isUnjoined := func(f Fragment) bool { return f.Before != p.Before && f.After != p.After }
	return slices.DeleteFunc(words.Fragments(s), isUnjoined)
}

// Reaching finds the macros that lead to one of some names, given the body of each. Those names are among them.
func Reaching(bodies map[string]string, names ...string) map[string]bool {
	reaching := map[string]bool{}
	for waiting := slices.Clone(names); len(waiting) > 0; waiting = waiting[1:] {
		if reaching[waiting[0]] {
			continue
		}
		reaching[waiting[0]] = true
		for macro, body := range bodies {
			if Spells(body, waiting[0]) {
				waiting = append(waiting, macro)
			}
		}
	}
	return reaching
}

// find returns where the fragment occurs with the right surroundings.
func (f Fragment) find(content string) []model.Offset {
	const margin = 60
	var found []model.Offset
	for at := 0; ; at += len(f.Text) {
		next := strings.Index(content[at:], f.Text)
		if next < 0 {
			return found
		}
		at += next
		end := at + len(f.Text)
		before, after := content[max(at-margin, 0):at], content[end:min(end+margin, len(content))]
		if f.After.MatchString(after) && f.Before.MatchString(before) {
			found = append(found, model.Offset(at))
		}
	}
}

// OccurIn reports whether content has one of the fragments.
func (l Fragments) OccurIn(content string) bool {
	return slices.ContainsFunc(l, func(f Fragment) bool { return len(f.find(content)) > 0 })
}

// Hazards finds the fragments in the files of the subject's language, comments apart.
func (l Fragments) Hazards(s *Survey) Hazards {
	var hazards Hazards
	for _, file := range s.Files {
		if !s.InLanguage(file) {
			continue
		}
		for _, fragment := range l {
			for _, at := range fragment.find(file.Text.String()) {
				use := file.UseAt(at, at+model.Offset(len(fragment.Text)))
				if use.Role != Prose {
					hazards.Add(Reflection, use, "%s", fragment.Why)
				}
			}
		}
	}
	return hazards
}
