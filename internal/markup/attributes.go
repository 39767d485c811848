package markup

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
)

// attribute is where the parts of one lie. Without a value, equals is 0.
type attribute struct {
	name       string
	at, equals int
	// start and end bound the value, without what encloses it. opener is the byte before it.
	start, end int
	opener     byte
}

// attributes reads to the end of a tag. It returns the values as they are written.
func (r *reader) attributes(element string, ofComponent bool) map[string]string {
	values := map[string]string{}
	var all []attribute
	defer func() { r.markImports(element, all) }()
	for {
		r.at = len(r.source) - len(strings.TrimLeft(r.rest(), spaces+"/="))
		switch {
		case r.at == len(r.source):
			return values
		case r.source[r.at] == '>':
			r.fill(r.at, ";")
			r.at++
			return values
		case r.source[r.at] == '{' && r.style != Directives:
			r.namelessAttribute()
			continue
		}
		a := r.nextAttribute()
		values[a.name], all = r.source[a.start:a.end], append(all, a)
		switch {
		case a.name == "generic" || a.name == "generics":
			r.mark(Unread, a.start, a.end)
		case r.style == Directives:
			r.directive(a, ofComponent)
		default:
			r.bracedAttribute(a, ofComponent)
		}
	}
}

// assetAttributes are those of which Vue's compiler makes an import, each after its element.
var assetAttributes = strings.Fields(`script:src style:src template:src img:src source:src video:src video:poster
	image:href image:xlink:href use:href use:xlink:href`)

// markImports finds the attributes that name a file to bundle. Any other URL is for the browser.
func (r *reader) markImports(element string, all []attribute) {
	for _, a := range all {
		isAsset := r.style == Directives && slices.Contains(assetAttributes, element+":"+a.name)
		// With any other attribute, Astro leaves a script as it is.
		isBundled := r.style == Fenced && element == "script" && a.name == "src" && len(all) == 1
		if a.equals != 0 && (isAsset || isBundled) {
			r.markImport(a.start, element)
		}
	}
}

// skipTo moves to the next of some bytes.
func (r *reader) skipTo(bytes string) {
	next := strings.IndexAny(r.rest(), bytes)
	if next < 0 {
		next = len(r.rest())
	}
	r.at += next
}

func (r *reader) nextAttribute() attribute {
	a := attribute{at: r.at}
	r.skipTo(spaces + "=>/")
	a.name = r.source[a.at:r.at]
	rest, hasValue := strings.CutPrefix(strings.TrimLeft(r.rest(), spaces), "=")
	value := strings.TrimLeft(rest, spaces)
	if !hasValue || value == "" {
		return a
	}
	a.equals, r.at = len(r.source)-len(rest)-1, len(r.source)-len(value)
	a.start, a.opener = r.at+1, value[0]
	switch isQuote := strings.IndexByte("\"'`", a.opener) >= 0; {
	case a.opener == '{' && r.style != Directives:
		a.end = r.closing(r.at)
	case isQuote && r.style == Blocks:
		r.at++
		for r.skipTo(value[:1] + "{"); strings.HasPrefix(r.rest(), "{"); r.skipTo(value[:1] + "{") {
			r.at = r.closing(r.at)
		}
		a.end = r.at
	case isQuote:
		a.end = r.find(a.start, value[:1])
	default:
		a.start, a.opener = r.at, 0
		r.skipTo(spaces + ">")
		a.end = r.at
		return a
	}
	r.at = min(a.end+1, len(r.source))
	return a
}

// plainValue marks a value that holds no code. Classes and styles name nothing of a script's.
func (r *reader) plainValue(a attribute) {
	switch {
	case a.end == len(r.source) || a.name == "class" || a.name == "style":
	case a.opener == 0:
		r.mark(Value, a.start, a.end)
	default:
		r.mark(Value, a.start-1, a.end+1)
	}
}

var (
	// directiveName has the groups: the directive, and its argument.
	directiveName     = lazy.MustCompile(`^(v-[\w-]+|[:.@#]):?(\[[^\]]*\]|[^.]*)`)
	builtInDirectives = strings.Fields(`: . @ # v-bind v-on v-slot v-model v-if v-else v-else-if v-for v-show v-text
		v-html v-once v-memo v-pre v-cloak`)
	loopByOf = lazy.MustCompile(`\sof\s`)
)

// directive reads an attribute in the style Directives.
func (r *reader) directive(a attribute, ofComponent bool) {
	match := directiveName.FindStringSubmatch(a.name)
	if match == nil {
		if ofComponent {
			r.mark(Attribute, a.at, a.at+len(a.name))
		}
		r.plainValue(a)
		return
	}
	directive, argument, end := match[1], match[2], a.at+len(match[0])
	start := end - len(argument)
	switch {
	case !slices.Contains(builtInDirectives, directive):
		r.name(Tag, a.at, a.at+len(directive), Joined(directive, false))
	case strings.HasPrefix(argument, "[") && strings.HasSuffix(argument, "]"):
		r.statement(start+1, end-1)
	case a.equals == 0 && (directive == ":" || directive == "v-bind"):
		r.name(Shorthand, start, end, Joined(argument, false))
	case ofComponent:
		r.mark(Attribute, start, end)
	}
	switch {
	case a.equals == 0:
	case a.opener == 0:
		r.fill(a.equals, ";")
		r.keep(a.start, a.end)
	case directive == "@" || directive == "v-on" && argument != "":
		r.enclose(a.equals, a.start, a.end, "{}")
	default:
		r.enclose(a.equals, a.start, a.end, "()")
	}
	if of := loopByOf.FindStringIndex(r.source[a.start:a.end]); of != nil && directive == "v-for" {
		r.fill(a.start+of[0]+1, "in")
	}
}

var (
	identifier = lazy.MustCompile(`^[\pL_$][\pL\d_$]*$`)
	// callsItsArgument and mayBeShorthand are directives of the style Blocks.
	callsItsArgument = []string{"use", "transition", "in", "out", "animate"}
	mayBeShorthand   = []string{"bind", "class", "style", "let"}
)

// bracedAttribute reads an attribute whose code is in braces.
func (r *reader) bracedAttribute(a attribute, ofComponent bool) {
	name, _, _ := strings.Cut(a.name, "|")
	directive, argument, isDirective := strings.Cut(name, ":")
	if !isDirective {
		directive, argument = "", name
	}
	start, end := a.at+len(name)-len(argument), a.at+len(name)
	switch {
	case r.style == Blocks && slices.Contains(callsItsArgument, directive):
		r.fill(start-1, ";")
		r.keep(start, end)
	case a.equals == 0 && slices.Contains(mayBeShorthand, directive) && identifier.MatchString(argument):
		r.name(Shorthand, start, end, argument)
	case ofComponent:
		r.mark(Attribute, start, end)
	}
	switch {
	case a.opener == '{':
		r.enclose(a.equals, a.start, a.end, "()")
	case a.opener == '`' && a.end < len(r.source):
		r.fill(a.equals, ";")
		r.keep(a.start-1, a.end+1)
	case r.style == Blocks && strings.Contains(r.source[a.start:a.end], "{"):
		for open := r.find(a.start, "{"); open < a.end; {
			closing := r.closing(open)
			r.statement(open+1, closing)
			open = r.find(closing, "{")
		}
	default:
		r.plainValue(a)
	}
}

// namelessAttribute reads {name}, {...values} or a block.
func (r *reader) namelessAttribute() {
	start, end := r.at+1, r.closing(r.at)
	code := strings.TrimSpace(r.source[start:end])
	start = r.find(start, code)
	switch {
	case identifier.MatchString(code):
		r.fill(r.at, ";")
		r.name(Shorthand, start, start+len(code), code)
	case strings.HasPrefix(code, "..."):
		r.statement(start+len("..."), end)
	default:
		r.block()
	}
	r.at = min(end+1, len(r.source))
}
