package dap

import (
	"context"
	"regexp"
	"slices"
	"strconv"
)

// askForBadConditions keeps a condition that could not be evaluated from passing for one that was never true.
func (s *Session) askForBadConditions(ctx context.Context, p *peer) {
	quirks := s.spec.Adapter.Quirks
	s.mu.Lock()
	missed := slices.DeleteFunc(s.allBreakpoints(), func(b *breakpoint) bool { return b.Condition == "" || b.hits > 0 })
	exited := s.exitCode != nil
	s.mu.Unlock()
	if quirks.ListBreakpoints == "" || len(missed) == 0 || !exited {
		return
	}
	var reply struct{ Result string }
	request := map[string]string{"expression": quirks.ListBreakpoints, "context": "repl"}
	if p.conn.Call(ctx, "evaluate", request, &reply) != nil {
		return
	}
	s.update(func() {
		for _, match := range regexp.MustCompile(quirks.BadCondition).FindAllStringSubmatch(reply.Result, -1) {
			for _, b := range missed {
				if strconv.Itoa(b.ids[p]) == match[1] {
					b.bound, b.invalid = false, "its condition cannot be evaluated at this line; check its names"
				}
			}
		}
	})
}
