package tsnames

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/markup"
	"codeintel/internal/names"
	"codeintel/internal/project"
)

var (
	// frameworkNames match what a framework finds in a component by its name, by the file's extension.
	frameworkNames = map[string]*lazy.Regexp{
		".vue": lazy.MustCompile(`^(model(Value|Modifiers)|default|name|props|emits|data|setup|computed|methods|watch` +
			`|components|directives|mixins|provide|inject|(before|on)[A-Z]\w*|created|(un)?mounted|updated)$`),
		".svelte": lazy.MustCompile(`^(children|\$\$\w+)$`),
		".astro":  lazy.MustCompile(`^(Props|getStaticPaths|prerender|partial)$`),
	}
	// implicitProperties are given without being named, wherever their type is declared.
	implicitProperties = []string{"modelValue", "children"}
	routeProperties    = []string{"data", "form", "params"}
	makesRef           = lazy.MustCompile(`^(ref|shallowRef)\b`)
	listsCached        = lazy.MustCompile(`\s:?(in|ex)clude\s*=\s*"[^"]*$`)
	opensRef           = lazy.MustCompile(`(^|\s)ref\s*=\s*["']?$`)
)

// checkComponents finds what a framework joins to a name in ways that its types do not show.
func (h *hazardSearch) checkComponents(d names.Declaration) {
	if !isComponent(d.File.Path) {
		return
	}
	extension := strings.ToLower(filepath.Ext(d.File.Path))
	o := optionOf(d.Node)
	isOwnMember := o.declaresMembers() && o.name != "props"
	for _, name := range []string{h.Old, h.New} {
		isOption := d.Role == names.Key && !isOwnMember || d.Role == names.Declared && name != "name" && name != "data"
		isFound := frameworkNames[extension].MatchString(name) && (extension != ".vue" || isOption)
		isGiven := d.Kind != names.Local && (slices.Contains(implicitProperties, name) ||
			strings.HasPrefix(filepath.Base(d.File.Path), "+") && slices.Contains(routeProperties, name))
		if isFound || isGiven {
			h.found.Add(names.Convention, d.Use, "the framework gives the name %s a meaning of its own", name)
		}
	}
	if d.Kind != names.Member && d.Node.Within(functionTypes...) == nil {
		h.checkElementRefs(d)
	}
	if extension == ".svelte" && d.Kind == names.Global {
		h.checkExportedProperty(d)
	}
}

// checkTags: a tag that names nothing is no error, since it may be registered elsewhere.
func (h *hazardSearch) checkTags(d names.Declaration) {
	if d.Kind == names.Member || d.Node.Within(functionTypes...) != nil {
		return
	}
	staysRegistered := slices.ContainsFunc(h.OldUses, func(use names.Use) bool {
		return use.File == d.File && use.Role == names.Key && optionOf(use.Node).name == "components"
	})
	for _, use := range h.OldUses {
		if use.File == d.File && use.Node.Is(tagNode) && !h.Edits(use) && !staysRegistered {
			h.found.Add(names.Lost, use, "this tag may mean %s", h.Old)
		}
	}
	for _, use := range h.NewUses {
		if h.EditsFile(use.File.Path) && use.Node.Is(tagNode) && !h.Edits(use) {
			h.found.Add(names.Lookalike, use, "this tag would mean the renamed %s", h.Old)
		}
	}
}

// checkRenamedTags: Vue takes <button> or v-show for its own, where its types take it for a variable of that name.
func (h *hazardSearch) checkRenamedTags() {
	for _, use := range h.OldUses {
		before, _ := use.Around()
		isDirective := !strings.HasSuffix(before, "<") && !strings.HasSuffix(before, "</")
		switch {
		case h.New == "" || !isVue(use.File.Path) || !use.Node.Is(tagNode) || !h.Edits(use):
		case isDirective && !markup.IsCustomDirective(markup.Hyphenated(h.New)):
			h.found.Add(names.Lost, use, "a directive needs a name such as vFocus, and none of Vue's own")
		case !isDirective && markup.IsBuiltInTag(h.New):
			h.found.Add(names.Lost, use, "this tag would mean the built-in <%s>", h.New)
		}
	}
}

func isElementRef(use names.Use) bool {
	before, _ := use.Around()
	return use.Role == names.Quoted && opensRef.MatchString(before)
}

// checkElementRefs follows ref="name", by which Vue fills the variable of that name.
func (h *hazardSearch) checkElementRefs(d names.Declaration) {
	value := d.Node.Up().Child("value").Text()
	if !isVue(d.File.Path) || strings.HasPrefix(value, "useTemplateRef") {
		return
	}
	for _, use := range h.NewUses {
		if use.File == d.File && isElementRef(use) {
			h.found.Add(names.Lookalike, use, "Vue would put this element into the renamed %s", h.Old)
		}
	}
	for _, use := range d.File.Uses(h.Old) {
		if isElementRef(use) && !h.Edits(use) {
			isOnlyUser := !strings.Contains(d.File.Text.String(), "$refs") && makesRef.MatchString(value)
			h.found = append(h.found, names.Hazard{
				Kind: names.NamedInString, Use: use, Why: "Vue fills the variable of this name",
				Replacement: h.New, Certain: isOnlyUser && h.New != "",
			})
		}
	}
}

// checkExportedProperty looks at those who pass what "export let" declares.
func (h *hazardSearch) checkExportedProperty(d names.Declaration) {
	if d.Node.Up().Up().Child("kind").Text() != "let" {
		return
	}
	content := d.File.Text.String()
	if strings.Contains(content, "$$props") || strings.Contains(content, "$$Props") {
		h.found.Add(names.Reflection, d.Use, "the component also has its properties as one object, with the old name")
	}
	for _, file := range h.Files {
		if file == d.File || !h.InLanguage(file) || !names.Spells(file.Text.String(), project.ModuleName(d.File.Path)) {
			continue
		}
		for _, use := range file.Uses(h.Old) {
			isPassed := use.Role == names.Key && !use.Node.Is(shorthandNode) || h.tagOf(use) == project.ModuleName(d.File.Path)
			if isPassed && !h.Edits(use) {
				h.found.Add(names.Lookalike, use, "this may be passed to the component as its %s", h.Old)
			}
		}
	}
}

var lastTag = lazy.MustCompile(`(?s)^.*<(?:\w+\.)?([A-Za-z]\w*)`)

// tagOf is the name of the element that has an attribute, or "".
func (h *hazardSearch) tagOf(use names.Use) string {
	if !use.Node.Is(attributeNode, shorthandNode) {
		return ""
	}
	if match := lastTag.FindStringSubmatch(use.File.Text.Slice(0, use.Start)); match != nil {
		return match[1]
	}
	return ""
}

// checkMovedComponent finds what a component's markup has from the file's name and place.
func (h *moveSearch) checkMovedComponent() {
	if !isComponent(h.From) {
		return
	}
	own := markup.Joined(project.ModuleName(h.From), true)
	isRenamed := own != markup.Joined(project.ModuleName(h.To), true)
	uses := h.Moved.Uses(own)
	isImported := slices.ContainsFunc(uses, func(use names.Use) bool { return use.Role.IsCode() && !use.InMarkup })
	for _, use := range uses {
		if isRenamed && !isImported && use.Node.Is(tagNode) {
			h.found.Add(names.Convention, use, "the component finds itself by the name of its file")
		}
	}
	for _, file := range h.Files {
		for _, use := range file.Uses(own) {
			before, _ := use.Around()
			isListed := use.Literal != nil && !use.ImportPath && listsCached.MatchString(before)
			if isRenamed && isVue(h.From) && isListed {
				h.found.Add(names.NamedInString, use, "<KeepAlive> knows the component by the name of its file")
			}
		}
	}
	for _, literal := range h.Moved.Tree.All(string(markup.Value)) {
		path := contentOf(literal)
		isBeside := filepath.Ext(path) != "" && h.View.Exists(filepath.Join(filepath.Dir(h.From), path))
		if len(h.Folders) == 0 && h.ChangesFolder() && isBeside && !isRelative(path) {
			h.found.Add(names.NamedInString, h.Moved.UseOf(literal), "this path may no longer lead to its file")
		}
	}
}
