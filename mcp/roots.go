package mcp

import (
	"context"
	"net/url"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	rootsLimit = 3 * time.Second
	// From this version on a server sends no requests. It answers a call with its questions, and is called again.
	statelessProtocol = "2026-07-28"
	rootsQuestion     = "roots"
)

// clientRoots asks for the client's roots at each call, since a client may move without a word.
type clientRoots struct {
	mu   sync.Mutex // guards last
	last []string
}

//nolint:staticcheck // roots are deprecated, and still the only way to learn where a client works
func hasRoots(request *sdk.CallToolRequest) bool {
	capabilities := request.ClientCapabilities()
	return capabilities != nil && capabilities.RootsV2 != nil
}

// question is the result that asks for the roots, if the client must be asked in that way and has not been.
//
//nolint:staticcheck // as above
func (*clientRoots) question(request *sdk.CallToolRequest) *sdk.CallToolResult {
	if !hasRoots(request) || !isStateless(request) || request.Params.RequestState == rootsQuestion {
		return nil
	}
	return &sdk.CallToolResult{
		InputRequests: sdk.InputRequestMap{rootsQuestion: &sdk.ListRootsParams{}}, RequestState: rootsQuestion,
	}
}

func isStateless(request *sdk.CallToolRequest) bool {
	version, _ := request.Params.Meta[sdk.MetaKeyProtocolVersion].(string)
	return version >= statelessProtocol
}

// current lists the client's folders. If it does not tell them, they are those that it told last.
//
//nolint:staticcheck // as above
func (r *clientRoots) current(ctx context.Context, request *sdk.CallToolRequest) (folders []string, unsure bool) {
	if !hasRoots(request) {
		return nil, false
	}
	listed, _ := request.Params.InputResponses[rootsQuestion].(*sdk.ListRootsResult)
	if !isStateless(request) {
		limited, cancel := context.WithTimeout(ctx, rootsLimit)
		defer cancel()
		listed, _ = request.Session.ListRoots(limited, nil) // the answer then names its checkout
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if listed == nil {
		return r.last, true
	}
	for _, entry := range listed.Roots {
		if entry != nil {
			folders = append(folders, folderOf(entry.URI))
		}
	}
	r.last = folders
	return folders, false
}

// folderOf is the path of a file URI. Anything else is left for the check of roots to refuse.
func folderOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return uri
	}
	return parsed.Path
}
