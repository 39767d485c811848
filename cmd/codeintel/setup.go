package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"codeintel/core"
	"codeintel/internal/clients"
	"codeintel/internal/root"
	"codeintel/internal/state"
)

func init() { register(setupCommand) }

func setupCommand() *cobra.Command {
	var setup clients.Setup
	var remove bool
	command := &cobra.Command{
		Use: "setup [CLIENT…]", GroupID: groupSetup, ValidArgs: clientNames(),
		Short: "Set this program up in your coding agents",
		Long: `Give coding agents this program's MCP server, its hooks, and a few lines of instructions.

CLIENT is one of ` + strings.Join(clientNames(), ", ") + `. Without one, the installed ones are set up.
The rest of each file stays as it is. A file that cannot be understood is left alone, and the
exit status is then 1.`,
		RunE: exitingOne(func(_ *cobra.Command, names []string) error {
			err := locateSetup(&setup)
			if err != nil {
				return err
			}
			chosen, err := chooseClients(setup, names, remove)
			if err != nil {
				return err
			}
			return runSetup(setup, chosen, remove)
		}),
	}
	flags := command.Flags()
	flags.BoolVar(&setup.Global, "global", false, "write the user's files, for every project")
	flags.BoolVar(&remove, "remove", false, "take back what setup wrote")
	flags.BoolVar(&setup.DryRun, "dry-run", false, "show the changes, and make none")
	flags.BoolVar(&setup.Quiet, "quiet-hooks", false, "have the hooks speak only at the end of a turn")
	return command
}

func clientNames() []string {
	var names []string
	for _, client := range clients.All() {
		names = append(names, client.Name)
	}
	return names
}

// locateSetup fills in all that the flags do not say.
func locateSetup(setup *clients.Setup) (err error) {
	setup.Env = os.Environ()
	cwd, _, err := located()
	if err != nil {
		return err
	}
	setup.Root, err = projectRoot(cwd)
	if err != nil {
		return err
	}
	home, _ := root.Canonical(setup.Env.Get("HOME")) // then it is not the root
	switch {
	case setup.Global && !filepath.IsAbs(setup.Env.Get("HOME")):
		return errors.New("HOME is not set, so the user's files cannot be found")
	case !setup.Global && home == setup.Root.String():
		return errors.New("this is the home folder; run this in a project, or add --global for every project")
	}
	setup.State, err = state.Locate(setup.Env)
	if err != nil {
		return err
	}
	for _, tool := range core.Tools() {
		if tool.ReadOnly {
			setup.ReadOnlyTools = append(setup.ReadOnlyTools, tool.Name)
		}
	}
	program, onPath, err := programPath(setup.Env)
	setup.Program = program
	if onPath && !setup.Global {
		setup.Program = "codeintel" // a project's files are shared with other machines
	}
	return err
}

// projectRoot is the root around a folder. A repository of dotfiles does not make the home folder a project.
func projectRoot(dir string) (root.Root, error) {
	r, err := rootFor(dir)
	home, _ := root.Canonical(os.Getenv("HOME")) // then it is not the root
	if err == nil && global.root == "" && r.String() == home {
		return root.Open(dir)
	}
	return r, err
}

// programPath prefers the name on PATH, such as a package manager's link, which outlives an upgrade.
func programPath(env root.Env) (path string, onPath bool, err error) {
	self, err := os.Executable()
	if err != nil {
		return "", false, err
	}
	ours, _ := os.Stat(self) // nil is the same as no file
	for _, folder := range filepath.SplitList(env.Get("PATH")) {
		path = filepath.Join(folder, "codeintel")
		if theirs, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
			if os.SameFile(ours, theirs) {
				return path, true, nil
			}
			break
		}
	}
	return self, false, nil
}

func chooseClients(setup clients.Setup, names []string, remove bool) ([]clients.Client, error) {
	choices := strings.Join(clientNames(), ", ")
	for _, name := range names {
		if !slices.Contains(clientNames(), name) {
			return nil, fmt.Errorf("there is no client %q; name some of %s", name, choices)
		}
	}
	var chosen []clients.Client
	for _, client := range clients.All() {
		if slices.Contains(names, client.Name) || len(names) == 0 && (remove || client.IsInstalled(setup)) {
			chosen = append(chosen, client)
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("found no client installed; name some of %s", choices)
	}
	return chosen, nil
}

// setupReport is what a run of setup did, as --json prints it.
type setupReport struct {
	DryRun bool        `json:"dry_run"`
	Files  []setupFile `json:"files"`
}

type setupFile struct {
	Client string `json:"client"`
	Path   string `json:"path"`
	// Action is create, change, delete, keep or fail.
	Action string   `json:"action"`
	What   string   `json:"what"`
	Notes  []string `json:"notes,omitempty"`
	Reason string   `json:"reason,omitempty"`
	Diff   string   `json:"diff,omitempty"`
}

func runSetup(setup clients.Setup, chosen []clients.Client, remove bool) error {
	report := setupReport{DryRun: setup.DryRun, Files: []setupFile{}}
	changed := map[string]bool{}
	order := slices.Clone(chosen)
	if remove {
		slices.Reverse(order)
	}
	for _, client := range order {
		var outcomes []clients.Outcome
		if remove {
			outcomes = setup.Remove(client, chosen)
		} else {
			outcomes = setup.Install(client)
		}
		for _, outcome := range outcomes {
			if setup.DryRun && changed[outcome.Target+outcome.What] {
				outcome.After = outcome.Before // a dry run meets a shared file unchanged each time
			}
			file := describeOutcome(setup, client, outcome)
			if file.isChange() {
				changed[outcome.Target+outcome.What] = true
			}
			if !remove || file.Action != "keep" || len(file.Notes) > 0 {
				report.Files = append(report.Files, file)
			}
		}
	}
	if global.json {
		emitLine(string(core.Encode(report)))
	} else {
		report.print(setup, chosen, remove)
	}
	if slices.ContainsFunc(report.Files, func(f setupFile) bool { return f.Action == "fail" }) {
		return exitFailed
	}
	return nil
}

func (f setupFile) isChange() bool { return f.Action != "keep" && f.Action != "fail" }

func describeOutcome(setup clients.Setup, client clients.Client, o clients.Outcome) setupFile {
	file := setupFile{Client: client.Name, Path: o.Path, Action: "change", What: o.What, Notes: o.Notes}
	switch {
	case o.Err != nil:
		file.Action, file.Reason = "fail", o.Err.Error()
	case o.Before == o.After:
		file.Action = "keep"
	case !o.Before.Exists:
		file.Action = "create"
	case !o.After.Exists:
		file.Action = "delete"
	}
	if file.isChange() && !setup.Global && o.Target != o.Path {
		file.Notes = append(file.Notes, "it leads to "+o.Target)
	}
	if file.isChange() && setup.DryRun {
		// With no lines of context, which may hold keys.
		edits := udiff.Lines(o.Before.Text, o.After.Text)
		file.Diff, _ = udiff.ToUnified(o.Path, o.Path, o.Before.Text, edits, 0) // the edits are of that text
	}
	return file
}
