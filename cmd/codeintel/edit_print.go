package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"codeintel/core/present"
	"codeintel/core/refactor"
	"codeintel/core/refactor/verify"
	"codeintel/httpapi"
)

// Terminal colours, by their SGR codes.
const bold, red, green, yellow, cyan = "1", "31", "32", "33", "36"

var (
	verdictColours = map[verify.Verdict]string{
		verify.Clean:     green,
		verify.Review:    yellow,
		verify.Unchecked: yellow,
		verify.Breaks:    red,
	}
	diffColours = map[byte]string{'-': red, '+': green, '@': cyan, 'r': bold}
)

func toTerminal() bool { return term.IsTerminal(int(os.Stdout.Fd())) }

// sayIn is say in a colour, where the user's terminal and settings allow one.
func sayIn(colour, line string) {
	forced := os.Getenv("CLICOLOR_FORCE") != "" && os.Getenv("CLICOLOR_FORCE") != "0"
	if colour == "" || os.Getenv("NO_COLOR") != "" || !forced && (!toTerminal() || os.Getenv("TERM") == "dumb") {
		say("%s", line)
		return
	}
	emitLine(fmt.Sprintf("\x1b[%sm%s\x1b[0m", colour, present.Harmless(line)))
}

// preview is all that is printed of a proposal.
type preview struct {
	refactor.Proposal
	reply httpapi.Both
	// For text only: the whole diff, and the risks and then the mentions of every page.
	diff   string
	places []verify.Risk
}

// preview makes a proposal, with the edits of the included risks.
func (p *project) preview(ctx context.Context, arguments refactor.ProposeArgs, include []int) (preview, error) {
	var shown preview
	var err error
	shown.reply, err = p.ask(ctx, "code_propose", arguments, &shown.Proposal)
	switch {
	case err == nil && len(include) > 0:
		return p.preview(ctx, refactor.ProposeArgs{Action: "include", ProposalID: shown.ID, Risks: include}, nil)
	case err != nil || global.json:
		return shown, err
	}
	var mentions []verify.Risk
	for start := 0; start < max(shown.RiskCount, shown.MentionCount); {
		var page refactor.Proposal
		arguments = refactor.ProposeArgs{Action: "show", ProposalID: shown.ID, Start: start}
		if _, err := p.ask(ctx, "code_propose", arguments, &page); err != nil {
			return shown, err
		}
		shown.places, mentions = append(shown.places, page.Risks...), append(mentions, page.Mentions...)
		if page.Next == 0 {
			break
		}
		start = page.Next
	}
	shown.places = append(shown.places, mentions...)
	shown.diff, err = p.wholeDiff(ctx, shown.ID)
	return shown, err
}

func (shown preview) applyCommand() string {
	if shown.NeedsAcceptance {
		return "codeintel apply " + shown.ID + " --accept-risks"
	}
	return "codeintel apply " + shown.ID
}

func (shown preview) printUnwritten() {
	if global.json {
		show(shown.reply)
		return
	}
	shown.print("")
	say("Nothing is written yet. To write it: %s", shown.applyCommand())
}

// print gives the verdict, the counts and what became of the edit, the whole diff, and then what the checks found.
func (shown preview) print(outcome string) {
	sayIn(verdictColours[shown.Verdict], shown.Headline()+outcome)
	for _, file := range shown.Files {
		say("  %s", file.Text())
	}
	printDiff(withShortLines(shown.diff, shown.ID))
	for _, risk := range shown.places {
		colour, number := yellow, ""
		if risk.Kind.Breaks() {
			colour = red
		}
		if risk.Includable {
			number = fmt.Sprintf(" [--include %d]", risk.ID)
		}
		if risk.Kind == verify.Mention {
			say("%s: mention%s: %s", place(risk.Location), number, strings.TrimSpace(risk.Text))
			continue
		}
		sayIn(colour, fmt.Sprintf("%s: %s: %s%s", place(risk.Location), risk.Kind, present.Line(risk.Why), number))
		say("    %s", strings.TrimSpace(risk.Text))
	}
	for _, line := range shown.Remarks() {
		say("%s", line)
	}
}

func (p *project) wholeDiff(ctx context.Context, id string) (string, error) {
	var diff strings.Builder
	for start := 0; ; {
		var page refactor.Diff
		arguments := refactor.ProposeArgs{Action: "diff", ProposalID: id, Start: start}
		if _, err := p.ask(ctx, "code_propose", arguments, &page); err != nil {
			return "", err
		}
		diff.WriteString(page.Diff)
		if page.Next == 0 {
			return diff.String(), nil
		}
		start = page.Next
	}
}

// withShortLines keeps the line of a minified file from flooding a preview.
func withShortLines(diff, id string) string {
	const longest = 2000
	var short strings.Builder
	for line := range strings.Lines(diff) {
		if cut := present.Cut(line, longest); cut != line {
			line = fmt.Sprintf("%s (cut; for all of it: codeintel diff %s)\n", cut, id)
		}
		short.WriteString(line)
	}
	return short.String()
}

func printDiff(diff string) {
	for line := range strings.Lines(diff) {
		colour := diffColours[line[0]]
		if strings.HasPrefix(line, "--- a/") || strings.HasPrefix(line, "+++ b/") {
			colour = bold
		}
		sayIn(colour, strings.TrimRight(line, "\r\n"))
	}
}
