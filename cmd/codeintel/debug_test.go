package main

import (
	"reflect"
	"testing"

	"codeintel/core/debug"
	"codeintel/httpapi"
)

func TestDebugPlaces(t *testing.T) {
	p := &project{Remote: &httpapi.Remote{}, cwd: "/shop/src"}
	p.Root = "/shop"
	for spelt, want := range map[string]debug.Places{
		"cart.py:12":                    {Path: "/shop/src/cart.py", Lines: []int{12}},
		"my cart.py:12:4":               {Path: "/shop/src/my cart.py", Lines: []int{12}},
		"cart.py:12 if a[1:2] from 3":   {Path: "/shop/src/cart.py", Lines: []int{12}, Condition: "a[1:2]", HitCount: 3},
		"cart.py:12 if s == 'a from b'": {Path: "/shop/src/cart.py", Lines: []int{12}, Condition: "s == 'a from b'"},
		"Cart/total from 2":             {Symbol: "Cart/total", HitCount: 2},
		"Cart::total":                   {Symbol: "Cart::total"},
		"cart.rs:Cart::total":           {Path: "/shop/src/cart.rs", Symbol: "Cart::total"},
	} {
		if got := p.places(spelt); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", spelt, got, want)
		}
	}
}
