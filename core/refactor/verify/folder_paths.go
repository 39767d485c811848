package verify

import (
	"path/filepath"
	"regexp"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/root"
)

var (
	// pathPrefix is what is glued to the start of a path: a compiler's option, a variable, or an alias.
	pathPrefix  = lazy.MustCompile(`^(-[IL]|[@~]/|/)`)
	nextSegment = lazy.MustCompile(`^/([\w.-]*)`)
	wordBefore  = lazy.MustCompile(`[\w-]$`)
	wordAfter   = lazy.MustCompile(`^[\w-]`)
	wordGoesOn  = lazy.MustCompile(`^([\w-]|\.\w)`)
	// buildsPath is a line on which a bare word may be a folder's name.
	buildsPath = lazy.MustCompile(`(?i)path|join|dir|folder|resolve|file|open|glob|\s/\s`)
	climbing   = lazy.MustCompile(`(\.\./)+[\w@./-]*|(\.\./)*\.\.["'\s)]`)
)

// checkWaysIn flags the text that may lead into the folder by its old path. Code is left to the diagnostics.
func (f *folderCheck) checkWaysIn(file *names.File) {
	for _, use := range file.Matches(lazy.Now(regexp.QuoteMeta(f.name))) {
		before, after := use.Around()
		folders := pathBefore.FindString(before)
		isSegment := strings.HasSuffix(folders, "/") || pathPrefix.ReplaceAllString(folders, "") == ""
		if use.Role.IsCode() || f.editsUse(use) || f.withinEditedString(use) || f.isOffered(use) {
			continue
		}
		if isSegment && !wordGoesOn.MatchString(after) && f.offerIfPath(use, folders) {
			continue
		}
		isWord := !wordBefore.MatchString(before) && !wordAfter.MatchString(after)
		staysSo := filepath.Base(f.To) == f.name && !dottedBefore.MatchString(strings.TrimSuffix(before, ":"))
		for _, home := range f.homes {
			if isWord && !staysSo && home.Rules.NamesModule(f.From, use) {
				f.offerPath(home.Path, use, "", "this may name what moves by its old name")
				break
			}
		}
	}
}

// offerIfPath weighs a path that ends in the folder's name.
func (f *folderCheck) offerIfPath(use names.Use, folders string) (isPath bool) {
	written := folders + f.name
	if before, _ := use.Around(); strings.HasSuffix(before, "$"+folders) { // its first part is a variable
		_, written, _ = strings.Cut(written, "/")
	}
	written = pathPrefix.ReplaceAllString(written, "")
	base := filepath.Dir(use.File.Path)
	if filepath.Join(base, written) != f.From {
		var fits bool
		base, fits = strings.CutSuffix(f.From, "/"+strings.TrimPrefix(written, "./"))
		if !fits || use.ImportPath && strings.HasPrefix(written, ".") {
			return false
		}
	}
	newBase := f.Plan.Folders().Place(base)
	if filepath.Join(newBase, written) == f.To || !f.leadsIn(use, written) {
		return false
	}
	replacement, _ := filepath.Rel(newBase, f.To) // both are absolute
	if base != filepath.Dir(use.File.Path) && !root.Under(base, f.To) {
		replacement = ""
	}
	use.Start = use.End - model.Offset(len(strings.TrimPrefix(written, "./")))
	f.offerPath(f.home(), use, replacement, "this may name the folder by its old path")
	return true
}

// leadsIn tells a path from a word, or a route, that is spelt like it.
func (f *folderCheck) leadsIn(use names.Use, written string) bool {
	before, after := use.Around()
	next := nextSegment.FindStringSubmatch(after)
	switch {
	case strings.Contains(written, "/"):
		return true
	case next != nil:
		entry := filepath.Join(f.From, next[1])
		startsSo := func(path string) bool { return strings.HasPrefix(path, entry) }
		return f.analyzer.View.Exists(entry) || len(f.analyzer.View.Present(f.From, startsSo)) > 0 ||
			use.Role == names.PlainText && project.ClassOf(use.File.Path) == project.Other
	case use.Role == names.PlainText:
		isAbove := root.Under(filepath.Dir(use.File.Path), f.From)
		isSentence := strings.HasSuffix(before, " ") && strings.HasPrefix(after, " ") && !buildsList.MatchString(before)
		return isAbove && !commentLine.MatchString(before) && !isSentence
	}
	return use.Role == names.Quoted && !use.ImportPath && buildsPath.MatchString(before+after)
}

// buildsList starts a line of a build file, on which bare words are arguments.
var buildsList = lazy.MustCompile(`^\s*(\w+\s*[+:?]?=\s*[^"'\s]|\w+\(|\t|RUN|COPY|ADD|-?\s*run:)`)

// checkWaysOut flags the relative paths that climb out of the folder, and no longer arrive.
func (f *folderCheck) checkWaysOut(file *names.File) {
	moves := f.Plan.Folders()
	dir, newDir := filepath.Dir(file.Path), filepath.Dir(moves.Place(file.Path))
	for _, use := range file.Matches(climbing) {
		before, _ := use.Around()
		written := strings.TrimRight(use.Text(), "\"' \t\r\n)")
		use.End = use.Start + model.Offset(len(written))
		isInPath := strings.Trim(pathBefore.FindString(before), "/") != "" && !strings.HasSuffix(before, "-I")
		isWhole := written != ".." || use.Role == names.Quoted || isQuoted(use)
		target := moves.Place(filepath.Join(dir, written))
		isSettled := use.Role.IsCode() || f.editsUse(use) || f.withinEditedString(use) || f.isOffered(use)
		if isInPath || !isWhole || isSettled || filepath.Join(newDir, written) == target {
			continue
		}
		replacement, _ := filepath.Rel(newDir, target) // both are absolute
		if strings.HasSuffix(written, "/") {
			replacement += "/"
		}
		f.offerPath(f.home(), use, replacement, "this path may no longer lead out of the folder to its file")
	}
}
