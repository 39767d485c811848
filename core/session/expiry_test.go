package session

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"codeintel/core/access"
	"codeintel/internal/root"
)

type conversations struct {
	*testing.T
	host *Host
	dir  string
}

func newConversations(t *testing.T) conversations {
	host, err := NewHost(root.Env{"HOME=" + t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(host.Close)
	return conversations{t, host, t.TempDir()}
}

func (s conversations) open(owner string, expires bool) *Context {
	spec := Spec{Root: s.dir, Owner: owner, Reuse: true, Expires: expires, Consent: []access.Kind{access.Semantic}}
	c, err := s.host.Open(spec)
	if err != nil {
		s.Fatal(err)
	}
	return c
}

// wantAfter checks whose contexts are left once that much time has passed.
func (s conversations) wantAfter(passed time.Duration, want string) {
	s.Helper()
	closeAll(s.host.takeExpired(time.Now().Add(passed)))
	var owners []string
	s.host.mu.Lock()
	for _, c := range s.host.contexts {
		if !c.usage.ending {
			owners = append(owners, c.Owner)
		}
	}
	s.host.mu.Unlock()
	slices.Sort(owners)
	if got := strings.Join(owners, " "); got != want {
		s.Fatalf("got %q, want %q", got, want)
	}
}

func TestOnlyTheLatestFinishedContextsAreKept(t *testing.T) {
	s := newConversations(t)
	s.open("leased", false).Finish()
	s.open("working", true)
	s.open("resumed", true).Finish()
	s.open("resumed", true)
	subagent := s.open("waiting#1", true)
	s.open("waiting", true).Finish()
	for i := range 9 {
		s.open(fmt.Sprint("done", i), true).Finish()
	}
	s.wantAfter(0, "done5 done6 done7 done8 leased resumed waiting waiting#1 working")
	s.open(subagent.Owner, true).Finish()
	s.wantAfter(0, "done7 done8 leased resumed waiting waiting#1 working")
}

func TestAnIdleContextExpiresButNotDuringACall(t *testing.T) {
	s := newConversations(t)
	s.open("leased", false)
	idle := s.open("idle", true)
	_, done, err := s.open("calling", true).Begin(t.Context(), access.Semantic)
	if err != nil {
		t.Fatal(err)
	}
	defer done()
	s.wantAfter(idleLifetime/2, "calling idle leased")
	s.wantAfter(2*idleLifetime, "calling leased")
	if s.open("idle", true) == idle {
		t.Error("a closed context was reused")
	}
}
