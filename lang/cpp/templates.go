package cpp

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/project"
	"codeintel/internal/text"
	"codeintel/lang"
)

const compilerDeadline = 2 * time.Minute

// confirmTemplates has the machine's compiler read a file that uses the project's templates.
// clangd skips the bodies of functions in headers, so it never instantiates them.
func confirmTemplates(ctx context.Context, p lang.Project, env *lang.Environment, found lang.Findings) lang.Review {
	review := lang.Review{Kept: found.Diagnostics}
	errors, _ := model.Count(found.Diagnostics)
	isUnit := project.LanguageOf(found.Path).Name == "cpp" && !isHeader(found.Path)
	if errors > 0 || !isUnit || !newIncludes(p).bringsTemplates(found.Text.String(), map[string]bool{}) {
		return review
	}
	output, err := compile(ctx, p, env, found.Path)
	if err != nil {
		review.Notes = []string{"errors within the project's templates were not looked for: " + err.Error()}
		return review
	}
	review.Kept = append(review.Kept, failedInstantiations(output, found, p.View.Root.String())...)
	return review
}

func (in includes) bringsTemplates(content string, visited map[string]bool) bool {
	for _, line := range include.FindAllStringSubmatch(content, -1) {
		for _, path := range in.named(line[2]) {
			if visited[path] {
				continue
			}
			visited[path] = true
			if text.IndexWord(in.text(path), "template") >= 0 || in.bringsTemplates(in.text(path), visited) {
				return true
			}
		}
	}
	return false
}

// compile only parses, with no option that could write a file or load a program.
func compile(ctx context.Context, p lang.Project, env *lang.Environment, path string) (string, error) {
	compiler, found := p.View.Root.LookPath("c++", p.Env)
	if !found {
		return "", model.Problemf(model.RuntimeMissing, "there is no c++ on PATH; install g++ or clang")
	}
	ctx, cancel := context.WithTimeout(ctx, compilerDeadline)
	defer cancel()
	dir, flags := flagsFor(p, env, path)
	var output bytes.Buffer
	process, err := proc.Start(proc.Spec{
		Argv: append(append([]string{compiler, "-fsyntax-only", "-w", "-fmax-errors=20"}, flags...), path),
		Dir:  dir, Env: p.View.Root.SafeEnv(p.Env).With("LC_ALL", "C"), Stderr: &output,
	})
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, process.Stop)()
	process.Wait()
	process.Stop()
	if _, missing, failed := strings.Cut(output.String(), "fatal error: "); failed {
		missing, _, _ = strings.Cut(missing, "\n")
		return "", fmt.Errorf("%s stopped at: %s", filepath.Base(compiler), missing)
	}
	return output.String(), ctx.Err()
}

var compilerLine = lazy.MustCompile(`^(.+?):(\d+):(\d+): +(.*)`)

// failedInstantiations puts each error in a template at the place that asked for it.
// GCC names that place before the error, and Clang after it.
func failedInstantiations(output string, file lang.Findings, top string) (found []model.Diagnostic) {
	var request *model.Position
	failure := ""
	for line := range strings.Lines(output) {
		parts := compilerLine.FindStringSubmatch(line)
		if parts == nil {
			continue
		}
		message, isError := strings.CutPrefix(parts[4], "error: ")
		number, _ := strconv.Atoi(parts[2])
		switch {
		case isError:
			failure = fmt.Sprintf("in a template at %s:%d: %s", strings.TrimPrefix(parts[1], top+"/"), number, message)
		case parts[1] != file.Path:
		case strings.HasSuffix(message, "required from here"):
			request, failure = &model.Position{Line: number, Column: 1}, ""
		case strings.HasSuffix(message, "requested here"):
			request = &model.Position{Line: number, Column: 1}
		}
		if request != nil && failure != "" {
			start, _ := file.Text.Offset(*request)
			place := file.Text.Location(file.Path, start, start+model.Offset(len(file.Text.Line(request.Line))))
			found = append(found, model.Diagnostic{
				Location: place, Severity: model.Error, Code: "instantiation", Message: failure, Source: "c++",
			})
			request, failure = nil, ""
		}
	}
	return found
}
