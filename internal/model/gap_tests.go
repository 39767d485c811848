package model

// GapTests is the kind of gap for tests that did not run, or whose results are not known.
const GapTests GapKind = "tests"
