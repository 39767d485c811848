package namepath

import "testing"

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
