package refactor

import (
	"fmt"
	"slices"

	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/text"
	"codeintel/lsp"
)

// staged is a file as a server's steps so far have left it.
type staged struct {
	source string     // where it is on disk, or "" for a new file
	base   *text.Text // what the edits refer to
	edits  edits.List
	uri    string // by which it was last edited
}

// adopt puts a server's steps into the draft. With a name, each range must hold that name.
func (c *call) adopt(session *lsp.Session, steps []lsp.Step, name string) (origin, error) {
	from := origin{generation: session.Generation(), versions: map[string]int{}}
	files := map[string]*staged{} // by present path; nil for one that a step took away
	var deleted []string
	for _, step := range steps {
		if _, err := c.w.Root.Resolve(step.Path); err != nil {
			return from, fmt.Errorf("the edit is refused as a whole: %w", err)
		}
		file, known := files[step.Path]
		if !known && c.w.View.Exists(step.Path) {
			content, err := session.Text(step.Path)
			if err != nil {
				return from, fmt.Errorf("the edit is refused as a whole: %w", err)
			}
			file = &staged{source: step.Path, base: content}
			files[step.Path], from.versions[step.Path] = file, session.Version(step.Path)
		}
		creates := step.Kind == lsp.CreateFile
		misfits := creates != (file == nil) // it makes a file that exists, or needs one that does not
		switch {
		case misfits && step.Optional, step.Kind == lsp.RenameFile && step.NewPath == step.Path:
		case misfits || step.Kind == lsp.RenameFile && files[step.NewPath] != nil:
			return from, model.Problemf(edits.InvalidEdit,
				"the edit is refused as a whole: it would overwrite a file, "+
					"or needs one that is missing, at %s; ask again",
				c.w.Root.Rel(step.Path))
		case creates:
			files[step.Path] = &staged{base: text.New("")}
		case step.Kind == lsp.RenameFile:
			files[step.Path], files[step.NewPath] = nil, file
		case step.Kind == lsp.DeleteFile:
			files[step.Path] = nil
			deleted = append(deleted, file.source)
		default:
			if err := file.edit(step, name); err != nil {
				return from, fmt.Errorf("%s: %w, so the edit is refused as a whole; ask again, or make it by hand",
					c.w.Root.Rel(step.Path), err)
			}
		}
	}
	return from, c.draftStaged(files, deleted)
}

// edit adds a step's edits. A second step under one URI refers to the result of the
// first; under another URI it is the server's view of the same file through a link.
func (f *staged) edit(step lsp.Step, name string) error {
	earlier := f.edits
	if f.uri != step.URI && f.source == step.Path {
		earlier = nil
	}
	current := f.base
	if len(earlier) > 0 {
		current = text.New(earlier.Apply(f.base.String()))
	}
	found, fits := step.Edits(current, name)
	if !fits && name != "" {
		return model.Problemf(edits.InvalidEdit, "a range from the server does not hold the name %q", name)
	} else if !fits {
		return model.Problemf(edits.InvalidEdit, "a range from the server does not fit the text")
	}
	list, err := edits.NewList(current.String(), found)
	switch {
	case err != nil:
	case len(earlier) > 0:
		f.edits = earlier.Then(list, f.base.String())
	case !slices.Equal(list, f.edits):
		f.edits, err = edits.NewList(f.base.String(), slices.Concat(f.edits, list))
	}
	f.uri = step.URI
	return err
}

func (c *call) draftStaged(files map[string]*staged, deleted []string) error {
	for path, file := range files {
		var err error
		switch {
		case file == nil:
		case file.source == "":
			err = c.draft.Create(path, file.edits.Apply(""))
		default:
			err = c.draft.Edit(model.FileEdit{Path: file.source, Digest: file.base.Digest(), Edits: file.edits})
			if err == nil && path != file.source {
				err = c.draft.Move(file.source, path)
			}
		}
		if err != nil {
			return err
		}
	}
	for _, path := range deleted {
		if path == "" {
			continue
		}
		if err := c.draft.Delete(path); err != nil {
			return err
		}
	}
	return nil
}
