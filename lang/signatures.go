package lang

import (
	"context"
	"slices"

	"codeintel/internal/facts"
	"codeintel/internal/model"
	"codeintel/internal/reshape"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// SignatureChange is a function whose parameters differ between two states.
type SignatureChange struct {
	Path string
	// Def is the function in the later state. Of overloads, the last stands for all.
	Def     facts.Def
	Was, Is reshape.Signature
	// IsPlain: on both sides it has one declaration, which nothing wraps or types otherwise.
	IsPlain bool
}

// declaredSignature is one side of a SignatureChange.
type declaredSignature struct {
	reshape.Signature
	id      facts.DefID
	isPlain bool
}

// SignatureChanges lists those of one changed file.
func (a Aftermath) SignatureChanges(ctx context.Context, path string) (changes []SignatureChange) {
	before, after := a.Revisions(path)
	if before == nil || ReshapingOf(path) == nil {
		return nil
	}
	oldFile, _ := a.Before.Source(path) // the facts were read from these texts
	newFile, _ := a.After.Source(path)
	difference := facts.Compare(
		facts.Revision{Content: []byte(oldFile.Text.String()), Facts: before},
		facts.Revision{Content: []byte(newFile.Text.String()), Facts: after})
	for _, id := range difference.Edited {
		if id == facts.TopLevel || !after.Defs[id].Kind.IsCallable() {
			continue
		}
		name := after.NamePath(id)
		was, existed := signaturesIn(ctx, oldFile, before)[name]
		is, exists := signaturesIn(ctx, newFile, after)[name]
		if existed && exists && is.id == id && !slices.Equal(was.Signature, is.Signature) {
			changes = append(changes, SignatureChange{
				Path: path, Def: after.Defs[id], Was: was.Signature, Is: is.Signature, IsPlain: was.isPlain && is.isPlain,
			})
		}
	}
	return changes
}

// signaturesIn has those of a file's functions, by name path.
func signaturesIn(ctx context.Context, file SourceFile, known *facts.File) map[string]declaredSignature {
	found, _ := FromTree(ctx, file, "signatures", func(tree *syntax.Node) map[string]declaredSignature {
		parsed := reshapeFile(file.Path, file.Text, tree)
		declarations := map[string]int{}
		for id := range known.Defs {
			declarations[known.NamePath(facts.DefID(id))]++
		}
		signatures := map[string]declaredSignature{}
		for i, def := range known.Defs {
			if !def.Kind.IsCallable() {
				continue
			}
			fn, isFunction := parsed.Lang.Function(parsed, tree.At(model.Offset(def.NameAt)))
			if !isFunction {
				continue
			}
			id := facts.DefID(i)
			isPlain := declarations[known.NamePath(id)] == 1 && len(fn.Doubts) == 0
			signatures[known.NamePath(id)] = declaredSignature{fn.Signature(), id, isPlain}
		}
		return signatures
	})
	return found
}

func reshapeFile(path string, content *text.Text, tree *syntax.Node) *reshape.File {
	file := &reshape.File{File: NewFile(path, content), Lang: ReshapingOf(path)}
	file.Tree = tree
	return file
}
