package httpapi

import (
	"context"
	"net/http"

	"codeintel/core"
	"codeintel/core/feedback"
	"codeintel/core/session"
)

func (s *Server) feedbackRoutes() []route {
	reply := feedback.Feedback{}
	return []route{
		{
			http.MethodPost, contextPath + "/turn",
			"Mark the start of the agent's turn.",
			nil, reply, answerWith(core.BeginTurn),
		},
		{
			http.MethodPost, contextPath + "/touched",
			"Report files that were read, so that their servers start early.",
			core.Touch{}, reply, answerBody(core.Touched),
		},
		{
			http.MethodPost, contextPath + "/saved",
			"Report written files, and hear what they broke.",
			core.Save{}, reply, answerBody(core.Saved),
		},
		{
			http.MethodPost, contextPath + "/feedback",
			"Feedback that has not been delivered yet.",
			nil, reply, answerWith(core.Feedback),
		},
		{
			http.MethodPost, contextPath + "/complete",
			"What the turn has left broken, and whether to resume.",
			nil, reply, answerWith(complete),
		},
		{
			http.MethodPost, contextPath + "/adopt",
			"Make the agent answer for its subagents' edits.",
			nil, reply, answerWith(core.Adopt),
		},
		{
			http.MethodPost, EndPath,
			"Close the contexts of an owner and of its subagents.",
			Conversation{}, done{}, s.endConversation,
		},
	}
}

// complete finishes the turn, unless it sends the agent back to work.
func complete(ctx context.Context, c *session.Context) core.Reply {
	reply := core.Complete(ctx, c)
	told, _ := reply.Result.(feedback.Feedback)
	if !told.Resume {
		c.Finish()
	}
	return reply
}

func answerWith(call func(context.Context, *session.Context) core.Reply) func(*exchange) error {
	return inContext(func(x *exchange, c *session.Context) error {
		// Until the body is read, the server cannot tell that the caller has gone.
		if _, err := x.body(); err != nil {
			return err
		}
		return x.run(func(ctx context.Context) core.Reply { return call(ctx, c) })
	})
}

func answerBody[B any](call func(context.Context, *session.Context, B) core.Reply) func(*exchange) error {
	return inContext(func(x *exchange, c *session.Context) error {
		var body B
		if err := x.decode(&body); err != nil {
			return err
		}
		return x.run(func(ctx context.Context) core.Reply { return call(ctx, c, body) })
	})
}
