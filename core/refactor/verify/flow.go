package verify

import (
	"context"
	"maps"
	"slices"

	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/lang"
)

// maxFlowQuestions bounds what one flow asks of the server.
const maxFlowQuestions = 4000

// flow follows the values that hold a name, to find where the program can see it. The language takes each step
// within a file. Across files they go by name, and the server says which spellings mean the same.
type flow struct {
	*nameCheck
	names.Flow
	// ofNamesake: the values hold another member of the same name, and matter only where they meet the subject.
	ofNamesake bool
	seen       map[names.Step]bool
	// waiting are the steps that need the server.
	waiting []names.Step
	// spellings are the uses in code of each name that has been searched for.
	spellings map[string][]names.Use
	asked     int
}

// checkObservers flags the code that can see the name without spelling it.
func (n *nameCheck) checkObservers(ctx context.Context) error {
	rules, hasFlow := n.rules.(names.Flow)
	if !hasFlow {
		return nil
	}
	spellings := map[string][]names.Use{}
	own := &flow{nameCheck: n, Flow: rules, seen: map[names.Step]bool{}, spellings: spellings}
	for _, d := range n.Declarations {
		own.take(rules.Holders(n.Survey, d))
	}
	if err := own.finish(ctx); err != nil {
		return err
	}
	others := &flow{nameCheck: n, Flow: rules, seen: map[names.Step]bool{}, spellings: spellings, ofNamesake: true}
	silenced := func(file *names.File) bool { return file.IsParsed() && rules.Silences(file.Text.String()) }
	if n.Kind != names.Member || !slices.ContainsFunc(slices.Collect(maps.Values(n.files)), silenced) {
		return nil
	}
	for _, use := range n.OldUses {
		if use.Role == names.Declared && n.InCode(use) && !n.editsUse(use) {
			others.take(rules.Holders(n.Survey, use.Declaration()))
		}
	}
	return others.finish(ctx)
}

// take goes as far as it can without the server.
func (f *flow) take(steps []names.Step) {
	for len(steps) > 0 {
		step := steps[0]
		steps = steps[1:]
		if f.seen[step] {
			continue
		}
		f.seen[step] = true
		switch step.Action {
		case names.Reaches:
			steps = append(steps, f.Follow(f.Survey, step.Value)...)
		case names.Accesses:
			f.checkAccess(step)
		case names.Observes:
			f.report(step)
		default:
			f.waiting = append(f.waiting, step)
		}
	}
}

func (f *flow) report(step names.Step) {
	use := step.File.UseOf(step.Node)
	here := use.Location()
	isTold := slices.ContainsFunc(f.Risks, func(risk Risk) bool {
		return risk.Kind == Reflection && risk.Path == here.Path && risk.Line == here.Line
	})
	switch {
	case f.ofNamesake, isTold && !step.Renames:
	case !step.Renames:
		f.flag(Reflection, use, "%s", step.Why)
	case !f.editsUse(use):
		f.offer(f.Subject.Path, Lookalike, use, f.replacement(use), step.Why)
	}
}

// checkAccess flags a member that is read from an object which, after the edit, has it under another name.
func (f *flow) checkAccess(step names.Step) {
	use := step.File.UseOf(step.Node)
	isTyped := len(f.meanings[placeOf(use)]) > 0 // any other is a risk already
	if step.Unchecked && isTyped && f.editsUse(use) == f.ofNamesake {
		f.flag(Lookalike, use, "through a cast or a silenced error, this gets an object of another type, "+
			"which shares %s by name alone", f.Old)
	}
}

func (f *flow) finish(ctx context.Context) error {
	for len(f.waiting) > 0 {
		steps := f.waiting
		f.waiting = nil
		if err := f.search(ctx, steps); err != nil {
			return err
		}
		if err := f.ask(ctx, steps); err != nil {
			return err
		}
		for _, step := range steps {
			next, err := f.cross(ctx, step)
			if err != nil {
				return err
			}
			f.take(next)
		}
	}
	return nil
}

// wordOf is the name by which a step leads to other files, or "".
func wordOf(step names.Step) string {
	switch step.Action {
	case names.Binds:
		return step.Node.Text()
	case names.Imports:
		return project.ModuleName(step.File.Path)
	}
	return ""
}

// search finds the spellings of the names by which some steps go on.
func (f *flow) search(ctx context.Context, steps []names.Step) error {
	var words []string
	for _, step := range steps {
		if _, known := f.spellings[wordOf(step)]; !known && wordOf(step) != "" {
			f.spellings[wordOf(step)] = nil
			words = append(words, wordOf(step))
		}
	}
	if len(words) == 0 {
		return nil
	}
	paths := slices.DeleteFunc(f.listFiles(), func(path string) bool {
		return lang.FamilyOf(path) != f.First().File.Language
	})
	files, err := f.scanAmong(ctx, f.Subject.Path, paths, func(file *names.File) bool {
		return slices.ContainsFunc(words, func(word string) bool { return names.Spells(file.Text.String(), word) })
	})
	if model.Is(err, model.TooLarge) {
		return f.tooWide()
	}
	for _, file := range files {
		for _, word := range words {
			if file.IsParsed() {
				f.spellings[word] = append(f.spellings[word], file.Uses(word)...)
			}
		}
	}
	return err
}

// candidates are the spellings to which a step may lead.
func (f *flow) candidates(step names.Step) []names.Use {
	return slices.DeleteFunc(slices.Clone(f.spellings[wordOf(step)]), func(use names.Use) bool {
		if step.Action == names.Imports {
			return use.Role != names.Imported && use.Literal == nil
		}
		return !use.Role.IsCode() && use.Role != names.Quoted
	})
}

// ask has the server resolve all the names that some steps need, at once.
func (f *flow) ask(ctx context.Context, steps []names.Step) error {
	wanted := map[Place]bool{}
	for _, step := range steps {
		uses := f.candidates(step)
		if step.Action != names.Imports {
			uses = append(uses, step.File.UseOf(step.Node))
		}
		for _, use := range uses {
			if _, known := f.meanings[placeOf(use)]; !known && use.Role.IsCode() {
				wanted[placeOf(use)] = true
			}
		}
	}
	f.asked += len(wanted)
	if f.asked > maxFlowQuestions {
		return f.tooWide()
	}
	found, err := f.definitions(ctx, nil, slices.Collect(maps.Keys(wanted)))
	maps.Copy(f.meanings, found)
	return err
}

func (f *flow) tooWide() error {
	return model.Problemf(model.Unsupported,
		"what holds %s goes to too many places to follow; look for code that reads names at run time", f.Old)
}

// cross takes a step that the server has been asked about.
func (f *flow) cross(ctx context.Context, step names.Step) (next []names.Step, err error) {
	here := Place{Path: step.File.Path, At: step.Node.Start}
	if step.Action == names.Passes || step.Action == names.Inherits {
		return f.enter(ctx, step, f.meanings[here])
	}
	same := func(place Place) bool {
		if step.Action == names.Imports {
			return place == Place{Path: here.Path}
		}
		return place == here || slices.Contains(f.meanings[here], place)
	}
	for _, use := range f.candidates(step) {
		meaning := f.meanings[placeOf(use)]
		// A string is for the language to resolve.
		if !use.Role.IsCode() || slices.ContainsFunc(meaning, same) {
			value := names.Value{Held: step.Held, File: use.File}
			next = append(next, value.To(names.Reaches, use.Node)...)
		}
	}
	return next, nil
}

// enter follows a value into what a callee or a base means.
func (f *flow) enter(ctx context.Context, step names.Step, meaning []Place) (next []names.Step, err error) {
	if len(meaning) == 0 {
		return f.Leave(f.Survey, step, nil), nil
	}
	for _, place := range meaning {
		if !f.View.Owns(place.Path) {
			library, _ := f.read(place.Path) // without its text, it is as unknown as any
			next = append(next, f.Leave(f.Survey, step, library)...)
			continue
		}
		if _, err := f.load(ctx, place.Path); err != nil {
			return nil, err
		}
		if callee, parsed := f.useAt(place); parsed {
			next = append(next, f.Enter(f.Survey, step, callee.Declaration())...)
		}
	}
	return next, nil
}
