package servers

import (
	"cmp"

	"codeintel/internal/model"
	"codeintel/lang"
	"codeintel/lsp"
)

// interpret turns a server's word on a document into a report, in the light of the project's environment.
func (r *Route) interpret(doc lsp.Document, verdict lsp.Verdict, err error) Checked {
	checked := Checked{Report: model.Report{Path: doc.Path, Server: r.Name}, Text: doc.Text}
	checked.Stray = verdict.Stray && r.env.HasSettings != nil && r.env.HasSettings(doc.Path)
	if failure := cmp.Or(r.whyLeftOut(doc.Path, err), r.refuses(doc.Path)); failure != nil {
		checked.fail(failure)
		return checked
	}
	checked.Status, checked.Reason, checked.Method = verdict.Status, verdict.Reason, verdict.Method
	checked.Version, checked.Digest = doc.Version, doc.Text.Digest()
	checked.Diagnostics, checked.untested = verdict.Diagnostics, r.Untested
	if r.env.Review != nil && verdict.Diagnostics != nil {
		found := lang.Findings{Path: doc.Path, Text: doc.Text, Diagnostics: verdict.Diagnostics, Overlay: verdict.Tried}
		checked.take(r.env.Review(found))
	}
	if verdict.Trouble != "" {
		checked.take(lang.Review{Kept: checked.Diagnostics, ChecksOff: []string{verdict.Trouble}})
	}
	if r.Untested {
		checked.Notes = append(checked.Notes, r.Title+" is untested with codeintel")
	}
	if checked.Stray {
		checked.Notes = append(
			checked.Notes,
			"the project's settings leave this file out, so it was checked with default ones",
		)
	}
	checked.Stray = checked.Stray || reasonOf(r.env.OnlyWhenNamed, doc.Path) != ""
	return checked
}

// take puts a review in place of the findings.
func (c *Checked) take(review lang.Review) {
	if c.Diagnostics != nil {
		c.Diagnostics = append([]model.Diagnostic{}, review.Kept...) // nil would mean no verdict
	}
	c.Notes = append(append(c.Notes, review.Notes...), review.ChecksOff...)
	c.ChecksOff = append(c.ChecksOff, review.ChecksOff...)
}

// whyLeftOut keeps a file that should be in the build, and is not, from counting as
// one that the project leaves out on purpose.
func (r *Route) whyLeftOut(path string, err error) error {
	if model.Is(err, NotChecked) && r.env.Unsearched != nil && r.env.Unsearched(path) == "" {
		return model.Problemf(model.ServerFailed, "%v", err)
	}
	return err
}
