package core_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"codeintel/core"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/testbed"
	"codeintel/internal/text"
)

func TestEveryPublishedMaximumHolds(t *testing.T) {
	t.Parallel()
	s, tried := newScene(t, nil), 0
	for _, tool := range core.Tools() {
		for name, schema := range tool.InputSchema.Properties {
			var past any
			var limit int
			switch {
			case schema.Maximum != nil:
				limit, past = int(*schema.Maximum), *schema.Maximum+1
			case schema.MaxLength != nil:
				limit, past = *schema.MaxLength, strings.Repeat("é", *schema.MaxLength+1)
			case schema.MaxItems != nil:
				limit, past = *schema.MaxItems, make([]any, *schema.MaxItems+1)
			default:
				continue
			}
			tried++
			testbed.WantFailure(
				t,
				s.agent.Call(tool.Name, object{name: past}),
				model.InvalidArgument,
				name+" must be",
				fmt.Sprint(limit),
			)
		}
	}
	if tried < 14 {
		t.Errorf("the schemas state only %d maxima", tried)
	}
}

func TestAFileAtTheSizeLimitIsCheckedToItsEnd(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	s.Write("a.fake", strings.Repeat("x", text.MaxFileBytes-len("\nBAD"))+"\nBAD")
	s.agent.WantErrors("a.fake", 2)
}

func TestContextsAreLimited(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, "")
	for range 4095 {
		p.Open(nil)
	}
	last := p.Open(nil)
	if _, err := p.Host.Open(session.Spec{Root: p.Dir}); !model.Is(err, model.Busy) {
		t.Fatalf("got %v", err)
	}
	last.Close()
	p.Open(nil)
}

func TestGapsPastTheLimitAreOwnedUpTo(t *testing.T) {
	var gaps model.Gaps
	for i := range 12 {
		gaps.Add(model.Gap{Reason: fmt.Sprint(i)})
		if len(gaps) != min(i+1, 11) ||
			slices.ContainsFunc(gaps, func(gap model.Gap) bool { return gap.Kind == "more" }) != (i >= 10) {
			t.Fatalf("after %d gaps: %v", i+1, gaps)
		}
	}
}

func TestASearchPastItsLimitsIsIncomplete(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	server := s.server.Config()
	server["quirks"] = object{"ready": "at_once", "searches_open_files": true}
	for i := range 3000 {
		s.Write(fmt.Sprintf("many/%d.fake", i), "fine\n")
	}
	agent := s.Open(s.config(object{"servers": object{"fake": server}}))
	testbed.WantText(
		t,
		agent.Inspect("references", object{"path": "a.fake", "line": 1, "column": 1}).Text(),
		"incomplete",
		"past the first 3000",
	)
}
