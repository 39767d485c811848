package httpapi

import (
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"codeintel/core"
	"codeintel/internal/lazy"
	"codeintel/internal/strict"
)

type object = map[string]any

var pathParameter = lazy.MustCompile(`\{(\w+)\}`)

// OpenAPI describes the routes, with one path for each tool.
func (s *Server) OpenAPI() map[string]any {
	paths := map[string]object{}
	add := func(method, path, summary string, body *jsonschema.Schema, replies object) {
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(method)] = operation(path, summary, body, replies)
	}
	for _, r := range s.routes() {
		if r.path == toolPath {
			for _, tool := range core.Tools() {
				path := strings.Replace(r.path, "{tool}", tool.Name, 1)
				add(r.method, path, tool.Summary, tool.InputSchema, renderings(&jsonschema.Schema{Type: "object"}))
			}
			continue
		}
		var body *jsonschema.Schema
		if r.body != nil {
			body = strict.Schema(reflect.TypeOf(r.body))
		}
		reply := strict.ResultSchema(reflect.TypeOf(r.reply))
		replies := object{jsonType: object{"schema": reply}}
		switch r.reply.(type) {
		case core.Result:
			replies = renderings(reply)
		case Outcome:
			replies = object{"application/x-ndjson": object{"schema": reply}}
		}
		add(r.method, r.path, r.summary, body, replies)
	}
	return object{
		"openapi":  "3.1.0",
		"info":     object{"title": "codeintel", "version": s.Version},
		"security": []object{{"token": []string{}}},
		"paths":    paths,
		"components": object{
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"schemas":         object{"Failure": strict.ResultSchema(reflect.TypeFor[core.Failure]())},
		},
	}
}

var failureReference = &jsonschema.Schema{Ref: "#/components/schemas/Failure"}

// renderings are the forms of a result, which may be a failure although the status is 200.
func renderings(result *jsonschema.Schema) object {
	return object{
		jsonType: object{"schema": &jsonschema.Schema{AnyOf: []*jsonschema.Schema{result, failureReference}}},
		textType: object{"schema": &jsonschema.Schema{Type: "string"}},
	}
}

func operation(path, summary string, body *jsonschema.Schema, replies object) object {
	parameters := []object{}
	for _, match := range pathParameter.FindAllStringSubmatch(path, -1) {
		parameter := object{"name": match[1], "in": "path", "required": true, "schema": object{"type": "string"}}
		parameters = append(parameters, parameter)
	}
	described := object{"summary": summary, "parameters": parameters, "responses": object{
		"200":     object{"description": "Done.", "content": replies},
		"default": object{"description": "Refused.", "content": object{jsonType: object{"schema": failureReference}}},
	}}
	if body != nil {
		described["requestBody"] = object{"content": object{jsonType: object{"schema": body}}}
	}
	return described
}
