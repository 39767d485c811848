package intel

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"

	"codeintel/index"
	"codeintel/internal/model"
)

// Description is the tool's. Some clients show a model only the first 200 bytes of its first line.
const Description = "Search code by meaning or name, trace call paths and the impact of a change, and get exact " +
	"definitions, references and diagnostics. Give query or symbol; indexes keep themselves " +
	"fresh.\n" +
	"search (query): ranked chunks. architecture (query): the symbols concerned and the calls " +
	"between them; without a query, a map of the project. impact (symbol): its dependants and " +
	"their tests. route (query, such as GET /api/items/7): its handler; without a query, every HTTP route. " +
	"symbol: definitions. references, implementations (symbol; add relativePath, its " +
	"defining file, if the name is not unique). diagnostics (relativePath). auto picks among " +
	"these. status, sync, reindex and repair are rarely needed."

// Args are the checked arguments of one call.
type Args struct {
	Query, Root, Operation, Backend, Embedding, Symbol, RelativePath string
	IncludeBody, SubstringMatching                                   bool
	Freshness                                                        index.Freshness
	Limit, Depth, MaxChars                                           int
	// Zero stands for the host's default.
	Timeout, IndexTimeout time.Duration
	// Ignored lists the arguments that were given and mean nothing to this tool.
	Ignored string
}

// argument declares one property, for both the schema and the checks.
type argument struct {
	name, Type, Doc  string
	Enum             []string
	Minimum, Maximum int
	Default          any
	maxLength        int
}

func words(name string, maxLength int, doc string) argument {
	return argument{name: name, Type: "string", Doc: doc, maxLength: maxLength}
}

func choice(name, choices, doc string) argument {
	all := strings.Fields(choices)
	return argument{name: name, Type: "string", Doc: doc, Enum: all, Default: all[0], maxLength: 64}
}

func integer(name string, low, high, usual int, doc string) argument {
	return argument{name: name, Type: "integer", Doc: doc, Minimum: low, Maximum: high, Default: usual}
}

// maxQuery is four times the longest text that GitHub takes for an issue.
const maxQuery = 4 << 16

var arguments = []argument{
	words("query", maxQuery, "A question, a search phrase, or a whole bug report."),
	words("root", 4096, "The workspace folder, if not the default one."),
	choice("operation",
		"auto search architecture symbol references implementations diagnostics impact route "+
			"status sync reindex repair",
		"What to do. auto chooses from the other arguments."),
	choice("backend", "all zvec codegraph serena",
		"The target of status, sync, reindex or repair: search index, call graph or language servers."),
	words("embedding", 512, "For reindex: the embedding model to switch to."),
	words("symbol", 1024, "A name, or a name path such as Class/method. A leading / starts at a file's top level."),
	words("relativePath", 4096,
		"A file or folder under the root: where to look, or where symbol is defined if its name is not unique."),
	{name: "includeBody", Type: "boolean", Default: false,
		Doc: "Give whole chunks in search, and source text in symbol."},
	{name: "substringMatching", Type: "boolean", Doc: "For symbol: also match names that contain it."},
	{name: "freshness", Type: "string", Enum: []string{"fast", "auto", "strict"}, Default: "auto", maxLength: 64,
		Doc: "fast takes the index as it stands, auto first applies known changes, strict checks every file."},
	integer("limit", 1, 100, 20, "Most hits, matches or files."),
	integer("depth", 0, 10, 2, "Hops in impact; levels of children in symbol."),
	integer("maxChars", 4000, 80000, 24000, "Size budget for the evidence."),
	integer("timeoutMs", 1000, 120000, 30000, "Limit on each backend's query, index work not counted."),
	integer("indexTimeoutMs", 5000, 1800000, 120000, "Limit on each index job."),
}

// Schema is the JSON Schema of the arguments, with the properties in their order.
func Schema() *jsonschema.Schema {
	schema := &jsonschema.Schema{
		Type:                 "object",
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
		Properties:           map[string]*jsonschema.Schema{},
	}
	for _, a := range arguments {
		property := &jsonschema.Schema{Type: a.Type, Description: a.Doc}
		for _, value := range a.Enum {
			property.Enum = append(property.Enum, value)
		}
		if a.Type == "integer" {
			property.Minimum, property.Maximum = new(float64(a.Minimum)), new(float64(a.Maximum))
		}
		if a.Default != nil {
			property.Default, _ = json.Marshal(a.Default)
		}
		schema.Properties[a.name], schema.PropertyOrder = property, append(schema.PropertyOrder, a.name)
	}
	return schema
}

func refusal(format string, args ...any) error {
	return model.Problemf(model.InvalidArgument, format, args...)
}

// UnmarshalJSON checks the arguments. Null and blank text mean absent.
func (a *Args) UnmarshalJSON(raw []byte) error {
	var sent map[string]any
	if err := json.Unmarshal(raw, &sent); err != nil {
		return refusal("arguments must be an object")
	}
	given, ignored, err := recognize(sent)
	if err != nil {
		return err
	}
	values := map[string]any{}
	var problems []error
	for _, spec := range arguments {
		values[spec.name] = spec.Default
		if given[spec.name] != nil {
			values[spec.name], err = spec.check(given[spec.name])
			problems = append(problems, err)
		}
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	text := func(name string) string { s, _ := values[name].(string); return s }
	duration := func(name string) time.Duration {
		if given[name] == nil {
			return 0
		}
		return time.Duration(values[name].(int)) * time.Millisecond
	}
	substrings, chosen := values["substringMatching"].(bool)
	*a = Args{
		Query: text("query"), Root: text("root"), Operation: text("operation"), Backend: text("backend"),
		Embedding: text("embedding"), Symbol: text("symbol"), RelativePath: text("relativePath"),
		IncludeBody: values["includeBody"].(bool), Freshness: index.Freshness(text("freshness")),
		SubstringMatching: substrings || !chosen && text("symbol") == "",
		Limit:             values["limit"].(int), Depth: values["depth"].(int), MaxChars: values["maxChars"].(int),
		Timeout: duration("timeoutMs"), IndexTimeout: duration("indexTimeoutMs"),
		Ignored: strings.Join(ignored, ", "),
	}
	return a.complete()
}

func (spec argument) check(value any) (any, error) {
	text, isText := value.(string)
	text = strings.TrimSpace(text)
	switch spec.Type {
	case "boolean":
		if text == "true" || text == "false" {
			return text == "true", nil
		}
		if _, isBool := value.(bool); !isBool {
			return nil, refusal("%s must be a boolean", spec.name)
		}
		return value, nil
	case "integer":
		number, isNumber := value.(float64)
		if parsed, err := strconv.ParseFloat(text, 64); err == nil {
			number, isNumber = parsed, true
		}
		inRange := number >= float64(spec.Minimum) && number <= float64(spec.Maximum)
		if !isNumber || number != math.Trunc(number) || !inRange {
			return nil, refusal("%s must be an integer from %d to %d", spec.name, spec.Minimum, spec.Maximum)
		}
		return int(number), nil
	}
	switch {
	case spec.Enum != nil && !slices.Contains(spec.Enum, text):
		return nil, refusal("%s must be one of: %s", spec.name, strings.Join(spec.Enum, ", "))
	case !isText:
		return nil, refusal("%s must be a string", spec.name)
	case utf8.RuneCountInString(text) > spec.maxLength:
		return nil, refusal("%s must be at most %d characters", spec.name, spec.maxLength)
	}
	return text, nil
}

func isControl(operation string) bool {
	return slices.Contains([]string{"status", "sync", "reindex", "repair"}, operation)
}

// complete checks that the operation has what it needs.
func (a *Args) complete() error {
	aboutSymbol := slices.Contains([]string{"references", "implementations", "impact"}, a.Operation)
	switch {
	case (a.Operation == "sync" || a.Operation == "reindex") && a.Backend == serena:
		return refusal("serena has no index to %s; use operation repair to restart it", a.Operation)
	case isControl(a.Operation), a.Operation == "architecture", a.Operation == "route" && a.Query == "":
	case a.Operation == "route":
		_, err := parseRequest(a.Query)
		return err
	case aboutSymbol && a.Symbol == "":
		return refusal("%s requires symbol", a.Operation)
	case a.Operation == "diagnostics" && a.RelativePath == "":
		return refusal("diagnostics requires relativePath")
	case a.Operation != "diagnostics" && a.Query == "" && a.Symbol == "":
		return refusal("%s requires query or symbol", a.Operation)
	}
	return nil
}
