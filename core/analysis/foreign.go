package analysis

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/text"
)

// foreignUses names the lines of templates, components and notebooks that may use the subject.
func (a *Analyzer) foreignUses(ctx context.Context, subject Subject, _ []model.Location) (model.Gaps, error) {
	if subject.Name == "" {
		return nil, nil
	}
	language, _ := catalog.ForFile(subject.Path)
	declaration := sync.OnceValues(func() (declared, error) { return a.declarationOf(ctx, subject) })
	var gaps model.Gaps
	for _, kind := range language.UsedFrom {
		sources := a.View.Files(a.Root.Checkout(subject.Path), func(path string) bool { return kind.Files.MatchString(a.Root.Rel(path)) })
		files, err := a.View.Spelling(ctx, sources, subject.Name)
		if err != nil {
			return nil, err
		}
		if len(files.Items)+len(files.Gaps) == 0 {
			continue
		}
		d, err := declaration()
		if err != nil {
			return nil, err
		}
		if use := d.useIn(kind); use != "" {
			lines := a.linesMatching(files.Items, subject.Name, use)
			gaps.Add(append(blindSpot("the server does not read "+kind.Title, lines), files.Gaps...)...)
		}
	}
	return gaps, nil
}

// declared says from where a name can be reached. A local one is neither top-level nor a member.
type declared struct {
	path             string
	topLevel, member bool
}

func (a *Analyzer) declarationOf(ctx context.Context, subject Subject) (declared, error) {
	found, outline, err := a.Declaration(ctx, subject)
	if model.Is(err, model.NotFound) { // a parameter, which outlines may leave out
		return declared{}, nil
	}
	d := declared{path: found.Path}
	for symbol, parents := range outline.All() {
		if symbol.Location != found.Location {
			continue
		}
		d.topLevel = !slices.ContainsFunc(parents, func(p model.Symbol) bool { return p.Kind != "module" && p.Kind != "namespace" })
		d.member = !d.topLevel && (symbol.Kind == "method" || symbol.Kind == "property" ||
			slices.Contains([]string{"class", "interface", "enum"}, parents[len(parents)-1].Kind))
	}
	return d, err
}

// useIn is the pattern of the name's use in a kind of file, or "" if there can be none.
func (d declared) useIn(kind catalog.Foreign) string {
	switch {
	case !kind.Declared.MatchString(d.path):
		return ""
	case d.topLevel:
		return kind.TopLevel
	case d.member:
		return kind.Member
	}
	return ""
}

func (a *Analyzer) linesMatching(files []string, name, use string) []string {
	pattern := regexp.MustCompile(strings.ReplaceAll(use, "NAME", regexp.QuoteMeta(name)))
	var lines []string
	for _, path := range files {
		content, err := a.View.Text(path)
		if err != nil {
			continue // it was read a moment ago, so it is gone
		}
		for at := range text.Occurrences(content.String(), name) {
			if line := content.Position(model.Offset(at)).Line; pattern.MatchString(content.Line(line)) {
				lines = append(lines, fmt.Sprintf("%s:%d", a.Root.Rel(path), line))
			}
		}
	}
	return slices.Compact(lines)
}
