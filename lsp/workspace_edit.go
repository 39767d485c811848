package lsp

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"codeintel/internal/model"
	"codeintel/internal/text"
)

// StepKind is what a step of a server's edit does.
type StepKind string

// The kinds of step, named as LSP names them.
const (
	EditText   StepKind = ""
	CreateFile StepKind = "create"
	RenameFile StepKind = "rename"
	DeleteFile StepKind = "delete"
)

// Step is one part of a server's edit. Each refers to the files as the steps before it leave them.
type Step struct {
	Kind StepKind
	// URI is as the server spelt it; several may have one Path.
	URI, Path, NewPath string
	// Optional: creating a file that exists, or deleting one that does not, does nothing.
	Optional bool

	edits   []wireTextEdit
	dialect text.Dialect
}

type wireTextEdit struct {
	Range            *wireRange      `json:"range"`
	NewText          *string         `json:"newText"`
	Snippet          json.RawMessage `json:"snippet"`
	InsertTextFormat int             `json:"insertTextFormat"`
	AnnotationID     string          `json:"annotationId"`
}

const snippetFormat = 2

type wireDocumentChange struct {
	Kind         StepKind `json:"kind"`
	TextDocument struct {
		URI     string `json:"uri"`
		Version *int   `json:"version"`
	} `json:"textDocument"`
	Edits               []wireTextEdit
	URI, OldURI, NewURI string
	Options             struct{ IgnoreIfExists, IgnoreIfNotExists, Overwrite bool }
	AnnotationID        string
}

type wireWorkspaceEdit struct {
	Changes           map[string][]wireTextEdit
	DocumentChanges   []wireDocumentChange
	ChangeAnnotations map[string]struct {
		Label             string
		NeedsConfirmation bool
	}
}

func (s *Session) refuseEdit(format string, args ...any) error {
	return model.Problemf(model.Unsupported,
		"the edit of server %s is refused as a whole, since "+format+"; make this change by hand",
		append([]any{s.launch.Name}, args...)...)
}

// steps decodes an edit, or refuses all of it.
func (s *Session) steps(edit wireWorkspaceEdit) ([]Step, error) {
	changes := edit.DocumentChanges
	if len(changes) == 0 {
		for _, uri := range slices.Sorted(maps.Keys(edit.Changes)) {
			changes = append(changes, wireDocumentChange{URI: uri, Edits: edit.Changes[uri]})
		}
	}
	var steps []Step
	for _, change := range changes {
		annotations := []string{change.AnnotationID}
		for _, e := range change.Edits {
			if e.Snippet != nil || e.InsertTextFormat == snippetFormat {
				return nil, s.refuseEdit("it holds a snippet, which only a person can fill in")
			}
			if e.Range == nil || e.NewText == nil {
				return nil, s.refuseEdit("a part of it has no range or no text")
			}
			annotations = append(annotations, e.AnnotationID)
		}
		for _, id := range annotations {
			if note, known := edit.ChangeAnnotations[id]; id != "" && (!known || note.NeedsConfirmation) {
				return nil, s.refuseEdit("it needs a person to confirm %q", cmp.Or(note.Label, id))
			}
		}
		step, err := s.step(change)
		if err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func (s *Session) step(change wireDocumentChange) (step Step, err error) {
	options := change.Options
	step = Step{
		Kind: change.Kind, URI: cmp.Or(change.TextDocument.URI, change.URI, change.OldURI),
		Optional: options.IgnoreIfExists && !options.Overwrite || options.IgnoreIfNotExists,
		edits:    change.Edits, dialect: s.dialect,
	}
	if !slices.Contains([]StepKind{EditText, CreateFile, RenameFile, DeleteFile}, step.Kind) {
		return step, s.refuseEdit("it has a step of the unknown kind %q", step.Kind)
	}
	step.Path, err = s.identify(step.URI)
	if err == nil && step.Kind == RenameFile {
		step.NewPath, err = s.identify(change.NewURI)
	}
	if err != nil {
		return step, s.refuseEdit("%v", err)
	}
	doc, version := s.docs.open[step.Path], change.TextDocument.Version
	if doc != nil && version != nil && *version != doc.Version {
		return step, model.Problemf(model.Stale,
			"server %s computed its edit from version %d of %s, which is now at %d; ask again",
			s.launch.Name, *version, step.Path, doc.Version)
	}
	return step, nil
}

// Edits finds the step's ranges in a text, and reports false if one does not fit.
// With a name, each range must hold exactly that name; a server that counts lines or
// columns otherwise than its quirks say is then followed, if some other way fits all.
func (s Step) Edits(content *text.Text, name string) ([]model.TextEdit, bool) {
	dialects := []text.Dialect{s.dialect}
	if name != "" {
		for _, bom := range []bool{false, true} {
			for _, d := range []text.Dialect{{}, {UnicodeBreaks: true}, {OnlyLF: true}} {
				d.Encoding, d.CountsBOM = s.dialect.Encoding, bom
				dialects = append(dialects, d)
			}
		}
	}
	for _, dialect := range dialects {
		var edits []model.TextEdit
		fitting := 0
		for _, e := range s.edits {
			start, end, exact := span(content, *e.Range, dialect)
			parts := []model.TextEdit{{Start: start, End: end, NewText: *e.NewText}}
			if exact && name != "" && content.Slice(start, end) != name {
				parts = aboutName(content, parts[0], name)
			}
			if !exact || parts == nil {
				break
			}
			edits, fitting = append(edits, parts...), fitting+1
		}
		if fitting == len(s.edits) {
			return edits, true
		}
	}
	return nil, false
}
