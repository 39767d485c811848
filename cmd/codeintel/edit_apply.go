package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http/httptrace"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"codeintel/core"
	"codeintel/core/refactor"
	"codeintel/edits"
	"codeintel/httpapi"
	"codeintel/internal/model"
	"codeintel/internal/safe"
)

const applyTool = "code_apply"

// writing is set once a command has begun to apply. It must then live to say what came of that.
var writing atomic.Bool

// errUnwritten is no mere cancellation, since the user must hear it.
var errUnwritten error = &model.Problem{Code: "interrupted", Reason: "interrupted, so nothing was written"}

// surviveClosedPipes lets a command end with its own exit status and last words when its reader
// has gone. Unlike signal.Ignore, this does not pass to the sidecar and its children.
func surviveClosedPipes() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

// hearingOut returns a context for one request that writes files. When ctx ends, the request is not
// dropped: only its sending side is closed. The sidecar takes that for a cancellation and still
// answers, so we learn whether the edit was written. One that is stuck gets as long as a hand-over.
func hearingOut(ctx context.Context) (request context.Context, done func()) {
	request, done = context.WithCancel(context.WithoutCancel(ctx))
	trace := &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		stop := context.AfterFunc(ctx, func() {
			if conn, canHalfClose := got.Conn.(interface{ CloseWrite() error }); canHalfClose {
				_ = conn.CloseWrite()
			}
			time.AfterFunc(handOverLimit, safe.Func(done))
		})
		context.AfterFunc(request, func() { stop() })
	}}
	return httptrace.WithClientTrace(request, trace), done
}

// write calls code_apply, and knows what came of it even if the command is interrupted or the sidecar dies.
func (p *project) write(ctx context.Context, arguments any) (httpapi.Both, error) {
	writing.Store(true)
	surviveClosedPipes()
	if err := ctx.Err(); err != nil {
		return httpapi.Both{}, errUnwritten
	}
	request, done := hearingOut(ctx)
	defer done()
	reply, err := p.Call(request, applyTool, arguments)
	if refusal := new(model.Problem); err != nil && !errors.As(err, &refusal) {
		var asked refactor.ApplyArgs
		_ = json.Unmarshal(core.Encode(arguments), &asked) // without an id, no record is found
		return reply, unanswered(asked)
	}
	if failure, _ := reply.Failure(); failure.Code == model.Cancelled && ctx.Err() != nil {
		return reply, errUnwritten
	}
	return reply, err
}

// unanswered reads from the state folder what became of an edit whose sidecar gave no answer.
func unanswered(asked refactor.ApplyArgs) error {
	const lead = "the sidecar did not answer, and "
	journal, err := userJournal()
	if err != nil {
		return err
	}
	id := asked.ProposalID
	findings, err := journal.List(context.Background())
	if err != nil || slices.ContainsFunc(findings, func(f edits.Finding) bool { return f.ID == id }) {
		return model.Problemf(edits.RecoveryRequired,
			lead+"edit %s was interrupted and may be half applied; run `codeintel recover`", id)
	}
	switch stands := journal.CanUndo(id); {
	case stands && asked.Undo:
		return errors.New(lead + "nothing was undone; run the command again")
	case stands:
		return fmt.Errorf(lead+"edit %s IS written; to take it back: codeintel undo %[1]s", id)
	case asked.Undo:
		return fmt.Errorf(lead+"edit %s is no longer on record: if it was before, it IS undone", id)
	}
	return errors.New(lead + "nothing was written; ask for the edit again")
}

// apply writes a proposal or takes one back. Its reply and its failure speak of flags and commands.
func (p *project) apply(ctx context.Context, arguments refactor.ApplyArgs) (httpapi.Both, error) {
	reply, err := p.write(ctx, arguments)
	if err != nil {
		return reply, err
	}
	if failure, failed := reply.Failure(); failed {
		failure.Reason = strings.Replace(failure.Reason, "accept_risks: true", "--accept-risks", 1)
		return reply, &toolFailure{failure}
	}
	reply.Text = strings.Replace(reply.Text, refactor.UndoHint, "to take it back: codeintel undo "+arguments.ProposalID, 1)
	return reply, nil
}
