package feedback

import (
	"context"

	"codeintel/core/session"
	"codeintel/internal/text"
	"codeintel/internal/vcs"
)

// keptBytes bounds the texts held in memory when following starts. A file that git has takes none.
const keptBytes = 64 << 20

// version is what a file held when it was last looked at. A file with none did not exist.
type version struct {
	text *text.Text
	repo *vcs.Repo // with blob, where git has the text
	blob string
	// guessed: the file changed before it was first read, so git's text stands in.
	guessed bool
}

// load returns nil if the text is not known.
func (v version) load(ctx context.Context, path string) *text.Text {
	if v.text != nil || v.repo == nil {
		return v.text
	}
	content, _ := v.repo.Blob(ctx, v.blob, path) // then it is not known
	return content
}

func (v version) holds(content *text.Text) bool {
	return content != nil && (v.text.Equal(content) || v.text == nil && v.blob != "" && vcs.Matches([]byte(content.String()), v.blob))
}

// commits reads the last commit of each checkout, once.
type commits struct {
	workspace *session.Workspace
	heads     map[string]head
}

type head struct {
	repo *vcs.Repo
	tree map[string]string
}

func (c *commits) version(ctx context.Context, path string) version {
	checkout := c.workspace.Root.Checkout(path)
	found, known := c.heads[checkout]
	if !known {
		// Without git or a commit, there is simply no earlier text.
		if found.repo, _ = vcs.Open(c.workspace.Root, checkout, c.workspace.Caller.Env); found.repo != nil {
			if commit, err := found.repo.Commit(ctx, "HEAD"); err == nil {
				found.tree, _ = found.repo.Tree(ctx, commit)
			}
		}
		c.heads[checkout] = found
	}
	if blob := found.tree[path]; blob != "" {
		return version{repo: found.repo, blob: blob}
	}
	return version{}
}

// snapshot records every source file as it is now. Those that are named, and any
// that change meanwhile, have been edited already: for them it takes the last commit.
func (t *Tracker) snapshot(ctx context.Context, w *session.Workspace, edited []string) error {
	seq, err := w.View.Sync(ctx)
	if err != nil {
		return err
	}
	committed := commits{workspace: w, heads: map[string]head{}}
	versions, room := map[string]version{}, keptBytes
	for _, path := range w.View.Watcher.Files(w.Root.String(), isSourceIn(w)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		content, _ := text.Read(path) // an unreadable file has no known text
		v := committed.version(ctx, path)
		if !v.holds(content) {
			if v = (version{}); content != nil && len(content.String()) <= room {
				v.text, room = content, room-len(content.String())
			}
		}
		versions[path] = v
	}
	if _, err := w.View.Sync(ctx); err != nil {
		return err
	}
	changes, _, _ := w.View.Since(seq)
	for _, change := range changes {
		if _, existed := versions[change.Path]; existed {
			edited = append(edited, change.Path)
		}
	}
	for _, path := range edited {
		v := committed.version(ctx, path)
		v.guessed = true
		versions[path] = v
	}
	for checkout := range committed.heads {
		t.moves.skipTo(checkout)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.versions, t.watcher, t.cursor = versions, w.View.Watcher, seq
	return ctx.Err()
}
