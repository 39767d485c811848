package catalog

import "slices"

// Server is a language server. In Command, Settings and Initialization, {node}
// stands for the user's Node and {tool:NAME} for the folder of a pinned tool.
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
	// version; "tsserver" asks typescript-language-server's tsserver.
	Verdict string `yaml:"verdict" json:"verdict,omitempty"`
	// Ready is how the server shows that a search will cover the whole project:
	// "at_once" (it holds the request until then) or "progress" (no work is reported).
	Ready string `yaml:"ready" json:"ready,omitempty"`
	// ReadyLog, in place of Ready, matches the log message that ends a scan.
	ReadyLog string `yaml:"ready_log" json:"ready_log,omitempty"`
	// SearchesOpenFiles: a search covers every open file but may miss others, so the
	// files that mention a name are opened first.
	SearchesOpenFiles bool `yaml:"searches_open_files" json:"searches_open_files,omitempty"`
	// ManyProjects: one instance serves every project of a checkout.
	ManyProjects bool `yaml:"many_projects" json:"many_projects,omitempty"`
	// AsksForSettings: it requests its settings, and starts over if they are also sent.
	AsksForSettings bool `yaml:"asks_for_settings" json:"asks_for_settings,omitempty"`
	// ChangeAfterOpen: opening a file with new text leaves its dependants stale
	// until a change follows.
	ChangeAfterOpen bool `yaml:"change_after_open" json:"change_after_open,omitempty"`
	// IgnoresUntrackedEvents: events about files outside its own list are dropped,
	// although it follows imports into them.
	IgnoresUntrackedEvents bool `yaml:"ignores_untracked_events" json:"ignores_untracked_events,omitempty"`
	// NeedsFolderEvents: it must hear of a new file's folders too.
	NeedsFolderEvents bool `yaml:"needs_folder_events" json:"needs_folder_events,omitempty"`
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
