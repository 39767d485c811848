package lsp

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/safe"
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
	file := object{"file": root.ToURI(doc.Path)}
	var asking safe.Tasks
	asking.Go(func() error { return s.tsRequest(ctx, "syntacticDiagnosticsSync", file, &syntax) })
	asking.Go(func() error { return s.tsRequest(ctx, "semanticDiagnosticsSync", file, &semantics) })
	asking.Go(func() error { return s.tsRequest(ctx, "projectInfo", file, &project) })
	if err := asking.Wait(); err != nil {
		return nil, err
	}
	if project.LanguageServiceDisabled {
		return nil, model.Problemf(model.TooLarge,
			"TypeScript checks nothing in %s, which has over 20 MB of JavaScript; exclude build output there",
			project.ConfigFileName)
	}
	var items []wireDiagnostic
	for _, found := range append(syntax, semantics...) {
		items = append(items, wireDiagnostic{
			Range: wireRange{found.Start.wire(), found.End.wire()}, Severity: tsSeverities[found.Category],
			Code: found.Code, Message: looseText(found.Text),
		})
	}
	verdict := &Verdict{Status: model.Current, Method: "typescript-sync", Diagnostics: s.diagnostics(doc, items)}
	config := project.ConfigFileName
	verdict.Stray = !strings.HasSuffix(config, ".json")
	if verdict.Stray {
		return verdict, nil
	}
	// A change to the settings brings a new instance, so they are asked about once.
	trouble, asked := s.heard.settingsTrouble(config)
	if !asked {
		var problems []tsDiagnostic
		settings := object{"file": config, "projectFileName": config}
		if err := s.tsRequest(ctx, "semanticDiagnosticsSync", settings, &problems); err != nil {
			return nil, err
		}
		if len(problems) > 0 {
			trouble = problems[0].Text
		}
		s.heard.update(func() { s.heard.settings[config] = trouble })
	}
	verdict.Trouble = s.describeTrouble(config, trouble)
	return verdict, nil
}

// askTSGo pulls from TypeScript's native server, which pushes what is wrong with the settings.
func (s *Session) askTSGo(ctx context.Context, doc Document) (*Verdict, error) {
	verdict, err := s.pull(ctx, doc)
	if err != nil {
		return nil, err
	}
	var project struct{ ConfigFilePath string }
	if err := s.call(ctx, "custom/projectInfo", object{"textDocument": documentID(doc.Path)}, &project); err != nil {
		return nil, err
	}
	if err := s.awaitSettings(ctx, project.ConfigFilePath); err != nil {
		return nil, err
	}
	trouble, _ := s.heard.settingsTrouble(project.ConfigFilePath)
	verdict.Stray = project.ConfigFilePath == ""
	verdict.Trouble = s.describeTrouble(project.ConfigFilePath, trouble)
	return verdict, nil
}

// awaitSettings waits for the native server's first word on a project's settings. It
// may follow the first verdict, and comes after the project's watchers are registered.
func (s *Session) awaitSettings(ctx context.Context, config string) error {
	deadline := time.Now().Add(longSettle)
	return s.await(ctx, func() (bool, time.Duration) {
		if _, heard := s.heard.settings[config]; heard || config == "" {
			return true, 0
		}
		left := time.Until(deadline)
		if left <= 0 {
			s.heard.settings[config] = "" // so as to wait only once
		}
		return left <= 0, left
	})
}

func (h *heard) settingsTrouble(config string) (trouble string, known bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	trouble, known = h.settings[config]
	return trouble, known
}

func (s *Session) describeTrouble(config, trouble string) string {
	if trouble == "" {
		return ""
	}
	name := root.Root(s.launch.Dir).Rel(config)
	return name + " has an error, so this verdict may be wrong: " + firstLines(trouble)
}

func (s *Session) tsRequest(ctx context.Context, command string, arguments object, body any) error {
	var reply struct {
		Type, Message string
		Success       bool
		Body          json.RawMessage
	}
	err := s.call(ctx, protocol.MethodWorkspaceExecuteCommand, object{
		"command":   "typescript.tsserverRequest",
		"arguments": []any{command, arguments},
	}, &reply)
	if err == nil && (!reply.Success || json.Unmarshal(reply.Body, body) != nil) {
		return model.Problemf(model.ServerFailed, "tsserver gave no answer to %s (%s); ask again",
			command, strings.TrimSpace(reply.Type+" "+firstLines(reply.Message)))
	}
	return err
}
