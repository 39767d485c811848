package catalog

import "slices"

// Server is a language server. In Command, Settings and Initialization, {node}
// stands for the user's Node, {tool:NAME} for the folder of a pinned tool and
// {cache} for a lasting folder of the server's own.
// In Command, {temp} is a folder that lasts as long as the process.
type Server struct {
	// Name is the key under config "servers". Entries that share a name are
	// alternatives: the first whose When holds is used.
	Name           string         `yaml:"name"`
	Title          string         `yaml:"title"`
	When           Condition      `yaml:"when"`
	Command        []string       `yaml:"command"`
	Settings       map[string]any `yaml:"settings"`
	Initialization map[string]any `yaml:"initialization"`
	Quirks         Quirks         `yaml:"quirks"`

	// SweepFlags are further flags for Node in the instances that share a large folder check, by
	// the first major version that takes them.
	SweepFlags map[int][]string `yaml:"sweep_flags"`
	// Like takes the whole entry from the server of this name in another language.
	Like string `yaml:"like"`
	// Optional servers run only where config "servers" has their name. One that
	// Replaces another then runs in its place; the rest run beside it.
	Optional bool   `yaml:"optional"`
	Replaces string `yaml:"replaces"`
	// Proven lists the steps of the conformance suite that it passes. With none, it is untested.
	Proven []string `yaml:"proven"`
	// Find describes the user's own program that Command starts with, and Needs
	// the others that the server runs.
	Find  Program   `yaml:"find"`
	Needs []Program `yaml:"needs"`
	// Env is added to its environment, and Untrusted too until the project is trusted.
	Env       map[string]string `yaml:"env"`
	Untrusted map[string]string `yaml:"untrusted"`
	// RunsProject says what of the project's it would run; it then waits for trust.
	// RunsProjectIf does so only where a file has one of these paths and matches its pattern.
	RunsProject   string            `yaml:"runs_project"`
	RunsProjectIf map[string]string `yaml:"runs_project_if"`
	// Asides turn findings that are no fault of the file into notes.
	Asides []Aside `yaml:"asides"`
}

// SweepFlagsFor picks the flags for a major version of Node.
func (s Server) SweepFlagsFor(nodeMajor int) []string {
	for major := nodeMajor; major > 0; major-- {
		if flags, isListed := s.SweepFlags[major]; isListed {
			return flags
		}
	}
	return nil
}

// Program is something of the user's own, looked for outside the project.
type Program struct {
	Name string `yaml:"name"`
	// Aliases are shell patterns for other names of it.
	Aliases []string `yaml:"aliases"`
	// Probe holds arguments with which a working one succeeds.
	Probe []string `yaml:"probe"`
	// MinMajor is the oldest major version, as the probe prints it, that will do.
	MinMajor int `yaml:"min_major"`
	// Install says how to get it.
	Install string `yaml:"install"`
	// ForVerdicts: without it the server still navigates, but checks nothing.
	ForVerdicts bool `yaml:"for_verdicts"`
}

// Aside replaces with Note each finding whose message matches Pattern and whose code matches Code.
type Aside struct {
	Pattern string  `yaml:"pattern"`
	Code    Pattern `yaml:"code"`
	Note    string  `yaml:"note"`
	// Also matches the messages of findings that follow from such a one, and go with it.
	// True errors may be among those, so the file then counts as not wholly checked.
	Also Pattern `yaml:"also"`
	// Unless names files, at or above the project's folder, with any of which such findings stand.
	Unless []string `yaml:"unless"`
}

// Tested reports whether the conformance suite covers the server.
func (s Server) Tested() bool { return len(s.Proven) > 0 }

// Program is the user's own program that the command starts with, if it does not start with a placeholder.
func (s Server) Program() (Program, bool) {
	program := s.Find
	program.Name = s.Command[0]
	return program, program.Name[0] != '{'
}

// Condition limits a server to some projects. The zero value always holds.
type Condition struct {
	// Package and MinMajor: the project depends on this npm package, at this major version or later.
	Package  string `yaml:"package"`
	MinMajor int    `yaml:"min_major"`
}

// Quirks are the measured ways in which a server departs from plain LSP. A custom
// server's config may name them too.
type Quirks struct {
	// Verdict is how to get diagnostics that are tied to a text: "" uses pull
	// where offered and else pushes, warily; "pull" pulls although the server
	// announces it late or never; "push" trusts the first push that names the
	// version; "tsserver" asks typescript-language-server's tsserver; "tsgo"
	// pulls from TypeScript's native server, and asks which project the file is in; "copy" opens
	// the text under a URI of its own, so that a push can be about no other;
	// "jdtls" has that server push before it answers a command; "last_push" takes the last push about the
	// file, however old, once the request VerdictAfter is answered; "save" has it push by reporting a save.
	Verdict      string `yaml:"verdict" json:"verdict,omitempty"`
	VerdictAfter string `yaml:"verdict_after" json:"verdict_after,omitempty"`
	// Canary is a text that is an error at the end of any file. It is for a server that gives an empty
	// list for a file that it leaves out: such a list counts only once this text has drawn a finding there.
	Canary string `yaml:"canary" json:"canary,omitempty"`
	// Ready is how the server shows that a search will cover the whole project:
	// "at_once" (it holds the request until then) or "progress" (no work is reported)
	// or "pushes" (every open file has had its diagnostics).
	Ready string `yaml:"ready" json:"ready,omitempty"`
	// ReadyLog, in place of Ready, matches the log message that ends a scan.
	ReadyLog string `yaml:"ready_log" json:"ready_log,omitempty"`
	// ReadyWhen and BusyWhen match "METHOD PARAMS" of the notifications between which it
	// can be believed at all. TroubleWhen's group, in such a one, says what it could not load.
	ReadyWhen   string `yaml:"ready_when" json:"ready_when,omitempty"`
	BusyWhen    string `yaml:"busy_when" json:"busy_when,omitempty"`
	TroubleWhen string `yaml:"trouble_when" json:"trouble_when,omitempty"`
	// TroubleMeans puts a trouble that holds the key in words of ours, with the next step.
	TroubleMeans map[string]string `yaml:"trouble_means" json:"trouble_means,omitempty"`
	// UncheckedWhen matches the finding or refusal by which it says that it left a file out.
	UncheckedWhen string `yaml:"unchecked_when" json:"unchecked_when,omitempty"`
	// ReadsLate: it reads a changed file some time after the event, or never, so such files are opened.
	ReadsLate bool `yaml:"reads_late" json:"reads_late,omitempty"`
	// CachesIncludes: it may judge a file against included files as they once were, until it is opened again.
	CachesIncludes bool `yaml:"caches_includes" json:"caches_includes,omitempty"`
	// Reads and Skips narrow its watchers beyond the project's watched tree: Reads matches
	// the paths of the files that it reads, and Skips those of folders that it never enters.
	Reads string `yaml:"reads" json:"reads,omitempty"`
	Skips string `yaml:"skips" json:"skips,omitempty"`
	// WatchesAncestors: it asks for a whole tree above the project after it has looked for a manifest there.
	// What the project's imports, settings and links lead to is followed in its place.
	WatchesAncestors bool `yaml:"watches_ancestors" json:"watches_ancestors,omitempty"`
	// RestartsFor matches the files beyond that tree whose events it ignores.
	RestartsFor string `yaml:"restarts_for" json:"restarts_for,omitempty"`
	// AlsoReads is what it reads without registering a watcher: "go" (local modules, embedded
	// files and cgo's), "includes" (headers), "classpath" (the libraries in .classpath) or
	// "crates" (Cargo's downloads, while it reports trouble).
	AlsoReads string `yaml:"also_reads" json:"also_reads,omitempty"`
	// PythonSettings is how it learns a Python environment: "" as Pyright does, "ty", or "none".
	PythonSettings string `yaml:"python_settings" json:"python_settings,omitempty"`
	// RenamesFiles: to rename a class or a module it must move a file.
	RenamesFiles bool `yaml:"renames_files" json:"renames_files,omitempty"`
	// Announce is a notification that it must get after the handshake.
	Announce string `yaml:"announce" json:"announce,omitempty"`
	// SearchesOpenFiles: a search covers every open file but may miss others, so the
	// files that mention a name are opened first.
	SearchesOpenFiles bool `yaml:"searches_open_files" json:"searches_open_files,omitempty"`
	// OneThread: it checks one file at a time, so a large folder is shared between two instances.
	OneThread bool `yaml:"one_thread" json:"one_thread,omitempty"`
	// ManyThreads: it answers several pulls at once, and remembers its verdicts until a text changes.
	ManyThreads bool `yaml:"many_threads" json:"many_threads,omitempty"`
	// ManyProjects: one instance serves every project of a checkout.
	ManyProjects bool `yaml:"many_projects" json:"many_projects,omitempty"`
	// AsksForSettings: it requests its settings, and starts over if they are also sent.
	AsksForSettings bool `yaml:"asks_for_settings" json:"asks_for_settings,omitempty"`
	// ReadAfter is a request that it answers only once it has read a file. Until then it goes by
	// an older text, or by none.
	ReadAfter string `yaml:"read_after" json:"read_after,omitempty"`
	// RegistersLate: it offers its features, all at once, only some time after the handshake.
	RegistersLate bool `yaml:"registers_late" json:"registers_late,omitempty"`
	// ChangeAfterOpen: opening a file with new text leaves its dependants stale
	// until a change follows.
	ChangeAfterOpen bool `yaml:"change_after_open" json:"change_after_open,omitempty"`
	// IgnoresUntrackedEvents: events about files outside its own list are dropped,
	// although it follows imports into them.
	IgnoresUntrackedEvents bool `yaml:"ignores_untracked_events" json:"ignores_untracked_events,omitempty"`
	// NeedsFolderEvents: it must hear of a new file's folders too.
	NeedsFolderEvents bool `yaml:"needs_folder_events" json:"needs_folder_events,omitempty"`
	// ReadsOpenManifests: it resolves packages through the text of an open package.json.
	ReadsOpenManifests bool `yaml:"reads_open_manifests" json:"reads_open_manifests,omitempty"`
	// UnicodeLineBreaks: U+2028 and U+2029 end a line.
	UnicodeLineBreaks bool `yaml:"unicode_line_breaks" json:"unicode_line_breaks,omitempty"`
	// OnlyLF: a carriage return by itself does not end a line.
	OnlyLF bool `yaml:"only_lf" json:"only_lf,omitempty"`
	// CountsBOM: a byte order mark takes a column in files that it reads itself.
	CountsBOM bool `yaml:"counts_bom" json:"counts_bom,omitempty"`
}

// HasServer reports whether a server of this name is built in.
func HasServer(name string) bool {
	_, found := first(func(l Language) bool {
		return slices.ContainsFunc(l.Servers, func(s Server) bool { return s.Name == name })
	})
	return found
}
