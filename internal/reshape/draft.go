package reshape

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/text"
)

// Project is what a restructuring may ask. Its answers are about the files as they are on disk.
type Project interface {
	// Root is the project's folder.
	Root() string
	Exists(path string) bool
	Read(path string) (*text.Text, error)
	// Parse gives a text its tree and its language, if it has one.
	Parse(path string, content *text.Text) (*File, error)
	// Splice checks some edits of a text.
	Splice(content string, edits []model.TextEdit) (Splice, error)
	// Spelling lists the source files of the edit's language that hold a word, and Beside those of one folder.
	Spelling(word string) []string
	Beside(folder string) []string
	// Mentioning gives the other files that hold a word, as plain text.
	Mentioning(word string) []*names.File
	// Definition is where the server says that a name is declared.
	Definition(place Place) (Place, bool)
	// Hover is what the server shows for a name, or "".
	Hover(place Place) string
	// Suggest is a file as the server would extract a function from it, with that one's name. It is nil if it would not.
	Suggest(f *File, start, end Offset) (suggested *File, name string)
}

// Splice is a valid set of edits to one text.
type Splice interface {
	Apply(content string) string
	Forward(at Offset) Offset
	Backward(at Offset) Offset
}

// Place is an offset in a file as it is on disk.
type Place struct {
	Path string
	At   Offset
}

// File is one revision of a file. Lang is nil unless it can be restructured.
type File struct {
	*names.File
	Lang *Language
	// revision counts the edits that led to it.
	revision int
	table    *table
}

// Draft is an edit in the making. It edits each file in steps, and parses it anew after each.
// After a failure it does nothing more, and Err tells.
type Draft struct {
	Project
	// Hazards are placed in the files as they are on disk.
	Hazards names.Hazards
	Notes   []string
	Gaps    model.Gaps

	files map[string]*history
	err   error
}

type history struct {
	original, current *File
	steps             []Splice
}

// NewDraft starts one with no edits.
func NewDraft(p Project) *Draft { return &Draft{Project: p, files: map[string]*history{}} }

// Err is the first failure.
func (d *Draft) Err() error { return d.err }

func (d *Draft) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func (d *Draft) history(path string) *history {
	if known := d.files[path]; known != nil {
		return known
	}
	content := text.New("")
	if d.Exists(path) {
		read, err := d.Read(path)
		d.fail(err)
		if err == nil {
			content = read
		}
	}
	file := d.parse(path, content)
	d.files[path] = &history{original: file, current: file}
	return d.files[path]
}

func (d *Draft) parse(path string, content *text.Text) *File {
	file, err := d.Parse(path, content)
	if err != nil {
		d.fail(err)
		return &File{File: &names.File{Path: path, Text: content}}
	}
	return file
}

// Original is a file as it is on disk. One that does not exist is empty.
func (d *Draft) Original(path string) *File { return d.history(path).original }

// File is a file as the edits so far leave it.
func (d *Draft) File(path string) *File { return d.history(path).current }

// At finds the leaf at a place, as the edits so far leave its file.
func (d *Draft) At(place Place) (*File, *Node) {
	h := d.history(place.Path)
	at := place.At
	for _, step := range h.steps {
		at = step.Forward(at)
	}
	return h.current, h.current.Tree.At(at)
}

// PlaceOf is where a node of any revision came from.
func (d *Draft) PlaceOf(f *File, n *Node) Place { return Place{f.Path, d.backward(f, n.Start)} }

func (d *Draft) backward(f *File, at Offset) Offset {
	for _, step := range slices.Backward(d.history(f.Path).steps[:f.revision]) {
		at = step.Backward(at)
	}
	return at
}

// Edit makes the next revision of a file, whose latest is given.
func (d *Draft) Edit(f *File, edits ...model.TextEdit) *File {
	h := d.history(f.Path)
	if len(edits) == 0 || d.err != nil {
		return h.current
	}
	if f != h.current {
		d.fail(model.Problemf(model.Internal, "%s was edited from an old revision; make this change by hand", d.Name(f.Path)))
		return h.current
	}
	step, err := d.Splice(f.Text.String(), edits)
	if err != nil {
		d.fail(fmt.Errorf("%s: %w; make this change by hand", d.Name(f.Path), err))
		return h.current
	}
	next := d.parse(f.Path, text.New(step.Apply(f.Text.String())))
	if d.err == nil {
		h.steps = append(h.steps, step)
		h.current, next.revision = next, len(h.steps)
	}
	return h.current
}

// Create plans an empty file.
func (d *Draft) Create(path string) { d.Edit(d.File(path), model.TextEdit{}) }

// WillExist reports whether there is a file at a path once the edits so far are made.
func (d *Draft) WillExist(path string) bool {
	return d.files[path] != nil && len(d.files[path].steps) > 0 || d.Exists(path)
}

// Changed lists the files that have been edited.
func (d *Draft) Changed() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d.files)), func(path string) bool {
		return len(d.files[path].steps) == 0
	})
}

// Tidy formats each edited file that was formatted before, which changes only what the edits have disturbed.
func (d *Draft) Tidy() {
	for _, path := range d.Changed() {
		before, after := d.Original(path).Text.String(), d.File(path)
		if after.Lang == nil || after.Lang.Format == nil || after.Lang.Format(before) != before {
			continue
		}
		if tidy := after.Lang.Format(after.Text.String()); tidy != "" && tidy != after.Text.String() {
			d.Edit(after, model.TextEdit{End: Offset(len(after.Text.String())), NewText: tidy})
		}
	}
}

// Name is a path as answers show it.
func (d *Draft) Name(path string) string { return strings.TrimPrefix(path, d.Root()+"/") }

// Where names a node's line for a reader.
func (d *Draft) Where(f *File, n *Node) string {
	original := d.Original(f.Path).Text
	return original.Label(d.Name(f.Path), d.backward(f, n.Start))
}

// Refuse is the error for an edit that cannot be made rightly, because of a node.
func (d *Draft) Refuse(f *File, n *Node, format string, args ...any) error {
	return model.Problemf(model.Unsupported, "%s: %s", d.Where(f, n), fmt.Sprintf(format, args...))
}

// More kinds of hazard.
const (
	Behaviour  names.HazardKind = "behaviour"  // the edited program may do something else here
	Unresolved names.HazardKind = "unresolved" // this may be a use, which is left as it is
	Mention    names.HazardKind = "mention"    // prose is out of date, which harms no program
)

// Flag records a hazard at a node.
func (d *Draft) Flag(kind names.HazardKind, f *File, n *Node, format string, args ...any) {
	start := d.backward(f, n.Start)
	use := names.Use{File: d.Original(f.Path).File, Start: start, End: max(start, d.backward(f, n.End))}
	d.Hazards.Add(kind, use, format, args...)
}

// Declared finds the leaf that declares a name, if that lies in the project. A nil draft finds none.
func (d *Draft) Declared(f *File, name *Node) (*File, *Node) {
	if d == nil {
		return nil, nil
	}
	place, found := d.Definition(d.PlaceOf(f, name))
	if !found || !strings.HasPrefix(place.Path, d.Root()+"/") {
		return nil, nil
	}
	home := d.Original(place.Path)
	return home, home.Tree.At(place.At)
}

// HasErrors reports whether the parser has skipped text under a node.
func HasErrors(n *Node) bool {
	return names.First(n, func(n *Node) bool { return n.Is("ERROR") }) != nil
}
