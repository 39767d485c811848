// Package agreement holds the tests that hold features to each other. On generated projects with
// awkward layouts, `check --since`, feedback and a proposal must each report the difference of two
// whole checks, or name a gap that covers what differs.
package agreement
