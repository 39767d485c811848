package verify

import (
	"path/filepath"
	"strings"

	"codeintel/internal/catalog"
	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/project"
)

// These read strings, settings and templates, which have no tree.
var (
	dottedBefore = lazy.MustCompile(`[\w)\]}>][.:]$`)
	templateOpen = lazy.MustCompile(`\{[{%][^}]*$|\$\{[^}]*$|\{[\w.]+\.$`)
	keyBefore    = lazy.MustCompile(`^[\s\-]*$`)
	keyAfter     = lazy.MustCompile(`^\s*[:=]`)
	commentLine  = lazy.MustCompile(`^\s*(#|//|;)`)
	// An option, or a variable of a route.
	namesArgument = lazy.MustCompile(`["']--$|/<(\w+:)?$|/\{$`)
)

// judgeText weighs the old name where the subject's server cannot be asked about it.
func (n *nameCheck) judgeText(use names.Use, unseenArguments bool) judgement {
	mayBeNamed := n.Kind >= names.Global || unseenArguments || use.Role == names.Quoted && !n.First().IsData()
	if mayBeNamed {
		if risk := n.riskInText(use); risk.kind != "" {
			return risk
		}
		if risk := n.riskInForeignFile(use); risk.kind != "" {
			return risk
		}
	}
	// Prose far from a local, or with a common word, is rarely about the subject.
	if n.inScope(use) || n.Kind >= names.Global && (names.IsDistinctive(n.Old) || looksLikeCode(use)) {
		return judgement{Mention, "text that names it"}
	}
	return judgement{}
}

func (n *nameCheck) riskInText(use names.Use) judgement {
	if hazard, decided := n.rules.JudgeText(n.Survey, use); decided {
		return judgement{Kind(hazard.Kind), hazard.Why}
	}
	before, _ := use.Around()
	switch {
	case use.Role == names.Prose, use.Repeats != nil:
	case n.InUnreadCode(use):
		return judgement{Unscanned, "the server does not read this file"}
	case use.Role == names.Quoted && use.LookedUp:
		return judgement{Reflection, use.Callee + " looks this name up while the program runs"}
	case n.Kind == names.Parameter:
		if use.Role != names.Quoted && (isQuoted(use) || n.isKey(use) || namesArgument.MatchString(before)) {
			return judgement{InString, "text that may become a keyword argument"}
		}
	case use.Role == names.Quoted:
		return judgement{InString, "a string that is exactly the name"}
	case use.Role == names.InString:
		return n.riskInString(use)
	case use.Role == names.PlainText && commentLine.MatchString(before):
	case n.standsOut(use) || n.isKey(use) || templateOpen.MatchString(before):
		return judgement{InSettings, filepath.Base(use.File.Path) + " may refer to it by name"}
	}
	return judgement{}
}

// riskInString weighs the name as one word of a string.
func (n *nameCheck) riskInString(use names.Use) judgement {
	before, _ := use.Around()
	runs := use.Runs || use.LookedUp || templateOpen.MatchString(before)
	// A sentence in a test may be compared with a message that has the name; elsewhere it is that message.
	compared := !strings.Contains(use.Literal.Text(), " ") || names.SuggestsTest(n.root.Rel(use.File.Path))
	if runs || compared && (n.standsOut(use) || n.First().IsClass) {
		return judgement{InString, "a string that may refer to it, or be compared with its name"}
	}
	return judgement{}
}

// riskInForeignFile goes by the catalogue's patterns for templates and the like, as a search for uses does.
func (n *nameCheck) riskInForeignFile(use names.Use) judgement {
	home := n.First().File.Path
	for _, kind := range project.LanguageOf(home).UsedFrom {
		pattern := map[names.Kind]string{names.Global: kind.TopLevel, names.Member: kind.Member}[n.Kind]
		if pattern == "" || !kind.Files.MatchString(n.root.Rel(use.File.Path)) || !kind.Declared.MatchString(home) {
			continue
		}
		before, after := use.Around()
		line := catalog.ForName(pattern, n.Old)
		if line.MatchString(before + n.Old + after) {
			return judgement{Unscanned, "the server does not read " + kind.Title}
		}
	}
	return judgement{}
}

// standsOut reports whether the name is unlikely to be just a word there.
func (n *nameCheck) standsOut(use names.Use) bool {
	return looksLikeCode(use) || isQuoted(use) || names.IsDistinctive(n.Old)
}

// isKey reports whether a line of settings may give the subject a value.
func (n *nameCheck) isKey(use names.Use) bool {
	before, after := use.Around()
	return n.Kind != names.Global && n.First().IsData() && keyBefore.MatchString(before) && keyAfter.MatchString(after)
}

func isQuoted(use names.Use) bool {
	before, after := use.Around()
	return strings.TrimRight(before, `"'`) != before && strings.TrimLeft(after, `"'\`) != after
}

func looksLikeCode(use names.Use) bool {
	before, after := use.Around()
	return dottedBefore.MatchString(before) || strings.HasPrefix(after, "(") || strings.HasSuffix(before, "`")
}
