// Package dap runs debug sessions over the Debug Adapter Protocol. A session is one
// launched program and every process that it starts; all of them end with it. It
// shows one stop at a time, and a handle works only during the stop that gave it
// out. It never cuts a secret in two, so masking can follow, and it knows nothing
// of grants, owners or configuration.
package dap

import (
	"time"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/root"
)

// Codes of this package's problems.
const (
	LaunchFailed model.Code = "launch_failed"
	WrongState   model.Code = "wrong_state"
	Refused      model.Code = "debugger_refused"
)

// Spec is a program to debug.
type Spec struct {
	// Adapter has an absolute program and no {tool:NAME} left in it.
	Adapter catalog.Adapter
	Runtime string // the interpreter, if the adapter has one
	Root    root.Root

	Program     string // absolute; empty with Module, or when RuntimeArgs name what to run
	Module      string
	RuntimeArgs []string // options of the interpreter, or of the build
	Args        []string
	Dir         string
	Env         root.Env          // the adapter's environment, which the debuggee inherits
	Variables   map[string]string // for the debuggee alone
	// Secrets returns the values that will be masked. It may be nil.
	Secrets func() []string `json:"-"`
	// Mask, if set, hides them in all that comes from the program: values, messages and output.
	Mask func(string) string `json:"-"`

	StopOnEntry bool
	Exceptions  Exceptions
	Libraries   bool // step into dependencies
	Breakpoints map[string][]Breakpoint
	// LocalsTimeout, if set, replaces the usual wait for the locals that a stop shows.
	LocalsTimeout time.Duration
	// After is an ended session that this one succeeds. Its generations and handles stay dead.
	After *Session `json:"-"`
}

// Exceptions says which exceptions stop a program.
type Exceptions string

// The zero value means Uncaught.
const (
	Uncaught     Exceptions = "uncaught" // and failing tests
	Raised       Exceptions = "raised"
	NoExceptions Exceptions = "none"
)

// State is where a session is in its life.
type State string

// Terminated and Failed are final.
const (
	Starting   State = "starting"
	Running    State = "running"
	Stopped    State = "stopped"
	Terminated State = "terminated"
	Failed     State = "failed"
)

// Ended reports whether the program is gone.
func (s State) Ended() bool { return s == Terminated || s == Failed }

// Breakpoint is a place at which to stop, in a file that is named elsewhere.
type Breakpoint struct {
	Line       int
	Symbol     string // the name by which it was asked for, if any
	Condition  string
	LogMessage string // print this and go on
	HitCount   int    // stop from this hit on
}

// BreakpointStatus is what became of a breakpoint.
type BreakpointStatus struct {
	Path          string `json:"path"`
	Line          int    `json:"line"`
	RequestedLine int    `json:"requested_line"`
	Verified      bool   `json:"verified"`
	Status        string `json:"status"` // bound, moved or unbound
	Message       string `json:"message,omitempty" cut:"300"`
	Symbol        string `json:"symbol,omitempty" cut:"200"`
	Condition     string `json:"condition,omitempty" cut:"200"`
	LogMessage    string `json:"log_message,omitempty" cut:"200"`
	HitCount      int    `json:"hit_count,omitempty"`
	Hits          int    `json:"hits"`
}

// Stop says why a program stopped.
type Stop struct {
	Reason            string `json:"reason"`
	Description       string `json:"description,omitempty" cut:"500"`
	Text              string `json:"text,omitempty" cut:"500"`
	ThreadID          int    `json:"threadId"`
	AllThreadsStopped bool   `json:"allThreadsStopped,omitempty"`
}

// Exception is what was thrown, or how a test failed.
type Exception struct {
	Type    string `json:"type" cut:"200"`
	Message string `json:"message" cut:"2000"`
}

// Thread is a thread of any of the session's processes.
type Thread struct {
	ID   int    `json:"id"`
	Name string `json:"name" cut:"200"`
}

// Frame is a call on a stack.
type Frame struct {
	ID     int     `json:"id"`
	Name   string  `json:"name" cut:"200"`
	Path   string  `json:"path,omitempty"` // root-relative, or absolute outside the root
	Line   int     `json:"line"`
	Column int     `json:"column"`
	Source *Source `json:"source,omitempty"`
	// Library is set outside the project's own code.
	Library bool `json:"library,omitempty"`
}

// SourcePath is the frame's absolute path, or "" if it has no file.
func (f Frame) SourcePath() string {
	if f.Source == nil {
		return ""
	}
	return f.Source.Path
}

// Source is a frame's file.
type Source struct {
	Path string `json:"path"`
}

// Scope is a group of a frame's variables.
type Scope struct {
	Name      string `json:"name"`
	Reference int    `json:"variablesReference"`
	Expensive bool   `json:"expensive,omitempty"`
}

// Variable is a named value. Reference is 0 unless it has parts.
type Variable struct {
	Name      string `json:"name" cut:"200"`
	Value     string `json:"value" cut:"2000"`
	Type      string `json:"type,omitempty" cut:"200"`
	Reference int    `json:"variablesReference"`
	Indexed   int    `json:"indexedVariables,omitempty"`
}

// Local is a Variable that is shown unasked, and so more briefly.
type Local struct {
	Name      string `json:"name" cut:"200"`
	Value     string `json:"value" cut:"240"`
	Type      string `json:"type,omitempty" cut:"100"`
	Reference int    `json:"variablesReference"`
	Indexed   int    `json:"indexedVariables,omitempty"`
}

// Change is a local whose value differs from the last time that its function was seen.
type Change struct {
	Name  string `json:"name" cut:"200"`
	Value string `json:"value" cut:"240"`
	Old   string `json:"old,omitempty" cut:"120"` // empty for a new local
}

// Snapshot is a session at one moment.
type Snapshot struct {
	State           State  `json:"state"`
	Generation      int    `json:"stop_generation"`
	Stop            *Stop  `json:"stop"`
	Reason          string `json:"reason,omitempty" cut:"2000"` // why it failed or was ended
	OutputTruncated bool   `json:"output_truncated"`
	// Breakpoints is keyed by absolute path.
	Breakpoints map[string][]BreakpointStatus `json:"breakpoints"`

	// Frames starts at the frame that Locals belong to, and leaves out libraries below it.
	Frames        []Frame    `json:"frames,omitempty"`
	FramesOmitted bool       `json:"frames_omitted,omitempty"`
	Locals        []Local    `json:"locals,omitempty"`
	LocalsOmitted int        `json:"locals_omitted,omitempty"`
	Changed       []Change   `json:"changed,omitempty"`
	Exception     *Exception `json:"exception,omitempty"`
	// Notes say what could not be shown.
	Notes model.Gaps `json:"notes,omitempty"`

	ExitCode *int               `json:"exit_code,omitempty"`
	NeverHit []BreakpointStatus `json:"never_hit,omitempty"`
}
