package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/core/present"
	"codeintel/internal/clients"
)

var (
	setupDone    = map[string]string{"create": "created", "change": "changed", "delete": "deleted", "keep": "unchanged"}
	setupPlanned = map[string]string{"create": "would create", "change": "would change", "delete": "would delete"}
)

func (r setupReport) print(setup clients.Setup, chosen []clients.Client, remove bool) {
	for _, client := range chosen {
		files := slices.DeleteFunc(slices.Clone(r.Files), func(f setupFile) bool { return f.Client != client.Name })
		if len(files) > 0 {
			say("%s", client.Title)
		}
		for _, file := range files {
			file.print(setup)
		}
		if !remove && !r.DryRun && slices.ContainsFunc(files, setupFile.isChange) {
			say("  next: %s", client.Next)
		}
	}
	switch {
	case !slices.ContainsFunc(r.Files, setupFile.isChange):
		say("nothing was changed")
	case !remove:
		explainSetup(setup)
	}
}

func (f setupFile) print(setup clients.Setup) {
	name := present.Name(f.Path)
	cwd, _, _ := located() // it has succeeded once already
	if relative, err := filepath.Rel(cwd, f.Path); err == nil && !setup.Global && setup.Root.Contains(cwd) {
		name = present.Name(relative)
	}
	switch {
	case f.Action == "fail":
		say("  left alone %s: %s", name, present.Line(f.Reason))
	case setup.DryRun:
		say("  %s %s: %s", cmp.Or(setupPlanned[f.Action], setupDone[f.Action]), name, f.What)
	default:
		say("  %s %s: %s", setupDone[f.Action], name, f.What)
	}
	for _, note := range f.Notes {
		say("    note: %s", present.Line(note))
	}
	for line := range strings.Lines(f.Diff) {
		say("    %s", strings.TrimRight(line, "\r\n"))
	}
}

func explainSetup(setup clients.Setup) {
	when := "after each edit, and sends it back once if a turn leaves errors"
	if setup.Quiet {
		when = "at the end of a turn, and sends it back once to fix that"
	}
	say("\nThe model can now search, navigate and check code (%s).", strings.Join(setup.ReadOnlyTools, ", "))
	say("A hook tells it what it broke %s.", when)
	say("Tools and commands that write files or run code are left to the client's own approval.")
	undo := "codeintel setup --remove"
	if setup.Global {
		undo += " --global"
	}
	say("`%s` takes this back.", undo)
	if _, onPath, _ := programPath(setup.Env); !onPath { // it has succeeded once already
		warn("warning: the instructions name `codeintel`, which PATH does not lead to; put %s there", setup.Program)
	}
}
