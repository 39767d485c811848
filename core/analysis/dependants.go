package analysis

import (
	"context"
	"path/filepath"
	"slices"

	"codeintel/core/servers"
	"codeintel/index"
	"codeintel/index/graph"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// Reach is what some changes may affect. Its items are the other files whose findings can
// differ, likeliest first. Source that no server reads, and that they may affect, is a gap.
type Reach struct {
	model.Found[string]
	// Likely counts the first items, which spell a changed name.
	Likely int
	// Names are those of the declarations that changed.
	Names []string
	// Contained: the changes cannot alter what is found in any other file.
	Contained bool
}

// Dependants accounts for every source file that could use a changed one. Where the graph
// speaks for a file, its imports settle it. Any other is a dependant if it spells a changed
// name or an affected module, or if its language has no grammar to tell what changed.
func (a *Analyzer) Dependants(ctx context.Context, changes Changes) Reach {
	exposed := a.exposureOf(ctx, changes)
	if len(exposed.paths) == 0 {
		return Reach{Contained: true}
	}
	return a.reachOf(ctx, exposed, changes)
}

func (a *Analyzer) reachOf(ctx context.Context, exposed exposure, changes Changes) Reach {
	s := &dependantSearch{
		Analyzer: a, exposed: exposed, roleOf: a.Servers.Roles(), affected: map[string]bool{}, likely: map[string]bool{},
	}
	s.add(exposed.paths...)
	if err := s.search(ctx, changes); err != nil {
		s.gaps.Add(model.Gap{
			Kind:   model.GapDependants,
			Reason: "not all the files that depend on the change were found: " + model.AsProblem(err).Reason,
		})
	}
	return s.result(changes)
}

// IsContained reports whether changes cannot alter what is found in any other file.
func (a *Analyzer) IsContained(ctx context.Context, changes Changes) bool {
	return len(a.exposureOf(ctx, changes).paths) == 0
}

// LikelyUsers guesses what an edit of some files will reach: the dependants that spell the most of what those
// declare. It is the search that follows an edit, which then finds all that it reads at hand.
func (a *Analyzer) LikelyUsers(ctx context.Context, paths []string, limit int) []string {
	exposed := exposure{paths: slices.Clone(paths), allNamed: true}
	var unchanged Changes
	for _, path := range paths {
		content, _ := a.View.Latest(path) // an unreadable file declares nothing
		unchanged = append(unchanged, Change{Path: path, Before: content, After: content})
		if parsed := a.Revision(ctx, path, content).Facts; parsed != nil {
			for _, def := range parsed.Defs {
				exposed.names = append(exposed.names, def.Name)
			}
		}
	}
	if len(exposed.names) == 0 {
		return nil
	}
	reach := a.reachOf(ctx, exposed, unchanged)
	return reach.Items[:min(reach.Likely, limit)]
}

// CountUses counts the places at which each of the likely dependants spells a changed name.
func (a *Analyzer) CountUses(reach Reach) map[string]int {
	uses := map[string]int{}
	for _, path := range reach.Items[:reach.Likely] {
		content, err := a.View.Latest(path)
		if err != nil {
			continue // its check will say so
		}
		for _, name := range reach.Names {
			for range text.Occurrences(content.String(), name) {
				uses[path]++
			}
		}
	}
	return uses
}

type dependantSearch struct {
	*Analyzer
	exposed exposure
	roleOf  func(string) servers.Role
	// candidates are the files of the same checkouts that could use a changed one, sorted.
	candidates []string
	// conduits are other files that could use one, and pass the change on.
	conduits []string
	// affected holds the changed files and their dependants, and order lists them as they were found.
	affected map[string]bool
	order    []string
	likely   map[string]bool
	gaps     model.Gaps
}

func (s *dependantSearch) add(paths ...string) {
	for _, path := range paths {
		if !s.affected[path] {
			s.affected[path] = true
			s.order = append(s.order, path)
		}
	}
}

// search follows the changes through imports, and again from each source file that takes in what they reach.
func (s *dependantSearch) search(ctx context.Context, changes Changes) error {
	embedders, err := s.addEmbedders(ctx, changes)
	s.exposed.paths = append(s.exposed.paths, embedders...)
	for err == nil {
		s.listCandidates()
		if err := s.follow(ctx); err != nil {
			return err
		}
		var includers []string
		includers, err = s.addIncluders(ctx, changes)
		if len(includers) == 0 {
			break
		}
		s.exposed.paths = append(s.exposed.paths, includers...)
	}
	return err
}

func (s *dependantSearch) listCandidates() {
	s.candidates, s.conduits = nil, nil
	users := newUsers(s.exposed.paths)
	listed := map[string]bool{}
	for _, changed := range s.exposed.paths {
		checkout := s.View.Checkout(changed)
		if listed[checkout] {
			continue
		}
		listed[checkout] = true
		files := s.View.Files(checkout, func(path string) bool {
			isSource := s.roleOf(path) != servers.Aside && users.includes(path)
			return s.View.Checkout(path) == checkout && (isSource || users.embeds(s.Root.Rel(path)))
		})
		s.candidates = append(s.candidates, files.Items...)
		s.gaps.Add(files.Gaps...)
		s.conduits = append(s.conduits, s.listConduits(checkout, users, files.Items)...)
	}
	slices.Sort(s.candidates)
}

// follow takes turns between the project's files and those outside, since each can import the other.
func (s *dependantSearch) follow(ctx context.Context) error {
	if err := s.addUnimported(ctx); err != nil {
		return err
	}
	snapshot := s.snapshotInTime(ctx) // without one, the graph speaks for no file
	outside, err := s.findDetours(ctx, snapshot)
	for err == nil {
		err = s.followInside(ctx, snapshot)
		if !s.addDetoured(outside) {
			break
		}
	}
	return err
}

// followInside takes turns between the graph and the plain search, since each can lead into the other's files.
func (s *dependantSearch) followInside(ctx context.Context, snapshot *index.Snapshot) error {
	silent := s.askGraph(ctx, snapshot)
	// The graph knows each file by one path.
	if slices.ContainsFunc(s.order, func(path string) bool { return len(s.View.Watcher.Aliases(path)) > 0 }) {
		silent = s.candidates
	}
	silent = slices.Concat(silent, s.conduits)
	if len(silent) == 0 {
		return nil
	}
	// What a star hands on is had through the module, whose name is searched for next.
	names := slices.DeleteFunc(slices.Concat(s.exposed.names, s.exposed.holders), func(n string) bool { return n == "*" })
	naming, err := s.spelling(ctx, silent, names)
	if err != nil {
		return err
	}
	for _, path := range naming {
		s.likely[path] = true
	}
	s.add(naming...)
	for searched, traced := 0, 0; searched < len(s.order); {
		if len(s.order) > traced {
			s.askGraph(ctx, snapshot)
		}
		var modules []string
		for _, path := range s.order[searched:] {
			for _, name := range s.pathsTo(path) {
				modules = append(modules, project.ModuleName(name))
			}
		}
		searched, traced = len(s.order), len(s.order)
		slices.Sort(modules)
		spelling, err := s.spelling(ctx, silent, slices.Compact(modules))
		if err != nil {
			return err
		}
		s.add(spelling...)
	}
	return nil
}

// spelling lists those of the files, not affected yet, that spell one of the names.
func (s *dependantSearch) spelling(ctx context.Context, files, names []string) ([]string, error) {
	open := slices.DeleteFunc(slices.Clone(files), func(path string) bool { return s.affected[path] })
	found, err := s.View.Spelling(ctx, model.Found[string]{Items: open}, names...)
	isOfConduit := func(gap model.Gap) bool {
		return len(gap.Files) == 1 && slices.Contains(s.conduits, filepath.Join(s.Root.String(), gap.Files[0]))
	}
	s.gaps.Add(slices.DeleteFunc(found.Gaps, isOfConduit)...)
	return found.Items, err
}

// addUnimported adds the files that a change reaches without any import that the graph could see.
func (s *dependantSearch) addUnimported(ctx context.Context) error {
	for _, changed := range s.exposed.paths {
		var err error
		switch {
		case s.exposed.global[changed]:
			s.add(slices.DeleteFunc(slices.Clone(s.candidates), func(path string) bool {
				return project.LanguageOf(path).Code() != project.LanguageOf(changed).Code()
			})...)
		case project.Configures(changed):
			s.add(governedBy(changed, s.candidates)...)
		case s.roleOf(changed) == servers.Aside:
			var readers model.Found[string]
			readers, err = s.readersOf(ctx, changed)
			s.add(readers.Items...)
			s.gaps.Add(readers.Gaps...)
		case syntax.LanguageOf(changed) == "":
			// Nothing tells what changed, nor how this language's files find each other.
			users := newUsers([]string{changed})
			all := slices.DeleteFunc(slices.Clone(s.candidates), func(path string) bool { return !users.includes(path) })
			var first []string
			first, err = s.spelling(ctx, all, []string{project.ModuleName(changed)})
			s.add(slices.Concat(first, all)...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// askGraph adds the graph's dependants of all that is affected so far. It returns the candidates
// for which the graph cannot speak: those that it lacks or could not parse, and those that no
// server reads, whose templates it does not see either.
func (s *dependantSearch) askGraph(ctx context.Context, snapshot *index.Snapshot) (silent []string) {
	if snapshot == nil {
		return s.candidates
	}
	var names, paths []string
	if s.exposed.allNamed {
		names = s.exposed.names
	}
	for _, path := range s.order {
		paths = append(paths, s.Root.Rel(path))
	}
	err := s.ReadGraph(ctx, snapshot, func(g *graph.View) {
		for _, dependant := range g.Dependants(paths, names) {
			path := filepath.Join(s.Root.String(), dependant.Path)
			s.likely[path] = s.likely[path] || dependant.Mentions > 0
			s.add(path)
		}
		for _, path := range s.candidates {
			if !g.Speaks(s.Root.Rel(path)) || s.roleOf(path) != servers.Read {
				silent = append(silent, path)
			}
		}
	})
	if err != nil {
		return s.candidates
	}
	return silent
}

func (s *dependantSearch) result(changes Changes) Reach {
	reach := Reach{Names: s.exposed.names}
	changed := changes.After()
	var others, unread []string
	for _, path := range s.order {
		_, isCandidate := slices.BinarySearch(s.candidates, path)
		_, isChanged := changed[path]
		switch {
		case isChanged:
		case !isCandidate:
			if s.isScript(path, s.exposed.paths) {
				unread = append(unread, path)
			}
		case s.roleOf(path) != servers.Read:
			unread = append(unread, path)
		case s.likely[path]:
			reach.Items = append(reach.Items, path)
		default:
			others = append(others, path)
		}
	}
	reach.Likely = len(reach.Items)
	reach.Items = append(reach.Items, others...)
	reach.Gaps.Add(slices.Concat(s.gaps, s.Servers.UnreadGaps(unread))...)
	return reach
}
