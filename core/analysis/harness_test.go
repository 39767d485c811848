package analysis

import (
	"errors"
	"testing"

	"codeintel/core/config"
	"codeintel/core/servers"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/internal/state"
	"codeintel/internal/syntax"
	"codeintel/internal/watch"
	"codeintel/lsp"
	"codeintel/toolchain"
)

// analyzerOn serves a folder with the given settings, or else the default ones. It starts no server.
func analyzerOn(t *testing.T, dir string, change ...func(*config.Config)) *Analyzer {
	t.Helper()
	top, err := root.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	dirs, env := state.Dirs{Home: home, Tools: home}, root.Env{"HOME=" + home}
	settings := config.Default()
	for _, apply := range change {
		apply(&settings)
	}
	followed := project.Open(top, env, watch.Options{Scratch: home})
	parsers, tools := syntax.NewPool(1), toolchain.New(dirs, env)
	models := NewModels(tools, dirs)
	set := servers.NewSet(
		servers.Machine{Dirs: dirs, Tools: tools, Pool: lsp.NewPool(), Parsers: parsers, Scratch: home},
		followed,
	)
	store := NewStore(t.Context(), Machine{Dirs: dirs, Parsers: parsers, Models: models})
	for _, end := range []func(){followed.Close, parsers.Close, models.Close, set.Close, store.Close} {
		t.Cleanup(end)
	}
	view := followed.View()
	if _, err := view.Sync(t.Context()); err != nil {
		t.Fatal(err)
	}
	client := servers.Client{
		Config: settings,
		Env:    env,
		Life:   t.Context,
		Trust:  func() error { return errors.New("not trusted") },
	}
	return store.Analyzer(set.Router(client, view), settings, Client{Variables: config.ReadVariables(env)})
}
