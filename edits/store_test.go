package edits

import (
	"testing"
	"time"

	"codeintel/internal/model"
)

func TestProposalAppliesOnce(t *testing.T) {
	store, released := NewStore[string](time.Hour, 2), 0
	id := store.Add("first", func() { released++ }).ID
	_, err := store.Claim(id)
	must(t, err)
	if _, err := store.Claim(id); !model.Is(err, model.Stale) {
		t.Errorf("claimed twice at once: %v", err)
	}
	store.Settle(id, Proposed)
	_, err = store.Claim(id)
	must(t, err)
	store.Settle(id, Applied)
	if _, err := store.Claim(id); !model.Is(err, model.Stale) || released != 1 {
		t.Errorf("after applying: %v, released %d times", err, released)
	}
	store.Close()
	if released != 1 {
		t.Errorf("released %d times", released)
	}
}

func TestFinishedProposalsMakeRoomFirst(t *testing.T) {
	store := NewStore[string](time.Hour, 2)
	defer store.Close()
	store.Add("waiting", func() {})
	store.Settle(store.Add("applied", func() {}).ID, Applied)
	for _, c := range [][2]string{{"third", "waiting"}, {"fourth", "third"}} {
		store.Add(c[0], func() {})
		if all := store.All(); len(all) != 2 || all[0].Value != c[0] || all[1].Value != c[1] {
			t.Fatalf("got %+v, want %v", all, c)
		}
	}
}

func TestProposalExpires(t *testing.T) {
	store, released := NewStore[string](time.Millisecond, 2), make(chan struct{})
	id := store.Add("brief", func() { close(released) }).ID
	<-released
	if _, err := store.Claim(id); !model.Is(err, model.NotFound) {
		t.Errorf("got %v", err)
	}
}
