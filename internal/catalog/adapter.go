package catalog

import "slices"

// Adapter is a debug adapter. In Command, Env and Launch, {tool:NAME} stands for
// the folder of a pinned tool, {runtime} for the project's interpreter, {scratch}
// for a folder that lasts as long as the session and {socket} for a Unix socket
// in it. An adapter whose command names no {socket} speaks on its standard streams.
type Adapter struct {
	// Type is what a target's "type" names. Entries that share a type are
	// alternatives: the first whose program is installed is used.
	Type  string `yaml:"type"`
	Title string `yaml:"title"`
	// Language names the entry that it stands in. AdaptersOf fills it in.
	Language string `yaml:"-"`
	// Like borrows another type's alternatives, with this entry's Wrappers, Env and ways to tell a failure.
	Like string `yaml:"like"`
	// Wrappers maps a program's name to that of one to run in its place, if installed.
	Wrappers map[string]string `yaml:"wrappers"`
	// Runtime names the interpreter that runs the debuggee, if any, as PATH and a script's first line do.
	Runtime string `yaml:"runtime"`
	// MinRuntime is the oldest version of it, as MAJOR.MINOR, on which the adapter runs.
	MinRuntime string `yaml:"min_runtime"`
	// What a target may name besides a source file: a module, no program at all, or machine code that
	// no language claims. The first adapter that takes one of these is the default for it.
	RunsModules     bool `yaml:"runs_modules"`
	ProgramOptional bool `yaml:"program_optional"`
	RunsNative      bool `yaml:"runs_native"`
	// Command starts with {runtime} or with a name to look for on PATH.
	Command []string `yaml:"command"`
	// Aliases are shell patterns for other names of that program.
	Aliases []string `yaml:"aliases"`
	// MinMajor is the oldest major version, as --version prints it, that speaks DAP.
	MinMajor int `yaml:"min_major"`
	// Install says how to get the program.
	Install string `yaml:"install"`
	// Unbound is the likely reason for a breakpoint that the adapter did not bind.
	Unbound string `yaml:"unbound"`
	// Launch holds the launch request's own arguments, and LaunchLibraries those
	// that change when a target asks to step into dependencies.
	Launch          map[string]any `yaml:"launch"`
	LaunchLibraries map[string]any `yaml:"launch_libraries"`
	// Env is added to the debuggee's environment.
	Env map[string]string `yaml:"env"`
	// Exceptions gives the adapter's filters for "uncaught" and for "raised".
	// Without it, the filters that the adapter marks as default are used.
	Exceptions map[string][]string `yaml:"exceptions"`
	// FailureFunctions are called when a program or a test fails; they stop it as an exception does.
	FailureFunctions []string `yaml:"failure_functions"`
	// FailureMessage is an expression, inside such a function, for what was reported.
	FailureMessage string `yaml:"failure_message"`
	// FailureSubject is one for the name of the test.
	FailureSubject string `yaml:"failure_subject"`
	// FailureOutput captures it instead from what the program has just printed.
	FailureOutput string        `yaml:"failure_output"`
	Quirks        AdapterQuirks `yaml:"quirks"`
}

// AdapterQuirks are the measured ways in which an adapter departs from plain DAP.
type AdapterQuirks struct {
	// Inspector: the adapter is our own, for the V8 inspector, and needs no command.
	Inspector bool `yaml:"inspector"`
	// PydevdPlugin: the debuggee loads our extension of pydevd.
	PydevdPlugin bool `yaml:"pydevd_plugin"`
	// Builds: the program is source, or a folder of it, that the launch compiles.
	Builds bool `yaml:"builds"`
	// Env is how the launch request takes variables: "" adds them from an object,
	// "whole" replaces the environment with an object, "list" adds NAME=value strings.
	Env string `yaml:"env"`
	// EntryArgument is the launch argument that stops at the start, if not stopOnEntry.
	EntryArgument string `yaml:"entry_argument"`
	// EntryFunction stands in for that argument, which would stop before any source.
	EntryFunction string `yaml:"entry_function"`
	// RuntimeArgument is the launch argument for options of the interpreter or the build.
	RuntimeArgument string `yaml:"runtime_argument"`
	// RuntimeDefaults go before a target's own options.
	RuntimeDefaults []string `yaml:"runtime_defaults"`
	// HitCondition is the format of "stop from the Nth hit on". Without it, the client counts.
	HitCondition string `yaml:"hit_condition"`
	// EvaluateContext is the context in which evaluate takes an expression, if not "repl".
	EvaluateContext string `yaml:"evaluate_context"`
	// PagesAll: start and count page any list of variables, with no filter.
	PagesAll bool `yaml:"pages_all"`
	// ExitLog captures the exit code from the console of an adapter that sends no exited event.
	ExitLog string `yaml:"exit_log"`
	// ExitSignal is an expression for the signal that killed a program whose exit is reported as 0.
	ExitSignal string `yaml:"exit_signal"`
	// ListBreakpoints is a console command in whose output BadCondition captures the id of each breakpoint
	// that the debugger has switched off, in silence, since its condition means nothing there.
	ListBreakpoints string `yaml:"list_breakpoints"`
	BadCondition    string `yaml:"bad_condition"`
	// ClearFirst: a breakpoint keeps its old settings unless it is removed before it is set again.
	ClearFirst bool `yaml:"clear_first"`
	// BareAggregates: the value of an array or a structure does not show its parts.
	BareAggregates bool `yaml:"bare_aggregates"`
	// WordyValues matches values whose type crowds out their parts, and Machinery those that are best shown
	// by their type alone.
	WordyValues string `yaml:"wordy_values"`
	Machinery   string `yaml:"machinery"`
	// StepsStutter: a step may end on the line at which it began.
	StepsStutter bool `yaml:"steps_stutter"`
	// EntersLibraries: a step in does not pass over code outside the project.
	EntersLibraries bool `yaml:"enters_libraries"`
	// Noise matches console lines that are about the debugger, not the program.
	Noise string `yaml:"noise"`
	// NameNoise matches remarks that the adapter adds to names of frames and exceptions.
	NameNoise string `yaml:"name_noise"`
	// LoadErrors are exception types that, at the top level of a module, mean that
	// the program could not be loaded. There is nothing to inspect, so it may end.
	LoadErrors []string `yaml:"load_errors"`
}

// AdaptersOf returns the alternatives for a target type, best first.
func AdaptersOf(targetType string) []Adapter {
	var found []Adapter
	for _, language := range Languages() {
		for _, adapter := range language.Adapters {
			switch {
			case adapter.Type != targetType:
			case adapter.Like == "":
				adapter.Language = language.Name
				found = append(found, adapter)
			default:
				for _, like := range AdaptersOf(adapter.Like) {
					like.Type = targetType
					like.Wrappers, like.FailureFunctions = adapter.Wrappers, adapter.FailureFunctions
					like.FailureOutput = adapter.FailureOutput
					like.Env = adapter.Env
					found = append(found, like)
				}
			}
		}
	}
	return found
}

// AdapterTypeWhere is the type of the first adapter that meets a condition, or "".
func AdapterTypeWhere(meets func(Adapter) bool) string {
	for _, language := range Languages() {
		if i := slices.IndexFunc(language.Adapters, meets); i >= 0 {
			return language.Adapters[i].Type
		}
	}
	return ""
}

// AdapterTypes lists the built-in target types.
func AdapterTypes() []string {
	var types []string
	for _, language := range Languages() {
		for _, adapter := range language.Adapters {
			types = append(types, adapter.Type)
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
}
