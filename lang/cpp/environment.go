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

const maxIncludeFolders = 64

// Environment finds the build's record of compiler flags, or guesses the flags.
func (Language) Environment(_ context.Context, p lang.Project) (*lang.Environment, error) {
	dir := p.Dir
	env := &lang.Environment{ID: dir, Initialization: map[string]any{}}
	folders := []string{dir, filepath.Join(dir, "build")}
	for _, pattern := range []string{"build*", "cmake-build-*", "out", "build/*", "out/*"} {
		matches, _ := filepath.Glob(filepath.Join(dir, pattern, "compile_commands.json"))
		for _, match := range matches {
			folders = append(folders, filepath.Dir(match))
		}
	}
	for i, folder := range folders {
		database := filepath.Join(folder, "compile_commands.json")
		env.Watch = append(env.Watch, database)
		if _, err := os.Stat(database); err == nil && env.Why == nil {
			env.Why = []string{"compiler flags from " + p.View.Root.Rel(database)}
			if i > 1 { // clangd looks in the first two itself, from each file upward
				env.Initialization["compilationDatabasePath"] = folder
			}
		}
	}
	if env.Why != nil {
		return env, nil
	}
	flags := []string{"-I" + dir, "-I" + filepath.Join(dir, "src")}
	for _, header := range p.View.Present(dir, func(path string) bool { return filepath.Ext(path) == ".h" || filepath.Ext(path) == ".hpp" }) {
		for above := filepath.Dir(header); above != dir && len(flags) < maxIncludeFolders; above = filepath.Dir(above) {
			if filepath.Base(above) == "include" && !slices.Contains(flags, "-I"+above) {
				flags = append(flags, "-I"+above)
			}
		}
	}
	// Unless told, clangd reads a .h file as Objective-C++, whose names are not those of C.
	has := func(suffixes ...string) bool {
		return len(p.View.Present(dir, func(path string) bool { return slices.Contains(suffixes, filepath.Ext(path)) })) > 0
	}
	switch c, cpp := has(".c"), has(".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"); {
	case c && !cpp:
		flags = append(flags, "-xc")
	case !c:
		flags = append(flags, "-xc++", "-std=c++20")
	default:
		env.SearchGaps = model.Gaps{{Kind: model.GapProject, Reason: "without compile_commands.json headers are read as C++, so a search can miss uses between C and C++ files"}}
	}
	env.Initialization["fallbackFlags"] = flags
	env.Why = []string{"there is no compile_commands.json at the top, so compiler flags are guessed where a folder has none"}
	env.Review = func(found lang.Findings) lang.Review {
		_, recorded := root.Nearest(filepath.Dir(found.Path), dir, "compile_commands.json", "build/compile_commands.json", "compile_flags.txt")
		if errors, _ := model.Count(found.Diagnostics); recorded || errors == 0 {
			return lang.Review{Kept: found.Diagnostics}
		}
		return lang.Review{Kept: found.Diagnostics, Notes: []string{"compiler flags are guessed, so missing headers and macros may be no fault of the code; " +
			"have the build write compile_commands.json (`cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON`, or `bear -- make`)"}}
	}
	return env, nil
}
