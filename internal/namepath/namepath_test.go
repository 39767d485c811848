package namepath

import (
	"slices"
	"strings"
	"testing"
)

func TestSpellingsOfOneDeclaration(t *testing.T) {
	declared := Split("shop/Cart/total")
	for spelt, want := range map[string]bool{
		"total": true, "Cart/total": true, "Cart.total": true, "shop::Cart::total": true, "(*Cart).total": true,
		"/shop/Cart/total": true, "/total": false, "art/total": false, "shop/total": false, "a/shop/Cart/total": false,
		"Cart": false, "/": false, "": false,
	} {
		if got := Parse(spelt).Matches(declared); got != want {
			t.Errorf("%q matches: %v", spelt, got)
		}
	}
}

func TestNamesWithTheirModuleOrFile(t *testing.T) {
	method := Declaration{File: "src/my-shop/cart.py", Parts: []string{"Cart", "total"}}
	inFolder := Declaration{File: "store/cart.go", Parts: []string{"Sum"}, Package: func() string { return "main" }}
	for d, fits := range map[*Declaration]map[string]Fit{
		&method: {
			"my_shop.cart.Cart.total": InModule, "cart:Cart.total": InModule, "my_shop::Cart::total": Nearby,
			"other.cart.Cart.total": NoFit, "cart.total": NoFit, "/cart/Cart/total": NoFit,
			"cart.py:total": Nested, "./src/my-shop/cart.py:Cart/total": Whole, "art.py:total": NoFit,
			"my-shop/cart.py::Cart::total[a.b-(1)]": Whole, "Cart#total": Nested, "Cart<List<T>>/total(int)": Nested,
			"total()": Nested,
		},
		&inFolder: {"store.Sum": InModule, "main.Sum": InModule, "cart.Sum": Nearby, "shop.Sum": NoFit},
	} {
		for spelt, want := range fits {
			if got := Parse(spelt).Fit(*d); got != want {
				t.Errorf("%q fits %v, want %v", spelt, got, want)
			}
		}
	}
	for _, spelt := range []string{"test_a (tests.test_m.Case)", "test_a (tests.test_m.Case.test_a)"} {
		if got := Parse(spelt).Parts; !slices.Equal(got, Split("tests.test_m.Case.test_a")) {
			t.Errorf("%q is %v", spelt, got)
		}
	}
	if p := Parse("a/b.py:12:3"); p.File != "a/b.py" || p.Line != 12 || p.Column != 3 {
		t.Errorf("a position is %+v", p)
	}
}

func TestOverloadsAreToldByTheirParameters(t *testing.T) {
	var all []string
	for _, source := range []string{
		"put(int n) {}", "put(int *p);", "put (const char *s,\n  std::map<int, int> m = {})", "put() const {", "put()",
		"put<T>(key: List<T>)",
	} {
		all = append(all, SignatureAt(source))
	}
	for spelt, want := range map[string]string{
		"put(int)": "(int n)", "Box::put(int*)": "(int *p)", "put(int n)": "(int n)", "put()": "()",
		"put() const": "() const", "put(List<T>)": "(key: List<T>)", "put(long)": "",
		"put(const char*, std::map<int,int>)": "(const char *s, std::map<int, int> m = {})",
	} {
		got := Overloads(Parse(spelt), all, func(s string) []string { return []string{s} })
		if strings.Join(got, " | ") != want {
			t.Errorf("%s picks %q", spelt, got)
		}
	}
}
