package lsp

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"codeintel/internal/text"
)

// Document is a text as the server holds it.
type Document struct {
	Path    string
	Text    *text.Text
	Version int
}

type openDocument struct {
	Document
	overlay  bool  // the text is not the disk's
	used     int64 // for closing the least recently used
	prepared prepared
	epoch    int64 // the documents' epoch when this version was sent
	// staleIncludes: a file that it may include has changed since it was opened.
	staleIncludes bool
	// examined: the server has shown that it does not leave the file out.
	examined bool
	// read is the last version that the server is known to have read.
	read int
}

// documents is what we have told an instance.
type documents struct {
	open    map[string]*openDocument
	cursor  int64 // how far into the disk's log it has heard
	version int   // one counter for all, so that no reopened file repeats a number
	clock   int64
	epoch   int64 // rises whenever anything that the server sees changes
	// scanned is the count of ready messages to outwait before a search; needsScan
	// means that files have come or gone since.
	scanned   int
	needsScan bool
	scanOwed  bool // one was provoked, and the server may not have taken notice
	provoked  int  // pulls in a row that set off work in an idle server

	goInputs     map[string]goInputs // by Go file
	soundImports map[goImport]bool   // until files come or go
	includes     includes
}

func newDocuments(cursor int64) documents {
	return documents{
		open: map[string]*openDocument{}, cursor: cursor,
		goInputs: map[string]goInputs{}, soundImports: map[goImport]bool{},
		includes: includes{searched: map[string]bool{}},
	}
}

// show makes content the server's text of path. unseen says that the server may
// have read other text from that file before.
func (in *instance) show(path string, content *text.Text, overlay, unseen bool) *openDocument {
	doc := in.docs.open[path]
	if doc != nil && !doc.Text.Equal(content) && (!plainLines(doc.Text) || !plainLines(content)) {
		// Layers of one server can disagree on odd line endings, and then garble any change.
		in.closeDocument(path)
		doc, unseen = nil, true
	}
	if in.launch.Quirks.AlsoReads == readsIncludes && (doc == nil || !doc.Text.Equal(content)) {
		in.watchIncludes(path, content)
	}
	switch {
	case doc == nil:
		doc = &openDocument{Document: Document{Path: path, Text: content}}
		in.docs.open[path] = doc
		if overlay {
			in.suspectIncluders(path)
		}
		in.nextVersion(doc, true)
		in.notify(protocol.MethodTextDocumentDidOpen, object{"textDocument": object{
			"uri": documentURI(path), "languageId": in.launch.LanguageID(path),
			"version": doc.Version, "text": content.For(in.dialect),
		}})
		if unseen && in.launch.Quirks.ChangeAfterOpen {
			in.change(doc, content)
		}
	case !doc.Text.Equal(content):
		in.docs.epoch++
		in.change(doc, content)
		// A save has a server that caches includes rebuild every open file, and drop the batch that we await.
		if _, saves := in.offered.textSync(); saves && !overlay && !in.launch.Quirks.CachesIncludes {
			in.notify(protocol.MethodTextDocumentDidSave, object{"textDocument": documentID(path)})
		}
	}
	in.docs.clock++
	doc.overlay, doc.used = overlay, in.docs.clock
	return doc
}

func (in *instance) nextVersion(doc *openDocument, opened bool) {
	in.docs.version++
	doc.Version, doc.epoch = in.docs.version, in.docs.epoch
	in.heard.expect(doc.Path, doc.Version, opened)
}

// change sends only the lines that differ where it can, so that the server can reuse the rest.
func (in *instance) change(doc *openDocument, content *text.Text) {
	if in.changeByReopening(doc, content) {
		return
	}
	change := object{"text": content.For(in.dialect)}
	if incremental, _ := in.offered.textSync(); incremental {
		change = changedLines(doc.Text, content, in.dialect)
	}
	doc.Text = content
	in.nextVersion(doc, false)
	params := object{
		"textDocument":   object{"uri": documentURI(doc.Path), "version": doc.Version},
		"contentChanges": []object{change},
	}
	if in.launch.Quirks.CachesIncludes {
		params["wantDiagnostics"] = true // else it may skip this version, and then a return to the last text too
	}
	in.notify(protocol.MethodTextDocumentDidChange, params)
}

func changedLines(before, after *text.Text, dialect text.Dialect) object {
	old, current := before.For(dialect), after.For(dialect)
	if old == current {
		return object{"range": wireRange{}, "text": ""}
	}
	head := 0
	for head < min(len(old), len(current)) && old[head] == current[head] {
		head++
	}
	head = strings.LastIndexByte(old[:head], '\n') + 1
	tail := 0
	for tail < min(len(old), len(current))-head && old[len(old)-1-tail] == current[len(current)-1-tail] {
		tail++
	}
	_, kept, _ := strings.Cut(old[len(old)-tail:], "\n")
	skipped := len(before.String()) - len(old) // a byte order mark that the server never saw
	return object{
		"range": wireRange{
			Start: toWire(before, offset(skipped+head), dialect),
			End:   toWire(before, offset(skipped+len(old)-len(kept)), dialect),
		},
		"text": current[head : len(current)-len(kept)],
	}
}

// plainLines reports whether everybody agrees on where a text's lines begin.
func plainLines(t *text.Text) bool {
	content := t.String()
	return strings.Count(content, "\r") == strings.Count(content, "\r\n") && !strings.HasPrefix(content, text.BOM) &&
		!strings.Contains(content, "\u2028") && !strings.Contains(content, "\u2029")
}

func (in *instance) closeDocument(path string) {
	delete(in.docs.open, path)
	in.heard.forget(path)
	in.notify(protocol.MethodTextDocumentDidClose, object{"textDocument": documentID(path)})
}

// trim closes the least recently used documents that are over the limit.
func (in *instance) trim() {
	extra := len(in.docs.open) - in.launch.Limits.Documents
	if extra <= 0 {
		return
	}
	byAge := slices.SortedFunc(maps.Values(in.docs.open), func(a, b *openDocument) int {
		return cmp.Compare(a.used, b.used)
	})
	for _, doc := range byAge[:extra] {
		in.closeDocument(doc.Path)
	}
}
