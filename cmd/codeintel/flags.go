package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"codeintel/internal/model"
)

// flagRule says when a command would not look at a flag. It holds for every command that has the flag.
// A flag that becomes a tool's argument needs none, since the tool refuses what its action does not use.
type flagRule struct {
	flag, when string
	unused     func(command *cobra.Command, args []string) bool
}

var flagRules = []flagRule{
	without("accept-risks", "apply"),
	with("in", "since"),
	with("depth", "since"),
	with("revoke", "show"),
	on("root", "help", "completion", "version", "schema", "stop", "sidecar"),
	on("json", "help", "completion", "serve", "install-omp"),
	with("json", "sarif"),
	{"json", "with --format sarif", func(command *cobra.Command, _ []string) bool {
		return givenValue(command, "format") == "sarif"
	}},
	{"format", "with --sarif", func(command *cobra.Command, _ []string) bool {
		return isGiven(command, "sarif") && givenValue(command, "format") != "sarif"
	}},
	{"root", "with ROOT", func(command *cobra.Command, args []string) bool {
		return strings.HasSuffix(command.Use, "[ROOT]") && len(args) > 0
	}},
	{"in", "with PATH:LINE, which names the place already", func(command *cobra.Command, args []string) bool {
		return command.Name() != "search" && len(args) > 0 && positionSuffix.MatchString(args[0])
	}},
}

// on is for a flag that all commands inherit. It holds for their subcommands too.
func on(flag string, commands ...string) flagRule {
	return flagRule{flag, "on this command", func(command *cobra.Command, _ []string) bool {
		path := strings.Fields(command.CommandPath())
		return len(path) > 1 && slices.Contains(commands, path[1])
	}}
}

func with(flag, other string) flagRule {
	return flagRule{flag, "with --" + other, func(command *cobra.Command, _ []string) bool {
		return isGiven(command, other)
	}}
}

func without(flag, other string) flagRule {
	return flagRule{flag, "without --" + other, func(command *cobra.Command, _ []string) bool {
		return command.Flag(other) != nil && !isGiven(command, other)
	}}
}

// isGiven takes an empty or false value for none, as the tools do.
func isGiven(command *cobra.Command, name string) bool {
	value := givenValue(command, name)
	return value != "" && value != "false"
}

// givenValue is empty for a flag that the command line does not have.
func givenValue(command *cobra.Command, name string) string {
	if flag := command.Flag(name); flag != nil && flag.Changed {
		return flag.Value.String()
	}
	return ""
}

// refuseUnusedFlags runs before every command.
func refuseUnusedFlags(command *cobra.Command, args []string) error {
	for _, rule := range flagRules {
		if isGiven(command, rule.flag) && rule.unused(command, args) {
			return model.Problemf(model.InvalidArgument, "--%s has no effect %s, so nothing was done; see `%s --help`",
				rule.flag, rule.when, command.CommandPath())
		}
	}
	return nil
}
