package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/core/feedback"
	"codeintel/internal/lazy"
	"codeintel/internal/root"
	"codeintel/internal/safe"
	"codeintel/internal/vcs/gitdir"
)

// An event holds the whole of a written file, twice.
const maxEventBytes = 64 << 20

// hookEvent is what we read of a hook's input. The other clients' events are variants of Claude Code's.
type hookEvent struct {
	Name      string  `json:"hook_event_name"`
	SessionID string  `json:"session_id"`
	AgentID   string  `json:"agent_id"`
	AgentType *string `json:"agent_type"`
	Cwd       string  `json:"cwd"`
	Prompt    string  `json:"prompt"`
	ToolName  string  `json:"tool_name"`
	// ToolInput is whatever the tool takes, which need not be an object.
	ToolInput       any              `json:"tool_input"`
	ToolResponse    json.RawMessage  `json:"tool_response"`
	BackgroundTasks []backgroundTask `json:"background_tasks"`

	// Codex's.
	TurnID string `json:"turn_id"`

	// Cursor's.
	ConversationID string   `json:"conversation_id"`
	WorkspaceRoots []string `json:"workspace_roots"`
	Status         string   `json:"status"`
}

type backgroundTask struct {
	Type   string `json:"type"`
	Status string `json:"status"`
}

// awaitEvent gives up when ctx ends, which a read of standard input would not.
func awaitEvent(ctx context.Context, in io.Reader) (hookEvent, error) {
	var event hookEvent
	read := make(chan error, 1)
	safe.Go(func() {
		read <- safe.Do(func() (err error) {
			event, err = readEvent(in)
			return err
		})
	})
	select {
	case err := <-read:
		return event, err
	case <-ctx.Done():
		return hookEvent{}, errors.New("interrupted while waiting for the event on standard input")
	}
}

// readEvent does not wait for the input to close.
func readEvent(in io.Reader) (hookEvent, error) {
	var event hookEvent
	limited := &io.LimitedReader{R: in, N: maxEventBytes}
	err := json.NewDecoder(limited).Decode(&event)
	switch {
	case err == nil:
		return event, nil
	case limited.N == 0:
		const tooLong = "the event is over the limit of %d bytes; run `codeintel check` on the file"
		return event, fmt.Errorf(tooLong, maxEventBytes)
	}
	return event, fmt.Errorf("standard input is not a hook event in JSON (%w); see `codeintel hook --help`", err)
}

// owner names the context that remembers this agent's turn.
func (e hookEvent) owner() string {
	conversation := "hook:" + cmp.Or(e.ConversationID, e.SessionID)
	if e.AgentID == "" {
		return conversation
	}
	return feedback.SubagentOwner(conversation, e.AgentID)
}

// continuesTurn holds for a prompt that is no new task: the end of a background task, or our own objection.
func (e hookEvent) continuesTurn() bool {
	prompt := strings.TrimSpace(e.Prompt)
	return strings.HasPrefix(prompt, "<task-notification>") || strings.HasPrefix(prompt, hookLabel)
}

// wasCutShort holds when the user or a failure has stopped the agent, which must then not be sent back.
func (e hookEvent) wasCutShort() bool { return e.Status == "aborted" || e.Status == "error" }

// isClientsOwn holds for an agent that the client runs for itself, as to suggest a prompt. Only its end is announced.
func (e hookEvent) isClientsOwn() bool {
	return e.Name == "SubagentStop" && e.AgentType != nil && *e.AgentType == ""
}

// adoptsSubagents holds for the main agent once none of its subagents is at work.
func (e hookEvent) adoptsSubagents() bool {
	atWork := func(task backgroundTask) bool {
		return task.Type == "subagent" && (task.Status == "running" || task.Status == "pending")
	}
	return e.AgentID == "" && !slices.ContainsFunc(e.BackgroundTasks, atWork)
}

func (e hookEvent) isRead() bool {
	return slices.Contains([]string{"Read", "read_file", "read"}, e.ToolName)
}

func (e hookEvent) argument(name string) string {
	input, _ := e.ToolInput.(map[string]any)
	value, _ := input[name].(string)
	return value
}

// patchedFile matches the lines of an apply_patch call that name a file.
var patchedFile = lazy.MustCompile(`(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$`)

// paths are the files that the tool has read or written. What a shell wrote is found on the disk.
func (e hookEvent) paths(cwd string) []string {
	paths := []string{}
	if path := cmp.Or(e.argument("file_path"), e.argument("notebook_path")); path != "" {
		paths = append(paths, path)
	}
	if e.ToolName == "apply_patch" {
		for _, match := range patchedFile.FindAllStringSubmatch(e.argument("command"), -1) {
			paths = append(paths, match[1])
		}
	}
	for i, path := range paths {
		if !filepath.IsAbs(path) {
			paths[i] = filepath.Join(cwd, path)
		}
	}
	return paths
}

// place is the agent's folder and its root. The agent's shell may wander, but its project stays,
// and with it the memory of the turn. Only a worktree outside the project is a root of its own.
func (e hookEvent) place() (cwd string, r root.Root, err error) {
	project, err := filepath.Abs(cmp.Or(e.projectDir(), e.Cwd))
	if err != nil {
		return "", "", err
	}
	r, err = projectRoot(project)
	if err != nil {
		return "", "", err
	}
	cwd, err = filepath.Abs(cmp.Or(e.Cwd, project))
	if err == nil {
		cwd, err = root.Canonical(cwd)
	}
	if err != nil {
		return "", "", err
	}
	if checkout, found := root.NearestCheckout(cwd); found && !r.Contains(cwd) && isWorktree(checkout) {
		r, err = rootFor(checkout)
	}
	return cwd, r, err
}

func (e hookEvent) projectDir() string {
	for _, path := range append(e.paths(e.Cwd), e.Cwd) {
		for _, folder := range e.WorkspaceRoots {
			if root.Under(folder, path) {
				return folder
			}
		}
	}
	switch {
	case len(e.WorkspaceRoots) > 0:
		return e.WorkspaceRoots[0]
	case e.TurnID != "":
		return "" // the variable is then that of a Claude Code which has started Codex
	}
	return os.Getenv("CLAUDE_PROJECT_DIR")
}

func isWorktree(top string) bool {
	checkout := gitdir.At(top)
	return checkout != nil && checkout.Linked()
}
