package core_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"codeintel/core"
	"codeintel/internal/testbed"
)

var updateReference = flag.Bool("update", false, "rewrite docs/tools.md from the declarations")

func TestToolsReferenceIsCurrent(t *testing.T) {
	const page, marker = "../docs/tools.md", "<!-- make reference writes all that follows -->\n"
	content, err := os.ReadFile(page)
	testbed.Must(t, err)
	head, _, _ := strings.Cut(string(content), marker)
	want := head + marker + toolsReference()
	if *updateReference {
		testbed.Must(t, os.WriteFile(page, []byte(want), 0o644))
	} else if want != string(content) {
		t.Error("docs/tools.md is out of date; run: make reference")
	}
}

func toolsReference() string {
	var page strings.Builder
	page.WriteString("\n| Tool | Grant | Job |\n|---|---|---|\n")
	for _, tool := range core.Tools() {
		fmt.Fprintf(&page, "| [`%s`](#%[1]s) | `%s` | %s |\n", tool.Name, tool.Grant, tool.Summary)
	}
	for _, tool := range core.Tools() {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\n| Argument | Takes | Meaning |\n|---|---|---|\n", tool.Name, tool.Description)
		writeArguments(&page, "", tool.InputSchema)
	}
	return page.String()
}

func writeArguments(page *strings.Builder, prefix string, object *jsonschema.Schema) {
	for _, name := range object.PropertyOrder {
		argument, shown := object.Properties[name], "`"+prefix+name+"`"
		if slices.Contains(object.Required, name) {
			shown = "**" + shown + "**"
		}
		fmt.Fprintf(page, "| %s | %s | %s |\n", shown, takes(argument), strings.ReplaceAll(argument.Description, "|", `\|`))
		if argument.Items != nil {
			writeArguments(page, prefix+name+"[].", argument.Items)
		}
	}
}

func takes(argument *jsonschema.Schema) string {
	kind := argument.Type
	if argument.Items != nil {
		kind = "list of " + argument.Items.Type + "s"
	}
	parts := []string{kind}
	if len(argument.Enum) > 0 {
		parts = nil
		for _, value := range argument.Enum {
			parts = append(parts, fmt.Sprintf("`%v`", value))
		}
	}
	if argument.Minimum != nil {
		parts[0] += fmt.Sprintf(" from %.0f", *argument.Minimum)
	}
	if argument.Maximum != nil {
		parts[0] += fmt.Sprintf(" to %.0f", *argument.Maximum)
	}
	if size := cmp.Or(argument.MaxLength, argument.MaxItems); size != nil {
		parts = append(parts, fmt.Sprintf("at most %d long", *size))
	}
	if argument.Default != nil {
		return fmt.Sprintf("%s; default `%s`", strings.Join(parts, ", "), strings.Trim(string(argument.Default), `"`))
	}
	return strings.Join(parts, ", ")
}
