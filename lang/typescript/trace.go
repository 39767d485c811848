package typescript

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"codeintel/lang"
)

var _ lang.Tracers = Language{}

//go:embed tracer/*.cjs
var tracer embed.FS

// UntracedRuns implements lang.Tracers.
func (Language) UntracedRuns() string {
	return "it is loaded through NODE_OPTIONS, and runs in Node alone"
}

// Trace preloads the tracer into each Node process and worker that the command starts.
func (l Language) Trace(_ context.Context, r lang.TraceRequest) (lang.Command, error) {
	c := r.Command
	node, withNode, err := r.Interpreter(c)
	if err == nil {
		c = withNode
	}
	switch {
	case c.Words[0] == "node" && err != nil:
		return c, err
	case c.Words[0] == "node":
		c.Words = append([]string{node}, c.Words[1:]...)
	case c.IsBare():
		if installed := l.InstalledCommand(c); installed != nil {
			c.Words = append([]string{installed.Runtime}, installed.Args...)
		}
	}
	type function struct {
		Index                   int
		Path, Name              string
		Line, NameLine, EndLine int
	}
	var functions []function
	for _, f := range r.Functions {
		functions = append(functions, function{f.Index, f.Path, f.Name, f.Line, f.NameLine, f.EndLine})
	}
	settings, err := json.Marshal(map[string]any{"log": r.Log, "root": c.View.Root.String(), "functions": functions})
	dir := filepath.Join(r.Scratch, "tracer")
	err = errors.Join(err, os.CopyFS(r.Scratch, tracer))
	err = errors.Join(err, os.WriteFile(filepath.Join(dir, "settings.json"), settings, 0o600))
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(dir, "recorder.cjs"))
	c.Env = c.Env.With("NODE_OPTIONS", `--require "`+quoted+`" `+c.Env.Get("NODE_OPTIONS"))
	return c, err
}
