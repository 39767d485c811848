package tsnames

import (
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/markup"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
)

var (
	// wholeState is all of a component's properties or data as one object. Svelte's $props is a call.
	wholeState     = lazy.MustCompile(`(?:^|[^\w$])(\$(?:props|data))[^\w.(\[]`)
	routeParameter = lazy.MustCompile("[/'\"`]:$")
)

// checkOptions weighs the keys that Vue joins to names elsewhere.
func (h *hazardSearch) checkOptions(d names.Declaration) {
	if d.Kind != names.Member {
		return
	}
	o := optionOf(d.Node)
	switch o.name {
	case "watch", "provide", "inject", "emits":
		h.found.Add(names.Convention, d.Use, "Vue joins this key of %s to others by its name", o.name)
	case "directives":
		h.checkDirectives(d)
	case "data", "setup":
		if strings.IndexAny(h.New, "$_") == 0 {
			h.found.Add(names.Lost, d.Use, "Vue hides a key of %s that starts with $ or _", o.name)
		}
	}
	for _, use := range h.OldUses {
		mayInherit := d.Role == names.Key && names.Spells(use.File.Text.String(), project.ModuleName(d.File.Path))
		if use.Role == names.Key && use.File != d.File && !h.Edits(use) && mayInherit && optionOf(use.Node).inherits() {
			h.found.Add(names.Lookalike, use, "this may override the member of a mixin, by its name")
		}
	}
	h.checkWholeState(d, o)
}

// checkWholeState finds $props and $data where they may hold the member.
func (h *hazardSearch) checkWholeState(d names.Declaration, o option) {
	for _, file := range h.Sources() {
		isOwn := file == d.File && (isVue(file.Path) || o.declaresMembers())
		isTyped := isVue(file.Path) && d.OwnerName != nil && names.Spells(file.Text.String(), d.OwnerName.Text())
		if !d.IsData() || !isOwn && !isTyped {
			continue
		}
		for _, at := range wholeState.FindAllStringSubmatchIndex(file.Text.String(), -1) {
			use := file.UseAt(model.Offset(at[2]), model.Offset(at[3]))
			mayHaveIt := use.Text() == "$"+o.name || use.Text() == "$props" && o.name == ""
			if use.Role.IsCode() && mayHaveIt {
				h.found.Add(names.Reflection, use, "this object may have the member under its name")
			}
		}
	}
}

// checkDirectives renames v-focus with the key focus, in the component that registers it.
func (h *hazardSearch) checkDirectives(d names.Declaration) {
	old, renamed := "v-"+markup.Hyphenated(h.Old), "v-"+markup.Hyphenated(h.New)
	isUsable := markup.IsCustomDirective(renamed) && h.New != ""
	for _, file := range h.Sources() {
		for _, tag := range file.Tree.Find(tagNode) {
			spelt, use := markup.Hyphenated(tag.Text()), file.UseOf(tag)
			switch isOwn := file == d.File; {
			case !isOwn && isVue(d.File.Path):
			case spelt == renamed:
				h.found.Add(names.Lookalike, use, "this directive would mean the renamed %s", h.Old)
			case spelt == old && !isUsable:
				h.found.Add(names.Lost, use, "this would no longer mean the directive %s", h.Old)
			case spelt == old:
				h.found = append(h.found, names.Hazard{
					Kind: names.Lookalike, Use: use, Why: "this may be the same directive",
					Replacement: renamed, Certain: isOwn,
				})
			}
		}
	}
}

// isRouteParameter holds for the id of /users/:id, where a router may make it a property of the subject's component.
func isRouteParameter(s *names.Survey, use names.Use) bool {
	before, _ := use.Around()
	isProperty := isVue(s.First().File.Path) || optionOf(s.First().Node).name == "props"
	return s.Kind == names.Member && isProperty && use.Role == names.InString && routeParameter.MatchString(before) &&
		names.Spells(use.File.Text.String(), "props")
}
