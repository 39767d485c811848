package intel

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"codeintel/core/present"
	"codeintel/internal/model"
)

// sections are the backends' headings, most trusted first.
var sections = [][2]string{
	{
		serena,
		"Semantic evidence (language server)",
	},
	{codegraph, "Structural evidence (call graph)"},
	{zvec, "Retrieval evidence (search)"},
}

const priority = "## Evidence priority\nSource, compiler and tests > language server > graph > retrieval."

// What to do about dropped items depends on whose limit they met.
const (
	askerLimits  = "raise maxChars or narrow the question"
	clientLimits = "this client shows no more, so narrow the question"
)

// renderWithin is render in at most maxBytes, if that is set.
func renderWithin(answers []answer, maxChars, maxBytes int, mask func(string) string) string {
	const leastChars = 4000
	report := render(answers, maxChars, askerLimits, mask)
	for maxBytes > 0 && len(report) > maxBytes && maxChars > leastChars {
		fitting := utf8.RuneCountInString(report) * maxBytes / len(report)
		maxChars = min(fitting, maxChars*9/10)
		report = render(answers, maxChars, clientLimits, mask)
	}
	return report
}

// render writes the answers as Markdown. Mask hides secrets, which must happen before anything is cut.
func render(answers []answer, maxChars int, advice string, mask func(string) string) string {
	var parts, degraded []string
	answered := slices.DeleteFunc(slices.Clone(answers), func(a answer) bool { return a.err != nil })
	for _, section := range sections {
		for _, a := range answers {
			switch {
			case a.backend != section[0]:
			case a.err != nil:
				degraded = append(degraded, "- "+a.backend+": "+strings.Join(strings.Fields(model.AsProblem(a.err).Reason), " "))
			default:
				body := fit(a.Evidence, max(maxChars/len(answered), 2000), advice, mask)
				parts = append(parts, fmt.Sprintf("## %s\n%s\n(%s, %d ms)", section[1], body, a.backend, a.latency.Milliseconds()))
			}
		}
	}
	if len(parts) == 0 {
		parts = []string{"No backend returned evidence."}
	}
	if len(degraded) > 0 {
		parts = append(parts, "## Degraded backends\n"+strings.Join(degraded, "\n"))
	}
	return strings.Join(append(parts, priority), "\n\n")
}

// fit keeps as many whole items as the budget allows, and says how many it dropped.
func fit(e Evidence, budget int, advice string, mask func(string) string) string {
	const reserved = 200 // for the heading, the latency and the count
	var noted present.Lines
	for _, note := range e.Notes {
		noted.Add("%s", mask(note))
	}
	notes := clip(noted.String(), budget/3)
	lead := clip(mask(e.Lead), budget/3)
	budget -= reserved + utf8.RuneCountInString(lead+notes)
	lines, shown := []string{lead}, 0
	for _, item := range e.Items {
		item = mask(strings.TrimRight(item, "\n"))
		if shown == 0 {
			item = clip(item, budget-1) // a part of the best item is worth more than none
		}
		if budget -= utf8.RuneCountInString(item) + 1; budget < 0 {
			break
		}
		lines, shown = append(lines, item), shown+1
	}
	if dropped := len(e.Items) - shown; dropped > 0 {
		lines = append(lines, fmt.Sprintf("[%d of %d items dropped to fit; %s]", dropped, len(e.Items), advice))
	}
	return strings.Join(slices.DeleteFunc(append(lines, notes), func(line string) bool { return line == "" }), "\n")
}

// clip cuts text to at most limit characters, at a line's end if there is one, and says so.
func clip(text string, limit int) string {
	const marker = 40
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	kept := string([]rune(text)[:max(limit-marker, 0)])
	if end := strings.LastIndexByte(kept, '\n'); end > 0 {
		kept = kept[:end+1]
	}
	return fmt.Sprintf("%s[%d more characters]", kept, utf8.RuneCountInString(text)-utf8.RuneCountInString(kept))
}
