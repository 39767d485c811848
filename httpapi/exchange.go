package httpapi

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/go-chi/chi/v5"

	"codeintel/core"
	"codeintel/core/present"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/strict"
)

// MaxRequestBytes is the largest body accepted.
const MaxRequestBytes = 4 << 20

const (
	jsonType = "application/json"
	textType = "text/plain"
	// bothType asks for a Both.
	bothType = "application/vnd.codeintel.both+json"

	statusHeader = "Codeintel-Status"
	// callerHeader carries one call's folder and environment, as base64 of JSON.
	callerHeader = "Codeintel-Caller"
	// progressHeader rides on 102 replies, to callers that sent callerHeader.
	progressHeader = "Codeintel-Progress"
)

// Both is a result in two renderings. The JSON is in our own style whatever the config says.
type Both struct {
	Result json.RawMessage `json:"result"`
	Text   string          `json:"text"`
}

type wireCaller struct {
	Cwd string   `json:"cwd"`
	Env []string `json:"env"`
}

// exchange is one request and its reply.
type exchange struct {
	server  *Server
	writer  http.ResponseWriter
	request *http.Request
	subject *session.Context // once known; its secrets are masked in a refusal
}

func (x *exchange) context() (*session.Context, error) {
	var err error
	x.subject, err = x.server.Host.Context(chi.URLParam(x.request, "id"))
	return x.subject, err
}

func (x *exchange) body() ([]byte, error) {
	tooLarge := model.Problemf(model.TooLarge, "the request is over the limit of %d bytes; send less", MaxRequestBytes)
	if x.request.ContentLength > MaxRequestBytes {
		return nil, tooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(x.writer, x.request.Body, MaxRequestBytes))
	var limit *http.MaxBytesError
	if errors.As(err, &limit) {
		return nil, tooLarge
	}
	if err != nil {
		return nil, model.Problemf(BadRequest, "the request was cut off (%v); send it again", err)
	}
	return body, nil
}

func (x *exchange) decode(into any) error {
	body, err := x.body()
	if err != nil {
		return err
	}
	if err := strict.Decode(body, into, "field"); err != nil {
		return model.Problemf(BadRequest, "the request body: %v", err)
	}
	return nil
}

// progress tells the caller of slow work, until end is called before the reply.
func (x *exchange) progress() (tell func(string), end func()) {
	var mu sync.Mutex // background work may report progress after the reply
	ended := false
	tell = func(line string) {
		mu.Lock()
		defer mu.Unlock()
		if !ended {
			x.writer.Header().Set(progressHeader, present.Harmless(line))
			x.writer.WriteHeader(http.StatusProcessing)
			x.writer.Header().Del(progressHeader)
		}
	}
	return tell, func() {
		mu.Lock()
		defer mu.Unlock()
		ended = true
	}
}

func readCaller(header string) (wireCaller, error) {
	var caller wireCaller
	decoded, err := base64.StdEncoding.DecodeString(header)
	if err == nil {
		err = json.Unmarshal(decoded, &caller)
	}
	if err != nil {
		return caller, model.Problemf(BadRequest,
			"header %s is not base64 of {cwd, env}; correct it or leave it out", callerHeader)
	}
	return caller, nil
}

// run answers with what work replies, under the caller's own folder and environment.
func (x *exchange) run(work func(context.Context) core.Reply) error {
	ctx := x.request.Context()
	progress, endProgress := x.progress()
	if header := x.request.Header.Get(callerHeader); header != "" {
		caller, err := readCaller(header)
		if err != nil {
			return err
		}
		ctx = session.WithCaller(ctx, session.Caller{Cwd: caller.Cwd, Env: caller.Env, Progress: progress})
	}
	reply := work(ctx)
	endProgress()

	reply.Whole = x.server.CommandLine
	x.writer.Header().Set(statusHeader, reply.Status())
	switch preferred(x.request.Header.Get("Accept")) {
	case bothType:
		both := Both{Result: reply.Plain(), Text: reply.Text()}
		write(x.writer, http.StatusOK, jsonType, core.Encode(both))
	case textType:
		write(x.writer, http.StatusOK, textType, []byte(reply.Text()))
	default:
		write(x.writer, http.StatusOK, jsonType, reply.JSON())
	}
	return nil
}

// preferred is the first type in an Accept header that we can send.
func preferred(accept string) string {
	for entry := range strings.SplitSeq(accept, ",") {
		kind, _, _ := strings.Cut(entry, ";")
		kind = strings.ToLower(strings.TrimSpace(kind))
		if kind == jsonType || kind == textType || kind == bothType {
			return kind
		}
	}
	return jsonType
}

func (x *exchange) reply(value any) error {
	if x.subject != nil {
		value = session.Scrub(x.subject, value)
	}
	write(x.writer, http.StatusOK, jsonType, core.Encode(value))
	return nil
}

// hangUpIfEnding makes a sidecar that is shutting down look like none, so that its caller starts another.
func (x *exchange) hangUpIfEnding() {
	if x.server.life != nil && x.server.life.Err() != nil {
		panic(http.ErrAbortHandler)
	}
}

// sendLine adds a line of JSON to a reply that goes on.
func (x *exchange) sendLine(line any) {
	x.writer.Header().Set("Content-Type", "application/x-ndjson")
	_, _ = x.writer.Write(append(core.Encode(line), '\n')) // a caller that has gone cancels the work
	_ = http.NewResponseController(x.writer).Flush()
}

var refusalStatuses = map[model.Code]int{
	session.NoContext:        http.StatusNotFound,
	core.UnknownTool:         http.StatusNotFound,
	session.StaleFingerprint: http.StatusConflict,
	model.TooLarge:           http.StatusRequestEntityTooLarge,
	model.Busy:               http.StatusTooManyRequests,
	model.Internal:           http.StatusInternalServerError,
}

func (x *exchange) refuse(err error) {
	problem := model.AsProblem(err)
	status, special := refusalStatuses[problem.Code]
	if !special {
		status = http.StatusBadRequest
	}
	if x.subject != nil {
		problem.Reason = x.subject.Secrets.Mask(problem.Reason)
	}
	writeFailure(x.writer, status, problem)
}

func writeFailure(w http.ResponseWriter, status int, err error) {
	write(w, status, jsonType, core.Encode(core.Bounded(core.FailureOf(err))))
}

func write(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType+"; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = w.Write(body) // the caller has gone
}
