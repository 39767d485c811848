package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// declared is a name in the medium project, with a file that uses it.
type declared struct{ name, file, user string }

var names = []declared{
	{"ensure_dir", "utils/misc.py", "wheel_builder.py"},
	{"TempDirectory", "utils/temp_dir.py", "build_env.py"},
	{"InstallationError", "exceptions.py", "unpacking.py"},
	{"PackageFinder", "index/package_finder.py", "build_env.py"},
	{"path_to_url", "utils/urls.py", "cache.py"},
	{"PipSession", "network/session.py", "collector.py"},
	{"running_under_virtualenv", "utils/virtualenv.py", "egg_link.py"},
	{"BaseDistribution", "metadata/base.py", "check.py"},
	{"write_output", "utils/misc.py", "show.py"},
	{"get_requirement", "utils/packaging.py", "constructors.py"},
	{"indent_log", "utils/logging.py", "prepare.py"},
	{"call_subprocess", "utils/subprocess.py", "versioncontrol.py"},
}

func (d declared) path() string { return "pip/_internal/" + d.file }

// navigator answers by name, through MCP.
type navigator struct {
	start              func(at place) *server
	symbol, references func(*server, declared) string
}

// navigated is one navigator's figures for one kind of question.
type navigated struct {
	cold, first, again, bytes, facts sample
}

// frame is the heading and the footer that the contract of code_intel puts around any answer.
var frame = regexp.MustCompile(`(?s)^## [^\n]*\n|\n\(serena, \d+ ms\)\n\n## Evidence priority.*`)

func (b *bench) navigators() []navigator {
	all := []navigator{{
		start: b.serve,
		symbol: func(s *server, d declared) string {
			return s.call("code_intel", object{"operation": "symbol", "symbol": d.name})
		},
		references: func(s *server, d declared) string {
			return s.call(
				"code_intel",
				object{"operation": "references", "symbol": d.name, "relativePath": d.path(), "limit": 100, "maxChars": 80000},
			)
		},
	}}
	program := b.peer(serena)
	if program == "" {
		return all
	}
	// Serena gets our Pyright, so that only the two clients differ.
	pyright := filepath.Join(b.folder(), "pyright")
	script := fmt.Sprintf("#!/bin/sh\nexec node '%s/langserver.index.js' \"$@\"\n", must(b.tools().Dir("pyright")))
	check(os.WriteFile(pyright, []byte(script), 0o700)) //nolint:gosec // it is a program
	return append(all, navigator{
		start: func(at place) *server {
			write(
				at.env.Get("SERENA_HOME")+"/serena_config.yml",
				fmt.Sprintf("projects: []\nls_specific_settings: {python: {ls_path: %q}}\n", pyright),
			)
			return b.connect(
				at,
				program,
				"start-mcp-server",
				"--project",
				at.dir,
				"--context",
				"agent",
				"--agent-interface",
				"tools",
				"--enable-web-dashboard",
				"false",
				"--enable-gui-log-window",
				"false",
			)
		},
		symbol: func(s *server, d declared) string { return s.call("find_symbol", object{"name_path_pattern": d.name}) },
		references: func(s *server, d declared) string {
			return s.call("find_referencing_symbols", object{"name_path": d.name, "relative_path": d.path()})
		},
	})
}

func (b *bench) navigation() {
	b.group = "By name, " + medium.name
	all := b.navigators()
	var symbol, references [2]navigated
	findSymbol := func(n navigator, s *server, d declared) string {
		answer := n.symbol(s, d)
		expect(answer, d.file)
		return answer
	}
	findReferences := func(n navigator, s *server, d declared) string {
		answer := n.references(s, d)
		expect(answer, d.user)
		return answer
	}
	b.navigate(all, &symbol, findSymbol)
	b.navigate(all, &references, findReferences)
	for _, kind := range []struct {
		title        string
		ours, theirs navigated
	}{{"Symbol", symbol[0], symbol[1]}, {"References", references[0], references[1]}} {
		b.add(kind.title+": start to first answer", "ms", kind.ours.cold, times(1.0/2, "Serena", kind.theirs.cold))
		b.add(kind.title+": a new name", "ms", kind.ours.first, times(1.0/5, "Serena", kind.theirs.first))
		b.add(kind.title+": asked again", "ms", kind.ours.again, times(1.0/5, "Serena", kind.theirs.again))
		b.add(kind.title+": the facts", "bytes", kind.ours.facts, times(1, "Serena", kind.theirs.facts))
		b.add(kind.title+": the whole answer", "bytes", kind.ours.bytes, target{rival: "Serena", theirs: kind.theirs.bytes})
	}
	b.bareReferences()
}

func (b *bench) navigate(all []navigator, results *[2]navigated, ask func(navigator, *server, declared) string) {
	servers := make([]*server, len(all))
	each := func(work func(i, round int)) (rivals []func(int)) {
		for i := range all {
			rivals = append(rivals, func(round int) { work(i, round) })
		}
		return rivals
	}
	b.scoped(func() {
		inTurns(3, each(func(i, _ int) {
			if servers[i] != nil {
				servers[i].stop()
			}
			at := place{b.copyOf(medium), b.environment(b.folder())}
			results[i].cold.time(func() {
				servers[i] = all[i].start(at)
				ask(all[i], servers[i], names[0])
			})
		})...)
		inTurns(len(names)-1, each(func(i, round int) {
			var answer string
			results[i].first.time(func() { answer = ask(all[i], servers[i], names[round+1]) })
			results[i].bytes.add(float64(len(answer)))
			results[i].facts.add(float64(len(frame.ReplaceAllString(answer, ""))))
		})...)
		inTurns(len(names), each(func(i, round int) {
			results[i].again.time(func() { ask(all[i], servers[i], names[round]) })
		})...)
	})
}

// bareReferences shows how much of a search is Pyright's own time.
func (b *bench) bareReferences() {
	dir := b.copyOf(medium)
	client := b.bare(b.launchFor(dir, names[0].path()))
	var taken sample
	for _, d := range names {
		request := client.at(filepath.Join(dir, d.path()), d.name)
		request["context"] = object{"includeDeclaration": true}
		taken.time(func() { expect(strings.ToLower(client.call("textDocument/references", request)), d.user) })
	}
	b.note("A bare client, given the position, gets the references of a new name in %s ms.", taken[1:])
}
