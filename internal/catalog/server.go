package catalog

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

// Quirks are the measured ways in which a server departs from plain LSP.
type Quirks struct {
	// Verdict is how to get diagnostics that are tied to a text: "" uses pull
	// where offered and else pushes; "pull" pulls although the server announces
	// it late or never; "tsserver" asks typescript-language-server's tsserver.
	Verdict string `yaml:"verdict"`
	// ReadyLog matches the log message that ends a scan of the project. Searches
	// wait for it after start and after a source file appears or goes.
	ReadyLog string `yaml:"ready_log"`
	// ChangeAfterOpen: opening a file with new text leaves its dependants stale
	// until a change follows.
	ChangeAfterOpen bool `yaml:"change_after_open"`
	// UnicodeLineBreaks: U+2028 and U+2029 end a line.
	UnicodeLineBreaks bool `yaml:"unicode_line_breaks"`
	// OnlyLF: a carriage return by itself does not end a line.
	OnlyLF bool `yaml:"only_lf"`
	// CountsBOM: a byte order mark takes a column in files that it reads itself.
	CountsBOM bool `yaml:"counts_bom"`
}
