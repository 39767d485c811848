package tsnames

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/markup"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/syntax"
)

var _ names.Markup = Rules{}

const (
	tagNode       = string(markup.Tag)
	attributeNode = string(markup.Attribute)
	shorthandNode = string(markup.Shorthand)
)

func isComponent(path string) bool { return project.LanguageOf(path).Host() != "" }

func isVue(path string) bool { return strings.EqualFold(filepath.Ext(path), ".vue") }

// describeMarkup amends the description of a use in a component.
func describeMarkup(use names.Use) names.Use {
	n := use.Node
	use.InMarkup = n.Is(attributeNode) || n.Within(syntax.MarkupStatement) != nil
	switch {
	case n.Is(string(markup.Unread)):
		use.Role = names.PlainText
	case n.Is(attributeNode):
		use.Role = names.Keyword
	case n.Is(shorthandNode):
		use.Role, use.Shorthand = names.Key, true
	case use.Literal == nil && (len(n.Children) > 0 || n.Up() == nil): // it lies between the tokens of the code
		use.Role = names.Prose
	}
	return use
}

// Respelt implements names.Markup.
func (Rules) Respelt(path, name string) string {
	if hyphenated := markup.Hyphenated(name); isVue(path) && hyphenated != name {
		return hyphenated
	}
	return ""
}

// Reword implements names.Markup.
func (r Rules) Reword(use names.Use, edit model.TextEdit, old, renamed string) model.TextEdit {
	written, name := use.Text(), renamed
	if hyphenated := r.Respelt(use.File.Path, renamed); written != old && strings.Contains(hyphenated, "-") {
		name = hyphenated
	}
	isKey := edit.NewText == renamed+traits.KeySeparator+old
	switch {
	case !use.Node.Is(shorthandNode) && edit.NewText != renamed:
	case !use.Shorthand:
		edit.NewText = name
	case !use.Node.Is(shorthandNode):
		edit.NewText = old + traits.KeySeparator + renamed
	case isKey:
		edit = attributeFor(use, name, old)
	default:
		edit = attributeFor(use, written, renamed)
	}
	return edit
}

// attributeFor writes out a shorthand, with the modifiers that follow its name.
func attributeFor(use names.Use, name, value string) model.TextEdit {
	content := use.File.Text.String()
	before, after := strings.TrimRight(content[:use.Start], " \t\r\n"), content[use.End:]
	if strings.HasSuffix(before, "{") {
		end := use.End + model.Offset(strings.IndexByte(after, '}')+1)
		return model.TextEdit{Start: model.Offset(len(before) - 1), End: end, NewText: name + "={" + value + "}"}
	}
	modifiers := after[:max(strings.IndexAny(after, " \t\r\n/>"), 0)]
	value = "{" + value + "}"
	if isVue(use.File.Path) {
		value = `"` + strings.Trim(value, "{}") + `"`
	}
	end := use.End + model.Offset(len(modifiers))
	return model.TextEdit{Start: use.Start, End: end, NewText: name + modifiers + "=" + value}
}

var (
	// takesClasses opens a value that is an object, or a list of them, and takesAttributes one that is spread.
	takesClasses    = lazy.MustCompile(`\s((v-bind:|:)?(class|style)|class:list|define:vars)\s*=\s*["'{]\s*$`)
	takesAttributes = lazy.MustCompile(`(\sv-(bind|on)\s*=\s*["']|\{\s*\.\.\.)\s*$`)
)

// showsKeys reports whether the markup around an expression reads the subject's name from its value.
func showsKeys(s *names.Survey, v names.Value) bool {
	const longestOpening = 200
	before := v.File.Text.Slice(max(v.Node.Start-longestOpening, 0), v.Node.Start)
	if v.Wrap == names.Collected && takesClasses.MatchString(before) {
		v.Wrap = names.Bare
	}
	isRead := takesClasses.MatchString(before) || takesAttributes.MatchString(before)
	return isRead && s.ShowsMembers(v) && !isRestWithout(v, s.Old)
}

// isRestWithout reports whether a variable has the rest of an object, from which some key was taken.
func isRestWithout(v names.Value, key string) bool {
	takesKey := func(part *syntax.Node) bool {
		return cmp.Or(part.Child("key"), part.Child("left"), part).Text() == key
	}
	return slices.ContainsFunc(v.File.Tree.Find("rest_pattern"), func(rest *syntax.Node) bool {
		return rest.Text() == "..."+v.Node.Text() && slices.ContainsFunc(rest.Up().Children, takesKey)
	})
}

// followMarkup follows a value into a loop of a template, and sees where markup shows an object's keys.
func followMarkup(s *names.Survey, v names.Value) []names.Step {
	n, statement := v.Node, v.Node.Within(syntax.MarkupStatement)
	if statement == nil || v.Returned {
		return nil
	}
	before, after := v.File.Text.Around(statement.Start, statement.End)
	isWhole := n.Start == statement.Start && n.End == statement.End
	var item *syntax.Node
	switch {
	case isWhole && showsKeys(s, v):
		return v.Seen(n, "the names of its members become those of attributes, classes or styles here")
	case isWhole && strings.HasSuffix(strings.TrimSpace(before), "{{") && s.ShowsMembers(v):
		return v.Seen(n, "the template prints this with the names of its members")
	case isWhole && strings.HasPrefix(strings.TrimSpace(after), "as "):
		siblings := statement.Up().Children
		item = names.Nth(siblings, slices.Index(siblings, statement)+1)
	case n.Field == "right" && n.End == statement.End && strings.Contains(before, "v-for"):
		item = n.Up().Child("left")
	}
	first := names.Nth(names.Tokens(item), 0)
	if first.Text() == "(" {
		first = names.Nth(names.Tokens(item), 1)
	}
	if v.Wrap != names.Collected || !first.Is("identifier") {
		return nil
	}
	return v.Wrapped(names.Bare).ToVariable(first.Text(), v.File.Tree)
}
