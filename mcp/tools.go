package mcp

import (
	"context"
	"encoding/json"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"codeintel/core"
	"codeintel/core/access"
	"codeintel/core/intel"
	"codeintel/core/present"
	"codeintel/core/session"
	"codeintel/internal/model"
)

type tool struct {
	Name        string             `json:"name"`
	Description string             `json:"description"`
	InputSchema *jsonschema.Schema `json:"inputSchema"`
}

type toolResult struct {
	Content    []content      `json:"content"`
	Structured *intel.Summary `json:"structuredContent,omitempty"`
	IsError    bool           `json:"isError"`
}

type content struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// offered lists code_intel and the named tools, and the grants that naming them gives.
func offered(names []string) (tools []tool, grants []access.Kind, err error) {
	var known []string
	for _, t := range core.Tools() {
		known = append(known, t.Name)
		switch {
		case t.Name == core.IntelTool:
			tools = slices.Insert(tools, 0, tool{t.Name, t.Description, t.InputSchema})
		case slices.Contains(names, t.Name) || slices.Contains(names, "all"):
			tools = append(tools, tool{t.Name, t.Summary + "\n" + t.Description, t.InputSchema})
		default:
			continue
		}
		if !slices.Contains(grants, t.Grant) {
			grants = append(grants, t.Grant)
		}
	}
	for _, name := range names {
		if name != "all" && !slices.Contains(known, name) {
			return nil, nil, model.Problemf(core.UnknownTool, "there is no tool %q; name all, or some of %s", name, strings.Join(known, ", "))
		}
	}
	return tools, grants, nil
}

func (s *server) call(ctx context.Context, name string, arguments json.RawMessage) (any, *failure) {
	if !slices.ContainsFunc(s.tools, func(t tool) bool { return t.Name == name }) {
		return nil, &failure{refused, "unknown tool: " + name}
	}
	if len(arguments) == 0 || string(arguments) == "null" {
		arguments = []byte("{}")
	}
	caller := session.Caller{Progress: func(step string) { s.log.Info(step) }}
	reply := core.Call(session.WithCaller(ctx, caller), s.boot, name, arguments)
	switch result := reply.Result.(type) {
	case intel.Result:
		return toolResult{[]content{{"text", present.Harmless(result.Text())}}, &result.Summary, result.Failed()}, nil
	case core.Failure:
		if name == core.IntelTool {
			return nil, &failure{refused, strings.TrimPrefix(result.Reason, name+": ")}
		}
	}
	return toolResult{Content: []content{{"text", reply.Text()}}, IsError: reply.Status() == string(model.Unavailable)}, nil
}

// workingFolder is what a relative root argument starts from.
func workingFolder() string {
	dir, _ := os.Getwd() // without one, the boot root serves
	return dir
}

func newLog(options Options) *slog.Logger {
	if options.Env.Get("LAZY_INTEL_LOG") == "off" {
		return slog.New(slog.DiscardHandler)
	}
	return slog.New(slog.NewJSONHandler(options.Logs, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		switch a.Key {
		case slog.TimeKey:
			return slog.String("ts", a.Value.Time().UTC().Format("2006-01-02T15:04:05.000Z"))
		case slog.LevelKey:
			return slog.String(a.Key, strings.ToLower(a.Value.String()))
		case slog.MessageKey:
			a.Key = "message"
		}
		return a
	}}))
}
