// Package config defines the settings and reads them strictly: a wrong key or
// value is refused by name, never ignored.
package config

import (
	"time"

	"codeintel/internal/catalog"
)

// Config is the merged settings of one context.
type Config struct {
	AutomaticDiagnostics bool   `json:"automatic_diagnostics"`
	PostEditWaitMS       int    `json:"post_edit_wait_ms"`
	CompletionWaitMS     int    `json:"completion_wait_ms"`
	CompletionLimitMS    int    `json:"completion_limit_ms"`
	IdleSeconds          int    `json:"idle_seconds"`
	RequestSeconds       int    `json:"request_seconds"`
	HangSeconds          int    `json:"hang_seconds"`
	MaxWorkspaces        int    `json:"max_workspaces"`
	MaxServers           int    `json:"max_servers"`
	MaxOpenDocuments     int    `json:"max_open_documents"`
	Watch                string `json:"watch"`
	Hints                bool   `json:"hints"`
	ResultStyle          string `json:"result_style"`

	MaxEditFiles    int `json:"max_edit_files"`
	MaxProposals    int `json:"max_proposals"`
	ProposalSeconds int `json:"proposal_seconds"`
	VerifyWaitMS    int `json:"verify_wait_ms"`

	Python         string            `json:"python"`
	PythonFallback string            `json:"python_fallback"`
	Node           string            `json:"node"`
	Servers        map[string]Server `json:"servers"`

	Index        bool     `json:"index"`
	IndexExclude []string `json:"index_exclude"`
	Embedding    string   `json:"embedding"`

	Adapters        map[string]Adapter `json:"adapters"`
	DebugTargets    map[string]Target  `json:"debug_targets"`
	DebugAnyProgram bool               `json:"debug_any_program"`
}

// Server adds a language server, or changes the built-in one of the same name.
type Server struct {
	Extensions     []string        `json:"extensions,omitempty"`
	LanguageID     string          `json:"language_id,omitempty"`
	Command        []string        `json:"command,omitempty"`
	Settings       map[string]any  `json:"settings,omitzero"`
	Initialization map[string]any  `json:"initialization,omitzero"`
	Disabled       bool            `json:"disabled,omitempty"`
	Quirks         *catalog.Quirks `json:"quirks,omitempty"`
	// Beside runs it beside the built-in server of its extensions, not in its place.
	Beside bool `json:"beside,omitempty"`
}

// Adapter is a debug adapter that speaks DAP on its standard streams.
type Adapter struct {
	Command         []string       `json:"command"`
	LaunchArguments map[string]any `json:"launch_arguments,omitempty"`
}

// Target is a program that may be debugged.
type Target struct {
	Type        string            `json:"type"`
	Program     string            `json:"program,omitempty"`
	Module      string            `json:"module,omitempty"`
	Args        []string          `json:"args,omitempty"`
	Cwd         string            `json:"cwd,omitempty"`
	Env         map[string]string `json:"env,omitempty"`
	EnvSecrets  map[string]string `json:"env_secrets,omitempty"`
	StopOnEntry bool              `json:"stop_on_entry,omitempty"`
	// RuntimeArgs are options of the interpreter or, for Go, of the build.
	RuntimeArgs []string `json:"runtime_args,omitempty"`
	ExtraArgs   bool     `json:"extra_args,omitempty"`
}

// The values of ResultStyle and Watch.
const (
	StyleCompact, StyleLSP = "compact", "lsp"
	WatchAuto, WatchScan   = "auto", "scan"
)

// Default is what holds when nothing is set.
func Default() Config {
	return Config{
		AutomaticDiagnostics: true,
		PostEditWaitMS:       750,
		CompletionWaitMS:     5000,
		CompletionLimitMS:    60_000,
		IdleSeconds:          300,
		RequestSeconds:       60,
		HangSeconds:          180,
		MaxWorkspaces:        8,
		MaxServers:           8,
		MaxOpenDocuments:     200,
		Index:                true,
		IndexExclude:         []string{},
		MaxEditFiles:         1000,
		MaxProposals:         20,
		ProposalSeconds:      600,
		VerifyWaitMS:         60_000,
		Watch:                WatchAuto,
		ResultStyle:          StyleCompact,
		Servers:              map[string]Server{},
		Adapters:             map[string]Adapter{},
		DebugTargets:         map[string]Target{},
	}
}

// RequestTimeout is how long a caller waits for one answer from a language server.
func (c Config) RequestTimeout() time.Duration { return time.Duration(c.RequestSeconds) * time.Second }
