package core

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"unicode/utf8"

	"codeintel/core/config"
	"codeintel/core/present"
	"codeintel/core/refactor"
	"codeintel/core/session"
	"codeintel/core/symbols"
	"codeintel/internal/model"
	"codeintel/internal/root"
)

// A reply over MaxReplyCharacters is replaced by an excerpt.
const MaxReplyCharacters, excerptCharacters = 64_000, 60_000

// Failure is the result of a call that failed.
type Failure struct {
	Status model.Status `json:"status"`
	Code   model.Code   `json:"code"`
	Reason string       `json:"reason" cut:"500"`
	// Candidates are what an ambiguous name may mean.
	Candidates []model.Symbol `json:"candidates,omitempty"`
	// Uses are what keeps a symbol from being deleted.
	Uses []model.Location `json:"uses,omitempty"`
}

// FailureOf describes an error.
func FailureOf(err error) Failure {
	problem := model.AsProblem(err)
	failure := Failure{Status: model.Unavailable, Code: problem.Code, Reason: problem.Reason}
	if ambiguous := new(symbols.AmbiguousError); errors.As(err, &ambiguous) {
		failure.Candidates = ambiguous.Candidates
	}
	if used := new(refactor.StillUsedError); errors.As(err, &used) {
		failure.Uses = used.Uses
	}
	return failure
}

// Text implements Result.
func (f Failure) Text() string {
	var lines present.Lines
	lines.Add("unavailable (%s): %s", f.Code, f.Reason)
	for _, candidate := range f.Candidates {
		lines.Add("  %s", present.Symbol(candidate))
	}
	for _, use := range f.Uses {
		lines.Add("  %s %s", present.Name(use.Place()), strings.TrimSpace(use.Text))
	}
	return lines.String()
}

// Reply is a result that is safe to show: masked, cut, and with root-relative locations.
type Reply struct {
	Result Result
	// Whole lifts the limit on a reply's size, for programs.
	Whole bool
	// Notices go with every rendering.
	Notices Notices

	root     root.Root
	lspStyle bool
}

// NewReply prepares a result, or else the error, for a context's caller.
func NewReply(c *session.Context, result Result, err error) Reply {
	if err != nil {
		result = FailureOf(err)
	}
	return Reply{Result: session.Scrub(c, result), root: c.Root, lspStyle: c.Config().ResultStyle == config.StyleLSP}
}

// Failed reports whether the call failed.
func (r Reply) Failed() bool {
	_, failed := r.Result.(Failure)
	return failed
}

// Status is the result's status field, or "ok" if it has none.
func (r Reply) Status() string {
	if value := reflect.Indirect(reflect.ValueOf(r.Result)); value.Kind() == reflect.Struct {
		if status := value.FieldByName("Status"); status.Kind() == reflect.String && status.String() != "" {
			return status.String()
		}
	}
	return "ok"
}

// Plain is the whole reply as JSON in our own style, whatever the config says.
func (r Reply) Plain() json.RawMessage { return r.Notices.addToJSON(Encode(r.Result)) }

// JSON is the rendering for programs, in the configured style.
func (r Reply) JSON() json.RawMessage { return r.Notices.addToJSON(r.styled()) }

func (r Reply) styled() json.RawMessage {
	encoded := Encode(r.Result)
	if r.lspStyle {
		var tree any
		_ = json.Unmarshal(encoded, &tree) // just encoded
		encoded = Encode(present.LSPStyle(r.root, tree))
	}
	if r.Whole || utf8.RuneCount(encoded) <= MaxReplyCharacters {
		return encoded
	}
	return Encode(
		map[string]any{"truncated": true, "excerpt": present.Cut(string(encoded), excerptCharacters), "reason": tooLong},
	)
}

const tooLong = "the result is too long to show whole; ask for less, or page with start and limit"

// Text is the rendering for models.
func (r Reply) Text() string {
	text := r.Result.Text()
	if r.lspStyle && text != "" {
		return string(r.JSON())
	}
	if text = present.Harmless(text); !r.Whole && utf8.RuneCountInString(text) > MaxReplyCharacters {
		text = present.Cut(text, excerptCharacters) + "\nincomplete: " + tooLong
	}
	return r.Notices.addToText(text)
}

// Encode is JSON without HTML escapes, which cost a model tokens.
func Encode(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return Encode(FailureOf(err))
	}
	return present.HarmlessJSON(bytes.TrimSuffix(out.Bytes(), []byte("\n")))
}

// Bounded is session.Scrub for a value that belongs to no context.
func Bounded[T any](value T) T {
	same := func(text string) string { return text }
	return present.Scrub(present.Scrubber{Mask: same, Path: same}, value)
}
