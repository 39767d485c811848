package pyenv

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

// ruling is what a rule makes of an error. The zero ruling leaves it as it is.
type ruling struct {
	right bool   // the code is certainly right
	doubt string // why the checker cannot know
}

type rule func(r *djangoReview, d model.Diagnostic, at place) ruling

var (
	// modelRules hold for every Django project.
	modelRules = []rule{replacedByDesign, madeByDjango}
	// lenientRules hold only for one that is unconfigured.
	lenientRules = []rule{
		usedAsDocumented, viewSetting, omittedByStubs, suppliedByHost, registeredAdmin,
		untypedFieldOption, localSettings, fieldValue, inferredDict,
	}
)

// djangoReview is the review of one file's findings. The project's lock is held throughout.
type djangoReview struct {
	*djangoProject
	outline
	modules      map[string]*djangoFacts // read so far; nil for one that is absent
	current      *modelIndex
	asked, fresh bool // a rule has asked for the models; the project has been walked
}

func (d *djangoProject) review(file File, found []model.Diagnostic, notes []string) ([]model.Diagnostic, []string) {
	if len(found) == 0 {
		return found, notes
	}
	if d.noStubs != nil {
		notes = append(notes, "correct Django code may show errors, since "+d.noStubs.Error())
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	r := &djangoReview{djangoProject: d, outline: outline{File: file}, modules: map[string]*djangoFacts{}}
	kept := found[:0]
	for _, diagnostic := range found {
		verdict := r.judge(diagnostic)
		// Known files are enough to confirm an explanation; only a missing one calls for a walk.
		if verdict == (ruling{}) && r.asked && !r.fresh {
			r.walk()
			verdict = r.judge(diagnostic)
		}
		switch {
		case verdict.right:
		case verdict.doubt != "":
			kept = append(kept, lowered(diagnostic, verdict.doubt))
		default:
			kept = append(kept, diagnostic)
		}
	}
	return kept, notes
}

func (r *djangoReview) judge(d model.Diagnostic) ruling {
	rules, at := modelRules, place{}
	if r.asked = false; r.unconfigured && d.Severity == model.Error {
		rules, at = slices.Concat(modelRules, lenientRules), r.placeOf(d)
	}
	for _, rule := range rules {
		if verdict := rule(r, d, at); verdict != (ruling{}) {
			return verdict
		}
	}
	return ruling{}
}

func (r *djangoReview) walk() {
	r.scan()
	r.current, r.fresh = nil, true
}

// models is the index of the project as the checker saw it.
func (r *djangoReview) models() *modelIndex {
	if r.asked = true; r.current != nil {
		return r.current
	}
	if !r.fresh && (r.index == nil || r.factsChanged()) {
		r.walk()
	}
	if r.current = r.index; len(r.Tried) == 0 {
		return r.current
	}
	files, tried := maps.Clone(r.files), map[*text.Text]djangoFacts{}
	for path, content := range r.Tried {
		delete(files, path)
		if content == nil || !root.Under(r.dir, path) || isMigration(path) || !strings.HasPrefix(filepath.Ext(path), ".py") {
			continue
		}
		facts, known := r.tried[content]
		if !known {
			facts = scanDjango(path, content.String())
		}
		files[path], tried[content] = scannedFile{djangoFacts: facts}, facts
	}
	r.current, r.tried = newModelIndex(files), tried
	return r.current
}

// read is a module as the checker saw it.
func (r *djangoReview) read(path string) (djangoFacts, bool) {
	facts, known := r.modules[path]
	if !known {
		content, tried := r.Tried[path]
		if path == r.Path {
			content, tried = r.Text, true
		}
		if content != nil {
			facts = new(scanDjango(path, content.String()))
		} else if file, found := r.followed[path].refreshed(path); found && !tried {
			r.followed[path], facts = file, &file.djangoFacts
		}
		r.modules[path] = facts
	}
	if facts == nil {
		return djangoFacts{}, false
	}
	return *facts, true
}

func (r *djangoReview) sources() classFinder { return classFinder{roots: r.roots, read: r.read} }
func (r *djangoReview) stubs() classFinder {
	return classFinder{roots: r.roots, read: r.read, stubs: true}
}

var (
	unknownAttribute = regexp.MustCompile(`^Cannot (?:access|assign to) attribute "(\w+)" for class "([^"]+)"\s*[\s\x{a0}]*Attribute "\w+" is unknown`)
	userMismatch     = regexp.MustCompile(`^(?:Argument of type|Type) "([^"]+)" (?:cannot be assigned to parameter "\w+" of|is not assignable to (?:declared|return)) type "([^"]+)"`)
	replacement      = regexp.MustCompile(`^"(Meta|Media|objects)" overrides symbol of same name|^Type ".*" is not assignable to declared type "cached_property\[`)
)

// Models, forms and admin classes replace these of their bases; that is how Django is used.
func replacedByDesign(_ *djangoReview, d model.Diagnostic, _ place) ruling {
	return ruling{right: replacement.MatchString(d.Message)}
}

// madeByDjango covers the attributes that the models explain, and request.user as the user model.
func madeByDjango(r *djangoReview, d model.Diagnostic, _ place) ruling {
	if match := unknownAttribute.FindStringSubmatch(d.Message); match != nil {
		return ruling{right: r.models().has(match[2], match[1])}
	}
	match := userMismatch.FindStringSubmatch(d.Message)
	if match == nil || slices.ContainsFunc(union(match[1]), func(part string) bool { return !slices.Contains(userTypes, part) }) {
		return ruling{}
	}
	accepted, _ := r.models().lineage(r.models().userModel)
	return ruling{right: slices.ContainsFunc(union(match[2]), func(part string) bool {
		return part == "_User" || slices.Contains(accepted, part)
	})}
}

// union splits a printed type into its alternatives.
func union(printed string) []string {
	var parts []string
	start, depth := 0, 0
	for i := range len(printed) {
		if depth += bracket(printed[i]); depth == 0 && i >= start && strings.HasPrefix(printed[i:], " | ") {
			parts, start = append(parts, printed[start:i]), i+len(" | ")
		}
	}
	return append(parts, printed[start:])
}
