package reshape

import (
	"slices"
	"strings"

	"codeintel/internal/names"
)

// Item is an entry of a list in brackets. From is the one that it was, whose comments it keeps.
type Item struct {
	Text string
	From *Node
}

// Relist gives a list other items, in the layout that it has. It fails if a comment would be lost.
// A list that is its own only item has no brackets yet.
func (p *Patch) Relist(list *Node, old []*Node, items []Item) bool {
	same := slices.EqualFunc(old, items, func(n *Node, item Item) bool { return item.From == n && item.Text == p.Text(n) })
	hasComments := slices.ContainsFunc(list.Children, names.IsComment)
	var texts []string
	for _, item := range items {
		texts = append(texts, item.Text)
	}
	switch {
	case same:
	case len(old) == 1 && old[0] == list, len(items) == 0 && !hasComments:
		p.Replace(list, "("+strings.Join(texts, ", ")+")")
	case len(old) == 0:
		p.Insert(list.Start+1, strings.Join(texts, ", "))
	case p.File.onOwnLines(old) && len(items) > 0:
		p.relistLines(list, old, items)
	default:
		return p.relistSlots(old, texts)
	}
	return true
}

func (f *File) onOwnLines(items []*Node) bool {
	return !slices.ContainsFunc(items, func(n *Node) bool {
		_, alone := f.IndentAt(n.Start)
		return !alone
	})
}

// withComma is the end of an item, with the comma that follows it if one does.
func withComma(item *Node) Offset {
	siblings := item.Parent.Children
	if next := names.Nth(siblings, slices.Index(siblings, item)+1); next.Text() == "," {
		return next.End
	}
	return item.End
}

// relistLines serves a list with one item on each line.
func (p *Patch) relistLines(list *Node, old []*Node, items []Item) {
	f, last := p.File, old[len(old)-1]
	end, closesBelow := f.LineEnd(withComma(last))
	start, _ := f.LineEnd(list.Start + 1)
	above, beside := map[*Node]string{}, map[*Node]string{}
	reached := start
	for _, n := range old {
		above[n] = strings.TrimLeft(f.Text.Slice(min(reached, n.Start), n.Start), " \t\r\n")
		reached, _ = f.LineEnd(withComma(n))
		beside[n] = f.Text.Slice(withComma(n), reached)
	}
	var lines strings.Builder
	indent := f.Indent(old[0].Start)
	for i, item := range items {
		lines.WriteString("\n" + indent + above[item.From] + item.Text)
		if i < len(items)-1 || withComma(last) > last.End {
			lines.WriteString(",")
		}
		lines.WriteString(beside[item.From])
	}
	if !closesBelow && beside[items[len(items)-1].From] != "" {
		lines.WriteString("\n" + indent)
	}
	p.Set(start, end, lines.String())
}

// relistSlots puts the items between the separators that there are.
func (p *Patch) relistSlots(old []*Node, texts []string) bool {
	var result strings.Builder
	for i := range max(len(old), len(texts)) {
		separator := ", "
		if i == 0 {
			separator = ""
		} else if i < len(old) {
			separator = p.File.Text.Slice(old[i-1].End, old[i].Start)
		}
		if i < len(texts) {
			result.WriteString(separator + texts[i])
		} else if strings.Trim(separator, ", \t\r\n") != "" {
			return false
		}
	}
	p.Set(old[0].Start, old[len(old)-1].End, result.String())
	return true
}

// RemoveItems takes some of a list's items out. At least one stays.
func (p *Patch) RemoveItems(all, removed []*Node) {
	var lines []names.Extent
	for i := 0; i < len(all); i++ {
		first := i
		if !slices.Contains(removed, all[i]) {
			continue
		}
		for i+1 < len(all) && slices.Contains(removed, all[i+1]) {
			i++
		}
		_, startsLine := p.File.IndentAt(all[first].Start)
		_, endsLine := p.File.LineEnd(withComma(all[i]))
		switch {
		case startsLine && endsLine && !strings.HasSuffix(p.File.lineAbove(all[first]), "\\"):
			lines = append(lines, names.Extent{Leading: all[first].Start, Start: all[first].Start, End: withComma(all[i])})
		case i+1 < len(all):
			p.Set(all[first].Start, all[i+1].Start, "")
		case strings.Trim(p.File.Text.Slice(all[first-1].End, all[first].Start), ",\\ \t\r\n") != "":
			p.Set(all[first].Start, withComma(all[i]), "") // a comment lies between
		default:
			p.Set(all[first-1].End, all[i].End, "")
		}
	}
	p.Delete(lines...)
}

func (f *File) lineAbove(n *Node) string { return f.Text.Line(max(1, f.Text.Position(n.Start).Line-1)) }

// AddItem adds to a list that has items: in its place if they are sorted, and else last.
func (p *Patch) AddItem(all []*Node, text string) {
	separator := ", "
	if p.File.onOwnLines(all) {
		separator = ",\n" + p.File.Indent(all[0].Start)
	}
	sorted := slices.IsSortedFunc(all, func(a, b *Node) int { return strings.Compare(a.Text(), b.Text()) })
	next := slices.IndexFunc(all, func(n *Node) bool { return n.Text() > text })
	last := all[len(all)-1]
	end, endsLine := p.File.LineEnd(withComma(last))
	switch {
	case sorted && next >= 0:
		p.Insert(all[next].Start, text+separator)
	case separator != ", " && endsLine && withComma(last) > last.End:
		p.Insert(end, separator[1:]+text+",")
	default:
		p.Insert(last.End, separator+text)
	}
}
