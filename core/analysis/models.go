package analysis

import (
	"cmp"
	"context"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"codeintel/index/embed"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/safe"
	"codeintel/internal/state"
	"codeintel/toolchain"
)

const downloadRetry = 15 * time.Minute

// Models holds a host's embedding models. Its loads and downloads end with Close.
type Models struct {
	tools      *toolchain.Store
	dirs       state.Dirs
	closed     context.Context
	cancel     context.CancelFunc
	background safe.Group

	mu     sync.Mutex // guards byName and its values; held while a model loads
	byName map[string]*modelState
}

type modelState struct {
	loaded   *embed.Model
	unusable bool
	// why says what keeps the model from being used.
	why         string
	downloading bool
	retryAt     time.Time
	// offline: the last download was for a caller that forbids them, so its failure binds no other.
	offline bool
	waiting map[any]func() // told when the download succeeds
}

// NewModels loads nothing yet.
func NewModels(tools *toolchain.Store, dirs state.Dirs) *Models {
	m := &Models{tools: tools, dirs: dirs, byName: map[string]*modelState{}}
	m.closed, m.cancel = context.WithCancel(context.Background())
	return m
}

// Preferred is the model for a new index, given the one that was asked for. One that is not supported
// gives the default and a warning.
func (m *Models) Preferred(configured string) (name string, warning error) {
	name, warning = toolchain.EmbeddingName(cmp.Or(configured, toolchain.DefaultEmbedding))
	return cmp.Or(name, toolchain.DefaultEmbedding), warning
}

// Close ends the loads and downloads.
func (m *Models) Close() {
	m.mu.Lock()
	m.cancel()
	m.mu.Unlock()
	m.background.Wait()
}

func (m *Models) state(name string) *modelState {
	if m.byName[name] == nil {
		m.byName[name] = &modelState{
			why:     name + " is not downloaded; run `codeintel tools install`",
			waiting: map[any]func(){},
		}
		if filepath.IsAbs(name) {
			m.byName[name].why = name + " holds no model"
		}
	}
	return m.byName[name]
}

// get returns a model that is on disk, or nil.
func (m *Models) get(name string) *embed.Model {
	m.mu.Lock()
	defer m.mu.Unlock()
	state := m.state(name)
	if state.loaded != nil || state.unusable || name == toolchain.NoEmbedding {
		return state.loaded
	}
	if dir, present := m.tools.EmbeddingDir(name); present {
		var err error
		if state.loaded, err = embed.Load(dir, dir != name); err != nil {
			state.unusable, state.why = true, err.Error()
			slog.Warn("searching on words alone", "error", state.why)
		}
	}
	return state.loaded
}

// Preload reads a model while its index opens the database and walks the project.
func (m *Models) Preload(name string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed.Err() == nil {
		m.background.Go(func() { m.get(name) })
	}
}

// fetch starts a missing model's download in the background, and calls arrived
// once for each asker when it is there.
func (m *Models) fetch(name string, env root.Env, asker any, arrived func()) {
	tools := toolchain.New(m.dirs, env)
	m.mu.Lock()
	defer m.mu.Unlock()
	state := m.state(name)
	backingOff := time.Now().Before(state.retryAt) && state.offline == tools.Offline()
	if state.unusable || name == toolchain.NoEmbedding || backingOff || m.closed.Err() != nil {
		return
	}
	state.waiting[asker] = arrived
	if state.downloading {
		return
	}
	state.offline = tools.Offline()
	state.downloading, state.why = true, name+" is being downloaded"
	m.background.Go(func() {
		err := tools.InstallEmbedding(m.closed, name, nil)
		m.mu.Lock()
		defer m.mu.Unlock()
		state.downloading = false
		if err != nil {
			state.failed(err)
			slog.Warn("searching on words alone", "error", state.why)
		}
		for asker, arrived := range state.waiting {
			delete(state.waiting, asker)
			arrived()
		}
	})
}

// Download fetches a model, and waits for that. After a failure no index tries again for a while.
func (m *Models) Download(ctx context.Context, name string, progress func(toolchain.Progress)) error {
	err := m.tools.InstallEmbedding(ctx, name, progress)
	if err != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.state(name).offline = m.tools.Offline()
		m.state(name).failed(err)
	}
	return err
}

func (s *modelState) failed(err error) {
	s.why, s.retryAt = err.Error(), time.Now().Add(downloadRetry)
	clear(s.waiting)
}

// Require loads a model afresh, downloading it first, as env says, if that is allowed.
func (m *Models) Require(ctx context.Context, name string, mayDownload bool, env root.Env) error {
	if name == toolchain.NoEmbedding {
		return nil
	}
	dir, present := m.tools.EmbeddingDir(name)
	if !present && !mayDownload && dir != name {
		return model.Problemf(model.InvalidArgument,
			"%s is not downloaded; run `codeintel init --rebuild --embedding %s`, or name a folder", name, name)
	}
	if err := toolchain.New(m.dirs, env).InstallEmbedding(ctx, name, nil); err != nil {
		return err
	}
	loaded, err := embed.Load(dir, dir != name)
	if err == nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.state(name).loaded, m.state(name).unusable = loaded, false
	}
	return err
}

// Absence says why an index is searched on words alone.
func (m *Models) Absence(name string) string {
	if name == toolchain.NoEmbedding {
		return "words alone, as embeddings are switched off"
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, present := m.tools.EmbeddingDir(name); present && !m.state(name).unusable {
		return "words alone until the next sync takes up " + name
	}
	return "words alone: " + m.state(name).why
}
