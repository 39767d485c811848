package model

import (
	"fmt"
	"slices"
	"strings"
)

// GapKind is the stable name of a way in which an answer can fall short. docs/gaps.md lists them.
type GapKind string

// What could not be read or asked.
const (
	GapUnreadable GapKind = "unreadable" // a file or folder cannot be read as source
	GapUnread     GapKind = "unread"     // source files that no server or parser reads
	GapUnchecked  GapKind = "unchecked"  // a file got no verdict
	GapChecksOff  GapKind = "checks_off" // the checker was told not to look, or rejected its settings
	GapServer     GapKind = "server"     // a server failed
	GapReadiness  GapKind = "readiness"  // a server may still have been loading
	GapPosition   GapKind = "position"   // a server's range does not fit the text
	GapRefused    GapKind = "refused"    // a path is not the project's own
)

// Where a search for uses does not reach.
const (
	GapProject    GapKind = "project"    // part of the project was read without its own settings
	GapPackage    GapKind = "package"    // the source behind a package's entry was not found
	GapExcluded   GapKind = "excluded"   // the build leaves a file out
	GapBlindSpot  GapKind = "blind_spot" // lines at which the server is known not to look
	GapUntyped    GapKind = "untyped"    // uses on values of unknown type
	GapUnresolved GapKind = "unresolved" // the server cannot tell what a name means
	GapAlias      GapKind = "alias"      // the subject is handed on as a value, or goes by a name that is computed
	GapImplicit   GapKind = "implicit"   // a runtime, library or framework uses it without naming it
	GapStructural GapKind = "structural" // types that fit without saying so
)

// What a comparison of two states lacks.
const (
	GapDependants GapKind = "dependants" // files that a change may affect were not checked
	GapEarlier    GapKind = "earlier"    // the earlier findings could not be had
	GapHistory    GapKind = "history"    // git does not have part of the earlier state
	GapSettings   GapKind = "settings"   // the project's settings changed too
	GapUnfollowed GapKind = "unfollowed" // edits came before they were followed
	GapChanged    GapKind = "changed"    // files changed during the call
)

// The checks of a proposal that are missing.
const (
	GapEdit        GapKind = "edit" // the edit itself leaves something undone
	GapMeaning     GapKind = "meaning"
	GapUnseenUses  GapKind = "unseen_uses"
	GapDiagnostics GapKind = "diagnostics"
	GapAll         GapKind = "all"
)

// What a debugger's summary lacks.
const (
	GapStack  GapKind = "stack"
	GapLocals GapKind = "locals"
	GapSource GapKind = "source"
)

// Caps.
const (
	GapLimit GapKind = "limit"
	GapTime  GapKind = "time"
	GapPage  GapKind = "page"
	GapMore  GapKind = "more"
)

// Gap is something that could matter to an answer and was not accounted for.
type Gap struct {
	Kind GapKind `json:"kind"`
	// Reason names the place, the cause and the next step.
	Reason string `json:"reason" cut:"500"`
	// Files are the root-relative files or folders concerned, where it is about particular ones.
	Files []string `json:"files,omitempty"`
}

const (
	// gapLimit bounds a list of gaps; one more then says that there are others.
	gapLimit = 10
	// A gap lists at most gapFiles files, and its reason names the first gapNames.
	gapFiles, gapNames = 100, 3
)

// GapAt is a gap about some root-relative files. Its reason reads "FILES: why".
func GapAt(kind GapKind, files []string, why string) Gap {
	return Gap{
		Kind:   kind,
		Reason: Some(files, gapNames) + ": " + why,
		Files:  slices.Clone(files[:min(len(files), gapFiles)]),
	}
}

// Some joins the first items, and counts the others.
func Some(items []string, limit int) string {
	if len(items) <= limit {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:limit], ", "), len(items)-limit)
}

// Gaps is a bounded list of gaps without repeats.
type Gaps []Gap

// Add adds those gaps that are not listed yet.
func (g *Gaps) Add(more ...Gap) {
	for _, gap := range more {
		if len(*g) >= gapLimit && !g.lists(gap) {
			gap = Gap{Kind: GapMore, Reason: "further gaps are not listed"}
		}
		if !g.lists(gap) {
			*g = append(slices.Clip(*g), gap)
		}
	}
}

func (g Gaps) lists(gap Gap) bool {
	return slices.ContainsFunc(g, func(other Gap) bool { return other.Kind == gap.Kind && other.Reason == gap.Reason })
}

// Has reports whether a gap of one of these kinds is listed.
func (g Gaps) Has(kinds ...GapKind) bool {
	return slices.ContainsFunc(g, func(gap Gap) bool { return slices.Contains(kinds, gap.Kind) })
}

// Found is what a search found, together with what it could not account for.
// A function that may know only a part returns this, never a bare list.
type Found[T any] struct {
	Items []T
	Gaps  Gaps
}

// Conclusion says whether an answer is the whole truth. Only Conclude makes one.
type Conclusion struct {
	Complete bool `json:"complete"`
	Gaps     Gaps `json:"gaps"`
}

// Conclude is the one place where an answer becomes complete: all that it rests on is
// current, and nothing was left unaccounted for. `clean` and exit status 0 follow from it.
func Conclude(status Status, gaps Gaps) Conclusion {
	return Conclusion{Complete: status == Current && len(gaps) == 0, Gaps: append(Gaps{}, gaps...)}
}
