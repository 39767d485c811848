// Package intel is the code_intel tool: it routes a question to the search
// index, the call graph or the language servers, and renders their evidence. A
// backend that fails is named as failed, and never hides another's answer.
package intel

import (
	"cmp"
	"context"
	"sync"
	"time"

	"codeintel/core/access"
	"codeintel/core/session"
	"codeintel/index"
	"codeintel/internal/model"
	"codeintel/internal/safe"
)

// Evidence is one backend's answer.
type Evidence struct {
	Lead string
	// Items are best first. Whole ones are dropped from the end to fit the budget.
	Items []string
	// Notes are always shown: what the answer does not cover.
	Notes []string
}

// Summary is the part of a result that says how it was found.
type Summary struct {
	Root      string          `json:"root"`
	Operation string          `json:"operation"`
	Routes    []string        `json:"routes,omitempty"`
	Freshness index.Freshness `json:"freshness,omitempty"`
	Backend   string          `json:"backend,omitempty"`
	OK        *bool           `json:"ok,omitempty"`
	Backends  []Outcome       `json:"backends,omitempty"`
}

// Outcome is how one backend fared.
type Outcome struct {
	Backend   string `json:"backend"`
	OK        bool   `json:"ok"`
	LatencyMS *int64 `json:"latencyMs,omitempty"`
	Warning   string `json:"warning,omitempty"   cut:"1000"`
}

// Result is the answer to a call whose arguments were accepted.
type Result struct {
	// Status is ok, or unavailable if every backend of a query, or any target of a control operation, failed.
	Status string     `json:"status"`
	Code   model.Code `json:"code,omitempty"`
	Reason string     `json:"reason,omitempty" cut:"1000"`
	Summary
	// Items are the hits of a search.
	Items []Hit `json:"items,omitzero"`
	// Note qualifies them.
	Note   string `json:"note,omitempty"`
	Report string `json:"text"`
}

// Text is the answer as a model reads it.
func (r Result) Text() string { return r.Report }

// Failed reports whether the call as a whole failed.
func (r Result) Failed() bool { return r.Code != "" }

func (r *Result) fail(err error) {
	problem := model.AsProblem(err)
	r.Status, r.Code, r.Reason = string(model.Unavailable), problem.Code, problem.Reason
}

// call is one call on one root.
type call struct {
	Args
	w     *session.Workspace
	roots *roots
	slot  *slot
	hits  []Hit
}

// view is what the graph's operations work on.
type view struct {
	*session.Workspace
	Snapshot *index.Snapshot
}

// Run answers one call, for which c holds the semantic grant. An error means that
// an argument was refused; a failing backend is part of the result.
func Run(ctx context.Context, c *session.Context, a Args) (Result, error) {
	k := &call{Args: a, roots: rootsOf(c)}
	k.Root = cmp.Or(a.Root, c.Caller(ctx).Root)
	ctx, done, err := k.open(ctx)
	if err != nil {
		return Result{}, err
	}
	defer done()
	k.Timeout = cmp.Or(a.Timeout, k.w.Variables.QueryTimeout)
	k.IndexTimeout = cmp.Or(a.IndexTimeout, k.w.Variables.IndexTimeout)
	result := Result{Status: "ok", Summary: Summary{Root: k.w.Root.String(), Operation: a.Operation}}
	switch {
	case a.Operation == "status":
		k.status(ctx, &result)
	case isControl(a.Operation):
		err = k.control(ctx, &result)
	default:
		k.query(ctx, &result)
	}
	return result, cmp.Or(err, ctx.Err())
}

// open admits the call to its root.
func (k *call) open(ctx context.Context) (_ context.Context, done func(), err error) {
	top, err := k.roots.resolve(ctx, k.Root)
	if err == nil {
		k.RelativePath, err = relative(top, k.RelativePath)
	}
	if err == nil {
		k.slot, err = k.roots.enter(top)
	}
	if err != nil {
		return nil, nil, err
	}
	if k.slot.context == k.roots.owner {
		ctx, done = context.WithCancel(ctx)
	} else if ctx, done, err = k.slot.context.Begin(ctx, access.Semantic); err != nil {
		return nil, nil, err
	}
	if k.w, err = k.slot.context.Workspace(ctx); err != nil {
		done()
	}
	return ctx, done, err
}

// Boot registers a context's own root and, if the settings allow, starts to index it.
func Boot(ctx context.Context, c *session.Context) error {
	k := &call{roots: rootsOf(c)}
	_, done, err := k.open(ctx)
	if err != nil {
		return err
	}
	defer done()
	name, warning := k.w.Analysis.PreferredModel()
	if warning != nil {
		k.w.Caller.Progress("falling back to " + name + ": " + warning.Error())
	}
	if !k.w.Variables.AutoIndex {
		return nil
	}
	x, err := k.w.Analysis.Index()
	if err != nil {
		return err
	}
	x.Warm()
	return nil
}

// answer is the outcome of one route.
type answer struct {
	backend string
	Evidence
	err     error
	latency time.Duration
}

func (k *call) query(ctx context.Context, result *Result) {
	operations := route(k.Args)
	snapshot := sync.OnceValues(func() (*index.Snapshot, error) {
		x, err := k.w.Analysis.Index()
		if err != nil {
			return nil, err
		}
		if k.Freshness == index.Auto && operations[len(operations)-1] == "search" {
			defer x.Audit()
		}
		return k.awaitIndex(ctx, x)
	})
	answers := make([]answer, len(operations))
	var asking safe.Group
	for i, operation := range operations {
		asking.Go(func() {
			start := time.Now()
			var evidence Evidence
			err := safe.Do(func() (err error) {
				evidence, err = k.ask(ctx, operation, snapshot)
				return err
			})
			answers[i] = answer{backendOf[operation], evidence, err, time.Since(start)}
		})
	}
	asking.Wait()
	failed := 0
	for i, a := range answers {
		outcome := Outcome{Backend: a.backend, OK: a.err == nil, LatencyMS: new(a.latency.Milliseconds())}
		if a.backend == zvec {
			result.Note = a.Lead
		}
		if a.err != nil {
			outcome.Warning, failed = model.AsProblem(a.err).Reason, failed+1
		}
		result.Routes, result.Backends = append(result.Routes, a.backend+":"+operations[i]), append(result.Backends, outcome)
	}
	if failed == len(answers) {
		result.fail(answers[0].err)
	}
	result.Freshness, result.Items = k.Freshness, k.hits
	result.Report = renderWithin(answers, k.MaxChars, k.w.Caller.MaxBytes, k.roots.owner.Secrets.Mask)
	if k.Ignored != "" {
		result.Report = "ignored, as code_intel has no such argument: " + k.Ignored + "\n" + result.Report
	}
}

// buildPoll is how often another process's build is looked at. Its lock announces nothing.
const buildPoll = 50 * time.Millisecond

// awaitIndex brings the index up to date. It waits for a first build that another process has begun.
func (k *call) awaitIndex(ctx context.Context, x *index.Index) (*index.Snapshot, error) {
	deadline := time.Now().Add(k.IndexTimeout)
	announce := sync.OnceFunc(func() { k.w.Caller.Progress("waiting for the index, which is being built") })
	for {
		snapshot, err := x.Ensure(ctx, k.Freshness, k.IndexTimeout)
		if !model.Is(err, index.Building) || time.Now().After(deadline) {
			return snapshot, err
		}
		announce()
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(buildPoll):
		}
	}
}

func (k *call) ask(
	ctx context.Context,
	operation string,
	snapshot func() (*index.Snapshot, error),
) (evidence Evidence, err error) {
	v, a := &view{Workspace: k.w}, k.Args
	if backendOf[operation] != serena {
		if v.Snapshot, err = snapshot(); err != nil {
			return evidence, err
		}
	}
	a.Operation, a.Query = operation, cmp.Or(a.Query, a.Symbol)
	limited, cancel := context.WithTimeout(ctx, a.Timeout)
	defer cancel()
	switch operation {
	case "search":
		return k.search(v.Snapshot, a.Query), nil
	case "architecture":
		evidence, err = architecture(limited, v, a)
	case "route":
		evidence, err = endpoints(limited, v, a)
	case "impact":
		evidence, err = impact(limited, v, a)
	default:
		evidence, err = k.askServers(limited, a)
	}
	if err != nil && limited.Err() != nil && !model.Is(err, model.Busy) {
		err = model.Problemf(
			model.Timeout,
			"%s timed out after %d ms; ask again, or raise timeoutMs",
			operation,
			a.Timeout.Milliseconds(),
		)
	}
	return evidence, err
}

// askServers restarts the language servers and asks once more if they fail.
func (k *call) askServers(ctx context.Context, a Args) (Evidence, error) {
	defer k.roots.noteUse(k.slot)
	a.Symbol = cmp.Or(a.Symbol, a.Query)
	evidence, err := semanticEvidence(ctx, k.w, a)
	if model.Is(err, model.ServerFailed) && ctx.Err() == nil {
		k.w.Caller.Progress("restarting the language servers: " + model.AsProblem(err).Reason)
		k.w.Servers.Stop()
		evidence, err = semanticEvidence(ctx, k.w, a)
	}
	return evidence, err
}
