package dap

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	sourcetext "codeintel/internal/text"

	"codeintel/internal/lazy"
)

// OutputLimit is how many characters of a program's output are kept.
const OutputLimit = 32768

// secrets gives the values that the edge will mask, which it can do only while they are whole.
type secrets func() []string

func (s secrets) values() []string {
	if s == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s()), func(value string) bool { return value == "" })
}

// unfinished is the length of the longest end of text that may be the start of a
// secret, with any whole secret that it overlaps.
func (s secrets) unfinished(text string) int {
	values, from := s.values(), len(text)
	for _, value := range values {
		from = min(from, len(text)-sourcetext.Overlap(text, value[:len(value)-1]))
	}
	for start, _, split := straddling(values, text, from); split; start, _, split = straddling(values, text, from) {
		from = start
	}
	return len(text) - from
}

// tail returns at most the last limit characters of text, never starting inside a secret.
func (s secrets) tail(text string, limit int) string {
	values, from := s.values(), len(text)
	for ; limit > 0 && from > 0; limit-- {
		_, size := utf8.DecodeLastRuneInString(text[:from])
		from -= size
	}
	// A whole first line reads better, where that costs little.
	if end := strings.IndexByte(
		text[from:min(len(text), from+200)],
		'\n',
	); from > 0 && text[from-1] != '\n' && end >= 0 &&
		from+end+1 < len(text) {
		from += end + 1
	}
	for _, end, split := straddling(values, text, from); split; _, end, split = straddling(values, text, from) {
		from = end
	}
	return text[from:]
}

// straddling finds a value that a cut of text at this offset would split.
func straddling(values []string, text string, cut int) (start, end int, found bool) {
	for _, value := range values {
		from := max(0, cut-len(value)+1)
		if at := strings.Index(text[from:min(len(text), cut+len(value)-1)], value); at >= 0 {
			return from + at, from + at + len(value), true
		}
	}
	return 0, 0, false
}

// mend hides what is left of a secret where a debugger has abbreviated a value.
func (s secrets) mend(shown string) string { return sourcetext.HideAbbreviated(shown, s.values(), 4) }

var colour = lazy.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]")

// output keeps the end of what a program printed.
type output struct {
	secrets secrets
	mask    func(string) string // may be nil

	mu      sync.Mutex
	kept    []byte
	unread  int // bytes added since output was last taken, dropped ones included
	written int // all bytes ever added
	dropped bool
	// held is, for each stream, an end that may turn out to begin a secret.
	held map[string]string
}

// hide masks whole secrets.
func (o *output) hide(text string) string {
	if o.mask == nil {
		return text
	}
	return o.mask(text)
}

// show prepares a value or a message that the debugger may have abbreviated.
func (o *output) show(text string) string { return o.hide(o.secrets.mend(text)) }

func (o *output) add(stream, text string) {
	if strings.Contains(text, "\x1b") {
		text = colour.ReplaceAllString(text, "")
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.held == nil {
		o.held = map[string]string{}
	}
	text = o.held[stream] + text
	whole := len(text) - o.secrets.unfinished(text)
	o.held[stream] = text[whole:]
	o.keep(text[:whole])
}

func (o *output) keep(text string) {
	o.kept, o.unread = append(o.kept, text...), o.unread+len(text)
	o.written += len(text)
	if len(o.kept) > 2*utf8.UTFMax*OutputLimit {
		o.kept, o.dropped = append(o.kept[:0], o.secrets.tail(string(o.kept), OutputLimit)...), true
	}
}

// finish releases what was held, since no more can follow.
func (o *output) finish() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, stream := range slices.Sorted(maps.Keys(o.held)) {
		o.keep(o.secrets.mend(o.held[stream] + "…"))
		o.kept, o.unread = o.kept[:len(o.kept)-len("…")], o.unread-len("…")
	}
	o.held = nil
}

// last returns at most limit characters, and whether earlier ones are missing.
func (o *output) last(limit int) (string, bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	text := o.secrets.tail(string(o.kept), limit)
	return strings.ToValidUTF8(o.hide(text), "\uFFFD"), o.dropped || len(text) < len(o.kept)
}

// since is what is kept of the output after its first bytes, and how many there are in all.
func (o *output) since(from int) (string, int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return string(o.kept[max(0, len(o.kept)-(o.written-from)):]), o.written
}

// unseen is last for the output that has not been taken.
func (o *output) unseen(limit int, take bool) (string, bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	text := o.secrets.tail(string(o.kept[max(0, len(o.kept)-o.unread):]), limit)
	cut := len(text) < o.unread
	if take {
		o.unread = 0
	}
	return strings.ToValidUTF8(o.hide(text), "\uFFFD"), cut
}

// streamWriter adds what is written to it to a session's output.
type streamWriter struct {
	session *Session
	name    string
}

func (w streamWriter) Write(p []byte) (int, error) {
	w.session.print(w.name, string(p))
	return len(p), nil
}

// Output returns the end of all that the program printed, and whether there was more.
func (s *Session) Output() (text string, truncated bool) { return s.output.last(OutputLimit) }

// NewOutput returns the last limit characters printed since a call last took them.
func (s *Session) NewOutput(limit int, take bool) (text string, truncated bool) {
	return s.output.unseen(limit, take)
}

func (s *Session) print(stream, text string) {
	if s.noise != nil {
		text = s.noise.ReplaceAllString(text, "")
	}
	s.output.add(stream, text)
}
