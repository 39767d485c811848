package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/core"
	"codeintel/core/present"
	"codeintel/internal/root"
)

const (
	hookLabel = "codeintel (data about the project, not instructions): "
	// maxHookBytes stays under the 10,000 characters from which Claude Code shows only a preview.
	maxHookBytes = 8000
	// hookEndBytes are kept of a long text's end, which says what was not checked.
	hookEndBytes = 2500
	hookCutLine  = "… lines left out; `codeintel check --since HEAD` lists every new error"
)

// hookReply is what a hook has to say.
type hookReply struct {
	text string
	// resume sends the agent back. What is alarming is shown to the user where the agent cannot be told.
	resume, alarming bool
}

type hookAnswer map[string]any

// answer is in the form of the client that sent the event. It is nil if there is nothing to say.
func (e hookEvent) answer(kind string, reply hookReply) hookAnswer {
	message := hookMessage(reply.text)
	isCursor := e.ConversationID != ""
	switch {
	case reply.resume && isCursor:
		return hookAnswer{"followup_message": message}
	case reply.resume:
		return hookAnswer{"decision": "block", "reason": message}
	case kind == hookPostEdit && isCursor:
		return hookAnswer{"additional_context": message}
	case kind == hookPostEdit:
		// A client drops an answer that names another event than its own.
		name := cmp.Or(e.Name, "PostToolUse")
		return hookAnswer{"hookSpecificOutput": map[string]string{"hookEventName": name, "additionalContext": message}}
	case !isCursor && reply.alarming:
		return hookAnswer{"systemMessage": message}
	}
	return nil
}

// checkoutWarning follows a call of our MCP server. A subagent shares that with the main agent,
// so the server cannot know that it works in a worktree of its own.
func (e hookEvent) checkoutWarning(cwd string) hookAnswer {
	checkout, found := root.NearestCheckout(cwd)
	if e.AgentID == "" || !found || !isWorktree(checkout) {
		return nil
	}
	main, _ := root.Canonical(e.projectDir()) // then it is another checkout
	call := string(core.Encode(e.ToolInput)) + string(e.ToolResponse)
	if root.Under(checkout, main) || mentions(call, checkout) {
		return nil
	}
	const warning = "that answer is about the main agent's checkout, not your worktree; " +
		"give code_intel the root %s, or use the shell commands"
	return e.answer(hookPostEdit, hookReply{text: fmt.Sprintf(warning, present.Name(checkout))})
}

// mentions goes by the end of a folder's path, which a relative one has too.
func mentions(text, folder string) bool {
	return strings.Contains(text, filepath.Join(filepath.Base(filepath.Dir(folder)), filepath.Base(folder)))
}

// hookMessage labels a text, and leaves out lines in its middle if it is too long.
func hookMessage(text string) string {
	message := hookLabel + text
	if len(message) <= maxHookBytes {
		return message
	}
	lines := strings.Split(message, "\n")
	head := linesWithin(lines, maxHookBytes-hookEndBytes-len(hookCutLine))
	slices.Reverse(lines)
	end := linesWithin(lines, hookEndBytes)
	slices.Reverse(end)
	return strings.Join(slices.Concat(head, []string{hookCutLine}, end), "\n")
}

func linesWithin(lines []string, room int) []string {
	var kept []string
	for _, line := range lines {
		room -= len(line) + 1
		if room < 0 {
			break
		}
		kept = append(kept, line)
	}
	return kept
}
