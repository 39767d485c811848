package lsp

import (
	"encoding/json"
	"testing"

	"codeintel/internal/follow"
	"codeintel/internal/model"
)

func TestWatchersAreReadAsTheProtocolSays(t *testing.T) {
	for _, c := range []struct {
		wire, base string
		reach      follow.Reach
		yes, no    string
	}{
		{`"**/*.{go,mod}"`, "/p", follow.Tree, "/p/go.mod", "/q/a.go"},
		{`"**"`, "/p", follow.Tree, "/p/a/b", "/pp/a"},
		{`"src/*.[!c]"`, "/p/src", follow.Folder, "/p/src/é.h", "/p/src/a.c"},
		{`"/lib/v?/**/*"`, "/lib", follow.Tree, "/lib/v1/a", "/lib/v10/a"},
		{`"/lib/a+b.json"`, "/lib/a+b.json", follow.File, "/lib/a+b.json", "/lib/aab.json"},
		{`{"baseUri": "file:///a%20%5Bb%5D", "pattern": "*"}`, "/a [b]", follow.Folder, "/a [b]/c", "/a [b]/c/d"},
		{`{"baseUri": {"uri": "file:///w"}, "pattern": "{a,b/{c,d}}.é"}`, "/w", follow.Tree, "/w/b/d.é", "/w/b.é"},
		{`"{unclosed"`, "/p", follow.Folder, "/p/a", "/q/a"},
	} {
		w, usable := wireWatcher{GlobPattern: json.RawMessage(c.wire)}.decode("/p")
		wants := func(path string) bool { return w.wants(model.Change{Path: path, Kind: model.Changed}) }
		if !usable || w.base != c.base || w.reach != c.reach || !wants(c.yes) || wants(c.no) {
			t.Errorf("%s: got %+v", c.wire, w)
		}
	}
}

func TestAWatcherGetsItsKindsUntilItIsWithdrawn(t *testing.T) {
	list := newWatchList("/p")
	wants := func(kind model.ChangeKind) bool {
		watchers, _ := list.all()
		return wanted(watchers, model.Change{Path: "/p/a", Kind: kind})
	}
	list.register("1", json.RawMessage(`{"watchers": [{"globPattern": "*", "kind": 5}, {"globPattern": 7}]}`))
	if !wants(model.Created) || wants(model.Changed) || !wants(model.Deleted) {
		t.Error("the kinds are not honoured")
	}
	list.unregister("1")
	if !wants(model.Created) {
		t.Error("a change is lost between one list and the next")
	}
	list.dropRetired()
	if wants(model.Created) {
		t.Error("a withdrawn watcher still counts")
	}
}
