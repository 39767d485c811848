package servers

import (
	"context"
	"maps"
	"slices"

	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/text"
	"codeintel/lsp"
)

// shortTrial is the most files that are checked on the shared server, in place of waking the trial lane.
const shortTrial = 40

// try runs work on a server that sees the project as an overlay leaves it. That is the trial
// lane, or a shadow tree where the server would look on the disk for what the overlay changes.
func (rt *Router) try(
	ctx context.Context, b *batch, overlay project.Overlay, work func(*lsp.Session, shadow) error,
) error {
	route := b.route
	if rt.needsShadow(route, overlay) {
		return rt.inShadow(ctx, route, overlay, work)
	}
	handled := lsp.Overlay(maps.Clone(overlay))
	maps.DeleteFunc(handled, func(path string, _ *text.Text) bool { return !route.Handles(path) })
	server := route.slot.trial
	if b.borrows() {
		server = route.slot.main
	}
	return server.Try(ctx, route.launch, handled, func(session *lsp.Session) error { return work(session, shadow{}) })
}

func (rt *Router) needsShadow(route *Route, overlay project.Overlay) bool {
	for path, content := range overlay {
		comesOrGoes := content == nil || !rt.View.Exists(path)
		// An open text stands in under one path, and a server may read the file by another.
		isLinked := len(rt.View.Watcher.Aliases(path)) > 0
		if route.Handles(path) && (comesOrGoes || isLinked) || route.readsBeside(path) {
			return true
		}
	}
	return false
}

// NeedsShadow reports whether trying an overlay on a file takes a server of its own, which is slow to start.
func (rt *Router) NeedsShadow(ctx context.Context, overlay project.Overlay, path string) bool {
	routes, _ := rt.Routes(ctx, path) // trying it reports any problem
	return slices.ContainsFunc(routes, func(route *Route) bool { return rt.needsShadow(route, overlay) })
}

// readsBeside reports whether the server reads a file that is not one of its documents.
func (r *Route) readsBeside(path string) bool {
	isData := r.language.ReadsData.Match(path) && project.ClassOf(path) != project.Source
	return !r.Handles(path) && (isData || r.language.Configures(path))
}

// WakeTrial has the trial lane start and read a file, while its caller does something else.
func (rt *Router) WakeTrial(route *Route, path string) {
	read := func(session *lsp.Session) error {
		doc, err := session.Open(path)
		if err == nil {
			_, err = session.Outline(rt.set.life, doc)
		}
		return err
	}
	if route.slot.trial.Status().State == lsp.Asleep {
		rt.set.spawn(func() { _ = route.Trial(rt.set.life, lsp.ClassBackground, read) }) // its next use reports any problem
	}
}

// Trial is one file as an overlay leaves the project, open in one server.
type Trial struct {
	Path string

	failure error // why no server has the file open
	route   *Route
	session *lsp.Session
	shadow  shadow
	doc     lsp.Document
	overlay project.Overlay
}

// Place is the start of a name in a file.
type Place struct {
	Path string
	At   model.Offset
}

// Definitions finds where the name at an offset is declared.
func (t Trial) Definitions(ctx context.Context, at model.Offset) ([]Place, error) {
	if t.failure != nil {
		return nil, t.failure
	}
	locations, err := t.session.Locations(ctx, lsp.Definition, t.doc, at)
	var places []Place
	for _, location := range locations {
		content, _ := t.session.Text(location.Path) // the session has just read it
		start, _ := content.Offset(location.Start())
		places = append(places, Place{Path: t.shadow.Outside(location.Path), At: start})
	}
	return places, err
}

// check is the server's verdict. The error is set if the server is of no further use.
func (t Trial) check(ctx context.Context) (Checked, error) {
	checked := Checked{Report: model.Report{Path: t.Path, Server: t.route.Name}}
	if t.failure != nil {
		checked.fail(t.failure)
		return checked, nil //nolint:nilerr // the failure is this file's verdict
	}
	verdict, err := t.session.Diagnose(ctx, t.doc)
	if err != nil && !model.Is(err, NotChecked) {
		return checked, err
	}
	doc := t.doc
	doc.Path, verdict.Tried = t.Path, t.overlay
	for i := range verdict.Diagnostics {
		d := &verdict.Diagnostics[i]
		d.Path = t.Path
		d.Message = t.shadow.Restore(d.Message)
	}
	return t.route.interpret(doc, verdict, err), nil
}

// batch is the files that one server is asked about.
type batch struct {
	route *Route
	paths []string
	// mayBorrow: the work is short enough for the shared server.
	mayBorrow bool
}

// borrows reports whether the work goes to the shared server. A second instance takes seconds
// to load what that one has at hand, and as much memory again.
func (b *batch) borrows() bool {
	slot := b.route.slot
	return b.mayBorrow && slot.trial.Status().State == lsp.Asleep && slot.main.CanLend(b.route.launch)
}

func addToBatch(batches []*batch, route *Route, path string) []*batch {
	i := slices.IndexFunc(batches, func(b *batch) bool { return b.route.Same(route) })
	if i < 0 {
		return append(batches, &batch{route: route, paths: []string{path}})
	}
	batches[i].paths = append(batches[i].paths, path)
	return batches
}

// run visits a batch's files, and takes each off the batch once it is done. It lets an edit's verdict go first.
func (rt *Router) run(ctx context.Context, b *batch, overlay project.Overlay, visit func(Trial) error) (err error) {
	for len(b.paths) > 0 && err == nil {
		err = rt.runUntilWanted(ctx, b, overlay, visit)
	}
	return err
}

func (rt *Router) runUntilWanted(
	ctx context.Context, b *batch, overlay project.Overlay, visit func(Trial) error,
) error {
	return rt.try(ctx, b, overlay, func(session *lsp.Session, shadow shadow) error {
		for len(b.paths) > 0 {
			trial := Trial{Path: b.paths[0], route: b.route, session: session, shadow: shadow, overlay: overlay}
			var err error
			if trial.doc, err = session.Open(shadow.Inside(trial.Path)); err != nil {
				trial.failure = model.Problemf(model.Unsupported, "%v", err)
			}
			if err := visit(trial); err != nil {
				return err
			}
			b.paths = b.paths[1:]
			if b.mayBorrow && session.IsWanted() {
				break
			}
		}
		return nil
	})
}

// Try visits each file in its first server, which sees the project as an overlay leaves it.
// The overlay may be nil. Visit must not call Try.
func (rt *Router) Try(ctx context.Context, overlay project.Overlay, paths []string, visit func(Trial) error) error {
	var batches []*batch
	for _, path := range paths {
		routes, failure := rt.Routes(ctx, path)
		if len(routes) > 0 {
			batches = addToBatch(batches, routes[0], path)
		} else if err := visit(Trial{Path: path, failure: failure}); err != nil {
			return err
		}
	}
	for _, b := range batches {
		settled := func(trial Trial) error {
			// Such a server's index lags behind the texts.
			if len(overlay) > 0 && b.route.Quirks().CachesIncludes {
				if err := trial.session.AwaitProject(ctx); err != nil {
					return err
				}
			}
			return visit(trial)
		}
		if err := rt.run(ctx, b, overlay, settled); err != nil {
			return err
		}
	}
	return nil
}

// TryChecks is Check for files as an overlay leaves them. It hands over exactly one verdict
// for each, as soon as all its servers have spoken. Hand must not wait on a server.
func (rt *Router) TryChecks(ctx context.Context, overlay project.Overlay, paths []string, hand func(Checked)) {
	view := rt.View.With(overlay)
	var batches []*batch
	texts, parts, awaited := map[string]*text.Text{}, map[string][]Checked{}, map[string]int{}
	add := func(path string, part Checked) {
		parts[path] = append(parts[path], part)
		if len(parts[path]) == awaited[path] {
			hand(rt.combine(path, texts[path], parts[path]))
			delete(texts, path)
		}
	}
	for _, path := range paths {
		content, err := view.Text(path)
		var routes []*Route
		if err == nil {
			routes, err = rt.Routes(ctx, path)
		}
		if len(routes) == 0 {
			hand(rt.unavailable(path, err))
			continue
		}
		texts[path], awaited[path] = content, len(routes)
		if err != nil { // one of its servers cannot be launched
			parts[path] = append(parts[path], rt.unavailable(path, err))
			awaited[path]++
		}
		for _, route := range routes {
			batches = addToBatch(batches, route, path)
		}
	}
	for _, b := range batches {
		b.mayBorrow = len(b.paths) <= shortTrial && len(overlay) <= shortTrial
		if len(overlay) == 0 && b.route.env.Confirm == nil { // a trial text gets no second opinion to compare with
			rt.checkUnchanged(ctx, b, texts, add)
			continue
		}
		err := rt.run(ctx, b, overlay, func(trial Trial) error {
			part, err := trial.check(ctx)
			if err == nil {
				add(trial.Path, part)
			}
			return err
		})
		for _, path := range b.paths {
			add(path, rt.unavailable(path, b.route.Explain(err)))
		}
	}
}

// checkUnchanged gets a batch's verdicts on the disk as it is, which may be known already.
func (rt *Router) checkUnchanged(ctx context.Context, b *batch, texts map[string]*text.Text, add func(string, Checked)) {
	lane, seen := Bulk, outsides{}
	if b.borrows() {
		lane = Background
	}
	for _, path := range b.paths {
		if err := ctx.Err(); err != nil {
			add(path, rt.unavailable(path, b.route.Explain(err)))
			continue
		}
		add(path, rt.begin(b.route, rt.View.Seq(), path, texts[path], lane, seen).wait(ctx, b.route.Name))
	}
}
