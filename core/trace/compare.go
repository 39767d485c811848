package trace

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/calllog"
	"codeintel/internal/lazy"
	"codeintel/internal/model"
)

// comparison walks two runs side by side. Statements that both revisions have must run in the same order and
// meet the same values. What the others do counts by its effects, so a rewrite that changes nothing is no difference.
type comparison struct {
	now, before *record
	// varying holds the values that differ between two runs of the base revision.
	varying map[string]bool
	// learning: both runs are of the base revision, and each value that differs is added to varying.
	learning bool

	ignored map[string]bool // those of varying that did differ
	skipped bool            // some lines were not recorded
}

// first returns nil if there is no difference.
func (c *comparison) first() *finding {
	c.ignored, c.skipped = map[string]bool{}, false
	now, before := c.now.Calls, c.before.Calls
	if c.now.Concurrent || c.before.Concurrent {
		before = c.reordered()
	}
	for i := range min(len(now), len(before)) {
		if !c.sameStart(now[i], before[i]) {
			return c.callsDiffer(now[i], before[i])
		}
		if found := c.call(now[i], before[i]); found != nil {
			return found
		}
	}
	switch {
	case len(now) > len(before) && len(before) > 0 && c.before.isWhole():
		return c.callsDiffer(now[len(before)], nil)
	case len(now) < len(before) && c.now.Ready && c.now.isWhole():
		return c.callsDiffer(nil, before[len(now)])
	}
	return nil
}

func (r *record) isWhole() bool { return r.Exit != nil && len(r.Lost) == 0 }

// reordered puts the earlier calls in the order of those with the same arguments now, since threads take turns.
func (c *comparison) reordered() []*calllog.Call {
	key := func(call *calllog.Call) string { return fmt.Sprint(call.Function, call.Inner, call.Arguments) }
	waiting := map[string][]*calllog.Call{}
	for _, call := range c.before.Calls {
		waiting[key(call)] = append(waiting[key(call)], call)
	}
	paired, taken := make([]*calllog.Call, len(c.now.Calls)), map[*calllog.Call]bool{}
	for i, call := range c.now.Calls {
		if same := waiting[key(call)]; len(same) > 0 {
			paired[i], waiting[key(call)], taken[same[0]] = same[0], same[1:], true
		}
	}
	others := slices.DeleteFunc(slices.Clone(c.before.Calls), func(call *calllog.Call) bool { return taken[call] })
	for i := range paired {
		if paired[i] == nil && len(others) == 0 {
			return paired[:i]
		}
		if paired[i] == nil {
			paired[i], others = others[0], others[1:]
		}
	}
	return append(paired, others...)
}

// learn finds what varies by itself. A gap says so if even the course of the run does.
func (c *comparison) learn(again *record) model.Gaps {
	twice := &comparison{now: again, before: c.before, varying: c.varying, learning: true}
	found := twice.first()
	if found == nil {
		return nil
	}
	reason := fmt.Sprintf("two runs of the base revision part ways at %s:%d, so a later difference may be chance",
		found.Now.Path, found.Now.Line)
	return model.Gaps{{Kind: model.GapUnchecked, Reason: reason}}
}

// variableKey matches the subscripts of a path, which may themselves be what varies.
var variableKey = lazy.MustCompile(`\[[^]]*\]|\{.*\}`)

// unread matches a collection of which a tracer could show nothing.
var unread = lazy.MustCompile(`^\w*[[{]` + regexp.QuoteMeta(calllog.Cut) + `\d+[]}]$`)

// differs returns the first part in which two values of a call differ, apart from those that vary.
func (c *comparison) differs(call *calllog.Call, name, before, now string) (change, bool) {
	if before == now {
		return change{}, false
	}
	hidden := false
	for _, part := range changes(name, before, now) {
		if unread.MatchString(part.old) != unread.MatchString(part.now) {
			hidden = true
			continue
		}
		key := c.now.nameOf(call) + ": " + variableKey.ReplaceAllString(part.path, "[]")
		c.varying[key] = c.varying[key] || c.learning
		if !c.varying[key] {
			if !hidden {
				part = change{name, before, now}
			}
			return part, true
		}
		c.ignored[key], hidden = true, true
	}
	return change{}, false
}

func (c *comparison) sameStart(now, before *calllog.Call) bool {
	if now.Function != before.Function || now.Inner != before.Inner {
		return false
	}
	_, differ := c.argumentChange(now, before)
	return !differ
}

// argumentChange goes by name, so that a new parameter is no difference in itself.
func (c *comparison) argumentChange(now, before *calllog.Call) (change, bool) {
	for _, argument := range now.Arguments {
		i := slices.IndexFunc(before.Arguments, func(old calllog.Value) bool { return old.Name == argument.Name })
		if i < 0 {
			continue
		}
		if part, differ := c.differs(now, argument.Name, before.Arguments[i].Text, argument.Text); differ {
			return part, true
		}
	}
	return change{}, false
}

// call compares two calls that began alike.
func (c *comparison) call(nowCall, beforeCall *calllog.Call) *finding {
	now, before := newCursor(c.now, nowCall, c.learning), newCursor(c.before, beforeCall, c.learning)
	for {
		now.advance()
		before.advance()
		if now.exhausted() || before.exhausted() {
			c.skipped = true
			return c.outcomes(now, before)
		}
		if found := c.marks(now, before); found != nil || now.kind == endMark {
			return found
		}
	}
}

// marks compares what two calls have come to.
func (c *comparison) marks(now, before *cursor) *finding {
	sameLine := c.learning && now.line() == before.line() || !c.learning && now.twin(now.line()) == before.line()
	switch {
	case now.kind != before.kind, now.kind == lineMark && !sameLine, now.threw() != before.threw():
		return c.coursesDiffer(now, before)
	case now.kind == callMark && !c.sameStart(now.inner, before.inner):
		return c.coursesDiffer(now, before)
	case now.kind == callMark:
		return c.call(now.inner, before.inner)
	case now.kind == yieldMark:
		if part, differ := c.differs(now.call, "yielded", before.text, now.text); differ {
			return c.resultsDiffer(now, before, "yields", part)
		}
		return nil
	case now.kind == endMark:
		if found := c.outcomes(now, before); found != nil {
			return found
		}
	}
	return c.states(now, before)
}

// states compares the variables that both calls have. At the end only those count that outlive them.
func (c *comparison) states(now, before *cursor) *finding {
	written := maps.Clone(now.written)
	maps.Copy(written, before.written)
	names := slices.Sorted(maps.Keys(written))
	if now.kind == endMark {
		lasting := stateOf(now.call)
		names = slices.DeleteFunc(names, func(name string) bool { return lasting[name] == "" })
	}
	for _, name := range names {
		if now.state[name] == "" || before.state[name] == "" {
			continue
		}
		if part, differ := c.differs(now.call, name, before.state[name], now.state[name]); differ {
			return c.valuesDiffer(now, before, name, part)
		}
	}
	now.settle()
	before.settle()
	return nil
}

func (c *comparison) outcomes(now, before *cursor) *finding {
	if now.call.Lost || before.call.Lost {
		return nil
	}
	now.finish()
	before.finish()
	if now.call.End != before.call.End {
		return c.coursesDiffer(now, before)
	}
	part, differ := c.differs(now.call, "result", before.call.Result, now.call.Result)
	if !differ {
		return nil
	}
	return c.resultsDiffer(now, before, now.call.End+"s", part)
}

func hasCutValues(r *record) (cut bool) {
	isCut := func(value calllog.Value) bool { return strings.Contains(value.Text, calllog.Cut) }
	calllog.Walk(r.Calls, func(c *calllog.Call) {
		cut = cut || strings.Contains(c.Result, calllog.Cut) || slices.ContainsFunc(c.Arguments, isCut)
		for _, step := range c.Steps {
			cut = cut || slices.ContainsFunc(step.Changed, isCut)
			cut = cut || strings.Contains(strings.Join(step.Yields, ""), calllog.Cut)
		}
	})
	return cut
}
