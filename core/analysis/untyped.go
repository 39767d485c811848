package analysis

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/text"
	"codeintel/lang"
	"codeintel/lsp"
)

// untypedAsked bounds the questions about a name that many classes have.
const untypedAsked = 200

// untypedSearch asks the server what each possible use of a member refers to. One with no answer stays in doubt.
type untypedSearch struct {
	*Analyzer
	rules  lang.UntypedUses
	member lang.Member
	known  map[knownUse]bool

	asked   int
	unknown []fileLine
	gaps    model.Gaps
}

type knownUse struct {
	path string
	at   model.Position
}

// untypedUses names the places that may use a member unseen: where the server knows nothing
// of the receiver, and where a framework takes the member by its name.
func (s *useSearch) untypedUses(ctx context.Context, found []model.Location) (model.Gaps, error) {
	rules, dynamic := lang.UntypedUsesOf(s.origin.Path)
	if !dynamic || s.visibility(ctx) == topLevelName {
		return nil, nil
	}
	member, err := rules.MemberAt(ctx, s.SourceFile(s.origin.Path, s.origin.Source), s.origin.Offset)
	if err != nil {
		return model.Gaps{notSearched(s.Root.Rel(s.origin.Path), err)}, ctx.Err()
	}
	if member == nil {
		return nil, nil
	}
	u := untypedSearch{Analyzer: s.Analyzer, rules: rules, member: *member, known: map[knownUse]bool{}}
	for _, place := range found {
		u.known[knownUse{place.Path, place.Start()}] = true
	}
	files := s.files
	if member.ByName { // it may be part of a longer word, which the index of words does not show
		language := project.LanguageOf(s.origin.Path).Name
		all := s.filesWhere(func(path string) bool { return project.LanguageOf(path).Name == language })
		files, u.gaps = all.Items, all.Gaps
	}
	for _, path := range files {
		if u.isFull() || ctx.Err() != nil {
			break
		}
		if err := u.examine(ctx, path); err != nil {
			u.gaps.Add(notSearched(s.Root.Rel(path), err))
		}
	}
	return u.conclude(), ctx.Err()
}

func (u *untypedSearch) isFull() bool { return len(u.unknown) >= namedLines || u.asked >= untypedAsked }

func (u *untypedSearch) examine(ctx context.Context, path string) error {
	content, err := u.View.Text(path)
	if err != nil && u.lacks(path, u.member.Name) {
		return nil
	}
	if err != nil {
		return err
	}
	isKnown := func(at model.Offset) bool { return u.known[knownUse{path, content.Position(at)}] }
	places, err := u.rules.PossibleUses(ctx, u.SourceFile(path, content), u.member, isKnown)
	if err != nil {
		return err
	}
	for _, at := range places {
		if u.isFull() {
			break
		}
		u.asked++
		line := fileLine{u.Root.Rel(path), content.Position(at).Line}
		if !slices.Contains(u.unknown, line) && !u.resolves(ctx, path, content, at) {
			u.unknown = append(u.unknown, line)
		}
	}
	return nil
}

// lacks reports whether a file that cannot be read as source certainly does not hold a name.
func (a *Analyzer) lacks(path, name string) bool {
	scanned, err := a.View.Scan(path)
	if err != nil {
		return model.Is(err, model.NotFound)
	}
	return !strings.Contains(scanned.Text.String(), name)
}

// resolves reports whether the server knows what a name means. If it cannot be asked, it does not.
func (u *untypedSearch) resolves(ctx context.Context, path string, content *text.Text, at model.Offset) bool {
	declared, err := u.Places(ctx, SubjectAt(path, content, at), lsp.Definition)
	return err == nil && len(declared.Items) > 0
}

func (u *untypedSearch) conclude() model.Gaps {
	reason := "uses on values of unknown type are not listed"
	if u.member.ByName {
		reason = "uses on values of unknown type, in lookups and in strings are not listed"
	}
	switch {
	case len(u.unknown) > 0 && u.isFull():
		reason += "; search the text for more such as "
	case len(u.unknown) > 0:
		reason += "; these may be such: "
	case u.isFull():
		reason += fmt.Sprintf(
			"; none is among the first %d other uses of the name; search the text for the rest", u.asked)
	default:
		return u.gaps
	}
	u.gaps.Add(gapAtLines(model.GapUntyped, reason, u.unknown))
	return u.gaps
}
