package markup

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
)

const spaces = " \t\r\n\f"

var (
	fence   = lazy.MustCompile(`^\x{feff}?\s*---`)
	tagName = lazy.MustCompile(`^</?[\pL_$][^\s/>{]*`)
	// plainElements are those of HTML and SVG whose names a component might have too.
	plainElements = strings.Fields(`a abbr address area article aside audio b base blockquote body br button canvas
		caption circle cite code col data dd defs del details dialog div dl dt em embed fieldset figure filter footer form
		g h1 h2 h3 h4 h5 h6 head header hr html i iframe image img input kbd label legend li line link main map mark marker
		mask menu meta meter nav object ol option output p path pattern picture polygon pre progress rect script search
		section select small source span stop strong style sub summary sup svg symbol table tbody td text textarea tfoot
		th thead time title tr track u ul use video view`)
	// takesProperties are the built-in elements whose attributes are a component's.
	takesProperties = []string{"component", "slot", "template", "svelte:component", "svelte:self", "svelte:fragment"}
)

// vueComponents are those that Vue's compiler knows by name.
var vueComponents = strings.Fields("Transition TransitionGroup BaseTransition KeepAlive Teleport Suspense")

// IsCustomDirective reports whether a name in the style Directives, such as v-focus, is left to the scripts.
func IsCustomDirective(name string) bool {
	return strings.HasPrefix(name, "v-") && !slices.Contains(builtInDirectives, name)
}

// IsBuiltInTag reports whether a tag in the style Directives keeps its meaning, whatever a script declares.
func IsBuiltInTag(name string) bool {
	return slices.Contains(plainElements, name) || slices.Contains(takesProperties, name) ||
		slices.Contains(vueComponents, name)
}

func (r *reader) read() {
	if opening := fence.FindString(r.source); r.style == Fenced && opening != "" {
		end := min(r.find(len(opening), "\n---")+1, len(r.source))
		r.script(len(opening), end)
		r.at = min(end+len("---"), len(r.source))
	}
	for {
		next := strings.IndexAny(r.rest(), "<{")
		if next < 0 {
			return
		}
		r.at += next
		switch rest := r.rest(); {
		case strings.HasPrefix(rest, "<!--"):
			r.at = r.find(r.at+1, "-->")
		case rest[0] == '<':
			r.element()
		case r.style != Directives:
			r.block()
		case strings.HasPrefix(rest, "{{") && r.templates > 0:
			end := r.find(r.at+2, "}}")
			r.enclose(r.at, r.at+2, end, "()")
			r.at = end
		default:
			r.at++
		}
	}
}

// element reads a tag, and the content of an element that holds no markup.
func (r *reader) element() {
	opening := tagName.FindString(r.rest())
	name := strings.TrimLeft(opening, "</")
	r.at += max(len(opening), 1)
	if name == "" {
		return
	}
	isBlock := r.style == Directives && r.templates == 0
	isComponent := !isBlock && r.tag(name)
	if opening[1] == '/' {
		r.fill(r.at, ";")
		if name == "template" && r.templates > 0 {
			r.templates--
		}
		return
	}
	values := r.attributes(name, isComponent || !isBlock && slices.Contains(takesProperties, name))
	if strings.HasSuffix(r.source[:r.at], "/>") {
		return
	}
	language := values["lang"]
	if name == "template" && (language == "" || language == "html") {
		r.templates++
		return
	}
	if !isBlock && name != "script" && name != "style" && name != "template" {
		return
	}
	start, end := r.at, r.find(r.at, "</"+name)
	r.content(name, values, start, end)
	r.at = min(end+1, len(r.source))
}

// tag keeps the name that was just read, if it is a component's.
func (r *reader) tag(name string) (isComponent bool) {
	start := r.at - len(name)
	switch {
	case strings.Contains(name, ":") || slices.Contains(takesProperties, name):
		return false
	case strings.Contains(name, "."):
		r.fill(start-1, ";")
		r.keep(start, r.at)
	case r.style == Directives && !slices.Contains(plainElements, name):
		r.name(Tag, start, r.at, Joined(name, true))
	case name[0] != strings.ToLower(name)[0] && !strings.Contains(name, "-"):
		r.name(Tag, start, r.at, name)
	default:
		return false
	}
	return true
}

var (
	scriptLanguages = []string{"", "js", "jsx", "ts", "tsx", "javascript", "typescript"}
	scriptTypes     = lazy.MustCompile(`^(module|\w+/(java|type)script)?$`)
	// styleCode finds a bound value, a string, and a URL without quotes.
	styleCode = lazy.MustCompile(
		`v-bind\(\s*(?:"([^"]*)"|'([^']*)'|([^()]*))|("[^"\n]*"|'[^'\n]*')|url(\([^"'()\s]*\))`)
)

// content reads what an element holds in a language of its own.
func (r *reader) content(element string, values map[string]string, start, end int) {
	language := values["lang"]
	switch {
	case element == "style":
		_, isInline := values["is:inline"]
		r.styles(start, end, !isInline)
	case element == "script" && !scriptTypes.MatchString(values["type"]): // data
	case element == "script" && slices.Contains(scriptLanguages, language):
		r.HasJSX = r.HasJSX || strings.HasSuffix(language, "sx")
		r.script(start, end)
	case element == "script" || element == "template":
		r.mark(Unread, start, end)
		r.Partial = true
	}
}

func (r *reader) script(start, end int) {
	r.keep(start, end)
	r.mark(Script, start, end)
	// A semicolon on a later line would become part of the last statement.
	if strings.HasSuffix(strings.TrimRight(r.source[start:end], " \t"), "\n") {
		r.fill(end, "0;")
	} else {
		r.fill(end, ";")
	}
}

// opensImport is what stands before a path in a style.
var opensImport = lazy.MustCompile(`(@(import|use|forward)|\burl\(?)\s*$`)

func (r *reader) styles(start, end int, isBundled bool) {
	const lastBoundGroup, longestOpening = 3, 40
	for _, match := range styleCode.FindAllStringSubmatchIndex(r.source[start:end], -1) {
		for group := 1; 2*group < len(match); group++ {
			from, to := start+match[2*group], start+match[2*group+1]
			switch {
			case from < start:
			case group > lastBoundGroup:
				r.mark(Value, from, to)
				if isBundled && opensImport.MatchString(r.source[max(start, from-longestOpening):from]) {
					r.markImport(from, "")
				}
			case r.style == Directives:
				r.statement(from, to)
			}
		}
	}
}
