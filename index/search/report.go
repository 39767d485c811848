package search

import (
	"math"
	"slices"
	"strings"

	"codeintel/internal/lazy"
)

const (
	// A query is a report if it has this many words, or more than one line and a quarter of them, or is so long.
	reportWords, reportBytes = 40, 4096
	// The bounds on the work for one report.
	maxReportTerms, maxReportNames, maxReportPaths = 300, 100, 200
	maxTitleBytes                                  = 300
)

// report is a pasted bug report, log or traceback, taken apart.
type report struct {
	title string
	// body is all of it, less what says nothing of the fault.
	body string
	// names are the identifiers that it quotes, with their weights.
	names map[string]float32
	// paths are the files and modules that it names, and frames those of its tracebacks, innermost first.
	paths  [][]string
	frames []frame
}

// frame is one of a traceback. Its line is 0 if none is given.
type frame struct {
	path []string
	line int
}

// IsReport tells a pasted text from a question.
func IsReport(text string) bool {
	words := len(strings.Fields(text))
	hasLines := strings.Contains(strings.TrimSpace(text), "\n")
	return words >= reportWords || words >= reportWords/4 && hasLines || len(text) > reportBytes
}

var (
	// A form's own instructions, and lists of packages with their versions.
	formComment = lazy.MustCompile(`(?s)<!--.*?-->`)
	versionLine = lazy.MustCompile(`(?m)^[\s*-]*[\w.-]+(?: version)?(?:\s*(?:==|:)\s*|\s+)` +
		`(?:v?\d+\.\d[\w.+-]*|None)\s*$`)
	// longPath is an address or an absolute path, of which only the end is about the project.
	longPath = lazy.MustCompile(`(?:[\w.~:@+-]*[/\\]){3,}([\w.-]+[/\\][\w.-]+)`)

	filePath   = lazy.MustCompile(`(?:[\w.@-]+[/\\])*[\w-]+(?:\.[\w-]+)*\.[a-z]\w{0,5}\b`)
	dottedName = lazy.MustCompile(`\b[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)+`)
	// afterFrame follows the path of a frame: with its line, or with the function in which it stands.
	afterFrame = lazy.MustCompile(`^(?:", line (\d+)|:(?:line )?(\d+)|\((\d+)[,)]| in [\w<])`)
	// innermostLast is said by the tracebacks that end with the frame which failed. Others begin with it.
	innermostLast = lazy.MustCompile(`most recent call last|", line \d+, in |(?m:^E {3})|:\d+: in `)

	codeSpan   = lazy.MustCompile("(?s)```.*?```|`[^`\n]+`")
	identifier = lazy.MustCompile(`[A-Za-z_]\w+`)
)

func parseReport(text string) *report {
	text = strings.ReplaceAll(formComment.ReplaceAllString(text, ""), "\r\n", "\n")
	text = strings.TrimSpace(versionLine.ReplaceAllString(text, ""))
	r := &report{body: longPath.ReplaceAllString(text, "$1"), names: map[string]float32{}}
	r.title = titleOf(r.body)
	r.readPaths(text)
	r.readNames()
	return r
}

// titleOf is the first line. A bare traceback says what is wrong on its last.
func titleOf(text string) string {
	title, _, _ := strings.Cut(text, "\n")
	if innermostLast.MatchString(title) {
		title = text[strings.LastIndexByte(text, '\n')+1:]
	}
	return strings.ToValidUTF8(title[:min(len(title), maxTitleBytes)], "")
}

func (r *report) readPaths(text string) {
	add := func(parts []string) {
		isListed := slices.ContainsFunc(r.paths, func(other []string) bool { return slices.Equal(other, parts) })
		if !isListed && len(r.paths) < maxReportPaths {
			r.paths = append(r.paths, parts)
		}
	}
	for _, at := range filePath.FindAllStringIndex(text, -1) {
		parts := strings.FieldsFunc(text[at[0]:at[1]], func(c rune) bool { return c == '/' || c == '\\' })
		after := afterFrame.FindStringSubmatch(text[at[1]:min(len(text), at[1]+30)])
		if after == nil {
			add(parts)
			continue
		}
		line := 0
		for _, digit := range strings.Join(after[1:], "") {
			line = min(line*10+int(digit-'0'), math.MaxInt32)
		}
		r.frames = append(r.frames, frame{path: parts, line: line})
	}
	if innermostLast.MatchString(text) {
		slices.Reverse(r.frames)
	}
	r.frames = r.frames[:min(len(r.frames), maxReportPaths)]
	for _, name := range dottedName.FindAllString(text, -1) {
		parts := strings.FieldsFunc(name, func(c rune) bool { return c == '.' || c == ':' })
		for end := 2; end <= len(parts); end++ {
			add(parts[:end])
		}
	}
}

// What a name weighs, by where and how it stands.
const nameInTitle, wordInTitle, nameInCode, wordInCode = 3, 1, 1, .3

func (r *report) readNames() {
	note := func(text string, name, word float32) {
		for _, at := range identifier.FindAllStringIndex(text, -1) {
			spelt, weight := text[at[0]:at[1]], word
			isUsed := strings.HasPrefix(text[at[1]:], "(") || strings.HasSuffix(text[:at[0]], ".") ||
				strings.HasSuffix(text[:at[0]], "`")
			if isUsed || len(split(spelt)) > 1 || spelt[0] == '_' {
				weight = name
			}
			_, isListed := r.names[spelt]
			if weight > 0 && !stopWords[strings.ToLower(spelt)] && (isListed || len(r.names) < maxReportNames) {
				r.names[spelt] = max(r.names[spelt], weight)
			}
		}
	}
	note(r.title, nameInTitle, wordInTitle)
	note(r.body, nameInCode, 0)
	note(strings.Join(codeSpan.FindAllString(r.body, -1), "\n"), nameInCode, wordInCode)
}

// mostRepeated bounds what a word gains by recurring, as in the lines of a log.
const mostRepeated = 3

// words is the query of all the report's words. One that recurs weighs more, and one that looks like code too.
func (r *report) words() *query {
	q := &query{}
	counts, at := map[term]float32{}, map[term]int{}
	add := func(word string, words int) {
		stemmed := stem(word)
		t := hashOf(stemmed)
		if _, listed := at[t]; !listed {
			at[t], q.terms = len(q.terms), append(q.terms, queryTerm{term: t, stem: stemmed, words: words})
		}
		counts[t]++
	}
	identifiers([]byte(r.body), func(identifier []byte) {
		lower := strings.ToLower(string(identifier))
		if len(identifier) > maxIdentifier && !strings.ContainsFunc(lower, unspaced) || stopWords[lower] {
			return
		}
		words := split(string(identifier))
		for _, word := range words {
			if len(word) > 1 && strings.Trim(word, "0123456789") != "" && !vagueWords[word] {
				add(word, 1)
			}
		}
		if len(words) > 1 {
			add(strings.Join(words, ""), len(words))
		}
	})
	for i := range q.terms {
		q.terms[i].weight = min(1+float32(math.Log(float64(counts[q.terms[i].term]))), mostRepeated)
	}
	slices.SortStableFunc(q.terms, func(a, b queryTerm) int { return int(counts[b.term] - counts[a.term]) })
	q.terms = q.terms[:min(len(q.terms), maxReportTerms)]
	return q
}
