package analysis

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/text"
	"codeintel/lsp"
)

const (
	untypedNamed = 5
	// untypedAsked bounds the questions about a name that many classes have.
	untypedAsked = 200
)

// untypedUses names places that may use a member of a Python class unseen: where the
// server knows nothing of the receiver, and where Django takes a field by its name.
func (a *Analyzer) untypedUses(ctx context.Context, subject Subject, found []model.Location) (model.Gaps, error) {
	if !isPython(subject.Path) || subject.Name == "" {
		return nil, nil
	}
	member, field := a.declaredInClass(subject.Name, found)
	if !member {
		return nil, nil
	}
	spelling := `\.(NAME)\b`
	if field {
		spelling += `|["']-?(?:\w+__)?(NAME)(?:__\w+)?["']|(?:[(,]|^)\s*(?:\w+__)?(NAME)(?:__\w+)?=`
	}
	use := regexp.MustCompile(strings.ReplaceAll(spelling, "NAME", regexp.QuoteMeta(subject.Name)))
	sources := a.View.Files(a.Root.Checkout(subject.Path), func(path string) bool {
		return isPython(path) && filepath.Base(filepath.Dir(path)) != "migrations"
	})
	if !field { // a lookup such as owner__name does not hold the name as a word
		var err error
		if sources, err = a.View.Spelling(ctx, sources, subject.Name); err != nil {
			return nil, err
		}
	}
	search := untypedSearch{name: subject.Name, use: use, listed: found}
	for _, path := range sources.Items {
		if search.full() {
			break
		}
		search.in(ctx, a, path)
	}
	return search.gaps(field), nil
}

// untypedCalls does so for the sites of calls, among which the declaration is not.
func (a *Analyzer) untypedCalls(ctx context.Context, subject Subject, sites []model.Location) (model.Gaps, error) {
	if !isPython(subject.Path) {
		return nil, nil
	}
	declared, _, err := a.Locate(ctx, subject, lsp.Definition)
	if err != nil {
		return nil, err
	}
	return a.untypedUses(ctx, subject, slices.Concat(declared, sites))
}

func isPython(path string) bool {
	language, _ := catalog.ForFile(path)
	return language.Name == "python"
}

var modelField = regexp.MustCompile(`=\s*(?:\w+\.)*\w*(?:Field|ForeignKey)\(`)

// declaredInClass reports whether one of a name's references declares a member, and a Django field.
func (a *Analyzer) declaredInClass(name string, found []model.Location) (member, field bool) {
	name = regexp.QuoteMeta(name)
	declares := regexp.MustCompile(`^(\s+)(?:(?:async\s+)?def\s+` + name + `\b|(self\.)?` + name + `\s*(?::|=[^=]))`)
	for _, place := range found {
		match := declares.FindStringSubmatch(place.Text)
		if match == nil {
			continue
		}
		member = member || match[2] != ""
		content, err := a.View.Text(place.Path)
		if err != nil || !strings.HasPrefix(blockAround(content, place.Line, len(match[1])), "class ") {
			continue
		}
		return true, modelField.MatchString(place.Text) && strings.Contains(content.String(), "django")
	}
	return member, false
}

// blockAround is the first line, unindented, of the block that holds a line.
func blockAround(content *text.Text, line, indent int) string {
	for line = min(line-1, content.LineCount()); line > 0; line-- {
		whole := content.Line(line)
		code := strings.TrimLeft(whole, " \t")
		if code != "" && code[0] != '#' && code[0] != ')' && len(whole)-len(code) < indent {
			return code
		}
	}
	return ""
}

type untypedSearch struct {
	name    string
	use     *regexp.Regexp // a group holds the name
	listed  []model.Location
	asked   int
	unknown []string
}

func (s *untypedSearch) full() bool { return len(s.unknown) >= untypedNamed || s.asked >= untypedAsked }

// in asks what each unlisted use in a file refers to. One with no answer stays in doubt.
func (s *untypedSearch) in(ctx context.Context, a *Analyzer, path string) {
	content, err := a.View.Text(path)
	if err != nil || !strings.Contains(content.String(), s.name) {
		return // the search has reported a file that cannot be read
	}
	for _, at := range s.unlisted(path, content) {
		if s.full() {
			return
		}
		s.asked++
		var declared []model.Location
		_, _ = a.Servers.Ask(ctx, path, lsp.Definition, func(session *lsp.Session, doc lsp.Document) (err error) {
			if doc.Text.Equal(content) {
				declared, err = session.Locations(ctx, lsp.Definition, doc, at)
			}
			return err
		})
		if place := fmt.Sprintf("%s:%d", a.Root.Rel(path), content.Position(at).Line); len(declared) == 0 && !slices.Contains(s.unknown, place) {
			s.unknown = append(s.unknown, place)
		}
	}
}

// What precedes a name in a comment, in `code` within prose, or in an import's module.
var notAUse = regexp.MustCompile("^[^\"']*#|`[\\a.]*$|^\\s*(?:from|import) ")

func (s *untypedSearch) unlisted(path string, content *text.Text) []model.Offset {
	var offsets []model.Offset
	lineStart := 0
	for line := range strings.Lines(content.String()) {
		if strings.Contains(line, s.name) {
			for _, match := range s.use.FindAllStringSubmatchIndex(line, -1) {
				start := slices.Max(match[2:]) - len(s.name)
				at := model.Offset(lineStart + start)
				position := content.Position(at)
				if !notAUse.MatchString(line[:start]) && !slices.ContainsFunc(s.listed, func(l model.Location) bool {
					return l.Path == path && l.Start() == position
				}) {
					offsets = append(offsets, at)
				}
			}
		}
		lineStart += len(line)
	}
	return offsets
}

func (s *untypedSearch) gaps(field bool) model.Gaps {
	reason := "uses on values of unknown type are not listed"
	if field {
		reason = "uses on values of unknown type, in lookups and in strings are not listed"
	}
	switch {
	case len(s.unknown) > 0 && s.full():
		reason += "; search the text for more such as " + strings.Join(s.unknown, ", ")
	case len(s.unknown) > 0:
		reason += "; these may be such: " + strings.Join(s.unknown, ", ")
	case s.full():
		reason += fmt.Sprintf("; none is among the first %d other uses of the name, and the rest were not examined", untypedAsked)
	default:
		return nil
	}
	return model.Gaps{{Kind: model.GapUntyped, Reason: reason}}
}
