package verify

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/lang"
)

// checkMoves looks for text that still names a moved file, by path or as a module. It
// returns the source files that hold its name at all.
func (r *run) checkMoves(ctx context.Context) (related []string, err error) {
	for _, moved := range r.Plan {
		if moved.Path == moved.NewPath {
			continue
		}
		word := project.ModuleName(moved.Path)
		files, err := r.scan(ctx, moved.Path, func(file *names.File) bool {
			return file.Path == moved.Path || strings.Contains(file.Text.String(), word)
		})
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if file.IsParsed() && file.Language == project.LanguageOf(moved.Path).Name {
				related = append(related, file.Path)
			}
			for _, use := range file.Uses(word) {
				r.judgeModuleName(moved, use)
			}
		}
		r.checkOwnLocation(moved)
	}
	return related, nil
}

func (r *run) checkOwnLocation(moved edits.File) {
	file := r.files[moved.Path]
	if file == nil || !file.IsParsed() || filepath.Dir(moved.Path) == filepath.Dir(moved.NewPath) {
		return
	}
	if code := file.Rules.OwnLocation(file); code != nil {
		r.flag(Reflection, file.UseOf(code), "this depends on where the file lies")
	}
}

// judgeModuleName leaves code to the diagnostics, which show an import that no longer resolves.
func (r *run) judgeModuleName(moved edits.File, use names.Use) {
	if use.Role.IsCode() || r.editsUse(use) || r.withinEditedString(use) || !r.namesFile(moved, use) {
		return
	}
	rules := lang.NamingOf(moved.Path)
	isExample := rules != nil && rules.IsExample(use)
	switch {
	case use.Role == names.Prose && !use.ImportPath && !isExample:
		r.offer(moved.Path, Mention, use, "", "text that names the old path")
	case use.Role == names.PlainText:
		r.offer(moved.Path, InSettings, use, "", "this may name the file by its old path")
	default:
		r.offer(moved.Path, InString, use, "", "this may name the file by its old path")
	}
}

var (
	pathBefore     = regexp.MustCompile(`[\w@~./-]*$`)
	extensionAfter = regexp.MustCompile(`^\.\w+`)
)

// namesFile reports whether the text around a use can be the old path or name of a moved file.
func (r *run) namesFile(moved edits.File, use names.Use) bool {
	before, after := use.Around()
	folders, word, module := pathBefore.FindString(before), use.Text(), modulePath(moved.Path)
	// An import may give a file another extension of its language.
	extension := extensionAfter.FindString(after)
	_, ofLanguage := project.LanguageOf(moved.Path).Extensions[extension]
	hasExtension := extension != "" && (ofLanguage || extension == filepath.Ext(moved.Path))
	switch {
	case strings.HasPrefix(folders, ".") && strings.Contains(folders, "/"):
		fromRoot := hasExtension && filepath.Join(r.root.String(), folders, word) == module
		return fromRoot || filepath.Join(filepath.Dir(use.File.Path), folders, word) == module
	case strings.Contains(folders, "/"):
		return strings.HasSuffix(module, "/"+strings.TrimLeft(folders, "@~/")+word)
	case folders == "" && hasExtension:
		return filepath.Base(module) == word && word != project.ModuleName(moved.NewPath)
	}
	rules := lang.NamingOf(moved.Path)
	return rules != nil && rules.NamesModule(module, use)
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
