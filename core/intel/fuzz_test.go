package intel

import (
	"encoding/json"
	"testing"
	"time"

	"codeintel/internal/model"
)

// A call is refused as invalid, or is within its bounds and has one or two routes.
func FuzzIntelArguments(f *testing.F) {
	f.Add(
		`{"query":"who calls it","symbol":"a/b","relativePath":"a.py","limit":"7","depth":0,"timeoutMs":1e3,"includeBody":"true"}`,
	)
	f.Add(`{"operation":" references ","symbol":"a","relativePath":"b","maxChars":"NaN"}`)
	f.Fuzz(func(t *testing.T, given string) {
		var a Args
		if !json.Valid([]byte(given)) {
			return
		}
		if err := json.Unmarshal([]byte(given), &a); err != nil {
			if !model.Is(err, model.InvalidArgument) {
				t.Fatal(err)
			}
			return
		}
		if a.Limit < 1 || a.Limit > 100 || a.Depth < 0 || a.Depth > 10 || a.MaxChars < 4000 || a.MaxChars > 80000 ||
			a.Timeout < 0 || a.Timeout > 2*time.Minute {
			t.Fatalf("out of bounds: %+v", a)
		}
		if routes := route(a); len(routes) < 1 || len(routes) > 2 {
			t.Fatalf("%+v has routes %q", a, routes)
		}
	})
}
