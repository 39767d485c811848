package notebook

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
)

// IPython's own syntax becomes Python line for line: the code in a magic stays code, and the rest a comment.

var (
	// cellMagic has the magic as its group. Databricks writes those for a language with one %.
	cellMagic = lazy.MustCompile(
		`^(?:\s*\n)?[ \t]*(%%(?:\w+|!)|%(?:md|sh|fs|scala|r|python)\b|%sql[ \t]*\r?\n)`)
	// assignsMagic is the start of `files = !ls`.
	assignsMagic = lazy.MustCompile(`^[\pL_(\[](?:[\pL\pN_.,:()\[\] \t*]|"[\w -]+"|'[\w -]+')*=[ \t]*[!%]`)
	asksForHelp  = lazy.MustCompile(`^[\pL\pN_.*]+\?\??[ \t]*$`)
	// bareMagic is a cell of one line that IPython takes for a magic although it has no %.
	bareMagic = lazy.MustCompile(`^\s*((pip|conda|mamba|uv|cd|ls|ll|cat|cp|mv|rm|mkdir|run|matplotlib|load_ext)` +
		`[ \t]+[\w./~$"'-][^\n]*|ls|ll|pwd|whos?)\s*$`)
	// runsStatement is a magic with its options, up to the statement that it runs.
	runsStatement = lazy.MustCompile(
		`^%(?:time|timeit|prun|memit)(?:[ \t]+-(?:[nrpslTD][ \t]*[\w./]+|[tcqo]+\b))*[ \t]+`)
	opensBlock = lazy.MustCompile(`^(for|while|if|with|try|async|def|class)\b`)
	runsScript = lazy.MustCompile(`^%run(?:[ \t]+-i)?[ \t]+(?:\./)?((?:[\pL_]\w*/)*[\pL_]\w*)\.py(?:\s|$)`)
	captures   = lazy.MustCompile(`^%%capture(?:[ \t]+--[\w-]+)*[ \t]+([\pL_]\w*)[ \t]*$`)
	magicName  = lazy.MustCompile(`^%*(!|\w*)`)
	// reachesPython is what takes a shell command or a setting back to Python's names or files.
	reachesPython = lazy.MustCompile(`[${]|\bpython|\bkernel\.|\.py\b|^%config\b.*=[ \t]*[\pL_(\[]`)
)

var (
	// pythonBodies are the cell magics that run the cell as Python.
	pythonBodies = strings.Fields("time timeit capture prun debug memit python python3 pypy px snakeviz pyinstrument")
	// textMagics take text that is not Python.
	textMagics = strings.Fields(`! bash sh script system sx html HTML javascript js latex markdown md fs svg perl ruby
		writefile file pip conda mamba uv cd ls ll pwd cat cp mv rm mkdir env set_env matplotlib config
		autoreload precision xmode tensorboard watermark`)
)

// header is the magics that open a cell. Each runs the rest as a cell, which may open with another.
type header struct {
	magics []int // where each starts
	// isPython says whether the rest is, and indentation is then that of its first statement.
	isPython    bool
	indentation string
}

func headerOf(source string) (h header) {
	rest := source
	for {
		found := cellMagic.FindStringSubmatchIndex(rest)
		if found == nil {
			h.isPython, h.indentation = true, firstIndentation(rest)
			return h
		}
		h.magics = append(h.magics, len(source)-len(rest)+found[2])
		if !slices.Contains(pythonBodies, strings.TrimLeft(rest[found[2]:found[3]], "%")) {
			return h
		}
		_, rest, _ = strings.Cut(rest[found[3]:], "\n")
	}
}

func firstIndentation(source string) string {
	for text := range strings.Lines(source) {
		if code := strings.TrimSpace(text); code != "" && code[0] != '#' {
			return text[:len(text)-len(strings.TrimLeft(text, " \t"))]
		}
	}
	return ""
}

// header writes a cell's magics in line with the statements that follow, and returns where those start.
func (w *writer) header(h header) (start int) {
	for _, at := range h.magics {
		for l := range w.lines(start) {
			start = l.next
			if at < l.next {
				w.add(h.indentation)
				w.magic(at, line{at, l.end, l.next})
				break
			}
			w.copy(l.start, l.next)
		}
	}
	return start
}

// python writes a code cell.
func (w *writer) python(h header) {
	w.copy(0, 0) // so that an empty cell can be edited
	start := w.header(h)
	if !h.isPython {
		last := h.magics[len(h.magics)-1]
		w.comments(start, markFor(w.source[last:]))
		return
	}
	isBare := bareMagic.MatchString(w.source)
	var state lexer
	continued := "" // the mark of a magic that goes on
	for l := range w.lines(start) {
		code := strings.TrimLeft(w.text(l), " \t")
		at := l.end - len(code)
		switch {
		case continued != "":
			w.add(continued)
			w.copy(l.start, l.next)
		case !state.atStatement() || !isMagic(code) && (!isBare || code == ""):
			w.copy(l.start, l.next)
			w.read(&state, code, l)
		case runsStatement.MatchString(code) && !isMagic(runsStatement.ReplaceAllString(code, "")):
			w.read(&state, w.statement(at, l), l)
		default:
			continued = w.magic(at, l)
		}
		if !strings.HasSuffix(code, `\`) {
			continued = ""
		}
	}
}

// read passes the code that ends a line, which has just been written.
func (w *writer) read(state *lexer, code string, l line) {
	state.read(code)
	end := w.out.Len() - (l.next - l.end)
	switch isInTriple := len(state.quote) > 1; {
	case isInTriple && state.fromQuote > 0:
		w.open = Opening{end - state.fromQuote, state.quote}
	case isInTriple:
	case state.continued:
		w.open = Opening{end - 1, `\`}
	default:
		w.open = Opening{}
	}
}

func isMagic(code string) bool {
	return strings.IndexAny(code, "%!?") == 0 || assignsMagic.MatchString(code) || asksForHelp.MatchString(code)
}

func markFor(command string) string {
	name := magicName.FindStringSubmatch(command)[1]
	if slices.Contains(textMagics, name) && !reachesPython.MatchString(command) {
		return inert
	}
	return live
}

// statement writes a line such as `%time total = add(1)` with its code in the same columns, and returns that code.
func (w *writer) statement(at int, l line) string {
	magic := runsStatement.FindString(w.source[at:l.end])
	code := w.source[at+len(magic) : l.end]
	w.copy(l.start, at)
	if !opensBlock.MatchString(code) {
		w.add("pass;" + strings.Repeat(" ", len(magic)-len("pass;")))
	}
	w.copy(at+len(magic), l.next)
	return code
}

// magic writes a line whose magic, or assignment of one, starts at an offset. It returns the mark of its comment.
func (w *writer) magic(at int, l line) (mark string) {
	code := w.source[at:l.end]
	w.copy(l.start, at)
	const unknownValue = "get_ipython()"
	script, variable := runsScript.FindStringSubmatchIndex(code), captures.FindStringSubmatchIndex(code)
	switch target := assignsMagic.FindString(code); {
	case script != nil && at == l.start:
		w.add("from ")
		w.copyAs(at+script[2], strings.ReplaceAll(code[script[2]:script[3]], "/", "."))
		w.add(" import *  " + inert + "%run")
		at, mark = at+script[3]+len(".py"), inert
	case variable != nil:
		w.copy(at+variable[2], at+variable[3])
		w.add(" = " + unknownValue + "  " + inert + "%%capture")
		at, mark = at+variable[3], inert
	case target != "":
		w.copy(at, at+len(target)-1)
		at += len(target) - 1
		if timed := runsStatement.FindString(w.source[at:l.end]); strings.TrimSpace(timed) == "%time" {
			w.add(strings.Repeat(" ", len(timed)))
			w.copy(at+len(timed), l.next)
			return ""
		}
		mark = markFor(w.source[at:l.end])
		w.add(unknownValue + "  " + mark)
	default:
		mark = markFor(code)
		w.add("pass  " + mark)
	}
	// A dollar sign would make one word with the name after it.
	for piece := range strings.SplitAfterSeq(w.source[at:l.next], "$") {
		w.copy(at, at+len(piece))
		at += len(piece)
		if strings.HasSuffix(piece, "$") {
			w.add(" ")
		}
	}
	return mark
}

// lexer knows whether a line of Python starts a statement. Only there can a magic stand.
type lexer struct {
	depth     int
	quote     string // that would end the open string
	continued bool
	// fromQuote counts the bytes from the last opening quote to the end of the line. Without one it is 0.
	fromQuote int
}

func (x *lexer) atStatement() bool { return x.depth == 0 && x.quote == "" && !x.continued }

func (x *lexer) read(code string) {
	x.continued, x.fromQuote = false, 0
	for i := 0; i < len(code); i++ {
		switch c := code[i]; {
		case c == '\\':
			i++
			x.continued = i == len(code)
		case x.quote != "":
			if strings.HasPrefix(code[i:], x.quote) {
				i += len(x.quote) - 1
				x.quote = ""
			}
		case c == '#':
			return
		case c == '"' || c == '\'':
			x.quote, x.fromQuote = code[i:i+1], len(code)-i
			if triple := strings.Repeat(x.quote, 3); strings.HasPrefix(code[i:], triple) {
				x.quote = triple
			}
			i += len(x.quote) - 1
		case c == '(' || c == '[' || c == '{':
			x.depth++
		case c == ')' || c == ']' || c == '}':
			x.depth = max(x.depth-1, 0)
		}
	}
	if len(x.quote) == 1 && !x.continued {
		x.quote = ""
	}
}
