package main

import (
	"context"
	"net/http"
	"strings"

	"codeintel/core/present"
	"codeintel/httpapi"
	"codeintel/internal/root"
)

// An agent may work on several roots in one turn: a worktree outside its project, or another
// folder of its workspace. The events that begin and end the turn name only one of them.

// visitOtherRoots tells the agent's other roots that it has been away. At a stop, it returns what the
// turn has left broken there.
func visitOtherRoots(ctx context.Context, kind, owner string, current root.Root) (all hookReply) {
	var roots []root.Root
	err := withSidecar(ctx, func(client *httpapi.Client) error {
		return client.Do(ctx, http.MethodPost, httpapi.RootsPath, httpapi.Conversation{Owner: owner}, &roots)
	})
	if err != nil {
		return unchecked(err)
	}
	for _, other := range roots {
		if _, gone := root.Open(other.String()); gone != nil || other == current {
			continue
		}
		reply, err := visitRoot(ctx, kind, owner, other)
		if err != nil {
			reply = unchecked(err)
		}
		if reply.resume || reply.alarming {
			reply.text = "in " + present.Name(other.String()) + ":\n" + reply.text
			all = all.and(reply)
		}
	}
	return all
}

func visitRoot(ctx context.Context, kind, owner string, r root.Root) (hookReply, error) {
	p, err := openAs(ctx, r.String(), r, owner)
	if err != nil {
		return hookReply{}, err
	}
	_, err = postFeedback(ctx, p, "away", nil)
	if err != nil || kind != hookStop {
		return hookReply{}, err
	}
	return postFeedback(ctx, p, hookRoutes[hookStop], nil)
}

func unchecked(err error) hookReply {
	return hookReply{text: "not checked: " + present.Line(err.Error()), alarming: true}
}

func (r hookReply) and(other hookReply) hookReply {
	return hookReply{
		text:   strings.TrimSpace(r.text + "\n" + other.text),
		resume: r.resume || other.resume, alarming: r.alarming || other.alarming,
	}
}
