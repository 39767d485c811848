package lang

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"codeintel/index/graph"
	"codeintel/internal/facts"
	"codeintel/internal/model"
	"codeintel/internal/reshape"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// CallFitter holds calls to changed signatures, in the later state. It parses each file once.
type CallFitter struct {
	State
	files map[string]*reshape.File
}

// Misfits finds a caller's calls that fitted a function before its change, and do not now.
// It reports only what is sure to be an error, and leaves the rest to the checker.
func (c *CallFitter) Misfits(
	ctx context.Context, change SignatureChange, path string, caller graph.Caller,
) (found []model.Diagnostic) {
	home, file := c.parse(ctx, change.Path), c.parse(ctx, path)
	if home == nil || file == nil || FamilyOf(path) != FamilyOf(change.Path) {
		return nil
	}
	fn, isFunction := home.Lang.Function(home, home.Tree.At(model.Offset(change.Def.NameAt)))
	if !isFunction {
		return nil
	}
	for _, site := range sureCalls(file, caller, fn) {
		if !site.IsCountable() || !file.Lang.CountsArguments(file, site.Call, fn) {
			continue
		}
		why := file.Lang.Mismatch(change.Is, site.Call)
		if why != "" && file.Lang.Mismatch(change.Was, site.Call) == "" {
			source, message := SourceFile{Path: path, Text: file.Text}, fmt.Sprintf("%q %s", site.name.Text(), why)
			found = append(found, source.Finding(site.name.Start, site.name.End, model.Error, "misfit", message))
		}
	}
	return found
}

// parse is nil for a file whose calls cannot be read.
func (c *CallFitter) parse(ctx context.Context, path string) *reshape.File {
	if file, known := c.files[path]; known {
		return file
	}
	if c.files == nil {
		c.files = map[string]*reshape.File{}
	}
	c.files[path] = nil
	if source, tree := c.Tree(ctx, path); tree != nil && ReshapingOf(path) != nil {
		c.files[path] = reshapeFile(path, source.Text, tree)
	}
	return c.files[path]
}

type callSite struct {
	reshape.Call
	name *syntax.Node
}

// callee is the same for the calls that the graph takes for one: spelt alike, in one definition, on one variable.
type callee struct {
	within   uint32
	text     string
	variable *reshape.Variable
}

// sureCalls lists every call of a function in a file. The graph has only the first of those that are alike.
func sureCalls(file *reshape.File, caller graph.Caller, fn reshape.Function) (sites []callSite) {
	read := func(at model.Offset) (callSite, callee, bool) {
		name := file.Tree.At(at)
		if name == nil || name.Start != at {
			return callSite{}, callee{}, false
		}
		call, usage := file.Lang.Call(nil, file, name, fn)
		if usage != reshape.Called {
			return callSite{}, callee{}, false
		}
		key := callee{within: definitionAround(caller.File.File, at), text: file.Text.Slice(call.Node.Start, name.End)}
		if refs := file.Refs(call.Node); len(refs) > 0 && refs[0].Node.End <= name.End {
			key.variable = refs[0].Variable
		}
		return callSite{call, name}, key, true
	}

	isSure, spellings := map[callee]bool{}, map[string]bool{}
	for at, sure := range caller.Sure {
		site, key, isCall := read(model.Offset(at))
		if !isCall {
			continue
		}
		soFar, isKnown := isSure[key]
		isSure[key] = sure && (soFar || !isKnown)
		spellings[site.name.Text()] = true
	}
	for _, spelling := range slices.Sorted(maps.Keys(spellings)) {
		for at := range text.Occurrences(file.Text.String(), spelling) {
			if site, key, isCall := read(model.Offset(at)); isCall && isSure[key] {
				sites = append(sites, site)
			}
		}
	}
	return sites
}

// definitionAround is the place of the name of the innermost definition that holds an offset, or 0.
func definitionAround(file *facts.File, at model.Offset) uint32 {
	for _, def := range slices.Backward(file.Defs) {
		if def.Flags&facts.Implicit == 0 && def.Start <= uint32(at) && uint32(at) < def.End {
			return def.NameAt
		}
	}
	return 0
}
