package unidiff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"codeintel/internal/lazy"
)

// Hunk is a run of changed lines with their context.
type Hunk struct {
	// Start is the line of the old file that the header gives, or -1.
	Start int
	// Heading is what follows the @@, such as the enclosing function's first line.
	Heading string
	Lines   []Line
	// OldOpen and NewOpen: that side ends the file, with no line break. AtEnd: the hunk ends the file.
	OldOpen, NewOpen, AtEnd bool
}

// Line is one line of a hunk, without its ending.
type Line struct {
	Op   byte // ' ', '-' or '+'
	Text string
	CRLF bool
}

var hunkHeader = lazy.MustCompile(`^@@+ *-(\d+)(?:,(\d+))? +\+\d+(?:,(\d+))? *(?:@@+)?(.*)`)

// readHunk reads the lines that follow a header.
func (p *parser) readHunk(header string) {
	hunk := Hunk{Start: -1, Heading: strings.Trim(header[strings.LastIndex(header, "@@"):], "@ \t")}
	end := p.nextHeader()
	if groups := hunkHeader.FindStringSubmatch(header); groups != nil {
		hunk.Start, hunk.Heading = number(groups[1]), strings.TrimSpace(groups[4])
		if counted, fits := p.countedEnd(number(groups[2]), number(groups[3]), end); fits {
			end = counted
		} else {
			end = p.lastOfHunk(end)
		}
	} else {
		end = p.lastOfHunk(end)
	}
	for ; p.at < end; p.at++ {
		hunk.add(p.lines[p.at])
	}
	hunk.AtEnd = hunk.AtEnd || p.line(p.at) == "*** End of File"
	p.inProse = false
	if len(hunk.Lines) > 0 {
		p.current().Hunks = append(p.current().Hunks, hunk)
	}
}

// number reads a count, which is 1 where it is left out.
func number(digits string) int {
	n, _ := strconv.Atoi(cmp.Or(digits, "1")) // one that is too large is merely wrong
	return n
}

// nextHeader finds the first line that cannot belong to the hunk.
func (p *parser) nextHeader() int {
	for i := p.at; i < len(p.lines); i++ {
		line := p.line(i)
		signature := line == "-- " && p.line(i+1) != "" && !strings.Contains("+- \\@", p.line(i + 1)[:1])
		switch {
		case strings.HasPrefix(line, "@@"), strings.HasPrefix(line, "diff -"), strings.HasPrefix(line, "Index: "),
			strings.HasPrefix(line, "Only in "), strings.HasPrefix(line, "Binary files "),
			p.envelope && strings.HasPrefix(line, "*** "),
			isFence(line), commitStart.MatchString(line), signature,
			p.namesFileAt(i) && strings.HasPrefix(p.line(i+2), "@@"):
			return i
		}
	}
	return len(p.lines)
}

// countedEnd is where the counts end a hunk. They fit if that leaves no changed line out.
func (p *parser) countedEnd(before, after, limit int) (end int, fits bool) {
	for end = p.at; end < limit && (before > 0 || after > 0 || strings.HasPrefix(p.line(end), `\`)); end++ {
		switch (p.line(end) + " ")[0] {
		case ' ':
			before, after = before-1, after-1
		case '-':
			before--
		case '+':
			after--
		case '\\':
		default:
			return 0, false
		}
	}
	leavesNothing := end == limit || !strings.HasPrefix(p.line(end), " ") &&
		!slices.ContainsFunc(p.lines[end:limit], isChange)
	return end, before == 0 && after == 0 && leavesNothing
}

// lastOfHunk ends a hunk after its last change and the context that follows. Prose may come after that.
func (p *parser) lastOfHunk(limit int) int {
	end := limit
	for end > p.at && !isChange(p.line(end-1)) {
		end--
	}
	for i := end; i < limit && strings.Contains(` \`, (p.line(i) + " ")[:1]); i++ {
		if p.line(i) != "" {
			end = i + 1
		}
	}
	return end
}

func (h *Hunk) add(raw string) {
	content, crlf := strings.CutSuffix(raw, "\r")
	switch op := (content + " ")[0]; {
	case op == '\\' && len(h.Lines) > 0:
		last := h.Lines[len(h.Lines)-1].Op
		h.OldOpen, h.NewOpen, h.AtEnd = h.OldOpen || last != '+', h.NewOpen || last != '-', true
	case content != "" && strings.Contains("+- ", content[:1]):
		h.Lines = append(h.Lines, Line{op, content[1:], crlf})
	default: // context that has lost its space
		h.Lines = append(h.Lines, Line{' ', content, crlf})
	}
}

// without lists the lines of one side: those that lack the other side's sign.
func (h Hunk) without(op byte) []string {
	var side []string
	for _, line := range h.Lines {
		if line.Op != op {
			side = append(side, line.Text)
		}
	}
	return side
}
