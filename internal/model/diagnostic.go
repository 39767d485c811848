package model

import (
	"cmp"
	"slices"
)

// Severity is how serious a diagnostic is.
type Severity string

// The severities, worst first.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
	Hint    Severity = "hint"
)

// Severities lists them worst first; a severity's LSP number is its index plus one.
var Severities = []Severity{Error, Warning, Info, Hint}

// Rank is 0 for an error and grows as the severity falls.
func (s Severity) Rank() int { return slices.Index(Severities, s) }

// Diagnostic is one finding of one server.
type Diagnostic struct {
	Location
	Severity Severity `json:"severity"`
	Code     string   `json:"code,omitempty"`
	Message  string   `json:"message" cut:"1000"`
	Source   string   `json:"source,omitempty"`
}

// CompareUrgency orders findings worst first, then by place.
func (d Diagnostic) CompareUrgency(e Diagnostic) int {
	return cmp.Or(cmp.Compare(d.Severity.Rank(), e.Severity.Rank()), d.Compare(e.Location))
}

// Count counts the errors and warnings among findings.
func Count(found []Diagnostic) (errors, warnings int) {
	for _, d := range found {
		switch d.Severity {
		case Error:
			errors++
		case Warning:
			warnings++
		}
	}
	return errors, warnings
}

// Status says how far a report can be trusted. Only Current can mean clean.
type Status string

// The statuses, strongest first.
const (
	Current     Status = "current"     // tied to this version and digest
	Unversioned Status = "unversioned" // pushed with nothing to tie it to a text
	Pending     Status = "pending"     // no answer in time
	Outdated    Status = "stale"       // the file changed meanwhile
	Unavailable Status = "unavailable" // not checked
)

var statusesByStrength = []Status{Current, Unversioned, Pending, Outdated, Unavailable}

// Weakest returns the status that promises less.
func Weakest(a, b Status) Status {
	if slices.Index(statusesByStrength, a) >= slices.Index(statusesByStrength, b) {
		return a
	}
	return b
}

// Source is one server's part in a report.
type Source struct {
	Server  string `json:"server"`
	Status  Status `json:"status"`
	Version int    `json:"version"`
	// Untested marks a server that the conformance suite does not cover.
	Untested bool `json:"untested,omitempty"`
}

// Report is the verdict on one revision of one file.
type Report struct {
	Status     Status `json:"status"`
	Path       string `json:"path"`
	File       string `json:"file"` // Path, root-relative
	Server     string `json:"server,omitempty"`
	Version    int    `json:"version,omitempty"`
	Digest     string `json:"digest,omitempty"`
	Generation int    `json:"generation,omitempty"`
	// Diagnostics is nil unless some source answered, so JSON never shows an
	// empty list for a file that was not checked.
	Diagnostics []Diagnostic `json:"diagnostics,omitzero"`
	// Errors and Warnings count all findings, those left out included.
	Errors   int      `json:"errors,omitempty"`
	Warnings int      `json:"warnings,omitempty"`
	Omitted  int      `json:"omitted,omitempty"`
	Sources  []Source `json:"sources,omitempty"`
	Method   string   `json:"method,omitempty"`
	Code     Code     `json:"code,omitempty"`
	Reason   string   `json:"reason,omitempty" cut:"500"`
	// Notes are facts about the check, such as dependencies that are not installed.
	Notes []string `json:"notes,omitempty"`
	// Old holds the last current findings when there is no verdict now.
	Old                []Diagnostic `json:"old_diagnostics,omitempty"`
	PreviousErrorCount *int         `json:"previous_error_count,omitempty"`
}

// LastFindings are the verdict's findings, or where there is no verdict now those of the last one.
func (r Report) LastFindings() []Diagnostic {
	if r.Diagnostics == nil {
		return r.Old
	}
	return r.Diagnostics
}
