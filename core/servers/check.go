package servers

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/safe"
	"codeintel/internal/text"
	"codeintel/lang"
	"codeintel/lsp"
)

// NotChecked is the code of a file that the project's own settings leave out.
const NotChecked = lsp.NotChecked

// Checked is a report with the text that it is about. It has every finding, with
// absolute paths, worst first; Present makes it fit to show.
type Checked struct {
	model.Report
	Text *text.Text
	// Stamp differs between verdicts that were reached with other servers, manifests or dependencies.
	Stamp string
	// Stray: the project's settings leave the file out, so a folder check does too.
	Stray bool
	// ChecksOff lists those of the notes which say that checks were switched off, or settings rejected.
	ChecksOff []string

	untested bool
	bases    []basis
}

// check is one server's work on one state of the project. It outlives the caller
// who asked for it, so that a late verdict can still be collected.
type check struct {
	seq    project.Seq
	stamp  string
	digest string
	lane   Lane
	basis  basis
	done   chan struct{}
	result Checked // set before done closes
}

// Check returns the verdict on a file as it is now, or says why there is none.
// When ctx ends first the report is pending, and the work goes on.
func (rt *Router) Check(ctx context.Context, path string, lane Lane) Checked {
	// Even a caller with no time to wait starts the work.
	seq, err := rt.View.Sync(rt.set.life, path)
	if err != nil {
		return rt.unavailable(path, err)
	}
	checked := rt.CheckAt(ctx, seq, path, lane)
	rt.set.monitor.record(rt, seq, &checked)
	return checked
}

// CheckAt is Check for one of many files, after one Sync for all of them.
func (rt *Router) CheckAt(ctx context.Context, seq project.Seq, path string, lane Lane) Checked {
	content, err := rt.View.Latest(path)
	if err != nil {
		return rt.unavailable(path, err)
	}
	choices := rt.choices(path)
	if len(choices) == 0 {
		return rt.unavailable(path, rt.noServer(path))
	}
	parts := make([]Checked, len(choices))
	var waiting safe.Group
	for i, c := range choices {
		parts[i].Server = c.name
		route, err := rt.route(rt.set.life, c, path)
		if err == nil {
			err = route.refuses(path)
		}
		if err != nil {
			parts[i].fail(err)
			continue
		}
		seen := outsides{}
		job := rt.begin(route, seq, path, content, rt.laneOf(route, lane), seen)
		waiting.Go(func() {
			parts[i] = job.wait(ctx, c.name)
			if lane == Urgent { // the others check many files, one right after another
				parts[i].Notes = slices.Concat(parts[i].Notes, rt.deferredNotes(seen.of(route.slot)))
			}
		})
	}
	waiting.Wait()

	content, err = rt.View.Latest(path)
	if err != nil {
		return rt.unavailable(path, err)
	}
	return rt.combine(path, content, parts)
}

func (r *Route) refuses(path string) error {
	if reason := reasonOf(r.env.NeverChecked, path); reason != "" {
		return model.Problemf(NotChecked, "not checked: %s", reason)
	}
	return r.env.CannotCheck
}

// begin joins the check of this very state of the project, and of all else that the
// server reads, or starts it.
func (rt *Router) begin(
	route *Route, seq project.Seq, path string, content *text.Text, lane Lane, seen outsides,
) *check {
	sl := route.slot
	if lane == Urgent {
		sl.urgent.Add(1)
	}
	now := basis{sl, seen.of(sl).Revision} // before the lock, since this may read the disk
	sl.mu.Lock()
	defer sl.mu.Unlock()
	if job := sl.checks[path]; job != nil {
		sameState := job.seq >= seq && job.stamp == route.launch.Stamp && job.digest == content.Digest()
		if sameState && job.basis == now && job.serves(lane) {
			return job
		}
	}
	if seq > sl.checkedAt {
		sl.checkedAt = seq
		maps.DeleteFunc(sl.checks, func(_ string, job *check) bool { return job.seq < seq })
	}
	job := &check{
		seq: seq, stamp: route.launch.Stamp, digest: content.Digest(), lane: lane,
		basis: now, done: make(chan struct{}),
	}
	sl.checks[path] = job
	if lane == Urgent && route.env.ReadAhead != nil {
		rt.set.spawn(func() { route.env.ReadAhead(path, content) })
	}
	started := rt.set.spawn(func() {
		defer close(job.done)
		bug := safe.Do(func() error {
			job.result = route.check(rt.set.life, path, lane)
			return nil
		})
		if bug != nil {
			job.result.fail(bug)
		}
		job.result.bases = []basis{job.basis}
	})
	if !started {
		job.result.fail(errClosed)
		close(job.done)
	}
	return job
}

// checkSince is a file's check of a state of the project or of a later one, or nil.
func (sl *slot) checkSince(path string, seq project.Seq) *check {
	sl.mu.Lock()
	defer sl.mu.Unlock()
	if job := sl.checks[path]; job != nil && job.seq >= seq {
		return job
	}
	return nil
}

// serves reports whether a check has a verdict, or will have one soon enough for a lane.
func (job *check) serves(lane Lane) bool {
	select {
	case <-job.done:
		return job.result.Status == model.Current && job.result.Digest == job.digest
	default:
		return min(job.lane, Bulk) <= lane
	}
}

func (r *Route) check(ctx context.Context, path string, lane Lane) Checked {
	class := lsp.ClassBackground
	if lane == Urgent {
		class = lsp.ClassVerdict
	}
	server, launch := r.lane(lane)
	verdict, doc, generation, err := server.Check(ctx, launch, class, path)
	checked := r.interpret(doc, verdict, err)
	checked.Generation = generation
	checked.Stamp = r.launch.Argv[0] + r.launch.Stamp
	if r.env.Confirm != nil && checked.Status == model.Current {
		found := lang.Findings{Path: path, Text: checked.Text, Diagnostics: checked.Diagnostics}
		checked.take(r.env.Confirm(ctx, found))
	}
	return checked
}

func (job *check) wait(ctx context.Context, server string) Checked {
	select {
	case <-job.done:
	case <-ctx.Done():
	}
	select {
	case <-job.done:
		return job.result
	default:
		return Checked{Report: model.Report{
			Server: server, Status: model.Pending, Reason: "server " + server + " has not answered yet; ask again",
		}}
	}
}

func (c *Checked) fail(err error) {
	problem := model.AsProblem(err)
	c.Status, c.Code, c.Reason = model.Unavailable, problem.Code, problem.Reason
}

func (rt *Router) unavailable(path string, err error) Checked {
	checked := Checked{Report: model.Report{Path: path, File: rt.Root.Rel(path)}}
	checked.fail(err)
	return checked
}

// combine joins the servers' reports on the text that is now on disk. The whole is
// as weak as its weakest part, and findings about any other text are dropped.
func (rt *Router) combine(path string, content *text.Text, parts []Checked) Checked {
	whole := Checked{Text: content, Report: model.Report{
		Status: model.Current, Path: path, File: rt.Root.Rel(path), Digest: content.Digest(),
		Server: parts[0].Server, Version: parts[0].Version, Generation: parts[0].Generation, Method: parts[0].Method,
	}}
	var reasons []string
	for _, part := range parts {
		if part.Digest != "" && part.Digest != whole.Digest {
			part.Status, part.Diagnostics = model.Outdated, nil
			part.Reason = "the file changed while it was being checked; ask again"
		}
		whole.Status = model.Weakest(whole.Status, part.Status)
		whole.Code = cmp.Or(whole.Code, part.Code)
		whole.Sources = append(whole.Sources, model.Source{
			Server: part.Server, Status: part.Status, Version: part.Version, Untested: part.untested,
		})
		whole.Notes = append(whole.Notes, part.Notes...)
		whole.Stray = whole.Stray || part.Stray
		whole.bases = append(whole.bases, part.bases...)
		whole.Stamp += part.Stamp
		whole.ChecksOff = append(whole.ChecksOff, part.ChecksOff...)
		if part.Reason != "" {
			reasons = append(reasons, part.Reason)
		}
		if part.Diagnostics != nil && whole.Diagnostics == nil {
			whole.Diagnostics = []model.Diagnostic{}
		}
		whole.Diagnostics = append(whole.Diagnostics, part.Diagnostics...)
	}
	whole.Reason = strings.Join(reasons, "; ")
	if len(whole.Diagnostics) == 0 && whole.Status != model.Current && whole.Status != model.Unversioned {
		whole.Diagnostics = nil
	}
	whole.Diagnostics = rt.tidy(whole.Diagnostics)
	whole.Errors, whole.Warnings = model.Count(whole.Diagnostics)
	return whole
}

// tidy drops hints unless the config asks for them, and sorts the rest worst first.
func (rt *Router) tidy(found []model.Diagnostic) []model.Diagnostic {
	if !rt.client.Config.Hints {
		found = slices.DeleteFunc(found, func(d model.Diagnostic) bool { return d.Severity == model.Hint })
	}
	slices.SortStableFunc(found, model.Diagnostic.CompareUrgency)
	return found
}
