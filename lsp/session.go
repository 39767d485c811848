package lsp

import (
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

type offset = model.Offset

// Session is the sole use of a running server, valid only inside Server.Do.
type Session struct {
	*instance
	queue   *queue
	outside *outside
	trial   bool
	began   int64                 // the documents' clock at the start
	read    map[string]*text.Text // unopened files, as first read in this session
	gaps    model.Gaps
	// unfollowed names what the server may have read in an older state, or is "".
	unfollowed string
}

// Generation identifies this run of the server.
func (s *Session) Generation() int { return s.generation }

// Name is the server's name.
func (s *Session) Name() string { return s.launch.Name }

// Supports reports whether the server offers a feature.
func (s *Session) Supports(f Feature) bool { return s.supports(f) }

// Gaps lists what this session's answers left out.
func (s *Session) Gaps() model.Gaps { return s.gaps }

// AddGaps records what an answer left out.
func (s *Session) AddGaps(gaps ...model.Gap) { s.gaps.Add(gaps...) }

func (s *Session) addGap(kind model.GapKind, reason string) {
	s.AddGaps(model.Gap{Kind: kind, Reason: reason})
}

// Open gives the server a file's text as it is on disk now. An overlay stays.
func (s *Session) Open(path string) (Document, error) {
	if doc := s.docs.open[path]; doc != nil && doc.overlay {
		return doc.Document, nil
	}
	content, err := text.Read(path)
	if err != nil {
		return Document{}, err
	}
	return s.show(path, content, false, false).Document, nil
}

// Include makes sure that the server's searches cover a file.
func (s *Session) Include(path string) error {
	if doc := s.docs.open[path]; doc != nil {
		s.docs.clock++
		doc.used = s.docs.clock
		return nil
	}
	_, err := s.Open(path)
	return err
}

// Exclude closes the documents that a server's searches need not cover. An overlay stays.
func (s *Session) Exclude(isNeedless func(Document) bool) {
	for path, doc := range s.docs.open {
		if !doc.overlay && isNeedless(doc.Document) {
			s.closeDocument(path)
		}
	}
}

// Overlay gives the server other text for a file, for this session alone. Only the trial
// lane or a lent server may, so that no caller sees another's trial text.
func (s *Session) Overlay(path string, content *text.Text) Document {
	if !s.trial {
		panic("lsp: overlay outside the trial lane")
	}
	s.docs.epoch++
	return s.show(path, content, true, true).Document
}

// Text is the text that the server's positions in a file refer to.
func (s *Session) Text(path string) (*text.Text, error) {
	if doc := s.docs.open[path]; doc != nil {
		return doc.Text, nil
	}
	if content := s.read[path]; content != nil {
		return content, nil
	}
	content, err := text.Read(path)
	if err == nil {
		s.read[path] = content
	}
	return content, err
}

func (s *Session) require(f Feature) error {
	if s.supports(f) {
		return nil
	}
	return model.Problemf(model.Unsupported, "server %s does not offer %s; use a text search", s.launch.Name, f)
}

func toWire(t *text.Text, at offset, dialect text.Dialect) wirePosition {
	p := t.ToWire(at, dialect)
	return wirePosition{Line: p.Line, Character: p.Unit}
}

// span finds a server's range in a text. exact is false if it splits a character
// or runs backwards, which means that the server counts otherwise than we think.
func span(t *text.Text, r wireRange, dialect text.Dialect) (start, end offset, exact bool) {
	start, startExact := t.FromWire(text.Wire{Line: r.Start.Line, Unit: r.Start.Character}, dialect)
	end, endExact := t.FromWire(text.Wire{Line: r.End.Line, Unit: r.End.Character}, dialect)
	return start, max(start, end), startExact && endExact && start <= end
}

// at is the parameter of every request about one position.
func (s *Session) at(doc Document, position offset) object {
	return object{"textDocument": documentID(doc.Path), "position": toWire(doc.Text, position, s.dialect)}
}

// identify turns a server's URI into a file's identity.
func (s *Session) identify(uri string) (string, error) {
	path, local := documentPath(uri)
	if !local {
		return "", model.Problemf(model.Unsupported, "%s is not a local file", uri)
	}
	if s.docs.open[path] != nil || s.read[path] != nil {
		return path, nil
	}
	return root.Canonical(path)
}

// locate converts a place that the server named. One that cannot be read becomes a gap.
func (s *Session) locate(uri string, r wireRange) (model.Location, bool) {
	if isOwnReading(uri) {
		return model.Location{}, false
	}
	path, err := s.identify(uri)
	var content *text.Text
	if err == nil {
		content, err = s.Text(path)
	}
	if err != nil {
		s.addGap(model.GapUnreadable, "a result was left out: "+err.Error())
		return model.Location{}, false
	}
	start, end, exact := span(content, r, s.dialect)
	if !exact {
		s.addGap(model.GapPosition, "a result in "+path+" was left out: its range does not fit the text")
	}
	return content.Location(path, start, end), exact
}
