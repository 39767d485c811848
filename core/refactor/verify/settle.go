package verify

import (
	"cmp"
	"context"
	"slices"

	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/text"
	"codeintel/lang"
)

// settleByRules takes the language's word on the uses for which the server knows no declaration elsewhere.
func (n *nameCheck) settleByRules(context.Context) error {
	settler, settles := n.rules.(names.Settler)
	if !settles {
		return nil
	}
	same, other := settler.Settle(n.Survey)
	for _, use := range other {
		n.unrelated[placeOf(use)] = true
	}
	same = slices.DeleteFunc(same, func(use names.Use) bool { return len(n.meaningElsewhere(use)) > 0 })
	if n.New == "" || len(same) == 0 {
		return nil
	}
	return n.add(same...)
}

// transcribed is a use in text, with the place in the overlay at which it is code.
type transcribed struct {
	use  names.Use
	code Place
	role names.Role
}

// transcription is the project with the transcripts in it.
type transcription struct {
	overlay project.Overlay
	probes  map[string]edits.List
	uses    []transcribed
}

// settleByTranscripts asks the server about names in text, such as a doctest's, by writing that text as code.
func (n *nameCheck) settleByTranscripts(ctx context.Context) error {
	t := transcription{overlay: project.Overlay{}, probes: map[string]edits.List{}}
	for host, transcripts := range n.transcripts() {
		if err := n.insert(ctx, &t, host, transcripts); err != nil {
			return err
		}
	}
	if len(t.uses) == 0 {
		return nil
	}
	var places []Place
	for _, each := range t.uses {
		places = append(places, each.code)
	}
	found, err := n.definitions(ctx, t.overlay, places)
	if err != nil {
		return err
	}
	var same []names.Use
	for _, each := range t.uses {
		meaning := t.withoutProbes(found[each.code])
		switch {
		case !n.mayHaveRole(each.role), len(meaning) > 0 && !slices.ContainsFunc(meaning, n.mayStandForSubject):
			n.unrelated[placeOf(each.use)] = true
		case len(meaning) > 0 && !slices.ContainsFunc(meaning, n.keepsName) && n.isFreeInExamples(each.use.File):
			same = append(same, each.use)
		}
	}
	if n.New == "" || len(same) == 0 {
		return nil
	}
	return n.add(same...)
}

// transcripts are those of the old uses in text, by their hosts.
func (n *nameCheck) transcripts() map[*names.File][]names.Transcript {
	transcriber, transcribes := n.rules.(names.Transcriber)
	if !transcribes || n.Kind == names.Local {
		return nil
	}
	byFile := map[*names.File][]names.Use{}
	for _, use := range n.OldUses {
		if !use.Role.IsCode() && !use.File.Lossy && !n.editsUse(use) {
			byFile[use.File] = append(byFile[use.File], use)
		}
	}
	byHost := map[*names.File][]names.Transcript{}
	for _, file := range n.Files {
		for _, transcript := range transcriber.Transcribe(n.Survey, byFile[file]) {
			byHost[transcript.Host] = append(byHost[transcript.Host], transcript)
		}
	}
	return byHost
}

func (n *nameCheck) insert(ctx context.Context, t *transcription, host *names.File, all []names.Transcript) error {
	slices.SortStableFunc(all, func(a, b names.Transcript) int { return cmp.Compare(a.Start, b.Start) })
	for _, transcript := range all {
		t.probes[host.Path] = append(t.probes[host.Path], transcript.TextEdit)
	}
	t.overlay[host.Path] = text.New(t.probes[host.Path].Apply(host.Text.String()))
	probed := lang.NewFile(host.Path, t.overlay[host.Path])
	if err := n.parse(ctx, probed); err != nil {
		return err
	}
	var shift model.Offset
	for _, transcript := range all {
		for i, use := range transcript.Uses {
			at := transcript.Start + shift + transcript.Places[i]
			role := probed.UseAt(at, at+use.End-use.Start).Role
			t.uses = append(t.uses, transcribed{use: use, code: Place{Path: host.Path, At: at}, role: role})
		}
		shift += model.Offset(len(transcript.NewText))
	}
	return nil
}

// withoutProbes gives places of the overlay as the project has them, or none if one lies in a probe.
func (t *transcription) withoutProbes(places []Place) (present []Place) {
	for _, place := range places {
		probes := t.probes[place.Path]
		at := probes.Backward(place.At)
		if probes.Backward(place.At+1) == at {
			return nil
		}
		present = append(present, Place{Path: place.Path, At: at})
	}
	return present
}

// mayHaveRole reports whether a name that plays some part outside the subject's scope can be the subject.
func (n *nameCheck) mayHaveRole(role names.Role) bool {
	switch {
	case !role.IsCode():
		return true
	case n.Kind == names.Parameter:
		return role == names.Keyword
	case n.Kind == names.Member:
		return n.traits.BareMembers || role != names.Variable && role != names.Imported
	}
	return role != names.Keyword
}

// mayStandForSubject also holds for what a renamed alias leads to, and for a built copy.
func (n *nameCheck) mayStandForSubject(place Place) bool {
	return n.touched(place) || slices.Contains(n.meanings[n.Subject.Place], place) ||
		n.rules.IsBuiltCopy(n.Survey, place.Path)
}

func (n *nameCheck) keepsName(place Place) bool { return !n.touched(place) }

// isFreeInExamples reports whether the new name can meet no other in a file's examples, which no later check reads.
func (n *nameCheck) isFreeInExamples(file *names.File) bool {
	isThere := func(use names.Use) bool { return use.File == file && n.rules.IsExample(use) }
	return !slices.ContainsFunc(n.NewUses, isThere)
}
