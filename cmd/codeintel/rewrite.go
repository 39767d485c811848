package main

import (
	"context"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"codeintel/core/present"
	"codeintel/core/refactor"
	"codeintel/internal/model"
)

func init() { register(rewriteCommand) }

func rewriteCommand() *cobra.Command {
	var flags editFlags
	var list bool
	var language string
	const short = "Find code by its shape, and preview replacing it"
	command := &cobra.Command{
		Use: "rewrite PATTERN [REPLACEMENT] [PATH...]", GroupID: groupEdit, Args: operands(1, math.MaxInt),
		Short: short,
		Long: short + `.

PATTERN is code in which $NAME stands for one node, $$$NAME for any number, and $_ for one that
is not kept. With no REPLACEMENT, or an empty one, the matches are only listed.`,
		Example: "  codeintel rewrite 'fetch($URL, $$$REST)' 'client.get($URL, $$$REST)' src\n" +
			"  codeintel rewrite --list '$A == None' src",
		RunE: func(command *cobra.Command, args []string) error {
			arguments, paths := refactor.ProposeArgs{Action: "rewrite", Pattern: args[0], Language: language}, args[1:]
			if !list && len(paths) > 0 {
				arguments.Replacement, paths = paths[0], paths[1:]
			}
			build := func(p *project) refactor.ProposeArgs {
				arguments.Paths = p.allAbsolute(paths)
				return arguments
			}
			switch {
			case isPathAlone(arguments.Replacement):
				return model.Problemf(model.InvalidArgument,
					"%s is a path, where the replacement belongs; to search it, add --list", arguments.Replacement)
			case arguments.Replacement != "":
				return propose(command.Context(), flags, build)
			case flags.apply:
				return model.Problemf(model.InvalidArgument,
					"--apply needs a replacement; give one, or a space to delete the matches")
			}
			return listMatches(command.Context(), build)
		},
	}
	flags.addTo(command)
	command.Flags().BoolVar(&list, "list", false, "only list the matches; all after PATTERN are paths")
	command.Flags().StringVar(&language, "language", "", "search only the files of this `language`")
	return command
}

// isPathAlone reports whether an argument is the path of something, and could hardly be code.
func isPathAlone(argument string) bool {
	_, err := os.Stat(argument)
	return err == nil && strings.ContainsAny(argument, "./")
}

func (p *project) allAbsolute(paths []string) (absolute []string) {
	for _, path := range paths {
		absolute = append(absolute, p.absolute(path))
	}
	return absolute
}

func listMatches(ctx context.Context, build func(*project) refactor.ProposeArgs) error {
	p, err := openProject(ctx)
	if err != nil {
		return err
	}
	arguments := build(p)
	arguments.Limit = everything.Limit
	var found refactor.Matches
	reply, err := p.ask(ctx, "code_propose", arguments, &found)
	switch {
	case err != nil:
		return err
	case global.json:
		show(reply)
	default:
		for _, match := range found.Items {
			say("%s: %s", place(match), present.Source(match))
		}
		found.Items = nil
		warn("%s", found.Text())
	}
	if found.Total == 0 && !found.Complete {
		return exitUnknown
	}
	return nil
}
