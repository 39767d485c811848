package python

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	debugger "codeintel/dap/python"
	"codeintel/internal/lazy"
	"codeintel/lang"
)

var _ lang.Tracers = Language{}

//go:embed tracer/sitecustomize.py tracer/codeintel_tracer/*.py
var tracer embed.FS

// lambdaAssignment matches from the name of a function that no def declares.
var lambdaAssignment = lazy.MustCompile(`^[^\s(\[:=]+\s*[:=]`)

// UntracedRuns implements lang.Tracers.
func (Language) UntracedRuns() string {
	return "it needs Python 3.8 or later, and is loaded through PYTHONPATH, which -I, -E, -S and tox leave unread"
}

// Trace loads the tracer as sitecustomize, in each Python process that the command starts.
func (Language) Trace(_ context.Context, r lang.TraceRequest) (lang.Command, error) {
	c, err := projectCommand(r)
	if err != nil {
		return c, err
	}
	settings := []string{r.Log, c.View.Root.String()}
	for _, f := range r.Functions {
		isLambda := 0
		if lambdaAssignment.MatchString(f.Content[f.NameAt:]) {
			isLambda = 1
		}
		entry := fmt.Sprintf("%d %d %d %d %d %s", f.Index, f.Line, f.NameLine, f.EndLine, isLambda, f.Path)
		settings = append(settings, entry)
	}
	files, _ := fs.Sub(tracer, "tracer") // the name is valid
	err = errors.Join(
		os.CopyFS(r.Scratch, files),
		debugger.InstallDescriber(filepath.Join(r.Scratch, "codeintel_tracer")),
		os.WriteFile(filepath.Join(r.Scratch, "settings"), []byte(strings.Join(settings, "\x00")), 0o600),
	)
	c.Env = c.Env.With("PYTHONPATH", strings.TrimSuffix(r.Scratch+":"+c.Env.Get("PYTHONPATH"), ":"))
	if r.Compared && c.Env.Get("PYTHONHASHSEED") == "" { // or each run would go through a set in its own order
		c.Env = c.Env.With("PYTHONHASHSEED", "0")
	}
	return c, err
}

// projectCommand makes a bare python or pytest the project's own.
func projectCommand(r lang.TraceRequest) (lang.Command, error) {
	c := r.Command
	if slices.Contains(environmentRunners, c.Name()) && len(c.Words) > 2 && c.Words[1] == "run" &&
		!strings.HasPrefix(c.Words[2], "-") {
		c = c.After(2) // they would install into the environment
	}
	meansTheProjects := c.Words[0] == "python" || c.Words[0] == "python3"
	module := commandModules[c.Name()]
	if !meansTheProjects && (interpreterName.MatchString(c.Name()) || module != "" && !c.IsBare()) {
		return c, nil
	}
	interpreter, c, err := r.Interpreter(c)
	if err != nil {
		return c, err
	}
	program, _ := c.Executable()
	switch {
	case meansTheProjects:
		c.Words = append([]string{interpreter}, c.Words[1:]...)
	case module != "" && filepath.Dir(program) != filepath.Dir(interpreter):
		c.Words = append([]string{interpreter, "-m", module}, c.Words[1:]...)
	}
	return c, nil
}
