package syntax

import (
	"slices"
	"testing"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
)

func TestGrammarsAgreeWithTheirLanguages(t *testing.T) {
	for _, language := range catalog.Languages() {
		for extension := range language.Extensions {
			if parsed := LanguageOf("a"+extension) != ""; parsed != (language.Grammars != nil) {
				t.Errorf("%s of %s: parsed is %v", extension, language.Name, parsed)
			}
		}
	}
	for _, grammar := range catalog.Grammars() {
		// Facts are stored under the grammar's name alone.
		first, _ := catalog.GrammarNamed(grammar.Name)
		if !slices.Equal(first.Queries, grammar.Queries) || first.Family != grammar.Family {
			t.Errorf("two grammars are named %s, and differ", grammar.Name)
		}
		if _, found := catalog.Named(grammar.Family); !found {
			t.Errorf("%s: no language is named %s", grammar.Name, grammar.Family)
		}
		for _, extension := range grammar.Extensions {
			if got := LanguageOf("a" + extension); got != grammar.Name {
				t.Errorf("both %s and %s take %s", got, grammar.Name, extension)
			}
		}
	}
}

func TestEveryGrammarGivesTrees(t *testing.T) {
	p := NewPool(1)
	defer p.Close()
	for _, s := range samples {
		tree, err := p.Tree(t.Context(), s.path, s.source)
		if err != nil {
			t.Fatalf("%s: %v", s.path, err)
		}
		first := factsOf(s.path, s.source).Defs[0]
		if got := tree.At(model.Offset(first.NameAt)).Text(); got != first.Name {
			t.Errorf("%s: the tree has %q in place of %q", s.path, got, first.Name)
		}
	}
	for _, path := range []string{"a.txt", "go.mod"} {
		if _, err := p.Tree(t.Context(), path, ""); !model.Is(err, model.Unsupported) {
			t.Errorf("%s: %v", path, err)
		}
	}
}
