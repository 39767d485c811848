package clients

import (
	"slices"
	"strings"

	"codeintel/internal/clients/configfile"
	"codeintel/internal/lazy"
)

// The kinds of `codeintel hook`.
const start, postEdit, stop, end = "start", "post-edit", "stop", "end"

type hook struct{ event, matcher, kind string }

// layout is how a client lists the hooks of an event.
type layout int

const (
	grouped layout = iota // [{"matcher": …, "hooks": [{"type": "command", "command": …}]}]
	flat                  // [{"matcher": …, "command": …}]
)

type handler struct {
	Type    string `json:"type,omitempty"`
	Matcher string `json:"matcher,omitempty"`
	Command string `json:"command"`
}

type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

// hooks adds each hook that is not there yet. Of one that is, only the command is brought up to date.
func (s Setup) hooks(shape layout, hooks []hook) part {
	add := func(d *configfile.JSON) string {
		for _, h := range hooks {
			command := s.hookCommand(h.kind)
			found := s.findHook(d, h)
			switch {
			case found == nil && shape == flat:
				d.Append(at{"hooks", h.event}, handler{Matcher: h.matcher, Command: command})
			case found == nil:
				d.Append(at{"hooks", h.event}, group{h.matcher, []handler{{Type: "command", Command: command}}})
			case d.Get(found.To("command")) != command:
				d.Set(found.To("command"), command)
			}
		}
		return ""
	}
	remove := func(d *configfile.JSON) string {
		for _, h := range slices.Backward(hooks) {
			for found := s.findHook(d, h); found != nil; found = s.findHook(d, h) {
				if list := found[:len(found)-1]; len(found) > 3 && d.Len(list) == 1 {
					found = found[:3] // the whole group
				}
				d.Delete(found)
			}
		}
		return ""
	}
	return part{"hooks", add, remove}
}

// findHook leads to the handler that runs a hook, or is nil.
func (s Setup) findHook(d *configfile.JSON, h hook) at {
	event := at{"hooks", h.event}
	for i := range d.Len(event) {
		handlers := []at{event.To(i)}
		for j := range d.Len(event.To(i, "hooks")) {
			handlers = append(handlers, event.To(i, "hooks", j))
		}
		for _, path := range handlers {
			command, _ := d.Get(path.To("command")).(string)
			if s.isHookCommand(command, h.kind) {
				return path
			}
		}
	}
	return nil
}

func (s Setup) hookCommand(kind string) string {
	command := shellWord(s.Program) + " hook " + kind
	if s.Quiet && kind == postEdit {
		command += " --quiet"
	}
	return command
}

func (s Setup) isHookCommand(command, kind string) bool {
	word, isHook := strings.CutSuffix(strings.TrimSuffix(command, " --quiet"), " hook "+kind)
	program := strings.ReplaceAll(strings.Trim(word, "'"), `'\''`, "'")
	return isHook && shellWord(program) == word && s.isProgram(program)
}

var plainWord = lazy.MustCompile(`^[\w./+@-]+$`)

func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// versioned gives a file the version that Cursor requires, for as long as it holds anything else.
func versioned(p part) part {
	version := at{"version"}
	add := func(d *configfile.JSON) string {
		if !d.Has(version) {
			d.Set(version, 1)
		}
		return p.add(d)
	}
	remove := func(d *configfile.JSON) string {
		members := d.Len(nil)
		note := p.remove(d)
		if members > 1 && d.Len(nil) == 1 {
			d.Delete(version)
		}
		return note
	}
	return part{p.what, add, remove}
}
