package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"codeintel/core/workspace"
	"codeintel/httpapi"
	"codeintel/internal/proc"
	"codeintel/internal/root"
	"codeintel/internal/state"
	"codeintel/toolchain"
)

// bench holds the processes for one subject. Each way has a folder and a server of its own.
type bench struct {
	subject
	base    string
	program string
	env     root.Env
	stops   []func()
	remote  *httpapi.Remote
}

func (b *bench) stop() {
	for _, stop := range b.stops {
		stop()
	}
}

func (b *bench) project(name string) (string, error) {
	dir := filepath.Join(b.base, name)
	err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, b.file), []byte(b.content("1")), 0o600))
	for name, content := range b.manifests {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir, err
}

// saving makes a way of writing the file and then asking.
func (b *bench) saving(title, dir string, ask func(context.Context) (string, error)) *way {
	return &way{title: title, ask: func(ctx context.Context, content, _ string) (string, error) {
		if err := os.WriteFile(filepath.Join(dir, b.file), []byte(content), 0o600); err != nil {
			return "", err
		}
		return ask(ctx)
	}}
}

func (b *bench) ways(ctx context.Context) ([]*way, error) {
	dirs, err := state.Locate(os.Environ())
	if err != nil {
		return nil, err
	}
	store := toolchain.New(dirs, os.Environ())
	if b.program, err = filepath.Abs(*binary); err == nil {
		err = store.Install(ctx, toolchain.Defaults(), func(toolchain.Progress) {})
	}
	if err != nil {
		return nil, err
	}
	b.env = root.Env(os.Environ()).With("CODEINTEL_HOME", b.base+"/home").With("CODEINTEL_TOOLS", dirs.Tools)
	if b.initialization != nil {
		typescript, _ := store.Dir("typescript") // just installed
		b.initialization = object{
			"disableAutomaticTypingAcquisition": true, "tsserver": object{"path": typescript + "/lib/tsserver.js", "useSyntaxServer": "never"},
		}
	}
	ways, err := b.overHTTP(ctx)
	if err != nil {
		return nil, err
	}
	floors, err := b.floors(ctx)
	if err != nil {
		return nil, err
	}
	shell, err := b.fromShell()
	return append(append(floors, ways...), shell), err
}

func (b *bench) overHTTP(ctx context.Context) ([]*way, error) {
	sidecar, err := proc.Start(proc.Spec{Argv: []string{b.program, "sidecar"}, Env: b.env})
	if err != nil {
		return nil, err
	}
	b.stops = append(b.stops, sidecar.Stop)
	var address httpapi.Address
	if err := json.NewDecoder(sidecar.Stdout).Decode(&address); err != nil {
		return nil, err
	}
	var ways []*way
	for _, route := range []string{"saved", "tools/code_inspect"} {
		dir, err := b.project(filepath.Base(route))
		if err != nil {
			return nil, err
		}
		remote, err := httpapi.NewClient(address).Open(ctx, workspace.Spec{Root: dir, Config: object{"post_edit_wait_ms": 2000}})
		if err == nil {
			err = remote.Grant(ctx, "semantic", true)
		}
		if err == nil {
			_, err = remote.Call(ctx, "code_inspect", b.request())
		}
		if err != nil {
			return nil, err
		}
		title, body := "HTTP diagnostics", b.request()
		if b.remote = remote; route == "saved" {
			title, body = "HTTP saved", object{"paths": []string{b.file}}
		}
		ways = append(ways, b.saving(title, dir, func(ctx context.Context) (string, error) {
			reply, err := remote.Post(ctx, route, body)
			return reply.Text, err
		}))
	}
	return ways, nil
}

func (b *bench) request() object { return object{"action": "diagnostics", "path": b.file} }

// floors run the very command that the sidecar runs.
func (b *bench) floors(ctx context.Context) ([]*way, error) {
	var status struct{ Servers []workspace.ServerStatus }
	reply, err := b.remote.Call(ctx, "code_inspect", object{"action": "status"})
	if err != nil || json.Unmarshal(reply.Result, &status) != nil || len(status.Servers) == 0 {
		return nil, errors.Join(err, errors.New("no server runs: "+reply.Text))
	}
	var ways []*way
	for _, push := range []bool{false, true} {
		if push && (b.languageID != "python" || b.lines > 30) {
			break
		}
		title := map[bool]string{false: "bare pull", true: "bare push"}[push]
		dir, err := b.project(title)
		if err != nil {
			return nil, err
		}
		client, err := startBare(ctx, b.subject, status.Servers[0].Command, dir, push)
		if client != nil {
			b.stops = append(b.stops, client.process.Stop)
		}
		if err != nil {
			return nil, err
		}
		w := &way{title: title, ask: client.pull}
		if push {
			w.ask = client.awaitPush
		}
		ways = append(ways, w)
	}
	return ways, nil
}

func (b *bench) fromShell() (*way, error) {
	dir, err := b.project("shell")
	run := func(args ...string) string {
		command := exec.Command(b.program, args...)
		command.Dir, command.Env = dir, b.env
		output, _ := command.CombinedOutput() // errors found is a failing status
		return string(output)
	}
	b.stops = append(b.stops, func() { run("stop") })
	return b.saving("codeintel check", dir, func(context.Context) (string, error) { return run("check", b.file), nil }), err
}

func (b *bench) unchanged(ctx context.Context) (*way, error) {
	w := &way{title: "HTTP, nothing changed"}
	for range *rounds {
		start := time.Now()
		if _, err := b.remote.Call(ctx, "code_inspect", b.request()); err != nil {
			return nil, err
		}
		w.times = append(w.times, time.Since(start))
	}
	return w, nil
}
