package typescript

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"codeintel/index/graph"
	"codeintel/internal/facts"
	"codeintel/internal/lazy"
)

// IsTest holds for no function: a test is a call, which the queries find.
func (family) IsTest(graph.Node) bool { return false }

// testRunner is a program that runs tests. A listed one does not find them all by itself.
type testRunner struct {
	name, command string
	listed        bool
}

var (
	nodeRunner = testRunner{"node", "node", true}
	// testRunners are the packages that run tests, in order of preference.
	testRunners = []testRunner{
		{"vitest", "npx vitest run", false}, {"jest", "npx jest", false},
		{"mocha", "npx mocha", true}, {"ava", "npx ava", false},
	}
)

func (family) Runner(r graph.Resolver, f *graph.File, _ func(string) bool) graph.Runner {
	candidates := testRunners
	fallback := graph.Runner{}
	if slices.ContainsFunc(f.Imports, func(i facts.Import) bool { return i.Module == "node:test" }) {
		candidates = []testRunner{nodeRunner}
		fallback = graph.Runner{Folder: ".", Command: "node --test", Listed: true}
	}
	for folder := range graph.Upward(f.Folder) {
		manifest := r.File(path.Join(folder, "package.json"))
		if manifest == nil {
			continue
		}
		script := testScript([]byte(manifest.Text), "test")
		for _, runner := range candidates {
			if command, runs := runner.asIn(script); runs {
				return graph.Runner{Folder: folder, Command: command, Listed: runner.listed}
			}
		}
		for _, runner := range candidates {
			if _, has := packageSettingsOf(manifest).dependencies[runner.name]; has {
				return graph.Runner{Folder: folder, Command: runner.command, Listed: runner.listed}
			}
		}
	}
	return fallback
}

var (
	assignment = lazy.MustCompile(`^[A-Za-z_]\w*=`)
	// plainScriptWord means the same with and without a shell.
	plainScriptWord = lazy.MustCompile(`^[\w@%+=:,./-]+$`)
	// valuedOptions take the next word.
	valuedOptions = graph.WordSet("-r --require --import --loader --experimental-loader --env-file --conditions -C " +
		"-c --config --project --root --dir --rootDir --env --environment --mode --pool --preset --file " +
		"-t --timeout --testTimeout -u --ui --extension --maxWorkers -R --reporter --reporters --test-reporter")
	// showingOptions decide how tests are shown or found, and not how they run.
	showingOptions = lazy.MustCompile(
		`^(-R|-b|--(watch.*|coverage.*|bail|recursive|passWithNoTests|.*reporter.*))(=|$)`)
)

// asIn gives the runner's command with the variables and options that a package's script gives it.
func (t testRunner) asIn(script string) (command string, runs bool) {
	for step := range strings.SplitSeq(script, "&&") {
		words := strings.Fields(step)
		at := slices.IndexFunc(words, func(word string) bool { return scriptName(word) == t.name })
		if at < 0 || t == nodeRunner && !slices.Contains(words, "--test") {
			continue
		}
		variables := graph.Filter(words[:at], func(word string) bool {
			return assignment.MatchString(word) && plainScriptWord.MatchString(word)
		})
		if slices.Contains(words[:at], "--experimental-vm-modules") {
			variables = append(variables, "NODE_OPTIONS=--experimental-vm-modules")
		}
		if len(variables) > 0 {
			variables = append([]string{"env"}, variables...)
		}
		return strings.Join(slices.Concat(variables, []string{t.command}, runningOptions(words[at+1:])), " "), true
	}
	return "", false
}

// scriptName is a program's name without its folders and ending.
func scriptName(word string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(path.Base(word), "_"), ".")
	return name
}

func runningOptions(words []string) (kept []string) {
	for i := 0; i < len(words); i++ {
		option := words[i : i+1]
		if valuedOptions[words[i]] && i+1 < len(words) {
			option = words[i : i+2]
			i++
		}
		joined := strings.NewReplacer(`"`, "", "'", "").Replace(strings.Join(option, "="))
		isPlainOption := strings.HasPrefix(joined, "-") && plainScriptWord.MatchString(joined)
		if isPlainOption && !showingOptions.MatchString(joined) {
			kept = append(kept, strings.SplitN(joined, "=", len(option))...)
		}
	}
	return kept
}

// testScript is a script of a package's manifest, with the scripts that it runs put in their places.
func testScript(manifest []byte, name string) string {
	var declared struct{ Scripts map[string]string }
	_ = json.Unmarshal(manifest, &declared) // a broken manifest has none
	return runsScript.ReplaceAllStringFunc(declared.Scripts[name], func(call string) string {
		return declared.Scripts[runsScript.FindStringSubmatch(call)[1]]
	})
}

var runsScript = lazy.MustCompile(`\b(?:npm|pnpm|yarn) run ([\w:.-]+)`)
