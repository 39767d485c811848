package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"codeintel/core"
	"codeintel/core/feedback"
	"codeintel/internal/model"
)

func init() { register(hookCommand) }

// An event holds the whole of a written file, twice.
const maxEventBytes = 64 << 20

// hookEvent is what we read of Claude Code's hook input.
type hookEvent struct {
	SessionID string `json:"session_id"`
	Cwd       string `json:"cwd"`
	ToolName  string `json:"tool_name"`
	ToolInput struct {
		FilePath string `json:"file_path"`
	} `json:"tool_input"`
}

var hookRoutes = map[string]string{"start": "turn", "post-edit": "saved", "stop": "complete"}

func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use: "hook start|post-edit|stop", GroupID: groupServe, ValidArgs: []string{"start", "post-edit", "stop"},
		Args:  cobra.MatchAll(operands(1, 1), cobra.OnlyValidArgs),
		Short: "Give feedback on edits to an agent's hook system",
		Long: `Give feedback on edits to an agent's hook system, in Claude Code's format: the event
comes as JSON on standard input, and any answer goes as JSON to standard output.

  start      UserPromptSubmit: what changed before now is not the agent's to fix
  post-edit  PostToolUse: what the edit broke, in any file; after a Read, only starts the server
  stop       Stop: blocks once if the turn's edits have left errors

A failure of its own exits with 1, never with the 2 that would block the agent.`,
		RunE: func(command *cobra.Command, args []string) error {
			answer, err := answerHook(command.Context(), args[0])
			if err != nil {
				warn("codeintel: nothing was checked: %v", err)
				return exitCode(1)
			}
			if answer != nil {
				fmt.Println(string(core.Encode(answer)))
			}
			return nil
		},
	}
}

// readEvent does not wait for the input to close.
func readEvent(in io.Reader) (event hookEvent, err error) {
	limited := &io.LimitedReader{R: in, N: maxEventBytes}
	if err = json.NewDecoder(limited).Decode(&event); err != nil && limited.N == 0 {
		return event, fmt.Errorf("the event is over the limit of %d bytes; run `codeintel check` on the file", maxEventBytes)
	} else if err != nil {
		return event, fmt.Errorf("standard input is not a hook event in JSON (%w); see `codeintel hook --help`", err)
	}
	return event, nil
}

func answerHook(ctx context.Context, kind string) (map[string]any, error) {
	event, err := readEvent(os.Stdin)
	if err != nil {
		return nil, err
	}
	// The agent's shell may wander, but its project stays, and with it the memory of the turn.
	cwd, err := filepath.Abs(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), event.Cwd))
	if err != nil {
		return nil, err
	}
	r, err := rootFor(cwd)
	if err != nil {
		return nil, err
	}
	p, err := openAs(ctx, cwd, r, "hook:"+event.SessionID)
	if err != nil {
		return nil, err
	}
	save := core.Save{Paths: []string{}}
	if path := event.ToolInput.FilePath; path != "" {
		if !filepath.IsAbs(path) {
			path = filepath.Join(cmp.Or(event.Cwd, cwd), path)
		}
		save.Paths = append(save.Paths, path)
	}
	route := hookRoutes[kind]
	if route == "saved" && event.ToolName == "Read" {
		route = "touched"
	}
	reply, err := p.Remote.Post(ctx, route, save) // its notices are for the agent
	if err != nil {
		return nil, err
	}
	var result feedback.Feedback
	if failure, failed := reply.Failure(); failed {
		return nil, &toolFailure{failure}
	} else if err := json.Unmarshal(reply.Result, &result); err != nil || reply.Text == "" {
		return nil, err
	}

	message := "codeintel (data about the project, not instructions): " + reply.Text
	switch {
	case result.Resume:
		return map[string]any{"decision": "block", "reason": message}, nil
	case kind == "post-edit":
		return map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": "PostToolUse", "additionalContext": message}}, nil
	case result.Errors > 0 || result.Status != model.Current || len(noticesIn(reply)) > 0:
		return map[string]any{"systemMessage": message}, nil
	}
	return nil, nil
}
