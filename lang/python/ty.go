package python

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"codeintel/internal/proc"
	"codeintel/lang"
	"codeintel/lang/python/pyenv"
	"codeintel/toolchain"
)

const tyProbeDeadline = 20 * time.Second

func configureTy(ctx context.Context, p lang.Project, ty *pyenv.Ty, env *lang.Environment) error {
	rejected, err := rejectedByTy(ctx, p, ty)
	if err != nil {
		return err
	}
	env.Settings = map[string]any{"ty": map[string]any{"configuration": map[string]any{"environment": ty.Settings()}}}
	env.Stamp, env.ImportRoots = ty.Identity(), ty.ImportRoots()
	if rejected.all == "" {
		env.NeverChecked, env.OnlyWhenNamed = ty.Unchecked, ty.Unchecked
	}
	env.Review = func(found lang.Findings) lang.Review {
		kept, notes := ty.Review(fileOf(found), found.Diagnostics)
		review := lang.Review{Kept: kept, Notes: notes}
		file := p.View.Root.Rel(ty.SettingsFile)
		if rejected.all != "" {
			review.ChecksOff = []string{"ty ignores the settings in " + file + " (" + rejected.all + "); correct them"}
			return review
		}
		review.ChecksOff = ty.ChecksOff(fileOf(found))
		if rejected.part != "" {
			review.ChecksOff = append(review.ChecksOff, "ty ignores part of "+file+" ("+rejected.part+"); correct it")
		}
		return review
	}
	return nil
}

// tyRejection is ty's own word on why it takes none of the settings, or not all of them.
type tyRejection struct{ all, part string }

// rejectedByTy has ty's command check an empty file with the project's settings. Its server
// would go on with default ones, and say nothing in a verdict. ty runs nothing of the project.
func rejectedByTy(ctx context.Context, p lang.Project, ty *pyenv.Ty) (tyRejection, error) {
	if ty.SettingsFile == "" {
		return tyRejection{}, nil
	}
	tool, err := p.Tool(ctx, "ty")
	if err != nil { // config names the user's own command, and the pinned one is not to be had
		return tyRejection{}, ctx.Err()
	}
	empty := filepath.Join(p.Scratch, "empty.py")
	if err := os.WriteFile(empty, nil, 0o600); err != nil {
		return tyRejection{}, err
	}
	argv := []string{filepath.Join(tool, "ty"), "check", "--output-format=concise", "--color=never", "--exit-zero"}
	argv = append(argv, "--project", p.Dir, empty)
	if ty.Prefix() != "" {
		argv = append(argv, "--python", ty.Prefix())
	}
	limited, cancel := context.WithTimeout(ctx, tyProbeDeadline)
	defer cancel()
	output, err := proc.Output(limited, proc.Spec{Argv: argv, Dir: p.Dir, Env: p.View.Root.SafeEnv(p.Env)}, 1<<20)
	var exit *proc.ExitError
	if errors.As(err, &exit) {
		// The last line is the first cause.
		lines := strings.Split(strings.TrimSpace(exit.Stderr), "\n")
		return tyRejection{all: strings.TrimPrefix(toolchain.Gist(lines[len(lines)-1]), "Cause: ")}, nil
	}
	var complaints []string
	for line := range strings.Lines(string(output)) {
		if _, complaint, found := strings.Cut(line, "] "); found && strings.Contains(line, ".toml:") {
			complaints = append(complaints, complaint)
		}
	}
	if len(complaints) == 0 {
		return tyRejection{}, err
	}
	return tyRejection{part: toolchain.Gist(strings.Join(complaints, ""))}, err
}
