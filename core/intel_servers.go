package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/intel"
	"codeintel/core/navigate"
	"codeintel/core/present"
	"codeintel/core/servers"
	"codeintel/core/session"
	"codeintel/core/symbols"
	"codeintel/index/search"
	"codeintel/internal/model"
)

// everything is a page that the budget of code_intel cuts, and nothing before it.
var everything = navigate.Page{Limit: 100_000}

// askServers answers the operations of code_intel that need a language server.
func askServers(ctx context.Context, w *session.Workspace, a intel.Args) (intel.Evidence, error) {
	a.RelativePath = "./" + a.RelativePath
	switch a.Operation {
	case "diagnostics":
		return diagnosticEvidence(ctx, w, a.RelativePath)
	case "symbol":
		return symbolEvidence(ctx, w, a)
	}
	subject, err := symbols.Resolve(ctx, w, symbols.Target{Path: a.RelativePath, Symbol: a.Symbol})
	if ambiguous := new(symbols.AmbiguousError); errors.As(err, &ambiguous) {
		var candidates []string
		for _, candidate := range Scrub(w.Context, ambiguous.Candidates) {
			candidates = append(candidates, present.Symbol(candidate))
		}
		err = model.Problemf(symbols.Ambiguous, "%q matches %d symbols; give the name path and file of one: %s",
			a.Symbol, ambiguous.Total, strings.Join(candidates, "; "))
	}
	if err != nil {
		return intel.Evidence{}, err
	}
	find := navigate.References
	if a.Operation == "implementations" {
		find = navigate.Implementations
	}
	found, err := find(ctx, w, subject, everything)
	if err != nil {
		return intel.Evidence{}, err
	}
	found = Scrub(w.Context, found)
	evidence := intel.Evidence{Notes: gapNotes(found.Gaps)}
	for _, place := range found.Items {
		within := ""
		if place.Within != "" {
			within = " in " + present.Name(place.Within)
		}
		evidence.Items = append(evidence.Items, fmt.Sprintf("%s:%d%s: %s", present.Name(place.Path), place.Line, within, strings.TrimSpace(place.Text)))
	}
	found.Items, found.Gaps = nil, nil
	evidence.Lead = found.Text()
	return evidence, nil
}

func gapNotes(gaps model.Gaps) []string {
	var notes []string
	for _, gap := range gaps {
		notes = append(notes, "incomplete: "+gap.Reason)
	}
	return notes
}

func diagnosticEvidence(ctx context.Context, w *session.Workspace, name string) (intel.Evidence, error) {
	result, err := diagnostics(ctx, w, InspectArguments{Target: symbols.Target{Path: name}, Page: everything})
	var evidence intel.Evidence
	var reports []model.Report
	switch result := Scrub(w.Context, result).(type) {
	case navigate.FileReport:
		if result.Status != model.Current && result.Status != model.Unversioned {
			return evidence, model.Problemf(cmp.Or(result.Code, model.Stale), "%s", present.Verdict(result.Report))
		}
		evidence.Lead, evidence.Notes, reports = present.Verdict(result.Report), result.Notes, []model.Report{result.Report}
	case navigate.FolderReport:
		if result.Checked == 0 && err == nil {
			return evidence, model.Problemf(servers.NotChecked, "%s", result.Text())
		}
		evidence.Lead, evidence.Notes, reports = result.Summary(), append(gapNotes(result.Gaps), result.Notes...), result.Reports
	}
	for _, report := range reports {
		for _, d := range report.Diagnostics {
			evidence.Items = append(evidence.Items, fmt.Sprintf("%s:%d:%d %s", present.Name(report.File), d.Line, d.Column, present.Finding(d)))
		}
	}
	return evidence, err
}

func symbolEvidence(ctx context.Context, w *session.Workspace, a intel.Args) (intel.Evidence, error) {
	found, gaps, err := matchSymbols(ctx, w, a)
	if err != nil {
		return intel.Evidence{}, err
	}
	// Tests and examples come last, since the limit may cut the list.
	aside := func(s model.Symbol) int { return min(int(search.RoleOf(w.Root.Rel(s.Path))), 1) }
	slices.SortStableFunc(found, func(a, b model.Symbol) int { return aside(a) - aside(b) })
	evidence := intel.Evidence{Notes: gapNotes(gaps)}
	if len(found) == 0 {
		evidence.Lead = fmt.Sprintf("No symbol %q is declared in the files that language servers read; try substringMatching, or operation search.", a.Symbol)
	} else if len(found) > a.Limit {
		evidence.Notes = append(evidence.Notes, fmt.Sprintf("%d more match; raise limit, or give relativePath", len(found)-a.Limit))
	}
	for _, symbol := range found[:min(len(found), a.Limit)] {
		outline, err := w.Analysis.OutlineOf(ctx, symbol.Path)
		if err != nil {
			return intel.Evidence{}, err
		}
		if whole, declared := outline.DeclaredAt(symbol.Start()); declared {
			symbol = whole
		}
		symbol = Scrub(w.Context, symbol)
		var lines present.Lines
		first, last := symbol.Extent.Start.Line, symbol.Extent.End.Line
		lines.Add("%s:%d %s %s (lines %d-%d)", present.Name(symbol.Path), symbol.Line, symbol.Kind, present.Name(symbol.NamePath()), first, last)
		if a.IncludeBody {
			for line := first; line <= last; line++ {
				lines.Add("  %d: %s", line, outline.Text.Line(line))
			}
		} else {
			lines.Add("  %d: %s", symbol.Line, strings.TrimSpace(symbol.Text))
			addMembers(&lines, symbol, a.Depth, "    ")
		}
		evidence.Items = append(evidence.Items, lines.String())
	}
	return evidence, nil
}

// addMembers lists what a symbol holds, apart from a function's local values.
func addMembers(lines *present.Lines, parent model.Symbol, depth int, indent string) {
	for _, child := range parent.Children {
		if depth > 0 && (!analysis.IsCallable(parent) || !analysis.IsValue(child)) {
			lines.Add("%s%d: %s %s", indent, child.Line, child.Kind, present.Name(child.Name))
			addMembers(lines, child, depth-1, indent+"  ")
		}
	}
}

func matchSymbols(ctx context.Context, w *session.Workspace, a intel.Args) ([]model.Symbol, model.Gaps, error) {
	scope, isFolder, err := w.Scope(ctx, a.RelativePath)
	switch {
	case err != nil:
		return nil, nil, err
	case !isFolder && !w.Servers.Serves(scope):
		_, err = w.Analysis.OutlineOf(ctx, scope) // for its reason
		return nil, nil, err
	case isFolder && len(w.Servers.Sources(scope).Items) == 0:
		return nil, nil, model.Problemf(model.Unsupported, "no language server reads any file in %s; use operation search or architecture", w.Root.Rel(scope))
	case !a.SubstringMatching:
		return symbols.Declarations(ctx, w, scope, a.Symbol)
	}
	cut := strings.LastIndexByte(a.Symbol, '/')
	owner := a.Symbol[:max(cut, 0)]
	similar, err := navigate.SearchSymbols(ctx, w, a.RelativePath, a.Symbol[cut+1:], everything)
	found := slices.DeleteFunc(similar.Items, func(s model.Symbol) bool {
		within := strings.TrimSuffix("/"+s.Within, "/")
		anchored := strings.HasPrefix(a.Symbol, "/")
		return !isFolder && s.Path != scope || anchored && within != owner || !anchored && cut > 0 && !strings.HasSuffix(within, "/"+owner)
	})
	if len(found) == 0 && len(similar.Gaps) > 0 {
		err = model.Problemf(model.ServerFailed, "%s", similar.Gaps[0].Reason)
	}
	return found, similar.Gaps, err
}
