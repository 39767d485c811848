package mcp

import (
	"log/slog"
	"strings"
)

func newLog(options Options) *slog.Logger {
	if options.Env.Get("LAZY_INTEL_LOG") == "off" {
		return slog.New(slog.DiscardHandler)
	}
	return slog.New(slog.NewJSONHandler(options.Logs, &slog.HandlerOptions{ReplaceAttr: renameField}))
}

// renameField gives a log line the fields ts, level and message.
func renameField(_ []string, a slog.Attr) slog.Attr {
	switch a.Key {
	case slog.TimeKey:
		return slog.String("ts", a.Value.Time().UTC().Format("2006-01-02T15:04:05.000Z"))
	case slog.LevelKey:
		return slog.String(a.Key, strings.ToLower(a.Value.String()))
	case slog.MessageKey:
		a.Key = "message"
	}
	return a
}
