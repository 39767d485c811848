package httpapi

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"net/url"
	"strings"

	"codeintel/core"
	"codeintel/core/session"
	"codeintel/internal/model"
)

// Client calls one sidecar.
type Client struct {
	// Caller, if it has a folder, goes with every call.
	Caller session.Caller

	base, token string
	transport   *http.Transport
}

// NewClient connects on first use. It never goes through a proxy.
func NewClient(address Address) *Client {
	c := &Client{base: address.URL, token: address.Token, transport: &http.Transport{}}
	if path, isSocket := strings.CutPrefix(address.URL, socketPrefix); isSocket {
		c.base = "http://localhost"
		c.transport.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) {
			return (&net.Dialer{}).DialContext(ctx, "unix", path)
		}
	}
	return c
}

// Close drops idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// Do sends body as JSON and decodes the reply; either may be nil. A refusal is a *model.Problem.
func (c *Client) Do(ctx context.Context, method, path string, body, reply any) error {
	response, err := c.send(ctx, method, path, body)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	return readReply(response, reply)
}

func (c *Client) send(ctx context.Context, method, path string, body any) (*http.Response, error) {
	var content io.Reader
	if body != nil {
		content = bytes.NewReader(core.Encode(body))
	}
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{Got1xxResponse: c.hearProgress})
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, content)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Accept", bothType)
	if c.Caller.Cwd != "" {
		caller := core.Encode(wireCaller{c.Caller.Cwd, c.Caller.Env})
		request.Header.Set(callerHeader, base64.StdEncoding.EncodeToString(caller))
	}
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("the sidecar did not answer (%w); run the command again", err)
	}
	return response, nil
}

func readReply(response *http.Response, reply any) error {
	answer, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return fmt.Errorf("the sidecar's answer was cut off (%w); run the command again", err)
	case response.StatusCode != http.StatusOK:
		failure := core.Failure{Code: model.Internal, Reason: "the sidecar answered " + response.Status}
		_ = json.Unmarshal(answer, &failure) // else the status line is all we know
		return &model.Problem{Code: failure.Code, Reason: failure.Reason}
	case reply == nil:
		return nil
	}
	return json.Unmarshal(answer, reply)
}

func (c *Client) hearProgress(_ int, header textproto.MIMEHeader) error {
	line := header.Get(progressHeader)
	if line != "" && c.Caller.Progress != nil {
		c.Caller.Progress(line)
	}
	return nil
}

// Remote is a context in a sidecar.
type Remote struct {
	session.Review
	client *Client
}

// Open makes a context.
func (c *Client) Open(ctx context.Context, spec session.Spec) (*Remote, error) {
	remote := &Remote{client: c}
	return remote, c.Do(ctx, http.MethodPost, "/v1/contexts", spec, &remote.Review)
}

// Grant gives or revokes a grant for the review that Open returned.
func (r *Remote) Grant(ctx context.Context, kind string, enabled bool) error {
	request := GrantRequest{r.Fingerprint, enabled}
	return r.client.Do(ctx, http.MethodPut, "/v1/contexts/"+r.ID+"/grants/"+kind, request, &r.Review)
}

// Post calls a route of the context that answers with a result, such as "saved".
func (r *Remote) Post(ctx context.Context, route string, body any) (Both, error) {
	var both Both
	err := r.client.Do(ctx, http.MethodPost, "/v1/contexts/"+r.ID+"/"+route, body, &both)
	return both, err
}

// Call runs a tool. The tool's own failure is in the result.
func (r *Remote) Call(ctx context.Context, tool string, arguments any) (Both, error) {
	return r.Post(ctx, "tools/"+url.PathEscape(tool), arguments)
}

// Failure returns the result if it is a failure. A report that is unavailable counts as one.
func (b Both) Failure() (core.Failure, bool) {
	var failure core.Failure
	err := json.Unmarshal(b.Result, &failure)
	return failure, err == nil && failure.Status == model.Unavailable && failure.Code != ""
}
