package trace

import (
	"fmt"
	"testing"
)

func TestChangesNameTheInnermostParts(t *testing.T) {
	for _, test := range []struct{ old, now, want string }{
		{"1", "2", "[{v 1 2}]"},
		{"[1, [2, 3]]", "[1, [2, 4]]", "[{v[1][1] 3 4}]"},
		{"[1]", "[1, 'a, b]']", "[{v[1] <absent> 'a, b]'}]"},
		{"Cart(n=1, items={(1, 2): 3})", "Cart(n=1, items={(1, 2): 4})", "[{v.items[(1, 2)] 3 4}]"},
		{`&Cart{items: map{"a:": 1}}`, `&Cart{items: map{}}`, `[{v.items["a:"] 1 <absent>}]`},
		{"defaultdict({1: 2})", "defaultdict({1: 3})", "[{v[1] 2 3}]"},
		{"{1, 3}", "{1, 2, 3}", "[{v{2} <absent> <present>}]"},
		{"{1: 2, 3: 4}", "{3: 4, 1: 2}", "[{v {1: 2, 3: 4} {3: 4, 1: 2}}]"},
		{"[1]", "(1,)", "[{v [1] (1,)}]"},
		{`'a\'[1]'`, `'a\'[2]'`, `[{v 'a\'[1]' 'a\'[2]'}]`},
		{"[[", "[\"\\", `[{v [[ ["\}]`},
	} {
		if got := fmt.Sprint(changes("v", test.old, test.now)); got != test.want {
			t.Errorf("%s to %s: got %s, want %s", test.old, test.now, got, test.want)
		}
	}
}
