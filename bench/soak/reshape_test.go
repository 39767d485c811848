//go:build soak && linux

package soak

import (
	"fmt"
	"maps"
	"strings"

	"codeintel/core/navigate"
	"codeintel/core/refactor/verify"
)

// mended runs a move on a project without errors, and keeps the other agent from writing.
// It then puts back whatever the move has laid, or a refusal has kept it from undoing.
func (a *agent) mended(move func(tree files) error) error {
	p := a.project
	p.writing.Lock()
	defer p.writing.Unlock()
	tree := p.now()
	for _, name := range tree.sources() {
		tree[name] = p.text(name, source{function: p.function(), arity: 1, padding: 1, revision: p.serial.Add(1)})
	}
	a.lay(tree)
	err := move(maps.Clone(tree))
	a.lay(tree)
	return err
}

// reshape proposes an edit to the tree before. It wants a clean verdict, exactly the tree after
// on disk, and every byte back after the undo. The caller holds writing.
func (a *agent) reshape(before, after files, arguments object) error {
	a.lay(before)
	e := edit{outcome: func(_ files, undo bool) files { return map[bool]files{false: after, true: before}[undo] }}
	if err := a.call("code_propose", arguments, &e.Proposal); err != nil {
		return err
	}
	if e.Verdict != verify.Clean {
		return a.notYet(fmt.Sprint("a clean ", arguments["action"]), e.Proposal)
	}
	if err := a.write(e, false, nil); err != nil {
		return err
	}
	return a.write(e, true, nil)
}

func (a *agent) changeSignature() error {
	p := a.project
	first, second := fmt.Sprintf(p.parameter, 0), fmt.Sprintf(p.parameter, 1)
	return a.mended(func(tree files) error {
		after := tree.swapped(tree.sources(), first, first+", "+second, "(1)", "(1, 2)")
		return a.reshape(tree, after, object{
			"action": "change_signature", "path": p.library(), "symbol": p.function(), "add": second, "pass": "2",
		})
	})
}

func (a *agent) rewrite() error {
	p := a.project
	return a.mended(func(tree files) error {
		return a.reshape(tree, tree.swapped(p.users(), "(1)", "(1 + 2)"), object{
			"action": "rewrite", "pattern": p.function() + "($N)", "replacement": p.function() + "($N + 2)",
			"paths": p.users(),
		})
	})
}

func (a *agent) patch() error {
	p := a.project
	return a.mended(func(tree files) error {
		// The library's last line has no line end.
		const diff = "--- a/%[1]s\n+++ b/%[1]s\n@@ -%[2]d +%[2]d @@\n-%[3]s\n%[5]s\n+%[4]s\n%[5]s\n"
		last := strings.Count(tree[p.library()], "\n") + 1
		old, next := fmt.Sprintf(p.assign, "1234567"), fmt.Sprintf(p.assign, "7654321")
		text := fmt.Sprintf(diff, p.library(), last, old, next, `\ No newline at end of file`)
		return a.reshape(tree, tree.swapped([]string{p.library()}, old, next), object{"action": "patch", "text": text})
	})
}

func (a *agent) extract() error {
	p := a.project
	crlf := strings.NewReplacer("\n", "\r\n").Replace // as the library has
	return a.mended(func(before files) error {
		start, after := before[p.library()]+crlf("\n\n"), maps.Clone(before)
		before[p.library()], after[p.library()] = start+crlf(p.whole), start+crlf(p.split)
		line := strings.Count(start, "\n") + 2
		return a.reshape(before, after, object{
			"action": "extract", "path": p.library(), "line": line, "new_name": "squared",
		})
	})
}

func (p *project) importing() string { return fmt.Sprintf(p.imports, p.function()) }

func (p *project) declaration() string {
	return fmt.Sprintf(p.declare, p.function(), fmt.Sprintf(p.parameter, 0))
}

// inline wants each call replaced by its value, and the function gone with its imports.
func (a *agent) inline() error {
	p := a.project
	return a.mended(func(tree files) error {
		all := tree.sources()
		after := tree.swapped(all, p.function()+"(1)", "1").without(all, p.importing()).without(all, p.declaration())
		return a.reshape(tree, after, object{"action": "inline", "path": p.library(), "symbol": p.function()})
	})
}

// fixImports wants the users' imports back, with a blank line after them.
func (a *agent) fixImports() error {
	p := a.project
	return a.mended(func(tree files) error {
		before := tree.without(p.users(), p.importing())
		line := p.importing()
		after := tree.swapped(p.users(), line+"\r\n", line+"\r\n\r\n", line+"\n", line+"\n\n")
		return a.reshape(before, after, object{"action": "fix_imports", "paths": p.users()})
	})
}

// relinked is a copy of a tree whose users import the function from the file moved.
func (p *project) relinked(tree files) (after files, moved string) {
	relinked := strings.Replace(p.importing(), "lib", "moved", 1)
	return tree.swapped(tree.sources(), p.importing(), relinked), "moved" + p.extension
}

func (a *agent) moveSymbol() error {
	p := a.project
	return a.mended(func(tree files) error {
		after, moved := p.relinked(tree.without([]string{p.library()}, p.declaration()))
		after[moved] = p.declaration() + "\n"
		return a.reshape(tree, after, object{
			"action": "move_symbol", "path": p.library(), "symbol": p.function(), "new_path": moved,
		})
	})
}

func (a *agent) moveFile() error {
	p := a.project
	return a.mended(func(tree files) error {
		after, moved := p.relinked(tree)
		arguments := object{"action": "move_file", "path": p.library(), "new_path": moved}
		return a.reshape(tree, after.moved(p.library(), moved), arguments)
	})
}

func (a *agent) moveFolder() error {
	return a.mended(func(tree files) error {
		arguments := object{"action": "move_file", "path": "one", "new_path": "three"}
		return a.reshape(tree, tree.moved("one/", "three/"), arguments)
	})
}

// listUnused wants the library's function nowhere in the list, since its users call it.
func (a *agent) listUnused() error {
	return a.mended(func(tree files) error {
		var listing navigate.UnusedList
		if err := a.call("code_inspect", object{"action": "unused"}, &listing); err != nil {
			return err
		}
		for _, dead := range listing.Items {
			if dead.Name == a.project.function() {
				a.t.Fatalf("%s is called unused in %q", dead.Name, tree)
			}
		}
		return nil
	})
}
