// Package refactor previews edits and applies them. Proposing writes nothing. A
// proposal belongs to one context, applies at most once, and only while the files and
// the server that it came from are as they were.
package refactor

import (
	"context"
	"sync"
	"time"

	"codeintel/core/refactor/verify"
	"codeintel/core/servers"
	"codeintel/core/session"
	"codeintel/core/symbols"
	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/watch"
)

// ProposeArgs are the arguments of code_propose.
type ProposeArgs struct {
	Action string `json:"action" required:"true" enum:"rename,actions,resolve_action,move_file,organize_imports,format,replace_body,insert_before,insert_after,safe_delete,include,show,diff" doc:"The edit to preview. include, show and diff take a proposal_id."`
	symbols.Target
	NewName    string `json:"new_name,omitempty" max:"200" doc:"For rename."`
	NewPath    string `json:"new_path,omitempty" doc:"For move_file."`
	Text       string `json:"text,omitempty" doc:"The code, for replace_body (the whole declaration), insert_before and insert_after."`
	ActionID   string `json:"action_id,omitempty" doc:"For resolve_action: from the latest actions."`
	ProposalID string `json:"proposal_id,omitempty" doc:"For include, show and diff."`
	Risks      []int  `json:"risks,omitempty" doc:"For include: the ids of risks or mentions to rename as well."`
	Start      int    `json:"start,omitempty" min:"0" doc:"For show and diff: the next of the page before."`
}

// proposal is a verified edit, with what must still hold when it is applied.
type proposal struct {
	edit
	verify.Outcome
	seq watch.Seq
}

// edit is what one action worked out.
type edit struct {
	verify.Request
	title string
	notes []string
	origin
}

// origin is the run of the server that an edit came from. The zero value is no server.
type origin struct {
	route      *servers.Route
	generation int
	versions   map[string]int // of the edited documents that it had open
}

// store holds one context's proposals and latest code actions.
type store struct {
	proposals *edits.Store[*proposal]

	mu      sync.Mutex // guards offered
	offered *offer
}

func storeOf(c *session.Context) *store {
	config := c.Config()
	return session.Get(&c.Proposals, func() *store {
		lifetime := time.Duration(config.ProposalSeconds) * time.Second
		return &store{proposals: edits.NewStore[*proposal](lifetime, config.MaxProposals)}
	})
}

func (s *store) Close() { s.proposals.Close() }

// call is one use of code_propose.
type call struct {
	ProposeArgs
	w     *session.Workspace
	store *store
	draft *edits.Draft
	// gaps are those of the searches behind the draft, and what it leaves undone.
	gaps model.Gaps
}

var actions = map[string]func(*call, context.Context) (edit, error){
	"rename":           (*call).rename,
	"resolve_action":   (*call).resolveAction,
	"move_file":        (*call).moveFile,
	"organize_imports": (*call).organizeImports,
	"format":           (*call).format,
	"replace_body":     (*call).editDeclaration,
	"insert_before":    (*call).editDeclaration,
	"insert_after":     (*call).editDeclaration,
	"safe_delete":      (*call).safeDelete,
	"include":          (*call).include,
}

// Reply is a result of code_propose.
type Reply interface{ Text() string }

// Propose previews an edit, or tells more of one.
func Propose(ctx context.Context, c *session.Context, args ProposeArgs) (Reply, error) {
	if args.Action == "show" || args.Action == "diff" {
		return recall(c, args)
	}
	w, err := c.Workspace(ctx)
	if err != nil {
		return nil, err
	}
	var named []string
	if args.Path != "" {
		args.Path, err = c.Root.Resolve(args.Path)
		if err != nil {
			return nil, err
		}
		if isFolder, _ := w.View.IsFolder(args.Path); !isFolder {
			named = append(named, args.Path)
		}
	}
	seq, err := w.View.Sync(ctx, named...)
	if err != nil {
		return nil, err
	}
	this := &call{ProposeArgs: args, w: w, store: storeOf(c), draft: edits.NewDraft(c.Root, w.Config.MaxEditFiles)}
	if args.Action == "actions" {
		return this.listActions(ctx)
	}
	act := actions[args.Action]
	if act == nil {
		return nil, model.Problemf(model.InvalidArgument,
			"%q is not an action of code_propose; see its schema", args.Action)
	}
	worked, err := act(this, ctx)
	if err != nil {
		return nil, err
	}
	return this.keep(ctx, &proposal{edit: worked, seq: seq})
}

// keep verifies an edit and stores it, holding its server awake from now until it is settled.
func (c *call) keep(ctx context.Context, p *proposal) (Reply, error) {
	release := func() {}
	if p.route != nil {
		release = p.route.Hold()
	}
	p.EditGaps.Add(c.gaps...)
	request := p.Request
	request.Draft = c.draft
	outcome, err := c.verify(ctx, request)
	if err != nil {
		release()
		return nil, err
	}
	p.Outcome = outcome
	if p.route != nil && p.route.Status().Generation != p.generation {
		p.origin = origin{} // at the cap on servers it gave way to the trial lane, which must not void every proposal
	}
	return describe(c.w.Root, c.store.proposals.Add(p, release), 0, briefly), nil
}

func (c *call) verify(ctx context.Context, request verify.Request) (verify.Outcome, error) {
	if c.w.Config.VerifyWaitMS == 0 {
		plan, err := request.Draft.Plan()
		gaps := model.Gaps{{Kind: model.GapAll, Reason: "verify_wait_ms is 0, which switches the checks off"}}
		gaps.Add(request.EditGaps...)
		return verify.Outcome{Plan: plan, Verdict: verify.Unchecked, Gaps: gaps}, err
	}
	checking, cancel := context.WithTimeout(ctx, time.Duration(c.w.Config.VerifyWaitMS)*time.Millisecond)
	defer cancel()
	outcome, err := verify.Verify(checking, c.w.Analysis, c.w.View.Checkout(c.Path), request)
	if ctx.Err() != nil {
		return outcome, ctx.Err()
	}
	return outcome, err
}

func (c *call) require(name, value string) error {
	if value == "" {
		return model.Problemf(model.InvalidArgument, "%s needs %s; give it", c.Action, name)
	}
	return nil
}
