package catalog

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the tables of docs/languages.md")

func TestEntriesAreSound(t *testing.T) {
	owners := map[string]string{}
	for _, language := range Languages() {
		for extension := range language.Extensions {
			if owners[extension] != "" || extension != strings.ToLower(extension) {
				t.Errorf("%s cannot claim %s", language.Name, extension)
			}
			owners[extension] = language.Name
		}
		for _, kind := range language.UsedFrom {
			for _, pattern := range []string{string(kind.Files), string(kind.Declared), kind.TopLevel, kind.Member, string(kind.WholeModules)} {
				if _, err := regexp.Compile(pattern); err != nil {
					t.Errorf("%s: %v", language.Name, err)
				}
			}
		}
		for _, server := range language.Servers {
			quirks := server.Quirks
			patterns := append(
				slices.Collect(maps.Values(server.RunsProjectIf)),
				quirks.ReadyLog,
				quirks.ReadyWhen,
				quirks.BusyWhen,
				quirks.TroubleWhen,
				quirks.UncheckedWhen,
			)
			for _, aside := range server.Asides {
				patterns = append(patterns, aside.Pattern, string(aside.Code), string(aside.Also))
			}
			for _, pattern := range patterns {
				if _, err := regexp.Compile(pattern); err != nil {
					t.Errorf("%s: %v", server.Title, err)
				}
			}
			if program, own := server.Program(); own && program.Install == "" || !own && pinOf(server) == nil {
				t.Errorf("%s is not pinned, and does not say how to get it", server.Title)
			}
		}
	}
}

func TestFileNamesSettleTheLanguageID(t *testing.T) {
	for path, want := range map[string]string{
		"/p/tsconfig.base.json": "jsonc", "/p/.vscode/tasks.json": "jsonc", "/p/vscode/tasks.json": "json", "A.JSON": "json", "/p/a.txt": "",
	} {
		if got := IDFor("json", path); got != want {
			t.Errorf("%s is %q", path, got)
		}
	}
}

func TestFilesKnownByName(t *testing.T) {
	for path, want := range map[string]string{
		"/p/Dockerfile": "dockerfile", "/p/Dockerfile.dev": "dockerfile", "/p/api.Dockerfile": "dockerfile",
		"/p/Containerfile": "dockerfile", "/p/Dockerfile.dev.dockerignore": "", "/p/Dockerfile.j2": "",
		"/p/Dockerfile.md": "markdown", "/p/dockerfile.go": "go", "/p/Dockerfile/a.txt": "", "/p/a.R": "r", "/p/a.r": "r",
	} {
		if language, _ := ForFile(path); language.Name != want {
			t.Errorf("%s is %q", path, language.Name)
		}
	}
}

// The marker of the conformance suite that proves each claim.
var provingMarkers = map[string]string{
	"diagnostics": "break", "references": "references", "hover": "hover", "symbols": "symbol", "rename": "rename",
	"format": "format", "organize_imports": "organize_imports",
}

func TestProvenIsCovered(t *testing.T) {
	for _, language := range Languages() {
		fixtures, _ := filepath.Glob("../../testdata/conformance/" + language.Name + "/*.txtar")
		for _, server := range language.Servers {
			var markers string
			for _, fixture := range fixtures {
				if content, _ := os.ReadFile(fixture); strings.HasPrefix(string(content), "server: "+server.Title+"\n") {
					markers += string(content)
				}
			}
			for _, claim := range server.Proven {
				if provingMarkers[claim] == "" || !strings.Contains(markers, "@@ "+provingMarkers[claim]+" ") {
					t.Errorf("no %s fixture proves %s for %s", language.Name, claim, server.Title)
				}
			}
		}
	}
}

// pinOf is the pinned checker: the one that a wrapper is told to run, or else the command's own.
func pinOf(server Server) *Pin {
	wrapped := fmt.Sprint(server.Initialization["tsserver"])
	for _, launch := range []string{wrapped, strings.Join(server.Command, " ")} {
		for _, pin := range Pins() {
			if strings.Contains(launch, "{tool:"+pin.Name+"}") {
				return &pin
			}
		}
	}
	return nil
}

func supportTables() string {
	tested := "| Language | Files | Server | Config name | From | Proven |\n|---|---|---|---|---|---|\n"
	untested := "| Language | Files | Server | Program on PATH | Waits for trust, since it runs |\n|---|---|---|---|---|\n"
	for _, language := range Languages() {
		names := slices.Collect(maps.Keys(language.Extensions))
		for pattern, id := range language.Files {
			if id != "" && language.Extensions[filepath.Ext(pattern)] == "" {
				names = append(names, pattern)
			}
		}
		slices.Sort(names)
		files := "`" + strings.Join(names, " ") + "`"
		for _, server := range language.Servers {
			if !server.Tested() {
				untested += fmt.Sprintf(
					"| %s | %s | %s | `%s` | %s |\n",
					language.Title,
					files,
					server.Title,
					server.Command[0],
					server.RunsProject,
				)
				continue
			}
			from, name := "your machine", "`"+server.Name+"`"
			if pin := pinOf(server); pin != nil {
				version := pin.Version
				if server.Initialization["tsserver"] != nil { // the version is not the wrapper's
					version = "TypeScript " + version
				}
				from = fmt.Sprintf("pinned: %s, %s", version, pin.Registry)
				if pin.Licence != nil {
					from += ", [on request](install.md#licences)"
				}
			}
			if server.Optional {
				name += " (optional)"
			}
			tested += fmt.Sprintf(
				"| %s | %s | %s | %s | %s | %s |\n",
				language.Title,
				files,
				server.Title,
				name,
				from,
				strings.Join(server.Proven, ", "),
			)
		}
	}
	return "\n" + tested + "\nThese are untested. Each is used when it is found, and marked so in reports and status.\n\n" + untested + "\n"
}

func TestSupportTablesAreCurrent(t *testing.T) {
	const page, opening, closing = "../../docs/languages.md", "<!-- go test ./internal/catalog -update -->\n", "<!-- end -->"
	content, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	head, rest, _ := strings.Cut(string(content), opening)
	_, tail, _ := strings.Cut(rest, closing)
	want := head + opening + supportTables() + closing + tail
	if *update {
		err = os.WriteFile(page, []byte(want), 0o644)
	} else if want != string(content) {
		t.Error("docs/languages.md is out of date; run: go test ./internal/catalog -update")
	}
	if err != nil {
		t.Fatal(err)
	}
}
