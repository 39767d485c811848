package lsp

import (
	"context"
	"encoding/json"

	"codeintel/internal/model"
)

// Fixes lists the code actions for one of this server's findings. A server may keep the fix in the
// finding's data, which a verdict drops, so one that can be asked for its findings gets back its own.
func (s *Session) Fixes(ctx context.Context, doc Document, finding model.Diagnostic) ([]Action, error) {
	start, _ := doc.Text.Offset(finding.Start()) // it came from this text
	end, _ := doc.Text.Offset(finding.End())
	own, err := s.withData(ctx, doc, finding)
	if err != nil {
		return nil, err
	}
	if own == nil || !s.supports(CodeActions) {
		return s.Actions(ctx, doc, start, end, []model.Diagnostic{finding}, "")
	}
	params := object{
		"textDocument": documentID(doc.Path),
		"range":        wireRange{toWire(doc.Text, start, s.dialect), toWire(doc.Text, end, s.dialect)},
		"context":      object{"diagnostics": []json.RawMessage{own}, "triggerKind": 1},
	}
	var reply []json.RawMessage
	if err := s.call(ctx, CodeActions.method, params, &reply); err != nil {
		return nil, err
	}
	actions := make([]Action, len(reply))
	for i, raw := range reply {
		if actions[i], err = s.decodeAction(raw, s.option(CodeActions.provider, "resolveProvider")); err != nil {
			return nil, err
		}
	}
	return actions, nil
}

// withData is a finding as the server sends it, or nil unless it has data.
func (s *Session) withData(ctx context.Context, doc Document, finding model.Diagnostic) (json.RawMessage, error) {
	if method := s.launch.Quirks.Verdict; method != verdictPull && (method != "" || !s.supports(pullDiagnostics)) {
		return nil, nil
	}
	var report struct{ Items []json.RawMessage }
	if err := s.call(ctx, pullDiagnostics.method, object{"textDocument": documentID(doc.Path)}, &report); err != nil {
		return nil, err
	}
	for _, raw := range report.Items {
		var item struct {
			wireDiagnostic
			Data any `json:"data"`
		}
		if json.Unmarshal(raw, &item) != nil || item.Data == nil {
			continue
		}
		sent := s.diagnostics(doc, []wireDiagnostic{item.wireDiagnostic})[0]
		if sent.Compare(finding.Location) == 0 && sent.Code == finding.Code {
			return raw, nil
		}
	}
	return nil, nil
}
