package pattern

import (
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

// File is a text to rewrite, with its style.
type File struct {
	Content string
	Tree    *syntax.Node
	Parse   names.Parser
	// Indent is one step of indentation.
	Indent string
}

// Skip is a match that is left as it is.
type Skip struct {
	At  model.Offset
	Why string
}

// piece is a match's whole replacement, or with a hole what one placeholder puts into it.
type piece struct{ match, hole int }

const wholeMatch = -1

// Rewrite replaces the matches, and those within what their placeholders took. It then parses the
// result: a piece that its new neighbours would pull apart, as * does to a + b, gets brackets.
func (f File) Rewrite(matches []Match, replacement Template) ([]model.TextEdit, []Skip, error) {
	w := &writer{
		File: f, source: source(f.Content), matches: matches, replacement: replacement,
		bracketed: map[piece]bool{}, skipped: map[int]string{},
	}
	for {
		edits := w.write()
		settled, err := w.review()
		if err != nil {
			return nil, nil, err
		}
		if !settled {
			continue
		}
		var skips []Skip
		for i, m := range matches {
			if why := w.skipped[i]; why != "" {
				skips = append(skips, Skip{m.Start, why})
			}
		}
		return edits, skips, nil
	}
}

// review reports whether the written text stands. If not, it has bracketed or skipped something more.
func (w *writer) review() (settled bool, err error) {
	settled = true
	for i, kept := range w.copied {
		if w.losesComment(w.matches[i], kept) {
			w.skipped[i], settled = "a comment in it would be lost", false
		}
	}
	if !settled || len(w.pieces) == 0 {
		return settled, nil
	}
	result := source(w.out)
	tree, err := w.Parse(string(result))
	if err != nil {
		return false, err
	}
	// Inner pieces come first. Their brackets may be all that an outer one needs.
	var mended []span
	for _, p := range w.pieces {
		if result.holdsTogether(tree, p) || slices.ContainsFunc(mended, p.holds) {
			continue
		}
		if w.bracketed[p.piece] || !p.bracketable {
			w.skipped[p.match] = "the replacement would not be one piece of code there"
		}
		w.bracketed[p.piece], mended = true, append(mended, p.span)
	}
	return len(mended) == 0, nil
}

// losesComment reports whether a match has a comment outside the text that was kept. One within what
// a placeholder took goes with that code.
func (w *writer) losesComment(m Match, kept []span) bool {
	for _, c := range m.captures {
		if len(c.nodes) > 0 {
			kept = append(kept, w.spanOf(c.nodes))
		}
	}
	whole, holder := span{m.Start, m.End}, m.nodes[0]
	if len(m.nodes) > 1 {
		holder = holder.Parent
	}
	return names.First(holder, func(n *syntax.Node) bool {
		comment := span{n.Start, n.End}
		isKept := func(s span) bool { return s.holds(comment) }
		return names.IsComment(n) && whole.holds(comment) && !slices.ContainsFunc(kept, isKept)
	}) != nil
}

// holdsTogether reports whether a piece is whole nodes of the result, and not part of two.
func (s source) holdsTogether(tree *syntax.Node, p written) bool {
	start, end := p.start, p.end
	for start < end && (names.IsComment(tree.At(start)) || strings.ContainsRune(" \t\r\n", rune(s[start]))) {
		start++
	}
	for start < end && (names.IsComment(tree.At(end-1)) || strings.ContainsRune(" \t\r\n", rune(s[end-1]))) {
		end--
	}
	if start == end {
		return true
	}
	holder := tree.At(start)
	for holder.Parent != nil && holder.End < end {
		holder = holder.Parent
	}
	if len(holder.Children) == 0 || isText(holder) {
		return true // it has become part of a name, a string or a comment
	}
	run := s.spanning(tree, start, end)
	broken := func(n *syntax.Node) bool {
		return n.Parent.Is("ERROR") || p.hole == wholeMatch && FirstError(n, true) != nil
	}
	isOperator := func(n *syntax.Node) bool { return isToken(n) && !n.Is("','") }
	if len(run) == 0 || slices.ContainsFunc(run, broken) {
		return false
	}
	return len(run) == 1 || !p.bracketable || p.hole == wholeMatch && !slices.ContainsFunc(run, isOperator)
}
