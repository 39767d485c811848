package main

import (
	"cmp"
	"net/url"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/root"
)

var sarifLevels = map[model.Severity]string{model.Error: "error", model.Warning: "warning", model.Info: "note", model.Hint: "note"}

var (
	linkEscaper  = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
	braceEscaper = strings.NewReplacer("{", "{{", "}", "}}")
)

// sarifMessage keeps a project's words from becoming markup: even in plain text,
// [text](target) is a link and {0} a placeholder.
func sarifMessage(text string) map[string]any {
	if strings.Contains(text, "](") {
		text = linkEscaper.Replace(text)
	}
	return map[string]any{"text": braceEscaper.Replace(text)}
}

// sarif is a SARIF 2.1.0 log of one run. What could not be checked marks the run as unsuccessful.
func sarif(projectRoot string, found []model.Diagnostic, unchecked []string) map[string]any {
	type object = map[string]any
	results, notifications := []object{}, []object{}
	for _, d := range found {
		results = append(results, object{
			"ruleId": cmp.Or(d.Code, d.Source), "level": sarifLevels[d.Severity], "message": sarifMessage(d.Message),
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": (&url.URL{Path: d.Path}).String(), "uriBaseId": "ROOT"},
				"region":           object{"startLine": d.Line, "startColumn": d.Column, "endLine": d.EndLine, "endColumn": d.EndColumn},
			}}},
		})
	}
	for _, reason := range unchecked {
		notifications = append(notifications, object{"level": "error", "message": sarifMessage(reason)})
	}
	return object{"version": "2.1.0", "runs": []object{{
		"tool":               object{"driver": object{"name": "codeintel", "version": version}},
		"columnKind":         "utf16CodeUnits",
		"originalUriBaseIds": object{"ROOT": object{"uri": root.ToURI(projectRoot + "/")}},
		"invocations":        []object{{"executionSuccessful": len(unchecked) == 0, "toolExecutionNotifications": notifications}},
		"results":            results,
	}}}
}
