package verify

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"codeintel/core/refactor/names"
	"codeintel/edits"
	"codeintel/internal/project"
)

// checkMove looks for text that still names a moved file, by path or as a module. It
// returns the source files that hold its name at all.
func (r *run) checkMove(ctx context.Context) (related []string, err error) {
	for _, moved := range r.Plan {
		if moved.Path == moved.NewPath {
			continue
		}
		stem := project.ModuleName(moved.Path)
		files, err := r.scan(ctx, func(path, content string) bool { return path == moved.Path || strings.Contains(content, stem) })
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if file.Tree != nil && names.LanguageOf(file.Path) == names.LanguageOf(moved.Path) {
				related = append(related, file.Path)
			}
			for _, use := range file.Uses(stem) {
				r.judgeModuleName(moved, use)
			}
			if file.Path == moved.Path && filepath.Dir(moved.Path) != filepath.Dir(moved.NewPath) {
				r.flagMatch(file, file.Tree, ownLocation, "this depends on where the file lies")
			}
		}
	}
	return related, nil
}

var (
	ownLocation = regexp.MustCompile(`\b(__file__|__package__|__dirname|__filename|import\.meta\.(url|dirname))\b`)
	pathBefore  = regexp.MustCompile(`[\w@~./-]*$`)
	extension   = regexp.MustCompile(`^\.(pyi?|[cm]?[jt]sx?)\b`)
	runsModule  = regexp.MustCompile(`-m\s+$|["'=]\s*$`)
	importers   = []string{"import_module", "__import__", "run_module", "importorskip", "patch"}
)

func (r *run) judgeModuleName(moved edits.File, use names.Use) {
	if r.touched(siteOf(use)) || use.Role.IsCode() && use.Role != names.Imported || r.withinEditedString(use) {
		return
	}
	before, after := use.Around()
	lead, stem := pathBefore.FindString(before), project.ModuleName(moved.Path)
	old := strings.TrimSuffix(strings.TrimSuffix(moved.Path, filepath.Ext(moved.Path)), "/index")
	var matches bool
	switch {
	case use.Role == names.Imported:
		return // diagnostics show an import that no longer resolves
	case strings.HasPrefix(lead, ".") && strings.Contains(lead, "/"):
		matches = filepath.Join(filepath.Dir(use.File.Path), lead, stem) == old ||
			extension.MatchString(after) && filepath.Join(r.root.String(), lead, stem) == old
	case strings.Contains(lead, "/") || lead == "" && extension.MatchString(after):
		matches = strings.HasSuffix(old, "/"+strings.TrimLeft(lead, "@~/")+stem) && (stem != project.ModuleName(moved.NewPath) || lead != "")
	case names.LanguageOf(moved.Path) != names.Python:
	case lead != "":
		matches = strings.HasSuffix(old, "/"+strings.ReplaceAll(strings.TrimLeft(lead, "."), ".", "/")+stem)
	case use.Node != nil:
		matches = slices.Contains(importers, names.LastName(use.Call()).Text()) || use.Role == names.Example
	default:
		matches = holdsCode(use.File, names.Python) || runsModule.MatchString(before) && (strings.HasPrefix(after, ":") || strings.Contains(before, "-m"))
	}
	switch {
	case !matches:
	case use.Role == names.Prose && use.Node.Within("import_statement", "export_statement").Child("source") == nil:
		r.offer(Mention, use, "", "text that names the old path")
	case use.Role == names.PlainText:
		r.offer(InSettings, use, "", "this may name the file by its old path")
	default:
		r.offer(InString, use, "", "this may name the file by its old path")
	}
}

// withinEditedString allows for a server that changes only part of an import's path.
func (r *run) withinEditedString(use names.Use) bool {
	literal := use.Node.Within("string")
	planned, _ := r.Plan.Find(use.File.Path)
	for _, edit := range planned.Edits {
		if literal != nil && literal.Start <= edit.Start && edit.End <= literal.End {
			return true
		}
	}
	return false
}
