package sql

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/text"
	"codeintel/lang"
	"codeintel/toolchain"
)

// commonDialects are tried in turn where the project names none.
var commonDialects = []string{"postgres", "mysql", "sqlite", "tsql", "bigquery", "snowflake", "oracle", "clickhouse"}

// beyondQueries matches definitions, procedures, a client's commands and placeholders. The grammars
// know only part of those, so in such a file a statement that they reject may be right.
var beyondQueries = lazy.MustCompile(`(?im)^\s*(create|alter|drop|grant|declare|begin|do|exec|call|copy|set)\b` +
	`|^\s*[\\.]|%[s(]|\$\{|[^:]:[a-z_]`)

const unparsable = "Unparsable section"

// parseOnly keeps one cheap rule, since none would mean the default ones.
const parseOnly = "[sqruff]\nrules = LT12\nlarge_file_skip_byte_limit = 0\nlarge_file_skip_char_limit = 0\n"

const (
	parseDeadline = time.Minute
	maxReport     = 64 << 20
)

// parser runs the server's program as a command.
type parser struct {
	spec       proc.Spec
	scratch    string
	hasDialect bool // the project's settings name one
}

func newParser(ctx context.Context, p lang.Project, hasDialect bool) (parser, error) {
	program, _ := p.Server.Program()
	python, err := toolchain.FindProgram(ctx, program, p.View.Root, p.Env)
	if err != nil {
		return parser{}, err
	}
	tool, err := p.Tool(ctx, "sqruff")
	if err != nil {
		return parser{}, err
	}
	options := p.Server.Command[1:slices.Index(p.Server.Command, "{tool:sqruff}")]
	argv := slices.Concat([]string{python.Path}, options, []string{tool})
	spec := proc.Spec{Argv: argv, Dir: p.Dir, Env: p.View.Root.SafeEnv(p.Env)}
	return parser{spec: spec, scratch: p.Scratch, hasDialect: hasDialect}, nil
}

// isSyntax holds for what the lexer and the parser report, which is under no style rule.
func isSyntax(d model.Diagnostic) bool { return d.Code == "" || d.Code == "LXR" || d.Code == "PRS" }

// review gives the text's syntax errors.
func (p parser) review(found lang.Findings) lang.Review {
	ctx, cancel := context.WithTimeout(context.Background(), parseDeadline)
	defer cancel()
	review, err := p.parseInAnyDialect(ctx, found)
	if err != nil {
		return lang.Review{ChecksOff: []string{"its syntax was not checked, since sqruff failed: " + err.Error()}}
	}
	return review
}

// parseInAnyDialect gives the errors of the dialect that reads furthest, if none accepts the text.
func (p parser) parseInAnyDialect(ctx context.Context, found lang.Findings) (lang.Review, error) {
	if p.hasDialect {
		faults, err := p.parse(ctx, found)
		return lang.Review{Kept: faults}, err
	}
	var best lang.Review
	var rejection string // by the first dialect
	for _, dialect := range commonDialects {
		faults, err := p.parseAs(ctx, found, dialect)
		switch {
		case err != nil && rejection != "" && ctx.Err() == nil:
			continue // a grammar that crashes on the text has not accepted it
		case err != nil, len(faults) == 0 && rejection == "":
			return lang.Review{}, err
		case len(faults) == 0: // a slip in one dialect can be a statement of another
			note := "it passes as " + dialect + ", but " + rejection + "; to choose one, set dialect in .sqruff"
			return lang.Review{Notes: []string{note}}, nil
		case rejection == "":
			rejection = fmt.Sprintf("%s rejects line %d", dialect, faults[0].Line)
		}
		if best.Kept == nil || faults[0].Line > best.Kept[0].Line {
			note := "no common dialect accepts the file, and " + dialect + " reads furthest; " +
				"to choose one, set dialect in .sqruff"
			best = lang.Review{Kept: faults, Notes: []string{note}}
		}
	}
	if beyondQueries.MatchString(found.Text.String()) {
		for i, fault := range best.Kept {
			if fault.Message == unparsable {
				best.Kept[i].Severity = model.Warning
				best.Kept[i].Message += ": a syntax error, or syntax that sqruff does not know"
			}
		}
	}
	return best, nil
}

// parseAs tries a dialect that nobody has asked for.
func (p parser) parseAs(ctx context.Context, found lang.Findings, dialect string) ([]model.Diagnostic, error) {
	faults, err := p.parse(ctx, found, onlyAs(dialect)...)
	if err != nil || len(faults) > 0 {
		return faults, err
	}
	return p.slips(ctx, found, dialect)
}

func onlyAs(dialect string) []string {
	return []string{"--ignore-local-config", "--dialect=" + dialect}
}

// run gives the program the text. It exits with 1 on any finding, so its output decides whether it has failed.
func (p parser) run(ctx context.Context, found lang.Findings, arguments ...string) ([]byte, error) {
	dir, err := os.MkdirTemp(p.scratch, "sql-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	config, file := filepath.Join(dir, "parse.cfg"), filepath.Join(dir, "text.sql")
	err = errors.Join(
		os.WriteFile(config, []byte(parseOnly), 0o600),
		os.WriteFile(file, []byte(strings.TrimPrefix(found.Text.String(), text.BOM)), 0o600),
	)
	if err != nil {
		return nil, err
	}
	spec := p.spec
	spec.Argv = slices.Concat(spec.Argv, arguments, []string{"--format=json", "--config=" + config, file})
	return proc.Output(ctx, spec, maxReport)
}

func (p parser) parse(ctx context.Context, found lang.Findings, options ...string) ([]model.Diagnostic, error) {
	output, failure := p.run(ctx, found, append([]string{"lint", "--parsing-errors"}, options...)...)
	var report map[string][]struct {
		Range         struct{ Start struct{ Line, Character int } }
		Message, Code string
	}
	if json.Unmarshal(output, &report) != nil || len(report) != 1 {
		return nil, errors.Join(failure, fmt.Errorf("it reported on %d files", len(report)))
	}
	var faults []model.Diagnostic
	for _, findings := range report {
		for _, f := range findings {
			from := text.Wire{Line: max(f.Range.Start.Line-1, 0), Unit: max(f.Range.Start.Character-1, 0)}
			faults = append(faults, faultAt(found, from, f.Code, f.Message))
		}
	}
	return slices.DeleteFunc(faults, func(d model.Diagnostic) bool { return !isSyntax(d) }), nil
}

func faultAt(found lang.Findings, place text.Wire, code, message string) model.Diagnostic {
	at, _ := found.Text.FromWire(place, text.Dialect{Encoding: text.UTF32})
	return model.Diagnostic{
		Location: found.Text.Location(found.Path, at, at), Severity: model.Error,
		Code: code, Message: message, Source: "sqruff",
	}
}
