package secret

import (
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/text"
)

// Hidden stands where a value was.
const Hidden = "***"

var (
	// lead is what may precede a name: a comment's mark, a list's dash, an opening brace or a shell's keyword.
	lead = lazy.MustCompile(`^\s*(?:[#;{]+\s*|-\s+)?(?:export\s+)?`)
	// label is a name and its sign. The end of Base64 looks like one, but has no value after it.
	label     = lazy.MustCompile(`^(?:([\w.-]+\s*=\s*)[^=\s]|([A-Z0-9_]+=)$|((?:[\w.-]+:(?:\s+|$)|"[\w.-]+"\s*:\s*)))`)
	structure = lazy.MustCompile(`^(?:[\s{}\[\],"'|>-]*|\[[\w. -]+\]\s*)$`)
)

// split cuts a line into what may be shown and what may not.
func (k Kind) split(line string) (shown, hidden string) {
	if k == None || strings.TrimSpace(line) == "" {
		return line, ""
	}
	if k == Opaque {
		return "", line
	}
	if structure.MatchString(line) {
		return line, ""
	}
	end := len(line) - len(strings.TrimPrefix(line, text.BOM))
	end += len(lead.FindString(line[end:]))
	if match := label.FindStringSubmatch(line[end:]); match != nil {
		end += len(match[1] + match[2] + match[3])
	}
	if strings.Trim(line[end:], " \t{}[],\"'|>") == "" {
		return line, ""
	}
	return line[:end], line[end:]
}

// Line hides the values in one line of a file of this kind, which is given without its ending.
func (k Kind) Line(line string) string {
	shown, hidden := k.split(line)
	if hidden == "" {
		return shown
	}
	return shown + Hidden
}

var anyLine = lazy.MustCompile(`[^\r\n]+`)

// Text hides the values of a whole file. Every line keeps its number.
func (k Kind) Text(content string) string {
	if k == None {
		return content
	}
	return anyLine.ReplaceAllStringFunc(content, k.Line)
}

// Diff hides the values in the hunks of one file's unified diff.
func (k Kind) Diff(diff string) string {
	at := strings.Index(diff, "\n@@")
	if k == None || at < 0 {
		return diff
	}
	var shown strings.Builder
	shown.WriteString(diff[:at+1])
	for line := range strings.Lines(diff[at+1:]) {
		if line[0] != '@' && line[0] != '\\' {
			line = line[:1] + k.Text(line[1:])
		}
		shown.WriteString(line)
	}
	return shown.String()
}

var word = lazy.MustCompile(`[\pL\pN_$]{4,}`)

// Remarks returns a function that hides, in what is said about some lines, their values and the words of those.
func (k Kind) Remarks(lines string) func(string) string {
	private, public := map[string]bool{}, map[string]bool{}
	var values []string
	for _, line := range anyLine.FindAllString(lines, -1) {
		shown, hidden := k.split(line)
		for found := range text.Words(shown) {
			public[found] = true
		}
		for found := range text.Words(hidden) {
			private[found] = true
		}
		// Its words may each be too short to hide.
		if value := strings.Trim(hidden, " \t\"',*&"); len(value) >= shortestUnnamed {
			values = append(values, value)
		}
	}
	return func(remark string) string {
		for _, value := range values {
			remark = strings.ReplaceAll(remark, value, Hidden)
		}
		return word.ReplaceAllStringFunc(remark, func(found string) string {
			if private[found] && !public[found] {
				return Hidden
			}
			return found
		})
	}
}

// KindOfLine is KindOf for a quoted line, which may hold a private key in a file of any name.
func KindOfLine(name, line string) Kind {
	kind := KindOf(name)
	if kind == None && strings.Contains(line, "PRIVATE KEY") && privateKey.MatchString(line) {
		return Settings
	}
	return kind
}
