package nodeenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"codeintel/internal/state"
	"codeintel/toolchain"
)

// A new pin may know other options. Then this fails, and the lists must follow.
func TestWeKnowTheOptionsThatTheCompilersKnow(t *testing.T) {
	dir := os.Getenv("CODEINTEL_TOOLS")
	if dir == "" {
		dir = t.TempDir()
	}
	tools := toolchain.New(state.Dirs{Home: dir, Tools: dir}, os.Environ())
	const list = `for (const o of require(process.argv[1]).optionDeclarations)
		if (!o.isCommandLineOnly) console.log(o.name, o.type === "boolean")`
	for _, name := range []string{"typescript", "typescript-6"} {
		if err := tools.Install(t.Context(), []string{name}, nil); err != nil {
			t.Fatal(err)
		}
		compiler, _ := tools.Dir(name)
		output, err := exec.Command("node", "-e", list, filepath.Join(compiler, "lib", "typescript.js")).Output()
		options := regexp.MustCompile(`(\w+) .*(true|false)`).FindAllStringSubmatch(string(output), -1)
		if err != nil || len(options) == 0 {
			t.Fatalf("%s gave %q, %v", name, output, err)
		}
		for _, option := range options {
			known := map[string][]string{"true": booleanOptions, "false": otherOptions}[option[2]]
			if !slices.Contains(known, option[1]) {
				t.Errorf("%s has the option %s (boolean: %s)", name, option[1], option[2])
			}
		}
	}
}
