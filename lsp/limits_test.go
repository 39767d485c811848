package lsp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"codeintel/internal/model"
)

func TestAFullQueueRefusesItsOwnClassOnly(t *testing.T) {
	q := &queue{held: true}
	q.waiting[ClassQuery] = make([]chan struct{}, queueLimit)
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	if err := q.acquire(gone, ClassQuery); !model.Is(err, model.Busy) {
		t.Errorf("got %v", err)
	}
	if err := q.acquire(gone, ClassVerdict); !errors.Is(err, context.Canceled) {
		t.Errorf("a verdict did not get to wait: %v", err)
	}
}

func TestAFrameJustPastTheLimitIsRefusedUnread(t *testing.T) {
	_, err := reading(fmt.Sprintf("Content-Length: %d\r\n\r\n", MaxFrameBytes+1)).readFrame()
	if err == nil || !strings.Contains(err.Error(), "message length") {
		t.Errorf("got %v", err)
	}
}

func TestWhatAServerLeavesUnreadIsLimited(t *testing.T) {
	var failure error
	s := &stream{unsent: make([]byte, maxUnsentBytes, maxUnsentBytes+100), fail: func(err error) { failure = err }}
	if err := s.WriteObject(1); !errors.Is(err, errJammed) || !errors.Is(failure, errJammed) {
		t.Errorf("got %v, and the server failed with %v", err, failure)
	}
}
