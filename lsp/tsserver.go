package lsp

import (
	"context"
	"encoding/json"
	"strings"

	"go.lsp.dev/protocol"
	"golang.org/x/sync/errgroup"

	"codeintel/internal/model"
	"codeintel/internal/root"
)

type tsPosition struct{ Line, Offset int } // both from 1

func (p tsPosition) wire() wirePosition {
	return wirePosition{Line: p.Line - 1, Character: p.Offset - 1}
}

type tsDiagnostic struct {
	Start, End tsPosition
	Text       string
	Code       looseText
	Category   string
}

var tsSeverities = map[string]int{"error": 1, "warning": 2, "message": 3, "suggestion": 4}

// askTSServer goes past typescript-language-server, which only pushes and names no version.
func (s *Session) askTSServer(ctx context.Context, doc Document) (*Verdict, error) {
	var syntax, semantics []tsDiagnostic
	var project struct {
		ConfigFileName          string
		LanguageServiceDisabled bool
	}
	var asking errgroup.Group
	asking.Go(func() error { return s.tsRequest(ctx, "syntacticDiagnosticsSync", doc, &syntax) })
	asking.Go(func() error { return s.tsRequest(ctx, "semanticDiagnosticsSync", doc, &semantics) })
	asking.Go(func() error { return s.tsRequest(ctx, "projectInfo", doc, &project) })
	if err := asking.Wait(); err != nil {
		return nil, err
	}
	if project.LanguageServiceDisabled {
		return nil, model.Problemf(model.TooLarge,
			"TypeScript checks nothing in %s, which has over 20 MB of JavaScript; exclude build output there", project.ConfigFileName)
	}
	var items []wireDiagnostic
	for _, found := range append(syntax, semantics...) {
		items = append(items, wireDiagnostic{
			Range: wireRange{found.Start.wire(), found.End.wire()}, Severity: tsSeverities[found.Category],
			Code: found.Code, Message: looseText(found.Text),
		})
	}
	return &Verdict{
		Status: model.Current, Method: "typescript-sync", Diagnostics: s.diagnostics(doc, items),
		Stray: !strings.HasSuffix(project.ConfigFileName, ".json"),
	}, nil
}

func (s *Session) tsRequest(ctx context.Context, command string, doc Document, body any) error {
	var reply struct {
		Type, Message string
		Success       bool
		Body          json.RawMessage
	}
	err := s.call(ctx, protocol.MethodWorkspaceExecuteCommand, object{
		"command":   "typescript.tsserverRequest",
		"arguments": []any{command, object{"file": root.ToURI(doc.Path)}},
	}, &reply)
	if err == nil && (!reply.Success || json.Unmarshal(reply.Body, body) != nil) {
		return model.Problemf(model.ServerFailed, "tsserver gave no answer to %s (%s); ask again",
			command, strings.TrimSpace(reply.Type+" "+firstLines(reply.Message)))
	}
	return err
}
