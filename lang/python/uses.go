package python

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
	"codeintel/lang"
)

var _ lang.UntypedUses = Language{}

// lookupSeparator joins the parts of a Django lookup, as in owner__name__startswith.
const lookupSeparator = "__"

// memberMentions says how the names of a file may concern members. Each offset is the start of a name.
type memberMentions struct {
	// declared holds what is bound in the body of a class, and whether it is a field of a Django model.
	declared map[model.Offset]bool
	// attributes follow a dot. lookups are the parts of a keyword argument, or of a string that is one word.
	attributes, lookups map[model.Offset]bool
}

// MemberAt takes what a class's body binds, and what is declared as an attribute, as by `self.name = value`.
func (Language) MemberAt(ctx context.Context, f lang.SourceFile, at model.Offset) (*lang.Member, error) {
	mentions, err := lang.FromTree(ctx, f, "members", readMemberMentions)
	isField, inClass := mentions.declared[at]
	if !inClass && !mentions.attributes[at] {
		return nil, err
	}
	return &lang.Member{Name: f.Text.Slice(f.Text.WordAt(at)), ByName: isField}, nil
}

// PossibleUses are the attributes of that name, and for a Django field the lookups too.
func (Language) PossibleUses(
	ctx context.Context, f lang.SourceFile, member lang.Member, known func(model.Offset) bool,
) ([]model.Offset, error) {
	if filepath.Base(filepath.Dir(f.Path)) == "migrations" { // they speak of the models as they once were
		return nil, nil
	}
	places := slices.DeleteFunc(memberSpellings(f.Text.String(), member), known)
	if len(places) == 0 {
		return nil, nil
	}
	mentions, err := lang.FromTree(ctx, f, "members", readMemberMentions)
	return slices.DeleteFunc(places, func(at model.Offset) bool {
		start, end := f.Text.WordAt(at)
		isAttribute := mentions.attributes[at] && f.Text.Slice(start, end) == member.Name
		isLookup := member.ByName && mentions.lookups[at]
		return !isAttribute && !isLookup
	}), err
}

// memberSpellings lists where the text alone leaves room for a use, so that most files need no parse.
func memberSpellings(content string, member lang.Member) []model.Offset {
	if !strings.Contains(content, member.Name) {
		return nil
	}
	if member.ByName && !strings.Contains(member.Name, lookupSeparator) {
		content = strings.ReplaceAll(content, lookupSeparator, "  ")
	}
	var places []model.Offset
	for at := range text.Occurrences(content, member.Name) {
		if member.ByName || strings.HasSuffix(strings.TrimRight(content[:at], " \t\r\n\\"), ".") {
			places = append(places, model.Offset(at))
		}
	}
	return places
}

func readMemberMentions(tree *syntax.Node) memberMentions {
	m := memberMentions{map[model.Offset]bool{}, map[model.Offset]bool{}, map[model.Offset]bool{}}
	usesDjango := strings.Contains(tree.Text(), "django")
	for _, node := range tree.Find("identifier", "string_content") {
		switch {
		case node.Is("string_content"):
			m.addString(node)
		case followsDot(node):
			m.attributes[node.Start] = node.Within("import_statement", "import_from_statement") == nil
		case node.Field == "name" && node.Parent.Is("keyword_argument"):
			m.addLookup(node.Text(), node.Start)
		case isInClassBody(node):
			m.declared[node.Start] = usesDjango && declaresModelField(node)
		}
	}
	return m
}

// followsDot goes by the siblings, so that it also holds in code that does not parse.
func followsDot(name *syntax.Node) bool {
	if name.Field == "attribute" {
		return true
	}
	if !name.Parent.Is("dotted_name", "member_type", "ERROR") {
		return false
	}
	i := slices.Index(name.Parent.Children, name)
	return i > 0 && name.Parent.Children[i-1].Is("'.'")
}

func isInClassBody(name *syntax.Node) bool {
	if name.Field == "name" && name.Parent.Is("function_definition", "class_definition") {
		name = name.Parent
	}
	return name.Within("class_definition", "function_definition", "lambda").Is("class_definition")
}

func declaresModelField(name *syntax.Node) bool {
	value := name.Parent.Child("right")
	if calls := value.All("call"); value.Is("parenthesized_expression") && len(calls) > 0 {
		value = calls[0]
	}
	called := value.Child("function").Text()
	return name.Field == "left" && (strings.HasSuffix(called, "Field") || strings.HasSuffix(called, "ForeignKey"))
}

var (
	lookupString    = regexp.MustCompile(`^-?[\pL\pN_]+$`)
	attributeInText = regexp.MustCompile(`\.[\pL_]`)
)

// addString takes in what a string may name when it is used as a lookup, a dotted path or a format.
func (m memberMentions) addString(content *syntax.Node) {
	if isBareString(content.Up().Up()) {
		return
	}
	if lookupString.MatchString(content.Text()) {
		lookup := strings.TrimPrefix(content.Text(), "-")
		m.addLookup(lookup, content.End-model.Offset(len(lookup)))
	}
	for _, match := range attributeInText.FindAllStringIndex(content.Text(), -1) {
		m.attributes[content.Start+model.Offset(match[0]+1)] = true
	}
}

func (m memberMentions) addLookup(lookup string, at model.Offset) {
	for part := range strings.SplitSeq(lookup, lookupSeparator) {
		m.lookups[at] = true
		at += model.Offset(len(part) + len(lookupSeparator))
	}
}
