package verify

import (
	"maps"
	"slices"

	"codeintel/core/analysis"
	"codeintel/core/servers"
	"codeintel/internal/model"
)

// account makes a gap of each verdict that proves less than it seems to. It fails if a server did.
func (c *diagnosticsCheck) account(verdicts []servers.Checked) error {
	// The check of meaning has asked about each use of a renamed name, even where diagnostics are off.
	covered := slices.Contains(c.Checked, checkMeaning)
	checksOff := map[string][]string{} // files by reason
	var missing []servers.Checked
	for _, verdict := range verdicts {
		_, planned := c.comparison.Changes.Find(verdict.Path)
		switch {
		case verdict.Status == model.Current:
			for _, reason := range verdict.ChecksOff {
				checksOff[reason] = append(checksOff[reason], verdict.File)
			}
		case c.needsNoServer(verdict):
			c.Notes = append(c.Notes, verdict.File+" is not source, and no server read it")
		case hasFailed(verdict):
			return model.Problemf(verdict.Code, "%s", verdict.Reason)
		case !planned && isUnreadable(verdict):
			c.Gaps.Add(model.GapAt(model.GapUnreadable, []string{verdict.File}, "not checked: "+verdict.Reason))
		case planned && !covered:
			c.unchecked = model.Problemf(model.Unsupported,
				"%s has no verdict that is tied to its text (%s: %s); check it after applying",
				verdict.File, verdict.Status, verdict.Reason)
		case verdict.Code == servers.NotChecked:
			checksOff[verdict.Reason] = append(checksOff[verdict.Reason], verdict.File)
		default:
			missing = append(missing, verdict)
		}
	}
	_, gaps := analysis.Unchecked(missing)
	c.Gaps.Add(gaps...)
	for _, reason := range slices.Sorted(maps.Keys(checksOff)) {
		gap := model.GapAt(model.GapChecksOff, checksOff[reason], reason)
		if covered {
			c.Notes = append(c.Notes, "only the meaning of names was checked in "+gap.Reason)
		} else {
			c.Gaps.Add(gap)
		}
	}
	return nil
}

// needsNoServer holds for data or prose that has no server at hand. What reads such a file is checked as its dependant.
func (c *diagnosticsCheck) needsNoServer(verdict servers.Checked) bool {
	isAbsent := slices.Contains([]model.Code{model.ToolMissing, model.RuntimeMissing, model.Unsupported}, verdict.Code)
	return isAbsent && !c.analyzer.IsReadAsText(verdict.Path) && len(c.analyzer.Unread([]string{verdict.Path})) == 0
}

func isUnreadable(verdict servers.Checked) bool {
	return slices.Contains([]model.Code{model.TooLarge, model.NotUTF8, model.BinaryFile, model.Unreadable}, verdict.Code)
}

// hasFailed tells a check that began and did not finish from a file that cannot be checked.
func hasFailed(verdict servers.Checked) bool {
	return slices.Contains([]model.Code{
		model.ServerFailed, model.Timeout, model.Cancelled, model.Busy, model.Internal,
		model.ToolMissing, model.RuntimeMissing, model.NotGranted,
	}, verdict.Code)
}
