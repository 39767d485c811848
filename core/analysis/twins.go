package analysis

import (
	"context"
	"path/filepath"
	"slices"

	"codeintel/internal/project"
	"codeintel/lang"
)

// A server may lead a use to a twin of the subject: one in a module of the same name, in a file of types, or in a copy.

// prefers reports whether a file's imports lead to one file, where the server takes them for another.
func (l *ledger) prefers(importer, this, other *sourceFile) bool {
	return l.rules.Prefers != nil && this != other &&
		l.rules.Prefers(l.View.Exists, importer.path, importer.table.Modules, this.path, other.path)
}

// dropMisresolved takes out of the server's references those that mean a module of the same name elsewhere.
func (l *ledger) dropMisresolved(ctx context.Context) {
	home := l.own.declared.file
	if l.rules.Prefers == nil {
		return
	}
	for _, path := range l.search.files {
		if path == home.path || project.ModuleName(path) != project.ModuleName(home.path) {
			continue
		}
		twin := &sourceFile{path: path}
		l.uses = slices.DeleteFunc(l.uses, func(u *use) bool {
			l.parse(ctx, u.file)
			if u.file == home || !l.prefers(u.file, twin, home) {
				return false
			}
			delete(l.listed, u.spot)
			l.seen[u.spot] = true
			return true
		})
	}
}

// describesSame reports whether a definition and the subject are one thing, as code and as a file of types has it.
func (l *ledger) describesSame(ctx context.Context, definition spot) (bool, error) {
	if !l.View.Owns(definition.file.path) || !l.View.Owns(l.own.declared.file.path) {
		return false, nil
	}
	if isMember := l.read(ctx, definition).Declares == lang.OnObject; !isMember || l.own.reach != lang.OnObject {
		return !isMember && l.own.reach != lang.OnObject && l.isNear(definition.file), nil
	}
	owner, err := l.ownerOf(ctx, definition)
	return owner.name() != "" && owner.name() == l.class.name(), err
}

// isNear reports whether a file of types may be about the subject's module: it has its name, or is about no other.
func (l *ledger) isNear(types *sourceFile) bool {
	name := project.ModuleName(types.path)
	return name == project.ModuleName(l.own.declared.file.path) ||
		!slices.ContainsFunc(l.search.readable.Items, func(path string) bool {
			return project.ModuleName(path) == name && l.rules.Describes(path) != l.rules.Describes(types.path)
		})
}

// isCopy reports whether a file that is no source may have been built or installed from the subject's.
func (l *ledger) isCopy(f *sourceFile) bool {
	home := l.own.declared.file.path
	if f.path == home || project.ModuleName(f.path) != project.ModuleName(home) || !l.View.Counts(home) {
		return false
	}
	sameFolder := filepath.Base(filepath.Dir(f.path)) == filepath.Base(filepath.Dir(home))
	return !l.View.Counts(f.path) && (l.View.Owns(f.path) || sameFolder && f.text.Equal(l.own.declared.file.text))
}

// judgeTwin weighs a definition in a module that the server has taken for the subject's.
func (l *ledger) judgeTwin(ctx context.Context, definition spot) (verdict, error) {
	if l.read(ctx, definition).Declares != lang.OnObject {
		return verdict{isUse: l.own.reach != lang.OnObject}, nil
	}
	owner, err := l.ownerOf(ctx, definition)
	return verdict{isUse: owner.name() == l.class.name()}, err
}
