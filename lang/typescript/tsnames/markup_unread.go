package tsnames

import (
	"path/filepath"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/markup"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

var outsideTemplate = lazy.MustCompile(`<template\s(?:[^>]*\s)?src=["']([^"']+)`)

// checkUnreadMarkup finds the name where a component uses it and the server does not look.
func (h *hazardSearch) checkUnreadMarkup() {
	seen := map[*names.File]bool{}
	for _, use := range h.OldUses {
		if !isComponent(use.File.Path) {
			continue
		}
		switch before, _ := use.Around(); {
		case use.Role.IsCode() && !seen[use.File]:
			seen[use.File] = true
			h.checkOutsideTemplate(use)
		case h.Edits(use):
		case use.Node.Is(string(markup.Unread)):
			h.found.Add(names.Unscanned, use, "the server does not read this part of the component")
		case strings.HasSuffix(before, `is="vue:`):
			h.found.Add(names.NamedInString, use, "Vue finds the component by this name")
		}
	}
}

// isTemplate reports whether a string is the markup of a component that a script defines.
func isTemplate(literal *syntax.Node) bool {
	return literal != nil && literal.Field == "value" && literal.Up().Child("key").Text() == "template"
}

// checkTemplateStrings finds user-name in such strings. As userName it is judged with all other text.
func (h *hazardSearch) checkTemplateStrings() {
	hyphenated := markup.Hyphenated(h.Old)
	if h.Kind == names.Local || !strings.Contains(hyphenated, "-") {
		return
	}
	for _, file := range h.Sources() {
		for _, use := range file.Uses(hyphenated) {
			if isTemplate(use.Literal) {
				h.found.Add(names.Unscanned, use, "the server does not read a template in a string")
			}
		}
	}
}

var (
	fencedCode  = lazy.MustCompile("(?ms)^\\s*(```.*?^\\s*```|~~~.*?^\\s*~~~)")
	opensScript = lazy.MustCompile(`(?m)^<script[^>]*>\s*(?s:.*?)^\s*import\s`)
)

// isLivePage reports whether a document is a component too, as VitePress and mdsvex have them.
func isLivePage(file *names.File) bool {
	extension, content := filepath.Ext(file.Path), file.Text.String()
	return (extension == ".md" || extension == ".svx") && strings.Contains(content, "<script") &&
		opensScript.MatchString(fencedCode.ReplaceAllString(content, ""))
}

// checkOutsideTemplate looks into the file that a component names with <template src>.
func (h *hazardSearch) checkOutsideTemplate(use names.Use) {
	match := outsideTemplate.FindStringSubmatch(use.File.Text.String())
	if match == nil {
		return
	}
	template, err := h.View.Text(filepath.Join(filepath.Dir(use.File.Path), match[1]))
	if err != nil || names.Spells(template.String(), h.Old) || names.Spells(template.String(), markup.Hyphenated(h.Old)) {
		h.found.Add(names.Unscanned, use, "the template %s may use this, and the server does not read it", match[1])
	}
}
