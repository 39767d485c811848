package core

import (
	"context"
	"slices"
	"time"

	"codeintel/core/access"
	"codeintel/core/feedback"
	"codeintel/core/navigate"
	"codeintel/core/servers"
	"codeintel/core/session"
	"codeintel/internal/safe"
)

func init() {
	statusParts = append(statusParts, func(c *session.Context, _ *session.Workspace, s *Status) {
		if tracker, following := session.Peek[*feedback.Tracker](&c.Feedback); following {
			pending := append(s.Pending, tracker.Pending()...)
			slices.Sort(pending)
			s.Pending = slices.Compact(pending)
			s.Pending = s.Pending[:min(len(s.Pending), navigate.DefaultLimit)]
		}
	})
}

// Save is the body of a report of written files.
type Save struct {
	Paths []string `json:"paths" required:"true" max:"10000" doc:"Files that were written, moved or removed."`
	Defer bool     `json:"defer,omitempty" doc:"Start the checks, but deliver nothing now."`
}

// Saved answers a save with what it broke, within post_edit_wait_ms.
func Saved(ctx context.Context, c *session.Context, save Save) Reply {
	return automatic(ctx, c, func(ctx context.Context, w *session.Workspace) (feedback.Feedback, error) {
		trackerOf(w).InTurn(w)
		if save.Defer {
			return feedback.None(), trackerOf(w).Note(w, save.Paths)
		}
		return collect(ctx, w, w.Config.PostEditWaitMS, feedback.Request{Saved: save.Paths})
	})
}

// Touch is the body of a report of files that the agent has read.
type Touch struct {
	Paths []string `json:"paths" required:"true" max:"100" doc:"Files that were read, and may be edited next."`
}

// Touched starts the servers of files that may be edited next, and does not wait for them.
func Touched(ctx context.Context, c *session.Context, touch Touch) Reply {
	return automatic(ctx, c, func(_ context.Context, w *session.Workspace) (feedback.Feedback, error) {
		return feedback.None(), trackerOf(w).Touch(w, touch.Paths)
	})
}

// Feedback returns what has not been delivered yet, changes made by a shell included.
func Feedback(ctx context.Context, c *session.Context) Reply { return Saved(ctx, c, Save{}) }

// Complete says what the turn has left broken, within completion_wait_ms, or within
// completion_limit_ms while a file that uses a changed name is unchecked.
func Complete(ctx context.Context, c *session.Context) Reply {
	return automatic(ctx, c, func(ctx context.Context, w *session.Workspace) (feedback.Feedback, error) {
		trackerOf(w).InTurn(w)
		patience := time.Duration(w.Config.CompletionLimitMS) * time.Millisecond
		return collect(ctx, w, w.Config.CompletionWaitMS, feedback.Request{Completing: true, Patience: patience})
	})
}

// BeginTurn marks the start of an agent's turn.
func BeginTurn(ctx context.Context, c *session.Context) Reply {
	return automatic(ctx, c, func(_ context.Context, w *session.Workspace) (feedback.Feedback, error) {
		return feedback.None(), trackerOf(w).BeginTurn(w)
	})
}

// Adopt makes an agent answer for the edits of its subagents, once they have ended.
func Adopt(ctx context.Context, c *session.Context) Reply {
	return automatic(ctx, c, func(_ context.Context, w *session.Workspace) (feedback.Feedback, error) {
		return feedback.None(), trackerOf(w).Adopt(w)
	})
}

// Away says that the agent has worked on another root since its last call here.
func Away(ctx context.Context, c *session.Context) Reply {
	return automatic(ctx, c, func(_ context.Context, w *session.Workspace) (feedback.Feedback, error) {
		return feedback.None(), trackerOf(w).Disown(w)
	})
}

// EndConversation closes the contexts of an owner and of its subagents, on every root.
func EndConversation(host *session.Host, owner string) {
	var closing safe.Group
	for _, c := range host.Contexts() {
		if c.Owner == owner || feedback.IsSubagentOf(c.Owner, owner) {
			closing.Go(c.Close)
		}
	}
	closing.Wait()
}

// feedbackCall is the work of one of the routes above.
type feedbackCall func(context.Context, *session.Workspace) (feedback.Feedback, error)

// automatic runs a call that the agent did not ask for, unless the config switches those off.
func automatic(ctx context.Context, c *session.Context, work feedbackCall) Reply {
	return Run(ctx, c, access.Semantic, func(ctx context.Context) (Result, error) {
		if !c.Config().AutomaticDiagnostics {
			return feedback.Off(), nil
		}
		w, err := c.Workspace(ctx)
		if err != nil {
			return nil, err
		}
		return work(ctx, w)
	})
}

func trackerOf(w *session.Workspace) *feedback.Tracker { return feedback.For(w.Context) }

func collect(
	ctx context.Context, w *session.Workspace, waitMS int, request feedback.Request,
) (feedback.Feedback, error) {
	request.Wait = time.Duration(waitMS) * time.Millisecond
	return trackerOf(w).Collect(ctx, w, request)
}

// beforeWrite makes sure that the texts which a tool is about to replace are known.
func beforeWrite(w *session.Workspace) {
	_ = trackerOf(w).Follow(w) // afterWrite reports any problem
}

// afterWrite is the feedback on files that a tool has written. A failed check never fails the write.
func afterWrite(ctx context.Context, w *session.Workspace, paths []string) feedback.Feedback {
	result, err := collect(ctx, w, w.Config.PostEditWaitMS, feedback.Request{Saved: paths})
	if err != nil {
		return feedback.Failed(err)
	}
	return result
}

// checkFile also starts following the project, since an edit is likely to come next.
func checkFile(ctx context.Context, w *session.Workspace, path string) servers.Checked {
	tracker, following := trackerOf(w), make(chan error, 1)
	safe.Go(func() { following <- safe.Do(func() error { return tracker.Follow(w) }) })
	checked := navigate.CheckFile(ctx, w, path)
	err := <-following
	if err == nil {
		tracker.Observe(w, checked)
	}
	return checked
}
