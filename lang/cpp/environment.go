package cpp

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/lang"
)

const (
	maxIncludeFolders = 64
	database          = "compile_commands.json"

	guessedFlags = "compiler flags are guessed, so missing headers and macros may be no fault of the code; " +
		"have the build write compile_commands.json (`cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON`, or `bear -- make`)"
)

// Environment finds the build's record of compiler flags, or guesses the flags.
func (Language) Environment(_ context.Context, p lang.Project) (*lang.Environment, error) {
	env := &lang.Environment{ID: p.Dir, Initialization: map[string]any{}}
	recorded := findDatabase(p, env)
	if !recorded {
		guessFlags(p, env)
	}
	env.Review = func(found lang.Findings) lang.Review {
		review := lang.Review{ChecksOff: checksOff(p.View.Root, p.Env, found.Path)}
		review.Kept, review.Notes = withoutForeignFlags(found.Diagnostics)
		lowerIfNotSelfContained(p, found.Path, review.Kept)
		lowerAfterMissingHeader(review.Kept)
		errors, _ := model.Count(review.Kept)
		if errors > 0 && !recorded && !hasOwnFlags(found.Path, p.Dir) {
			review.Notes = append(review.Notes, guessedFlags)
		}
		return review
	}
	env.Confirm = func(ctx context.Context, found lang.Findings) lang.Review {
		return confirmTemplates(ctx, p, env, found)
	}
	return env, nil
}

func hasOwnFlags(path, top string) bool {
	_, found := root.Nearest(filepath.Dir(path), top, database, "build/"+database, "compile_flags.txt")
	return found
}

// databasesIn lists those in a project's usual build folders.
func databasesIn(dir string) (paths []string) {
	for _, pattern := range []string{"build*", "cmake-build-*", "out", "build/*", "out/*"} {
		matches, _ := filepath.Glob(filepath.Join(dir, pattern, database))
		paths = append(paths, matches...)
	}
	return paths
}

func findDatabase(p lang.Project, env *lang.Environment) (found bool) {
	// clangd looks in these two itself, from each file upward.
	usual := []string{filepath.Join(p.Dir, database), filepath.Join(p.Dir, "build", database)}
	env.Watch = slices.Concat(usual, databasesIn(p.Dir))
	for _, path := range env.Watch {
		if _, err := os.Stat(path); err != nil {
			continue
		}
		env.Why = []string{"compiler flags from " + p.View.Root.Rel(path)}
		if !slices.Contains(usual, path) {
			env.Initialization["compilationDatabasePath"] = filepath.Dir(path)
		}
		return true
	}
	return false
}

func guessFlags(p lang.Project, env *lang.Environment) {
	files := func(extensions ...string) []string {
		return p.View.Present(p.Dir, func(path string) bool { return slices.Contains(extensions, filepath.Ext(path)) })
	}
	flags := []string{"-I" + p.Dir, "-I" + filepath.Join(p.Dir, "src")}
	for _, header := range files(".h", ".hpp") {
		for above := filepath.Dir(header); above != p.Dir && len(flags) < maxIncludeFolders; above = filepath.Dir(above) {
			if filepath.Base(above) == "include" && !slices.Contains(flags, "-I"+above) {
				flags = append(flags, "-I"+above)
			}
		}
	}
	// Unless told, clangd reads a .h file as Objective-C++, whose names are not those of C.
	hasC := len(files(".c")) > 0
	hasCPP := len(files(".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx")) > 0
	switch {
	case !hasC:
		flags = append(flags, "-xc++", "-std=c++20")
	case !hasCPP:
		flags = append(flags, "-xc")
	default:
		env.SearchGaps.Add(model.Gap{
			Kind:   model.GapProject,
			Reason: "without compile_commands.json headers are read as C++, so a search can miss uses between C and C++ files",
		})
	}
	env.Initialization["fallbackFlags"] = flags
	env.Why = []string{
		"there is no compile_commands.json at the top, so compiler flags are guessed where a folder has none",
	}
}
