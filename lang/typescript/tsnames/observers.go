package tsnames

import (
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

var (
	// passer gives its argument back, or a copy of it.
	passer = lazy.MustCompile(
		`^(Object\.(freeze|seal|assign|create|getPrototypeOf)|Promise\.(resolve|all)|Array\.from|structuredClone)$`)
	// keyReader lists an object's keys, or takes one as a value.
	keyReader = lazy.MustCompile(`^(Object\.(keys|entries|getOwn\w+|hasOwn)|Reflect\.\w+)$`)
	// indifferent functions keep, compare or call a value, and read no name of it.
	indifferent = lazy.MustCompile(`^(expect|assert|Boolean|Array\.isArray|Object\.(is|values|isFrozen)|resolve|` +
		`reject|use(State|Ref|Memo|Callback|Effect)|set[A-Z]\w*|(vi|jest|assert)\.\w+)$|^expect\(|` +
		`\.(push|unshift|add|set|has|delete|includes|indexOf|concat|bind|call|apply)$`)
)

// Leave implements names.Flow.
func (Rules) Leave(s *names.Survey, call names.Step, library *names.File) []names.Step {
	v, function := call.Value, call.Call.Child("function").Text()
	isMethod := s.Kind == names.Member && !s.First().IsData() && v.Form == names.Instance && !s.First().Static
	mayCall := isMethod && (!s.IsAccessed() || library != nil && declaresMethod(library, s.Old))
	key := names.Nth(names.Parts(call.Call.Child("arguments")), 1)
	switch {
	case call.Action == names.Inherits, indifferent.MatchString(function), isPrivate(s):
		return nil
	case optionOf(s.First().Node).isHandedTo(call.Call):
		return nil
	case function == "Object.assign" && s.Kind == names.Member && s.ShowsMembers(v) && joinsTypes(s, call):
		return v.Seen(call.Call, "this copies members by their names, between objects whose types need not agree")
	case passer.MatchString(function):
		return v.To(names.Reaches, call.Call)
	case keyReader.MatchString(function) && (key.Is("string") || !s.ShowsMembers(v)):
		return nil
	case keyReader.MatchString(function):
		return v.Seen(call.Call, "this reads the names of its members")
	case function == "JSON.stringify" && s.ShowsData(v):
		return v.Seen(call.Call, "this turns the names of the fields into data")
	case function == "JSON.stringify", !s.ShowsData(v) && !mayCall:
		return nil
	}
	return v.Seen(call.Call, "this hands it to "+call.Node.Text()+", which is not the project's own and may read names")
}

// joinsTypes reports whether Object.assign may copy between the holder and a type that keeps the old name.
func joinsTypes(s *names.Survey, call names.Step) bool {
	return slices.ContainsFunc(s.OldUses, func(use names.Use) bool {
		return (use.Role == names.Declared || use.Role == names.Key) && !s.Edits(use)
	}) && (call.Position == 0 || !names.Nth(names.Parts(call.Call.Child("arguments")), 0).Is("object"))
}

func declaresMethod(library *names.File, name string) bool {
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\??[(:<]`).MatchString(library.Text.String())
}

// isPrivate reports whether the subject is a member that no code outside its class can see, even by reflection.
func isPrivate(s *names.Survey) bool { return traits.HasSigil(s.Old) }

// observeKeys weighs value[key], `key in value` and `for (key in value)`.
func observeKeys(s *names.Survey, v names.Value) []names.Step {
	code := v.Node.Up()
	key := code.Child("index")
	if code.Is("binary_expression") {
		key = code.Child("left")
	}
	isLookUp := code.Is("subscript_expression") || code.Child("operator").Text() == "in"
	isFixed := key.Is("string", "number") || strings.HasPrefix(key.Text(), "Symbol.")
	for key.Is("binary_expression", "as_expression") {
		key = key.Children[0]
	}
	prefix := ""
	if key.Is("string", "template_string") {
		prefix, _, _ = strings.Cut(contentOf(key), "${")
	}
	if !isLookUp || isFixed || !s.ShowsMembers(v) || !s.MayStart(prefix) || isPrivate(s) {
		return nil
	}
	return v.Seen(code, "this can reach it by a computed name")
}

// mockedKeys finds the subject's name among the keys of what a test puts in its module's place.
func mockedKeys(s *names.Survey, v names.Value, mock *syntax.Node) (steps []names.Step) {
	keys := slices.DeleteFunc(v.File.Uses(s.Old), func(use names.Use) bool {
		return use.Role != names.Key || use.Start < mock.Start || mock.End < use.End
	})
	for _, key := range keys {
		steps = append(steps, names.Step{
			Action: names.Observes, Value: v.At(key.Node), Renames: true,
			Why: "this key stands in for the export while the module is mocked",
		})
	}
	return steps
}
