package main

import (
	"fmt"
	"html"
	"math"
	"strings"
)

const (
	chartWidth, rowHeight = 820, 17
	targetX, perDoubling  = 680, 42
	leftmost, rightmost   = -6, 3 // in doublings of the limit
)

// svg draws each median as a share of its limit, on a logarithmic scale.
func (r *report) svg() string {
	x := func(share float64) float64 {
		return targetX + perDoubling*min(max(math.Log2(share), leftmost), rightmost)
	}
	var rows strings.Builder
	y, group := 44, ""
	for _, f := range r.figures {
		share := f.ours.median() / f.limit()
		if math.IsNaN(share) {
			continue
		}
		if f.group != group {
			group, y = f.group, y+rowHeight+4
			fmt.Fprintf(&rows, `<text x="10" y="%d" font-weight="bold">%s</text>`+"\n", y, html.EscapeString(group))
		}
		y += rowHeight
		colour := "#2a7ab0"
		if share > 1 {
			colour = "#d1490b"
		}
		fmt.Fprintf(&rows, `<text x="22" y="%d">%s</text><rect x="%.1f" y="%d" width="%.1f" height="11" fill="%s"/>`+"\n",
			y, html.EscapeString(f.work+", "+f.unit), min(x(share), targetX), y-10, math.Abs(x(share)-targetX), colour)
	}
	var out strings.Builder
	fmt.Fprintf(
		&out,
		`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">`+"\n",
		chartWidth,
		y+14,
	)
	out.WriteString(`<rect width="100%" height="100%" fill="#fff"/>` + "\n")
	out.WriteString(
		`<text x="10" y="20" font-size="14">Each median as a share of what its target allows. Blue is met, orange is missed.</text>` + "\n",
	)
	for doublings := leftmost; doublings < rightmost; doublings += 2 {
		share := math.Exp2(float64(doublings))
		label, colour := times(share, "", nil).String(), "#ddd"
		if doublings == 0 {
			label, colour = "target", "#333"
		}
		fmt.Fprintf(
			&out,
			`<text x="%.0[1]f" y="44" text-anchor="middle">%[2]s</text><path d="M%.0[1]f 50V%[3]d" stroke="%[4]s"/>`+"\n",
			x(share),
			label,
			y+6,
			colour,
		)
	}
	return out.String() + rows.String() + "</svg>\n"
}
