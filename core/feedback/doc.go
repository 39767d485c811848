// Package feedback tells an agent what its edits broke, in any file.
//
// The work is done by a machine, which takes events and returns the jobs to start. It has no
// I/O, lock, goroutine or clock. A Tracker drives it: it looks at the project through a history,
// runs the jobs, and feeds their results back as events.
//
// # Invariants
//
//  1. Nothing stale is told. A result counts only if it bears its task's ticket, and any change
//     on disk voids every ticket. A verdict or finding that an edit has overtaken is held back
//     until it is renewed, or the edit is known not to reach it.
//  2. A finding is new only by comparison with the turn's start: the file's record if that is
//     exact, and else the findings in the texts from before the turn. With neither, a gap says so.
//  3. A new finding is told once. Completion repeats the errors and gaps that the turn has left.
//  4. Every job ends with an event, even if it panics, so the machine comes to rest.
//  5. Feedback is complete only at rest, with every verdict current and no gap.
//
// # The states of a file
//
//	     edited, a dependant,                   has findings,
//	       or to be renewed                    no exact record
//	settled ──────────▶ queued ──▶ checking ──────────────▶ waiting ──▶ comparing
//	 ▲  ▲                ▲ ▲        │   │                                   │
//	 │  │      next edit │ │        │   │ no verdict                        │ baseline
//	 │  │  or completion └─┼─ failed ◀──┘                                   │ found
//	 │  └──────────────────┼────────┘ no finding, or an exact record        │
//	 └─────────────────────┼────────────────────────────────────────────────┘
//	                       └── from checking, waiting and comparing, when the disk changes
//
// # The states of the machine
//
//	          edits noticed           a job finds that the disk has moved on
//	resting ───────────────▶ working ───────────────────────────────────────▶ paused
//	        ◀───────────────         ◀───────────────────────────────────────
//	    no task and no search             a call looks at what has changed
//
// It pauses because only a call can say whose the newer changes are.
package feedback
