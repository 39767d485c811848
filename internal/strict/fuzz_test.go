package strict_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"codeintel/internal/strict"
	"codeintel/internal/text"
)

type arguments struct {
	Action string            `json:"action,omitempty" enum:"go,stop"`
	Name   string            `json:"name,omitempty"                  max:"4"`
	Line   int               `json:"line,omitempty"                  max:"100" min:"1"`
	Wait   *float64          `json:"wait,omitempty"                  max:"120" min:"0"`
	Undo   bool              `json:"undo,omitempty"`
	Lines  []int             `json:"lines,omitempty"                 max:"3"`
	Env    map[string]string `json:"env,omitempty"`
	Places []struct {
		Path string `json:"path,omitempty"`
	} `json:"places,omitempty"`
}

// What is accepted was one JSON value, fits the schema that we publish, and is accepted again unchanged.
func FuzzArguments(f *testing.F) {
	f.Add(
		text.BOM + `{"action":"go","name":1e3,"line":" 7 ","wait":0,"undo":"Yes","lines":[1.0],"env":{"a":2},"places":[{"path":"é"}]}`,
	)
	f.Add(`{"line":1}}`)
	f.Add(`{"line":1}] {"line":2}`)
	f.Add(`{"name":"12345"}`)
	encoded, _ := json.Marshal(strict.Schema(reflect.TypeFor[arguments]()))
	var published jsonschema.Schema
	_ = json.Unmarshal(encoded, &published)
	schema, err := published.Resolve(nil)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, given string) {
		var got, again arguments
		if strict.Decode([]byte(given), &got, "argument") != nil {
			return
		}
		if given = strings.TrimSpace(strings.TrimPrefix(given, text.BOM)); given != "" && !json.Valid([]byte(given)) {
			t.Fatal("it is not JSON, and was accepted")
		}
		var plain any
		first, _ := json.Marshal(got)
		_ = json.Unmarshal(first, &plain)
		if err := schema.Validate(plain); err != nil {
			t.Fatalf("%s: %v", first, err)
		}
		err := strict.Decode(first, &again, "argument")
		if second, _ := json.Marshal(again); err != nil || string(first) != string(second) {
			t.Fatalf("%s became %s, %v", first, second, err)
		}
	})
}
