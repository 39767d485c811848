package lang

import (
	"cmp"
	"slices"

	"codeintel/internal/model"
)

// Form is how a name is written, which bounds what it can mean.
type Form uint8

// The forms. Those up to Keyword are code, which a server can be asked about.
const (
	Plain     Form = iota // by itself
	Member                // after something that only has members
	Qualified             // after something that may be a module too
	Keyword               // names an argument of Callee
	Lookup                // in a string that is looked up as a name
	Path                  // after a dot, in a string that may be the path of something
	Quoted                // a whole string
	Query                 // in a string or keyword by which a framework may take it
)

// Reach is from where a declared name can be used.
type Reach uint8

// The reaches. The zero value declares nothing.
const (
	InFunction Reach = iota + 1
	InFile
	InProject
	OnObject
)

// Marks is a set of facts about an occurrence.
type Marks uint32

// The marks.
const (
	Called     Marks = 1 << iota
	Inert            // no call can follow from it: a type, an operand of a comparison, a receiver
	Refers           // it declares a name, and is a use of something too
	Imports          // it takes the name from a module or an object
	Aliased          // Alias is another name for what it means
	WholeValue       // what it means becomes the value of its module
	Loads            // it stands for the value of the module at ModuleAt
	OnSelf           // it is a member of the object whose method this is
	Exact            // it means what it resolves to and never an override, as after super
	Base             // the class around it inherits from it
	Callable         // it declares a function or a class
	Getter           // it declares something that every use calls
	Parameter        // it declares a parameter that callers of Callee can name
	Injected         // a framework fills it by its name
	Owned            // it declares a member outside its class, which is named at Owner
	Macro            // it is text in a macro's body, of which the server knows nothing
	Forwarded        // it names a class whose constructor a library calls here
	Guessed          // the server may pass over it, and then guesses at its definition
	Unparsed         // its line has a syntax error
	OnValue          // it is looked up on a value, and never on a module
	Targeted         // it is looked up on what the name at Owner means
	NearLookup       // it is a string in a function that looks up names which it computes, or in no function
	Inferred         // it is a member of a parameter whose type the server takes from its default alone
	InMarkup         // it stands in the markup of a component
)

// Occurrence is one name in a file's code.
type Occurrence struct {
	Start, End model.Offset
	Form       Form
	Declares   Reach
	Marks      Marks
	Detail
}

// Detail is what only some occurrences have. The marks say which offsets are set.
type Detail struct {
	Alias, Owner, ModuleAt model.Offset
	// Module is where an import or a string takes the name from, with slashes between its parts.
	Module string
	Callee string
}

// Is reports whether the occurrence has one of some marks.
func (o Occurrence) Is(marks Marks) bool { return o.Marks&marks != 0 }

// Mark adds marks if a condition holds.
func (o *Occurrence) Mark(marks Marks, holds bool) {
	if holds {
		o.Marks |= marks
	}
}

// OnlyDeclares reports whether it is a declaration and no use.
func (o Occurrence) OnlyDeclares() bool { return o.Declares != 0 && !o.Is(Refers) }

// Span is a range of a file.
type Span struct{ Start, End model.Offset }

// Holds reports whether an offset lies in the span.
func (s Span) Holds(at model.Offset) bool { return s.Start <= at && at < s.End }

// Class is anything that has members: a class, an interface, a block that implements a trait, an object literal.
type Class struct {
	Span
	// Name is "" if it has none. NameAt and Bases are the starts of names.
	Name   string
	NameAt model.Offset
	Bases  []model.Offset
	// Members are those that each of its values has.
	Members []string
	// Structural: other classes can fit it without naming it as a base.
	Structural bool
	// Forwards: it passes on the members that it lacks to another object.
	Forwards bool
}

// Implicit is how a declaration is used by code that does not spell its name.
type Implicit struct {
	// Constructor: a call of its class calls it. A site of its Trigger calls its own class if Self, else its base.
	Constructor bool
	// Trigger names the syntax that calls it, for UseRules.Sites.
	Trigger string
	// Unseen says who else uses it, where no search can find all the places. UnseenCaller is
	// the same for a caller outside the project, which is no reference.
	Unseen, UnseenCaller string
	// Overrides: it says that some base declares it.
	Overrides bool
	// Decorators are handed it, and may keep it to call later.
	Decorators []Span
	// Provides is the name of the Injected parameters that it fills: in its own file, and if that
	// is named SharedBy, in all files of its folder and below.
	Provides, SharedBy string
	// QuerySeparator is set if a framework takes it by name: in strings, in keywords, and in
	// longer words whose parts this joins. Files in a folder named History speak of its earlier states.
	QuerySeparator, History string
}

// Occurrences is what one file does with names. Comments and ordinary strings are not in it.
type Occurrences struct {
	// Functions span parameters and bodies. They and Classes are in source order.
	Functions []Span
	Classes   []Class
	// Templates are the texts of the strings that hold markup.
	Templates []Span
	// Modules are those that the file imports, as in Detail.Module.
	Modules []string
	// Implicit is by the start of the declared name.
	Implicit map[model.Offset]Implicit
	// Broken: the file has a syntax error.
	Broken bool

	// Thousands of files are kept, so each name takes few bytes.
	entries []packedOccurrence
	details map[model.Offset]Detail
}

type packedOccurrence struct {
	start    uint32
	marks    Marks
	length   uint16
	form     Form
	declares Reach
}

// Add records an occurrence.
func (t *Occurrences) Add(o Occurrence) {
	packed := packedOccurrence{uint32(o.Start), o.Marks, uint16(o.End - o.Start), o.Form, o.Declares}
	t.entries = append(t.entries, packed)
	if o.Detail != (Detail{}) {
		t.details[o.Start] = o.Detail
	}
}

func (t *Occurrences) unpack(p packedOccurrence) Occurrence {
	start := model.Offset(p.start)
	return Occurrence{start, start + model.Offset(p.length), p.form, p.declares, p.marks, t.details[start]}
}

func (t *Occurrences) search(at model.Offset) (int, bool) {
	return slices.BinarySearchFunc(t.entries, uint32(at), func(p packedOccurrence, at uint32) int {
		return cmp.Compare(p.start, at)
	})
}

// At is the occurrence that starts at an offset.
func (t *Occurrences) At(at model.Offset) (Occurrence, bool) {
	if i, found := t.search(at); found {
		return t.unpack(t.entries[i]), true
	}
	return Occurrence{Start: at, End: at}, false
}

// In lists the occurrences in a span that have one of some marks.
func (t *Occurrences) In(span Span, marks Marks) (found []Occurrence) {
	first, _ := t.search(span.Start)
	last, _ := t.search(span.End)
	for _, p := range t.entries[first:last] {
		if p.marks&marks != 0 {
			found = append(found, t.unpack(p))
		}
	}
	return found
}

// FunctionAt is the innermost function around an offset.
func (t *Occurrences) FunctionAt(at model.Offset) (Span, bool) {
	for _, function := range slices.Backward(t.Functions) {
		if function.Holds(at) {
			return function, true
		}
	}
	return Span{}, false
}

// ClassAt is the innermost class around an offset, or nil.
func (t *Occurrences) ClassAt(at model.Offset) *Class {
	for i := range slices.Backward(t.Classes) {
		if t.Classes[i].Holds(at) {
			return &t.Classes[i]
		}
	}
	return nil
}
