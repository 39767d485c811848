package analysis

import (
	"context"
	"slices"

	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/text"
	"codeintel/lang"
)

// use is a place that is known to use or declare the subject.
type use struct {
	model.Location
	spot
	// calls: it calls the subject, whatever stands there. elsewhere: it cannot, since it means a sibling's override.
	calls, elsewhere bool
}

// trackedName is a name that the subject has: its own, or one that some declaration gives it.
type trackedName struct {
	name  string
	reach lang.Reach
	// declared is where it is given.
	declared spot
}

// ledger accounts for the occurrences of a subject's names. Each ends as a use, as a possible one, or as
// something else. The server's references are uses; the others are candidates until settle has judged them.
type ledger struct {
	*inquiry
	search *useSearch
	need   purpose
	// rules is nil where there is only the server's list.
	rules *lang.UseRules

	// own is the subject's name, and declarations are the places that the server gives for it.
	own          trackedName
	declaration  lang.Occurrence
	implicit     lang.Implicit
	declarations []spot
	class        class

	uses   []*use
	listed map[spot]*use
	// inspected counts the uses that have been looked at for the names which they give.
	inspected int
	names     []trackedName
	// collected counts the names whose occurrences are candidates.
	collected  int
	candidates []*candidate
	seen       map[spot]bool
	doubted    map[spot]bool
	bindings   map[bindingKey][]binding
	loaded     map[*sourceFile]bool // modules whose value is the subject
	// fitted has the members of interfaces which the subject implements, each with its label.
	fitted map[spot]string

	possible []possibleUse
	heirs    []class // nil until they are looked for
	visited  map[*lang.Class]bool
	outlines map[*sourceFile]Outline
}

func newLedger(q *inquiry, s *useSearch, need purpose) *ledger {
	if q.fallback == nil {
		q.fallback = s.home
	}
	for path, route := range s.routes {
		q.routes[path] = route
	}
	return &ledger{
		inquiry: q, search: s, need: need,
		listed: map[spot]*use{}, seen: map[spot]bool{}, doubted: map[spot]bool{},
		bindings: map[bindingKey][]binding{}, loaded: map[*sourceFile]bool{},
		visited: map[*lang.Class]bool{}, outlines: map[*sourceFile]Outline{},
	}
}

// open takes in the server's references, and reads the declaration.
func (l *ledger) open(ctx context.Context, references []model.Location) error {
	for _, place := range references {
		at, err := l.spotOf(place)
		if err != nil || at.file.text.Line(place.Line) != place.Text {
			return project.Changed(l.Root.Rel(place.Path))
		}
		l.add(&use{Location: place, spot: at})
	}
	origin := l.search.origin
	if subject := l.search.subject; origin.Name == "" && subject.Name != "" && origin.Path == subject.Path {
		// The server has given all of a declaration, and not its name.
		if at, err := l.spotOf(subject.Location); err == nil && l.read(ctx, at).Is(lang.Callable) {
			origin = subject
		}
	}
	if origin.Name == "" || len(references) == 0 && !l.search.defined {
		return nil
	}
	for _, place := range append([]model.Location{origin.Location}, l.search.declarations...) {
		if at, err := l.spotOf(place); err == nil {
			l.declarations = append(l.declarations, at)
		}
	}
	l.rules = lang.UseRulesOf(origin.Path)
	if l.rules == nil || len(l.declarations) == 0 {
		l.rules = nil
		return nil
	}
	return l.readDeclaration(ctx)
}

func (l *ledger) readDeclaration(ctx context.Context) (err error) {
	declared := l.declarations[0]
	// A server may answer at a declaration with another: a prototype, a trait's method, or a constructor's class.
	if asked, err := l.spotOf(l.search.subject.Location); err == nil && asked != declared {
		if o := l.read(ctx, asked); o.OnlyDeclares() && o.Is(lang.Callable) {
			declared, l.declarations = asked, append(l.declarations, asked)
		}
	}
	l.declaration = l.read(ctx, declared)
	if declared.file.failure != nil {
		l.search.gaps.Add(notSearched(l.Root.Rel(declared.file.path), declared.file.failure))
	}
	l.implicit = declared.file.table.Implicit[declared.at]
	l.own = trackedName{declared.name(), l.declaration.Declares, declared}
	switch {
	case l.own.reach != 0:
	case l.declaration.Form == lang.Quoted: // only a member can be declared by a string
		l.own.reach = lang.OnObject
	default:
		l.own.reach = lang.InProject
	}
	l.names = append(l.names, l.own)
	if l.own.reach != lang.OnObject {
		return nil
	}
	l.class, err = l.ownerOf(ctx, declared)
	if first := l.declarations[0]; err == nil && first != declared {
		var other class
		other, err = l.ownerOf(ctx, first)
		if other.Class != nil && other != l.class {
			l.declarations = []spot{declared}
		}
	}
	return err
}

func (l *ledger) add(u *use) {
	if l.listed[u.spot] == nil {
		l.listed[u.spot] = u
		l.uses = append(l.uses, u)
	}
}

// list adds a use, unless it is known. It returns the use at that place.
func (l *ledger) list(f *sourceFile, span lang.Span, via string) *use {
	u := &use{Location: f.location(span), spot: spot{f, span.Start}}
	u.Via = via
	l.add(u)
	return l.listed[u.spot]
}

// filesSpelling lists the files that a name can reach and that spell it.
func (l *ledger) filesSpelling(ctx context.Context, n trackedName) ([]*sourceFile, error) {
	if n.reach == lang.InFunction && (n != l.own || l.declaration.Callee == "") || n.reach == lang.InFile {
		return []*sourceFile{n.declared.file}, nil
	}
	if n.reach == lang.InFunction { // only the callers of its function can name it
		callers, err := l.View.Spelling(ctx, model.Found[string]{Items: l.search.files}, l.declaration.Callee)
		return l.sourcesOf(callers.Items), err
	}
	if n.name == l.search.origin.Name {
		return l.sourcesOf(l.search.files), nil
	}
	found, err := l.View.Spelling(ctx, l.search.readable, n.name)
	if err != nil {
		return nil, err
	}
	unread, err := l.unreadSpelling(ctx, l.search.home, l.search.unread, n.name)
	l.search.gaps.Add(slices.Concat(found.Gaps, unread)...)
	return l.sourcesOf(found.Items), err
}

func (l *ledger) sourcesOf(paths []string) (files []*sourceFile) {
	for _, path := range paths {
		f, err := l.source(path)
		if err != nil {
			l.search.gaps.Add(notSearched(l.Root.Rel(path), err))
			continue
		}
		files = append(files, f)
	}
	return files
}

// unlisted gives the places where a file spells a name, apart from uses and whole lines of comment.
func (l *ledger) unlisted(f *sourceFile, name string) (places []model.Offset) {
	content, comments := f.text.String(), project.LanguageOf(f.path).Comments
	for at := range text.Occurrences(content, name) {
		start := model.Offset(at)
		if l.listed[spot{f, start}] == nil && !comments.Hold(content[:at]) {
			places = append(places, start)
		}
	}
	return places
}
