package debug

import (
	"context"
	"slices"
	"strings"

	"codeintel/core/access"
	"codeintel/dap"
	"codeintel/internal/model"
	"codeintel/internal/project"
)

// Places is breakpoints in one file, or one at the start of a function.
type Places struct {
	Path       string `json:"path,omitempty"        doc:"A source file."`
	Lines      []int  `json:"lines,omitempty"       doc:"Lines of that file, from 1."                                                    max:"100"`
	Symbol     string `json:"symbol,omitempty"      doc:"In place of lines: a function, as name or Class/method. path is then optional."`
	HitCount   int    `json:"hit_count,omitempty"   doc:"Stop from this hit on."                                                                   min:"0"`
	Condition  string `json:"condition,omitempty"   doc:"Stop only when this expression is true. Needs the evaluate grant."`
	LogMessage string `json:"log_message,omitempty" doc:"Print this, with {expressions} filled in, and go on. Needs the evaluate grant."`
}

// resolvePlaces gives breakpoints by file. A file named with no lines has an empty entry.
func (s *debuggee) resolvePlaces(ctx context.Context, all []Places) (map[string][]dap.Breakpoint, error) {
	byFile := map[string][]dap.Breakpoint{}
	for _, places := range all {
		path, breakpoints, err := s.resolve(ctx, places)
		if err != nil {
			return nil, err
		}
		byFile[path] = merge(byFile[path], breakpoints)
	}
	return byFile, nil
}

// merge lets a later breakpoint replace an earlier one on its line.
func merge(earlier, later []dap.Breakpoint) []dap.Breakpoint {
	for _, b := range later {
		earlier = slices.DeleteFunc(earlier, func(old dap.Breakpoint) bool { return old.Line == b.Line })
		earlier = append(earlier, b)
	}
	return earlier
}

func (s *debuggee) resolve(ctx context.Context, p Places) (path string, breakpoints []dap.Breakpoint, err error) {
	c := s.owner
	if p.Condition != "" || p.LogMessage != "" {
		if err := c.Require(access.Evaluate); err != nil {
			return "", nil, model.Problemf(model.NotGranted, "conditions and logpoints run code: %v", err)
		}
	}
	switch {
	case p.Path == "" && p.Symbol == "", p.Symbol != "" && len(p.Lines) > 0:
		return "", nil, model.Problemf(model.InvalidArgument, "give a breakpoint either path and lines, or symbol")
	case slices.ContainsFunc(p.Lines, func(line int) bool { return line < 1 }):
		return "", nil, model.Problemf(model.InvalidArgument, "lines count from 1")
	}
	if p.Path != "" {
		path, err = c.Readable(p.Path)
		if err != nil {
			return "", nil, err
		}
		// A debugger can stop in a file that is too large to show, or in another encoding.
		_, err = project.Unfollowed(c.Root).Bytes(path, 0)
		if err != nil && !model.Is(err, model.TooLarge) {
			return "", nil, err
		}
	}
	p.Symbol = strings.TrimSpace(p.Symbol)
	if p.Symbol != "" {
		found, err := s.findFunction(ctx, path, p.Symbol)
		if err != nil {
			return "", nil, err
		}
		path, p.Lines = found.Path, []int{found.FirstLine}
	}
	for _, line := range p.Lines {
		breakpoints = append(breakpoints, dap.Breakpoint{
			Line: line, Symbol: p.Symbol, Condition: p.Condition, LogMessage: p.LogMessage, HitCount: p.HitCount,
		})
	}
	return path, breakpoints, nil
}

// placesOf is the inverse of resolvePlaces. Names stay names, since code may have moved.
func placesOf(byFile map[string][]dap.Breakpoint) []Places {
	var all []Places
	for path, breakpoints := range byFile {
		for _, b := range breakpoints {
			places := Places{
				Path: path, Symbol: b.Symbol, Condition: b.Condition, LogMessage: b.LogMessage, HitCount: b.HitCount,
			}
			if b.Symbol == "" {
				places.Lines = []int{b.Line}
			}
			all = append(all, places)
		}
	}
	return all
}
