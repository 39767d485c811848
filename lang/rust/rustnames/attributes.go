package rustnames

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

var (
	// These make nothing of an item's name. Those of serde and of thiserror are weighed with their derives.
	passiveAttributes = strings.Fields(`allow warn deny forbid expect doc cfg derive inline cold must_use track_caller
		deprecated repr non_exhaustive default test bench should_panic ignore macro_export macro_use path skip main
		async_trait automatically_derived target_feature export_name link_name link_section used global_allocator
		panic_handler serde error from source`)
	passiveDerives = strings.Fields(`Clone Copy Debug Default PartialEq Eq PartialOrd Ord Hash Error Arbitrary
		Pod Zeroable Deref DerefMut From Into`)

	conditional = lazy.MustCompile(`^cfg_attr\s*\((?:[^(),]|\((?:[^()]|\([^()]*\))*\))*,\s*((?s).*)\)$`)
	firstPath   = lazy.MustCompile(`^(?:unsafe\s*\(\s*)?(?:\w+::)*(\w+)`)
	derived     = lazy.MustCompile(`(\w+)\s*[,)]`)
	ownWireName = lazy.MustCompile(`^serde\b(?s).*\b(rename\s*=|skip\s*[,)]|flatten\b)`)
	nameless    = lazy.MustCompile(`^serde\b(?s).*\b(transparent|untagged)\b`)
)

// attributesOf lists what stands within the brackets of an item's attributes, whatever their conditions.
func attributesOf(item *syntax.Node) (attributes []string) {
	siblings := item.Up().All()
	for _, n := range slices.Backward(siblings[:max(slices.Index(siblings, item), 0)]) {
		if !n.Is("attribute_item") && !names.IsComment(n) {
			break
		}
		for _, attribute := range n.All("attribute") {
			attributes = append(attributes, conditional.ReplaceAllString(attribute.Text(), "$1"))
		}
	}
	return attributes
}

func attributeName(attribute string) string {
	if found := firstPath.FindStringSubmatch(attribute); found != nil {
		return found[1]
	}
	return attribute
}

func hasAttribute(item *syntax.Node, wanted ...string) bool {
	return slices.ContainsFunc(attributesOf(item), func(attribute string) bool {
		return slices.Contains(wanted, attributeName(attribute))
	})
}

func isTest(d names.Declaration) bool { return hasAttribute(d.Definition, "test", "bench") }

func derivesOf(item *syntax.Node) (traits []string) {
	for _, attribute := range attributesOf(item) {
		if attributeName(attribute) != "derive" {
			continue
		}
		list, _, _ := strings.Cut(attribute, ")")
		for _, found := range derived.FindAllStringSubmatch(list+")", -1) {
			traits = append(traits, found[1])
		}
	}
	return traits
}

// checkAttributes flags the macros, and the linker, that are handed a declaration's name.
func checkAttributes(found *names.Hazards, s *names.Survey, d names.Declaration) {
	item := d.Node.Up()
	if d.Kind == names.Local {
		if d.Node.Within("parameters") == nil {
			return
		}
		item = d.Scope // a macro on a function sees its parameters
	}
	isForeign := d.Kind == names.Global && item.Within("foreign_mod_item") != nil
	if isForeign && !hasAttribute(item, "link_name") {
		found.Add(names.Convention, d.Use, "the linker finds it by its name; keep that with #[link_name = %q]", s.Old)
	}
	for _, attribute := range slices.Concat(attributesOf(item), attributesOf(d.Owner)) {
		switch name := attributeName(attribute); {
		case name == "no_mangle" && d.Kind != names.Local:
			found.Add(names.Convention, d.Use, "other programs find it by its name; keep that with #[export_name]")
		case name != "no_mangle" && !slices.Contains(passiveAttributes, name):
			found.Add(names.Convention, d.Use, "#[%s] may make something of its name", name)
		}
	}
	checkDerives(found, s, d)
}

func checkDerives(found *names.Hazards, s *names.Survey, d names.Declaration) {
	for _, trait := range derivesOf(typeOf(d)) {
		switch {
		case trait == "Serialize", trait == "Deserialize":
			isTagged := names.Spells(strings.Join(attributesOf(d.Definition), " "), "tag")
			isWritten := !d.IsClass || isTagged && d.Definition.Is("struct_item")
			if isWritten && !keepsWireName(d) {
				found.Add(names.Reflection, d.Use,
					"derive(%s) puts its name into the data; keep that with #[serde(rename = %q)]", trait, s.Old)
			}
		case trait == "Error" && (s.Old == "source" || s.New == "source"), !slices.Contains(passiveDerives, trait):
			found.Add(names.Convention, d.Use, "derive(%s) may make something of its name", trait)
		}
	}
}

// keepsWireName reports whether serde is told what to call a declaration, or to write no name for it.
func keepsWireName(d names.Declaration) bool {
	isFieldOfVariant := d.Owner.Is("enum_item") && !d.Node.Up().Is("enum_variant")
	return slices.ContainsFunc(attributesOf(d.Node.Up()), ownWireName.MatchString) ||
		!isFieldOfVariant && slices.ContainsFunc(attributesOf(d.Owner), nameless.MatchString)
}
