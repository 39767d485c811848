package clients

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/clients/configfile"
)

// part is one thing that we keep in a JSON file. Its functions return a note for the user, or "".
type part struct {
	what        string
	add, remove func(*configfile.JSON) (note string)
}

func jsonFile(path string, parts ...part) file {
	var whats []string
	for _, p := range parts {
		if p.what != "" {
			whats = append(whats, p.what)
		}
	}
	add := func(content string) (edited, error) {
		d, result := configfile.ParseJSON(content), edited{}
		for _, p := range parts {
			result.note(p.add(d))
		}
		return result.from(d)
	}
	remove := func(content string) (edited, error) {
		d, result := configfile.ParseJSON(content), edited{}
		if d.IsEmpty() {
			return edited{text: content}, nil
		}
		for _, p := range slices.Backward(parts) {
			result.note(p.remove(d))
		}
		if d.IsEmpty() {
			return edited{}, nil
		}
		return result.from(d)
	}
	return file{path: path, what: strings.Join(whats, ", "), add: add, remove: remove, blank: "{}\n"}
}

func (e edited) from(d *configfile.JSON) (edited, error) {
	var err error
	e.text, err = d.Text()
	e.grew = d.Grew()
	return e, err
}

// server is the MCP entry. One that differs in more than the program's place is the user's own.
func (s Setup) server(path at, entry object) part {
	isOurs := func(d *configfile.JSON) bool {
		found, _ := d.Get(path).(object)
		program, _ := d.Get(programIn(path, entry)).(string)
		if found == nil || !s.isProgram(program) {
			return false
		}
		found = maps.Clone(found)
		if words, isList := found["command"].([]any); isList {
			words[0] = s.Program
		} else {
			found["command"] = s.Program
		}
		return encode(found) == encode(entry)
	}
	kept := "the entry " + path.String() + " is your own, and stays as it is"
	add := func(d *configfile.JSON) string {
		switch {
		case !d.Has(path):
			d.Set(path, entry)
		case !isOurs(d):
			return kept
		case d.Get(programIn(path, entry)) != s.Program:
			d.Set(programIn(path, entry), s.Program)
		}
		return ""
	}
	remove := func(d *configfile.JSON) string {
		if d.Has(path) && !isOurs(d) {
			return kept
		}
		d.Delete(path)
		return ""
	}
	return part{"MCP entry", add, remove}
}

// programIn leads to the program of an entry, whose command may be a list that holds the arguments too.
func programIn(path at, entry object) at {
	if _, isList := entry["command"].([]string); isList {
		return path.To("command", 0)
	}
	return path.To("command")
}

// isProgram holds for this program, wherever it was installed at the time.
func (s Setup) isProgram(program string) bool {
	return program == s.Program || filepath.Base(program) == "codeintel"
}

func encode(value any) string {
	encoded, _ := json.Marshal(value) // only strings, numbers, lists and objects come here
	return string(encoded)
}

const readOnlyApproval = "approval of the read-only tools"

// allowed lets the read-only tools run without a question.
func (s Setup) allowed(path at, prefix string) part {
	var names []string
	for _, tool := range s.ReadOnlyTools {
		names = append(names, prefix+tool)
	}
	return listed(readOnlyApproval, path, names...)
}

// listed keeps strings in a list.
func listed(what string, path at, names ...string) part {
	index := func(d *configfile.JSON, name string) int {
		list, _ := d.Get(path).([]any)
		return slices.Index(list, any(name))
	}
	add := func(d *configfile.JSON) string {
		for _, name := range names {
			if index(d, name) < 0 {
				d.Append(path, name)
			}
		}
		return ""
	}
	remove := func(d *configfile.JSON) string {
		for _, name := range slices.Backward(names) {
			d.Delete(path.To(index(d, name)))
		}
		return ""
	}
	return part{what, add, remove}
}
