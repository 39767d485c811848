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
)

// Terminal colours, by their SGR codes.
const bold, red, green, yellow, cyan = "1", "31", "32", "33", "36"

var (
	verdictColours = map[verify.Verdict]string{verify.Clean: green, verify.Review: yellow, verify.Unchecked: yellow, verify.Breaks: red}
	diffColours    = map[byte]string{'-': red, '+': green, '@': cyan, 'r': bold}
)

func toTerminal() bool { return term.IsTerminal(int(os.Stdout.Fd())) }

// sayIn is say in a colour, where the user's terminal and settings allow one.
func sayIn(colour, line string) {
	forced := os.Getenv("CLICOLOR_FORCE") != "" && os.Getenv("CLICOLOR_FORCE") != "0"
	if colour == "" || os.Getenv("NO_COLOR") != "" || !forced && (!toTerminal() || os.Getenv("TERM") == "dumb") {
		say("%s", line)
		return
	}
	fmt.Printf("\x1b[%sm%s\x1b[0m\n", colour, present.Harmless(line))
}

// printProposal gives the verdict and counts, the whole diff, and then what the checks found.
func (p *project) printProposal(ctx context.Context, proposal refactor.Proposal) error {
	sayIn(verdictColours[proposal.Verdict], proposal.Headline())
	for _, file := range proposal.Files {
		say("  %s", file.Text())
	}
	if err := p.printDiff(ctx, proposal.ID, false); err != nil {
		return err
	}
	var risks, mentions []verify.Risk
	for start := 0; start < max(proposal.RiskCount, proposal.MentionCount); {
		var shown refactor.Proposal
		if _, err := p.ask(ctx, "code_propose", refactor.ProposeArgs{Action: "show", ProposalID: proposal.ID, Start: start}, &shown); err != nil {
			return err
		}
		if risks, mentions, start = append(risks, shown.Risks...), append(mentions, shown.Mentions...), shown.Next; start == 0 {
			break
		}
	}
	for _, risk := range append(risks, mentions...) {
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
	for _, line := range proposal.Remarks() {
		say("%s", line)
	}
	return nil
}

func (p *project) printDiff(ctx context.Context, id string, exact bool) error {
	for start := 0; ; {
		var page refactor.Diff
		if _, err := p.ask(ctx, "code_propose", refactor.ProposeArgs{Action: "diff", ProposalID: id, Start: start}, &page); err != nil {
			return err
		}
		for line := range strings.Lines(page.Diff) {
			switch {
			case exact:
				fmt.Print(line)
			case strings.HasPrefix(line, "--- a/") || strings.HasPrefix(line, "+++ b/"):
				sayIn(bold, strings.TrimRight(line, "\r\n"))
			default:
				sayIn(diffColours[line[0]], strings.TrimRight(line, "\r\n"))
			}
		}
		if start = page.Next; start == 0 {
			return nil
		}
	}
}
