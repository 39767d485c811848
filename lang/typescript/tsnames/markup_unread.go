package tsnames

import (
	"path/filepath"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/markup"
	"codeintel/internal/names"
)

var outsideTemplate = lazy.MustCompile(`<template\s(?:[^>]*\s)?src=(?:["']([^"']+)|([^\s>]+))`)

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

// checkTemplateStrings finds user-name in such strings. As userName it is judged with all other text.
func (h *hazardSearch) checkTemplateStrings() {
	hyphenated := InTemplates(h.Old)
	if h.Kind == names.Local || hyphenated == "" {
		return
	}
	for _, file := range h.Sources() {
		for _, use := range file.Uses(hyphenated) {
			if IsTemplate(use.Literal) {
				h.found.Add(names.Unscanned, use, "the server does not read a template in a string")
			}
		}
	}
}

func isLivePage(file *names.File) bool { return len(PageCode(file.Path, file.Text.String())) > 0 }

// checkOutsideTemplate looks into the file that a component names with <template src>.
func (h *hazardSearch) checkOutsideTemplate(use names.Use) {
	match := outsideTemplate.FindStringSubmatch(use.File.Text.String())
	if match == nil {
		return
	}
	path := match[1] + match[2]
	template, err := h.View.Text(filepath.Join(filepath.Dir(use.File.Path), path))
	if err != nil || names.Spells(template.String(), h.Old) || names.Spells(template.String(), markup.Hyphenated(h.Old)) {
		h.found.Add(names.Unscanned, use, "the template %s may use this, and the server does not read it", path)
	}
}
