package lsp

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
	"testing"

	"codeintel/internal/model"
	"codeintel/internal/text"
)

func reading(content string) *stream { return &stream{in: bufio.NewReader(strings.NewReader(content))} }

// A body comes out of its frame whole, and nothing that follows makes up bytes.
func FuzzServerFrames(f *testing.F) {
	f.Add("Content-Length: 1\r\n\r\né", "content-length:2\nContent-Type: x\n\n{}")
	f.Add("", "Content-Length: -1\r\n\r\n")
	f.Fuzz(func(t *testing.T, body, rest string) {
		s := reading(fmt.Sprintf("Content-Length: %d\r\n\r\n%s%s", len(body), body, rest))
		if got, err := s.readFrame(); err != nil || string(got) != body {
			t.Fatalf("got %q, %v", got, err)
		}
		for got, err := s.readFrame(); err == nil; got, err = s.readFrame() {
			if !strings.Contains(rest, "\n"+string(got)) {
				t.Fatalf("%q was never sent", got)
			}
		}
	})
}

// An edit that is narrowed to a name does what the wide one did, and replaces only that name.
func FuzzWideRenames(f *testing.F) {
	f.Add("tax(tax); other.tax + taxes", "duty(duty); other.tax + taxes")
	f.Fuzz(func(t *testing.T, before, after string) {
		edits := narrowed(text.New(before), model.TextEdit{End: offset(len(before)), NewText: after}, "tax")
		got := before
		for _, edit := range slices.Backward(edits) {
			if before[edit.Start:edit.End] != "tax" {
				t.Fatalf("%+v replaces something else", edit)
			}
			got = got[:edit.Start] + edit.NewText + got[edit.End:]
		}
		if edits != nil && got != after {
			t.Fatalf("got %q", got)
		}
	})
}
