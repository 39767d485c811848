package verify

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/edits"
	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/syntax"
	"codeintel/lang"
)

// checkMoves looks for all that still finds a moved file at its old place, and for what the file
// found from there. It returns the source files that hold its name at all.
func (r *run) checkMoves(ctx context.Context) (related []string, err error) {
	for _, folder := range r.Plan.Folders() {
		spelling, err := r.checkFolder(ctx, folder)
		if err != nil {
			return nil, err
		}
		related = append(related, spelling...)
	}
	for _, moved := range r.Plan {
		if moved.Path == moved.NewPath || r.Plan.Folders().Carry(moved.Path) {
			continue
		}
		files, err := r.scanForMove(ctx, moved)
		if err != nil {
			return nil, err
		}
		if err := r.checkPlacement(moved, files); err != nil {
			return nil, err
		}
		module, words := project.ModuleName(moved.Path), project.ModuleWords(moved.Path)
		for _, file := range files {
			inLanguage := file.IsParsed() && file.Language == lang.FamilyOf(moved.Path)
			if inLanguage && strings.Contains(file.Text.String(), module) {
				related = append(related, file.Path)
			}
			for _, word := range words {
				for _, use := range file.Uses(word) {
					r.judgeModuleName(moved, use)
				}
			}
			r.checkPatterns(moved, file)
		}
	}
	return related, nil
}

func (r *run) scanForMove(ctx context.Context, moved edits.File) ([]*names.File, error) {
	oldNames, newName := project.ModuleWords(moved.Path), project.ModuleName(moved.NewPath)
	language := lang.FamilyOf(moved.Path)
	return r.scan(ctx, moved.Path, func(file *names.File) bool {
		content := file.Text.String()
		hasRules := file.Language == language && file.Rules != nil
		isIn := func(name string) bool { return strings.Contains(content, name) }
		return file.Path == moved.Path || slices.ContainsFunc(oldNames, isIn) ||
			hasRules && (names.Spells(content, newName) || file.Rules.MaySearch(content)) ||
			len(r.lostPatterns(moved, file)) > 0
	})
}

// checkPlacement has the language say what its runtime and tools make of the move.
func (r *run) checkPlacement(moved edits.File, files []*names.File) error {
	own := r.files[moved.Path]
	if own == nil || !own.IsParsed() {
		return r.checkAsset(moved, files)
	}
	foreign := func(file *names.File) bool { return !file.IsParsed() || file.Language != own.Language }
	hazards := own.Rules.MoveHazards(&names.Relocation{
		View: r.analyzer.View, From: moved.Path, To: moved.NewPath, Moved: own,
		Files: slices.DeleteFunc(slices.Clone(files), foreign), Rewritten: r.rewritten,
		Others:  slices.DeleteFunc(slices.Clone(files), func(file *names.File) bool { return !foreign(file) }),
		Folders: r.Plan.Folders(),
	})
	return r.takeHazards(moved.Path, hazards)
}

// checkAsset has each language that can import any file follow one that is no code.
func (r *run) checkAsset(moved edits.File, files []*names.File) error {
	for _, file := range files {
		if rules, importsAssets := file.Rules.(names.Assets); importsAssets && file.IsParsed() {
			hazards := rules.AssetHazards(&names.Relocation{
				View: r.analyzer.View, From: moved.Path, To: moved.NewPath,
				Files: []*names.File{file}, Rewritten: r.rewritten,
			})
			if err := r.takeHazards(moved.Path, hazards); err != nil {
				return err
			}
		}
	}
	return nil
}

// rewritten is the text of a node, with the planned edits that lie within it.
func (r *run) rewritten(file *names.File, n *syntax.Node) string {
	planned, _ := r.Plan.Find(file.Path)
	var within edits.List
	for _, edit := range planned.Edits {
		if n.Start <= edit.Start && edit.End <= n.End {
			edit.Start, edit.End = edit.Start-n.Start, edit.End-n.Start
			within = append(within, edit)
		}
	}
	return within.Apply(n.Text())
}

// judgeModuleName leaves code to the diagnostics, which show an import that no longer resolves.
func (r *run) judgeModuleName(moved edits.File, use names.Use) {
	if use.Role.IsCode() || r.editsUse(use) || r.withinEditedString(use) || !r.namesFile(moved, use) {
		return
	}
	if !r.isOffered(use) {
		use, replacement := r.respellPath(moved, use)
		r.offerPath(moved.Path, use, replacement, "this may name the file by its old path")
	}
}

func (r *run) isOffered(use names.Use) bool {
	return slices.ContainsFunc(r.Risks, func(risk Risk) bool { return risk.replaces(use) })
}

// offerPath records text that may name an old path. Home is a file that moves.
func (r *run) offerPath(home string, use names.Use, replacement, why string) {
	rules := lang.NamingOf(home)
	isExample := rules != nil && rules.IsExample(use)
	switch {
	case use.ImportPath && use.File.Traits().ExactPaths:
	case use.Role == names.Prose && !use.ImportPath && !isExample:
		r.offer(home, Mention, use, replacement, "text that names the old path")
	case use.Role == names.PlainText:
		r.offer(home, InSettings, use, replacement, why)
	default:
		r.offer(home, InString, use, replacement, why)
	}
}

// respellPath widens a use to the folders before it, and gives the new path from the same folder.
// That is "" where the text is no plain path, or the folder does not hold the new one.
func (r *run) respellPath(moved edits.File, use names.Use) (names.Use, string) {
	before, _ := use.Around()
	folders := pathBefore.FindString(before)
	written, module := folders+use.Text(), strings.TrimSuffix(moved.Path, filepath.Ext(moved.Path))
	base, isPath := strings.CutSuffix(module, "/"+strings.TrimPrefix(written, "./"))
	extension := filepath.Ext(moved.Path)
	rest, isBelow := strings.CutPrefix(moved.NewPath, base+"/")
	_, after := use.Around()
	isBeside := base == filepath.Dir(use.File.Path) && extensionAfter.MatchString(after)
	if !isPath || !isBelow || !strings.Contains(folders, "/") && !isBeside || filepath.Ext(rest) != extension {
		return use, ""
	}
	use.Start -= model.Offset(len(strings.TrimPrefix(folders, "./")))
	return use, strings.TrimSuffix(rest, extension)
}

var (
	pathBefore     = lazy.MustCompile(`[\w@~./-]*$`)
	entryAfter     = lazy.MustCompile(`^/\w`)
	extensionAfter = lazy.MustCompile(`^\.\w+`)
)

// namesFile reports whether the text around a use can be the old path or name of a moved file.
func (r *run) namesFile(moved edits.File, use names.Use) bool {
	before, after := use.Around()
	folders, word, module := pathBefore.FindString(before), use.Text(), modulePath(moved.Path)
	isOwnName := word != project.ModuleName(moved.Path) // of a file that stands for its folder, as many do
	if isOwnName {
		module = filepath.Join(module, word)
	}
	// An import may give a file another extension of its language.
	extension := extensionAfter.FindString(after)
	_, ofLanguage := project.LanguageOf(moved.Path).Extensions[extension]
	hasExtension := extension != "" && (ofLanguage || extension == filepath.Ext(moved.Path))
	rules := lang.NamingOf(moved.Path)
	isSibling := extension != filepath.Ext(moved.Path) && project.ClassOf("any"+extension) == project.Source
	switch {
	case isSibling && rules != nil && rules.Traits().ExactPaths:
		return false
	case !isOwnName && len(project.ModuleWords(moved.Path)) > 1 && entryAfter.MatchString(after):
		return false // the path goes on into the folder, and its last name decides
	case strings.HasPrefix(folders, ".") && strings.Contains(folders, "/"):
		fromRoot := hasExtension && filepath.Join(r.root.String(), folders, word) == module
		return fromRoot || filepath.Join(filepath.Dir(use.File.Path), folders, word) == module
	case strings.Contains(folders, "/"):
		return strings.HasSuffix(module, "/"+strings.TrimLeft(folders, "@~/")+word)
	case folders == "" && hasExtension:
		isBeside := filepath.Join(filepath.Dir(use.File.Path), word) == module && use.File.Path != moved.Path
		return isBeside || !isOwnName && filepath.Base(module) == word && word != project.ModuleName(moved.NewPath)
	}
	return !isOwnName && rules != nil && rules.NamesModule(module, use)
}

// modulePath is a file's path as imports give it: without its extension, or that of the folder which it stands for.
func modulePath(path string) string {
	module := strings.TrimSuffix(path, filepath.Ext(path))
	if slices.Contains(project.LanguageOf(path).FolderModules, filepath.Base(module)) {
		return filepath.Dir(module)
	}
	return module
}

// withinEditedString allows for a server that changes only part of an import's path.
func (r *run) withinEditedString(use names.Use) bool {
	planned, _ := r.Plan.Find(use.File.Path)
	return use.Literal != nil && slices.ContainsFunc(planned.Edits, func(edit model.TextEdit) bool {
		return use.Literal.Start <= edit.Start && edit.End <= use.Literal.End
	})
}
