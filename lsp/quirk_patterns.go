package lsp

import (
	"regexp"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
)

// quirkPatterns are the quirks that are regular expressions; nil where unset.
type quirkPatterns struct {
	readyLog, ready, busy, trouble, unchecked *regexp.Regexp
	reads, skips, restartsFor                 *regexp.Regexp
}

func compileQuirks(quirks catalog.Quirks) (quirkPatterns, error) {
	var failure error
	compile := func(name, source string) *regexp.Regexp {
		if source == "" {
			return nil
		}
		compiled, err := regexp.Compile(source)
		if err != nil {
			failure = model.Problemf(model.InvalidConfig,
				"quirk %s is not a regular expression (%v); correct it", name, err)
		}
		return compiled
	}
	patterns := quirkPatterns{
		readyLog:    compile("ready_log", quirks.ReadyLog),
		ready:       compile("ready_when", quirks.ReadyWhen),
		busy:        compile("busy_when", quirks.BusyWhen),
		trouble:     compile("trouble_when", quirks.TroubleWhen),
		unchecked:   compile("unchecked_when", quirks.UncheckedWhen),
		reads:       compile("reads", quirks.Reads),
		skips:       compile("skips", quirks.Skips),
		restartsFor: compile("restarts_for", quirks.RestartsFor),
	}
	return patterns, failure
}

// matches is false for a pattern that is unset.
func matches(pattern *regexp.Regexp, s string) bool { return pattern != nil && pattern.MatchString(s) }
