package verify

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"codeintel/core/refactor/names"
	"codeintel/internal/model"
)

// fragment is text from which a program may build the old name, with what must surround it.
type fragment struct {
	text          string
	before, after *regexp.Regexp
	why           string
}

type fragmentList []fragment

var (
	opensString  = regexp.MustCompile("[\"'`]$")
	closesString = regexp.MustCompile("^[\"'`]")
	joinsAfter   = regexp.MustCompile(`^(["']\s*\+|\$?\{|%s)`)
	joinsBefore  = regexp.MustCompile(`(\+\s*["']|\}|%s)$`)
	testsPrefix  = regexp.MustCompile(`starts[wW]ith\(["']$`)
	mangledClass = regexp.MustCompile(`\b_\w+$`)
	endsWord     = regexp.MustCompile(`^(\W|$)`)
)

// fragments lists the pieces and other spellings of the old name that are worth a search.
func (n *naming) fragments() fragmentList {
	if n.kind < names.Global {
		return nil
	}
	const built = "this builds a name that may be the old one"
	var list fragmentList
	for i, r := range n.Old {
		if i == 0 {
			continue
		}
		hump := unicode.IsUpper(r) && unicode.IsLower(rune(n.Old[i-1]))
		if i > 1 && (hump || n.Old[i-1] == '_' && r != '_') && strings.Trim(n.Old[:i], "_") != "" {
			list = append(list, fragment{n.Old[:i], opensString, joinsAfter, built})
			if !hump {
				list = append(list, fragment{n.Old[:i], testsPrefix, closesString, "this picks names by a prefix of the old one"})
			}
		}
		if (hump || r == '_' && n.Old[i-1] != '_') && len(n.Old)-i > 2 {
			list = append(list, fragment{n.Old[i:], joinsBefore, closesString, built})
		}
	}
	if lower := strings.ToLower(n.Old); n.declarations[0].IsClass() && lower != n.Old && innerCapital.MatchString(n.Old) {
		list = append(list, fragment{lower, opensString, closesString, "this may be derived from the class's name"})
	}
	if n.language == names.Python && isMangled(n.Old) {
		list = append(list, fragment{n.Old, mangledClass, endsWord, "this is the private name as Python mangles it"})
	}
	return list
}

// find returns where the fragment occurs with the right surroundings.
func (f fragment) find(content string) []model.Offset {
	const margin = 60
	var found []model.Offset
	for at := 0; ; at += len(f.text) {
		next := strings.Index(content[at:], f.text)
		if next < 0 {
			return found
		}
		at += next
		end := at + len(f.text)
		if f.after.MatchString(content[end:min(end+margin, len(content))]) && f.before.MatchString(content[max(at-margin, 0):at]) {
			found = append(found, model.Offset(at))
		}
	}
}

func (l fragmentList) occurIn(content string) bool {
	return slices.ContainsFunc(l, func(f fragment) bool { return len(f.find(content)) > 0 })
}

func (n *naming) checkFragments() {
	for _, f := range n.fragments() {
		for _, file := range n.searched {
			if names.LanguageOf(file.Path) != n.language {
				continue
			}
			for _, at := range f.find(file.Text.String()) {
				if use := file.UseAt(at, at+model.Offset(len(f.text))); use.Role != names.Prose {
					n.flag(Reflection, use, "%s", f.why)
				}
			}
		}
	}
}
