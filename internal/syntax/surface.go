package syntax

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"
)

// surface hashes the tree without its sealed bodies and plain comments.
func (e *extractor) surface() uint64 {
	for n := range nodeID(len(e.nodes)) {
		if e.marked(n, markLeak) {
			for at := n; at > 0; at = e.nodes[at].parent {
				e.notes[at].marks &^= markSealed
			}
		}
	}
	commentsCount := containsAny(e.source, e.codeInComments)
	data := make([]byte, 0, len(e.source))
	open := []nodeID{0}
	for n := nodeID(1); int(n) < len(e.nodes); n++ {
		it := &e.nodes[n]
		if it.extra && !commentsCount && !e.isDirective(e.text(n)) {
			n = it.next - 1
			continue
		}
		for open[len(open)-1] != it.parent {
			open = open[:len(open)-1]
		}
		data = binary.AppendUvarint(binary.AppendUvarint(data, uint64(len(open))), uint64(it.symbol))
		if e.marked(n, markSealed) {
			n = it.next - 1
			continue
		}
		open = append(open, n)
		data = e.appendOwnText(data, n)
	}
	sum := sha256.Sum256(data)
	return binary.LittleEndian.Uint64(sum[:]) | 1
}

// appendOwnText adds a token's text, or what a node holds outside its children,
// as a string does around its escapes.
func (e *extractor) appendOwnText(data []byte, n nodeID) []byte {
	it := &e.nodes[n]
	at, leaf := it.start, it.next == n+1
	add := func(end uint32) {
		if own := e.source[at:max(at, end)]; leaf || strings.TrimSpace(own) != "" {
			data = append(append(data, own...), 0)
		}
	}
	for child := n + 1; child < it.next; child = e.nodes[child].next {
		add(e.nodes[child].start)
		at = e.nodes[child].end
	}
	add(it.end)
	return data
}

// isDirective reports whether a comment may speak to a compiler. One with an annotation may, in any language.
func (e *extractor) isDirective(comment string) bool {
	return strings.Contains(comment, "@") || containsAny(comment, e.directives)
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
