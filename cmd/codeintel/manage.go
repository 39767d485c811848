package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"codeintel/core"
	"codeintel/core/access"
	"codeintel/core/config"
)

func init() { register(statusCommand, stopCommand, trustCommand, versionCommand) }

func statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", GroupID: groupSetup, Args: operands(0, 0),
		Short: "Show this project's servers, and what was chosen for it and why",
		RunE: func(command *cobra.Command, _ []string) error {
			if !sidecarRuns() {
				idle := core.IdleStatus(config.Default())
				idle.Recovery = unresolvedEdits(command.Context())
				if global.json {
					emitLine(string(core.Encode(idle)))
					return nil
				}
				say("nothing is running; the next command starts what it needs")
				for _, journal := range idle.Recovery {
					say("%s", journal.Text())
				}
				return nil
			}
			p, err := openProject(command.Context())
			if err != nil {
				return err
			}
			reply, err := p.ask(command.Context(), "code_inspect", json.RawMessage("{}"), nil)
			if err == nil {
				show(reply)
			}
			return err
		},
	}
}

func stopCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stop", GroupID: groupSetup, Args: operands(0, 0),
		Short: "Stop the background process, with every server and debug session",
		Long:  "Stop the background process, with every server and debug session. One that does not end is killed.",
		RunE: func(command *cobra.Command, _ []string) error {
			wasRunning, err := stopForGood(command.Context())
			switch {
			case err != nil:
			case global.json:
				emitLine(string(core.Encode(map[string]bool{"stopped": wasRunning})))
			case wasRunning:
				say("stopped")
			default:
				say("nothing was running")
			}
			return err
		},
	}
}

func trustCommand() *cobra.Command {
	var revoke, preview bool
	command := &cobra.Command{
		Use: "trust", GroupID: groupSetup, Args: operands(0, 0),
		Short: "Let this project's own settings and code count",
		Long: `Admit the project's ` + config.ProjectFile + `, and analysis that runs the project's own code,
such as build scripts. Trust ends when that file, or a program that it names, changes.`,
		RunE: func(command *cobra.Command, _ []string) error {
			p, err := openProject(command.Context())
			if err == nil && !preview {
				err = p.Grant(command.Context(), string(access.Project), !revoke)
			}
			if err != nil {
				return err
			}
			p.printTrust()
			return nil
		},
	}
	command.Flags().BoolVar(&revoke, "revoke", false, "take the trust back")
	command.Flags().BoolVar(&preview, "show", false, "show what would be trusted, and change nothing")
	return command
}

func (p *project) printTrust() {
	if global.json {
		emitLine(string(core.Encode(p.Review)))
		return
	}
	if p.Grants[access.Project] {
		say("trusted: %s", p.Root)
	} else {
		say("not trusted: %s", p.Root)
	}
	if file := p.ProjectConfig; file != nil {
		say("%s:\n%s", file.Path, file.Text)
		for _, program := range file.Executables {
			say("%s runs %s", program.Role, program.Path)
		}
		if file.Problem != "" {
			say("it cannot be used: %s", file.Problem)
		}
	}
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", GroupID: groupSetup, Args: operands(0, 0),
		Run: func(*cobra.Command, []string) {
			if global.json {
				emitLine(string(core.Encode(map[string]string{"version": version})))
			} else {
				say("codeintel %s", version)
			}
		},
	}
}
