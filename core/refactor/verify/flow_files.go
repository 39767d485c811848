package verify

import (
	"context"
	"maps"
	"slices"

	"codeintel/internal/names"
	"codeintel/internal/project"
)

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

// unknownCallee is the name that a step calls, if the server cannot tell what that means.
func (f *flow) unknownCallee(step names.Step) string {
	if step.Action != names.Passes || len(f.meanings[Place{Path: step.File.Path, At: step.Node.Start}]) > 0 {
		return ""
	}
	return step.Node.Text()
}

// search finds the spellings of the names by which some steps go on.
func (f *flow) search(ctx context.Context, steps []names.Step, nameOf func(names.Step) string) error {
	var words []string
	for _, step := range steps {
		word := nameOf(step)
		if _, known := f.spellings[word]; !known && word != "" {
			f.spellings[word] = nil
			words = append(words, word)
		}
	}
	if len(words) == 0 {
		return nil
	}
	files, err := f.sourcesSpelling(ctx, words)
	for _, file := range files {
		for _, word := range words {
			f.spellings[word] = append(f.spellings[word], file.Uses(word)...)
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
	wanted := map[Place]names.Use{}
	for _, step := range steps {
		uses := slices.DeleteFunc(f.candidates(step), func(use names.Use) bool { return f.endsAt(step, use) })
		if step.Action != names.Imports {
			uses = append(uses, step.File.UseOf(step.Node))
		}
		for _, use := range uses {
			if _, known := f.meanings[placeOf(use)]; !known && use.Role.IsCode() {
				wanted[placeOf(use)] = use
			}
		}
	}
	f.asked += len(wanted)
	if f.asked > maxFlowQuestions {
		return f.tooWide()
	}
	found, err := f.presentMeanings(ctx, wanted)
	maps.Copy(f.meanings, found)
	return err
}

// presentMeanings finds what some uses mean now. Where the plan is known to keep every meaning, it asks
// about the planned texts, which the server holds for the checks before and after this one.
func (f *flow) presentMeanings(ctx context.Context, uses map[Place]names.Use) (map[Place][]Place, error) {
	if !f.keepsMeanings {
		return f.definitions(ctx, nil, slices.Collect(maps.Keys(uses)))
	}
	return f.plannedMeanings(ctx, slices.Collect(maps.Values(uses)))
}

// endsAt reports whether a value that came to a spelling would lead to nothing new from there.
// The server then need not be asked whether it does come, as for most places that raise or catch a class.
func (f *flow) endsAt(step names.Step, use names.Use) bool {
	steps := names.Value{Held: step.Held, File: use.File}.To(names.Reaches, use.Node)
	tried := map[names.Step]bool{}
	for len(steps) > 0 {
		next := steps[0]
		steps = steps[1:]
		if f.seen[next] || tried[next] {
			continue
		}
		if next.Action != names.Reaches {
			return false
		}
		tried[next] = true
		steps = append(steps, f.Follow(f.Survey, next.Value)...)
	}
	return true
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
		next = f.Leave(f.Survey, step, nil)
	}
	for _, use := range f.spellings[f.unknownCallee(step)] { // it may be any method of that name
		if use.Role == names.Declared && !use.Declaration().IsData() {
			next = append(next, f.Enter(f.Survey, step, use.Declaration())...)
		}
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
