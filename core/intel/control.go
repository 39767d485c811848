package intel

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"codeintel/core/servers"
	"codeintel/index"
	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/lsp"
	"codeintel/toolchain"
)

// Action is what a control operation did to one backend.
type Action struct {
	Backend    string `json:"backend"`
	OK         bool   `json:"ok"`
	Action     string `json:"action"`
	Generation int64  `json:"generation,omitempty"`
	Detail     string `json:"detail,omitempty"`
	Error      string `json:"error,omitempty"`
}

func (k *call) indexTargets() []string {
	unnamed := func(backend string) bool { return k.Backend != "all" && k.Backend != backend }
	return slices.DeleteFunc([]string{zvec, codegraph}, unnamed)
}

// control runs sync, reindex or repair. Both indexes come from one parse, so one job serves both.
func (k *call) control(ctx context.Context, result *Result) (err error) {
	embedding := ""
	if k.Operation == "reindex" && k.Embedding != "" && k.Backend != codegraph {
		embedding, err = toolchain.EmbeddingName(k.Embedding)
		if err != nil {
			return err
		}
	}
	var actions []Action
	record := func(action Action, err error) {
		action.OK = err == nil
		if err != nil {
			action.Error = model.AsProblem(err).Reason
			result.fail(err)
		}
		actions = append(actions, action)
		outcome := Outcome{Backend: action.Backend, OK: action.OK, Warning: cmp.Or(action.Error, action.Detail)}
		result.Backends = append(result.Backends, outcome)
	}
	if targets := k.indexTargets(); len(targets) > 0 {
		action, err := k.maintain(ctx, embedding)
		switch {
		case model.Is(err, index.Building):
			action, err = Action{Action: "building", Detail: err.Error()}, nil
		case err != nil:
			action = Action{Action: "failed"}
		}
		for _, action.Backend = range targets {
			record(action, err)
		}
	}
	if k.Operation == "repair" && (k.Backend == "all" || k.Backend == serena) {
		err := k.restartServers(ctx)
		if err != nil {
			record(Action{Backend: serena, Action: "restart_failed"}, err)
		} else {
			record(Action{Backend: serena, Action: "restarted"}, nil)
		}
	}
	result.Backend, result.OK, result.Report = k.Backend, new(!result.Failed()), indented(actions)
	return nil
}

func (k *call) maintain(ctx context.Context, embedding string) (Action, error) {
	x, err := k.w.Analysis.Index()
	if err != nil {
		return Action{}, err
	}
	if k.Operation != "reindex" {
		err = x.Sync(ctx, k.IndexTimeout)
		if err == nil || k.Operation == "sync" || model.Is(err, index.Building) {
			return Action{Action: "synced", Generation: x.Status().Applied}, err
		}
	}
	if embedding != "" {
		limited, cancel := context.WithTimeout(ctx, k.IndexTimeout)
		defer cancel()
		err := k.w.Context.Host.Models.Require(limited, embedding, k.w.Context.MayInstall(), k.w.Caller.Env)
		if err != nil {
			return Action{}, err
		}
	}
	err = x.Rebuild(ctx, embedding, k.IndexTimeout)
	return Action{Action: "rebuilt", Generation: x.Status().Applied}, err
}

// restartServers stops the root's language servers and starts those of the
// languages that were in use, or else of its commonest language.
func (k *call) restartServers(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, k.IndexTimeout)
	defer cancel()
	defer k.roots.noteUse(k.slot)
	before := k.w.Servers.Status()
	k.w.Servers.Stop()
	if _, err := k.w.View.Sync(ctx); err != nil {
		return err
	}
	byLanguage := map[string][]string{}
	for _, path := range k.w.Servers.Sources(k.w.Root.String()).Items {
		language, _ := catalog.ForFile(path)
		byLanguage[language.Name] = append(byLanguage[language.Name], path)
	}
	languages := slices.SortedFunc(maps.Keys(byLanguage), func(a, b string) int {
		return cmp.Or(len(byLanguage[b])-len(byLanguage[a]), cmp.Compare(a, b))
	})
	var problems []error
	for i, name := range languages {
		language, known := catalog.Named(name)
		used := slices.ContainsFunc(before, func(s servers.ServerStatus) bool {
			isIt := func(server catalog.Server) bool { return server.Name == s.Name }
			return !known || slices.ContainsFunc(language.Servers, isIt)
		})
		if used || i == 0 && len(before) == 0 {
			routes, err := k.w.Servers.Routes(ctx, byLanguage[name][0])
			problems = append(problems, err)
			for _, route := range routes {
				problems = append(problems, route.Do(ctx, lsp.ClassQuery, func(*lsp.Session) error { return nil }))
			}
		}
	}
	return errors.Join(problems...)
}
