package main

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"codeintel/core"
	"codeintel/core/feedback"
	"codeintel/httpapi"
	"codeintel/internal/clients"
	"codeintel/internal/model"
	"codeintel/internal/root"
)

func init() { register(hookCommand) }

// The kinds of hook.
const hookStart, hookPostEdit, hookStop, hookEnd = "start", "post-edit", "stop", "end"

var hookRoutes = map[string]string{hookStart: "turn", hookPostEdit: "saved", hookStop: "complete"}

func hookCommand() *cobra.Command {
	var quiet bool
	command := &cobra.Command{
		Use: "hook start|post-edit|stop|end", GroupID: groupServe,
		ValidArgs: []string{hookStart, hookPostEdit, hookStop, hookEnd},
		Args:      cobra.MatchAll(operands(1, 1), cobra.OnlyValidArgs),
		Short:     "Give feedback on edits to an agent's hook system",
		Long: `Give feedback on edits to the hook system of Claude Code, Codex, Gemini CLI or Cursor.
The event comes as JSON on standard input, and any answer goes as JSON to standard output.
"codeintel setup" installs these hooks.

  start      a prompt or a subagent begins: what changed before now is not the agent's to fix
  post-edit  after a tool: what the edit broke, in any file; after a read, only starts the server
  stop       a turn or a subagent ends: blocks once if its edits have left errors
  end        the conversation is over: frees what was kept for it

A failure of its own exits with 1, never with the 2 that would block the agent.`,
		RunE: func(command *cobra.Command, args []string) error {
			answer, err := answerHook(command.Context(), args[0], quiet)
			if err != nil {
				warn("codeintel: nothing was checked: %v", err)
				return exitFailed
			}
			if answer != nil {
				emitLine(string(core.Encode(answer)))
			}
			return nil
		},
	}
	command.Flags().BoolVar(&quiet, "quiet", false, "with post-edit: start the checks, and leave the telling to stop")
	return command
}

func answerHook(ctx context.Context, kind string, quiet bool) (hookAnswer, error) {
	event, err := awaitEvent(ctx, os.Stdin)
	switch {
	case err != nil:
		return nil, err
	case kind == hookEnd:
		return nil, endConversation(ctx, event.owner())
	case kind == hookStart && event.continuesTurn(), kind == hookStop && event.wasCutShort(), event.isClientsOwn():
		return nil, nil
	}
	cwd, r, err := event.place()
	if err != nil {
		return nil, err
	}
	if kind == hookPostEdit && strings.HasPrefix(event.ToolName, clients.ClaudeToolPrefix) {
		return afterOwnTool(ctx, event, cwd, r)
	}
	p, err := openAs(ctx, cwd, r, event.owner())
	if err != nil {
		return nil, err
	}
	if kind == hookStop && event.adoptsSubagents() {
		_, err = postFeedback(ctx, p, "adopt", nil)
	}
	if err != nil {
		return nil, err
	}

	route, save := hookRoutes[kind], core.Save{Paths: event.paths(cwd), Defer: quiet}
	if kind == hookPostEdit && event.isRead() {
		route, save.Defer = "touched", false
	}
	reply, err := postFeedback(ctx, p, route, save)
	if err != nil {
		return nil, err
	}
	if kind != hookPostEdit {
		reply = reply.and(visitOtherRoots(ctx, kind, event.owner(), r))
	}
	switch kind {
	case hookStart:
		err = turnFileOf(event.owner()).begin()
	case hookStop:
		turn := turnFileOf(event.owner())
		reply = reply.and(turn.restart())
		turn.end()
	}
	if err != nil || reply.text == "" {
		return nil, err
	}
	return event.answer(kind, reply), nil
}

// afterOwnTool follows a call of our MCP server, which has told what its edit broke. The edit is
// taken in now, or it would go to whichever agent's hook runs next.
func afterOwnTool(ctx context.Context, event hookEvent, cwd string, r root.Root) (hookAnswer, error) {
	warning := event.checkoutWarning(cwd)
	if warning != nil || event.ToolName != clients.ClaudeToolPrefix+"code_apply" {
		return warning, nil
	}
	p, err := openAs(ctx, cwd, r, event.owner())
	if err != nil {
		return nil, err
	}
	_, err = postFeedback(ctx, p, hookRoutes[hookPostEdit], core.Save{Paths: []string{}, Defer: true})
	return nil, err
}

// endConversation starts no sidecar just to tell it so.
func endConversation(ctx context.Context, owner string) error {
	turnFileOf(owner).end()
	if !sidecarRuns() {
		return nil
	}
	return withSidecar(ctx, func(client *httpapi.Client) error {
		return client.Do(ctx, http.MethodPost, httpapi.EndPath, httpapi.Conversation{Owner: owner}, nil)
	})
}

func postFeedback(ctx context.Context, p *project, route string, body any) (hookReply, error) {
	reply, err := p.Remote.Post(ctx, route, body) // its notices are for the agent
	if err != nil {
		return hookReply{}, err
	}
	if failure, failed := reply.Failure(); failed {
		return hookReply{}, &toolFailure{failure}
	}
	var result feedback.Feedback
	err = json.Unmarshal(reply.Result, &result)
	alarming := result.Errors > 0 || result.Status != model.Current || len(noticesIn(reply)) > 0
	return hookReply{text: reply.Text, resume: result.Resume, alarming: alarming}, err
}
