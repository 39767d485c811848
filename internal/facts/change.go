package facts

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"slices"
)

// Revision is a file's bytes with their facts. The zero value is a missing file.
type Revision struct {
	Content []byte
	Facts   *File
}

// Change is how two revisions of a file differ.
type Change struct {
	// Edited lists the later revision's definitions that are new or whose own
	// text differs, and the types whose fields came, went or moved.
	// It starts with TopLevel if the text outside all definitions differs.
	Edited []DefID
	// Removed lists the earlier revision's definitions that are gone.
	Removed []DefID
	// Names has the names of both, and of imports and exports that differ.
	Names []string
}

// Compare matches the definitions of two revisions by their name paths.
func Compare(before, after Revision) Change {
	var change Change
	old, now := before.ownTexts(), after.ownTexts()
	oldFields, fields := before.file().fields(), after.file().fields()
	if old[""] != now[""] {
		change.Edited = append(change.Edited, TopLevel)
	}
	for id, d := range after.file().Defs {
		if name := after.Facts.NamePath(DefID(id)); old["/"+name] != now["/"+name] {
			change.Edited, change.Names = append(change.Edited, DefID(id)), append(change.Names, d.Name)
		} else if !slices.Equal(oldFields[name], fields[name]) {
			change.Edited = append(change.Edited, DefID(id))
		}
	}
	for id, d := range before.file().Defs {
		if _, kept := now["/"+before.Facts.NamePath(DefID(id))]; !kept {
			change.Removed, change.Names = append(change.Removed, DefID(id)), append(change.Names, d.Name)
		}
	}
	had, has := before.file().links(), after.file().links()
	for _, pair := range [][2]map[Import]bool{{had, has}, {has, had}} {
		for link := range pair[0] {
			if !pair[1][link] && link.Alias != "" {
				change.Names = append(change.Names, link.Alias)
			}
		}
	}
	slices.Sort(change.Names)
	change.Names = slices.Compact(change.Names)
	return change
}

func (r Revision) file() *File {
	if r.Facts == nil {
		return &File{}
	}
	return r.Facts
}

// fields lists each type's declared fields in order, on which code can rest without naming them.
func (f *File) fields() map[string][]string {
	fields := map[string][]string{}
	for _, d := range f.Defs {
		if d.Kind.IsValue() && d.Flags&Implicit == 0 && d.Parent != TopLevel && f.Defs[d.Parent].Kind.IsType() {
			owner := f.NamePath(d.Parent)
			fields[owner] = append(fields[owner], d.Name)
		}
	}
	return fields
}

// links is the set of a file's imports and exports, each with its name as Alias.
func (f *File) links() map[Import]bool {
	links := map[Import]bool{}
	for _, i := range f.Imports {
		links[Import{Module: i.Module, Name: i.Name, Alias: i.Alias}] = true
	}
	for _, e := range f.Exports {
		link := Import{Alias: e.Name}
		if x := f.Exprs[e.Value]; x.Op == Imported {
			link.Module, link.Name = f.Imports[x.N].Module, f.Imports[x.N].Name
		}
		links[link] = true
	}
	return links
}

// ownTexts maps "/" and each name path to the text of the definitions that have
// it, less that of those inside them, and "" to the rest. Blank lines are left out.
func (r Revision) ownTexts() map[string]string {
	f := r.file()
	inner := map[DefID][]DefID{}
	for id, d := range f.Defs {
		if d.Flags&Implicit == 0 {
			inner[d.Parent] = append(inner[d.Parent], DefID(id))
		}
	}
	own := func(id DefID, start, end int) string {
		text := []byte{'.'}
		add := func(upTo int) {
			for line := range bytes.Lines(r.Content[min(start, upTo, len(r.Content)):min(upTo, len(r.Content))]) {
				line = bytes.TrimRight(line, " \t\r\n")
				if len(line) > 0 {
					text = append(append(text, line...), '\n')
				}
			}
		}
		for _, child := range inner[id] {
			add(int(f.Defs[child].Start))
			start = max(start, int(f.Defs[child].End))
		}
		add(end)
		return string(text)
	}
	texts := map[string]string{"": own(TopLevel, 0, len(r.Content))}
	places := r.places()
	for id, d := range f.Defs {
		texts["/"+f.NamePath(DefID(id))] += own(DefID(id), int(d.Start), int(d.End)) + places[DefID(id)]
	}
	return texts
}

// places says where each top-level value stands whose place may decide what it is: one that
// counts with iota, and a bare name, which repeats the last expression before it.
func (r Revision) places() map[DefID]string {
	places := map[DefID]string{}
	count, lastExpression := 0, uint32(0)
	for id, d := range r.file().Defs {
		if d.Parent != TopLevel || !d.Kind.IsValue() {
			continue
		}
		count++
		end := min(int(d.End), len(r.Content))
		expression := bytes.TrimSpace(r.Content[min(int(d.NameAt)+len(d.Name), end):end])
		if len(expression) > 0 {
			lastExpression = crc32.ChecksumIEEE(expression)
		}
		if len(expression) == 0 || bytes.Contains(expression, []byte("iota")) {
			places[DefID(id)] = fmt.Sprint(count, lastExpression)
		}
	}
	return places
}
