package trace

import (
	"fmt"
	"maps"
	"slices"

	"codeintel/core/present"
	"codeintel/internal/calllog"
)

// traceLimit bounds the characters of a trace.
const traceLimit = 6000

// level is how much repetition a trace shows. What happens for the first time is shown at every level.
type level struct {
	whole  int // calls of a function that are shown line by line
	rounds int // of a loop, before its last
	brief  int // calls of a function, from one line, that are shown with their result alone
}

var (
	levels         = []level{{12, 8, 30}, {4, 3, 20}, {2, 2, 10}, {1, 1, 3}}
	comparedLevels = []level{{0, 1, 2}}
)

// fold writes calls at the most generous level that fits. If none does, it leaves out the middle.
func fold(r *record, calls []*calllog.Call, levels []level) (entries []Entry, cut bool) {
	firsts := firstsOf(r, calls)
	for _, level := range levels {
		f := &folder{record: r, level: level, firsts: firsts, shown: map[string]int{}}
		f.calls(calls, 0)
		entries = f.entries
		if fitting(entries, traceLimit) == len(entries) {
			return entries, false
		}
	}
	backward := slices.Clone(entries)
	slices.Reverse(backward)
	head, tail := fitting(entries, traceLimit/2), len(entries)-fitting(backward, traceLimit/2)
	gap := Entry{Kind: FoldEntry, Text: present.Count(tail-head, "line") + " left out"}
	return slices.Concat(entries[:head], []Entry{gap}, entries[tail:]), true
}

func fitting(entries []Entry, room int) int {
	for i, entry := range entries {
		room -= len(entry.line())
		if room < 0 {
			return i
		}
	}
	return len(entries)
}

// folder writes one trace.
type folder struct {
	*record
	level
	firsts
	shown   map[string]int // whole calls, by function
	entries []Entry
}

// frame is a call that is being written.
type frame struct {
	*function
	depth int
	state map[string]string
}

func (f *folder) add(entry Entry) { f.entries = append(f.entries, entry) }

func (f *folder) calls(calls []*calllog.Call, depth int) {
	listed, skipped := map[string]int{}, 0
	flush := func() {
		if skipped > 0 {
			f.add(Entry{Kind: FoldEntry, Depth: depth, Text: present.Count(skipped, "more call")})
		}
		skipped = 0
	}
	for i := 0; i < len(calls); i++ {
		c, times := calls[i], 1
		for i+1 < len(calls) && !f.holders[calls[i+1]] && sameCall(c, calls[i+1]) {
			i, times = i+1, times+1
		}
		whole := f.own[c] || f.shown[f.nameOf(c)] < f.whole
		if !whole && !f.holders[c] && listed[f.nameOf(c)] >= f.brief && i < len(calls)-1 {
			skipped += times
			continue
		}
		flush()
		if whole {
			f.wholeCall(c, depth, times)
			continue
		}
		listed[f.nameOf(c)]++
		f.briefCall(c, depth, times)
	}
	flush()
}

func sameCall(a, b *calllog.Call) bool {
	return a.Function == b.Function && a.Inner == b.Inner && slices.Equal(a.Arguments, b.Arguments) &&
		a.End == b.End && a.Result == b.Result && slices.EqualFunc(a.Steps, b.Steps, func(x, y calllog.Step) bool {
		return x.Line == y.Line && slices.Equal(x.Changed, y.Changed) && slices.Equal(x.Yields, y.Yields)
	})
}

func (f *folder) wholeCall(c *calllog.Call, depth, times int) {
	f.shown[f.nameOf(c)]++
	header := f.header(c)
	header.Depth, header.Times = depth, times
	if depth == 0 || f.shown[f.nameOf(c)] == 1 {
		header.Path, header.Line = f.functions[c.Function].name, c.Line
	}
	if depth == 0 {
		header.From = f.root.Rel(c.Caller)
	}
	f.add(header)
	at := frame{function: f.functions[c.Function], depth: depth + 1, state: stateOf(c)}
	f.steps(c.Steps, at)
	if c.End != leadsUp {
		f.add(Entry{Kind: EndEntry, Depth: depth + 1, Outcome: f.outcome(c, 2*valueWidth)})
	}
}

// briefCall shows a call's result, and under it those calls in which something new happens.
func (f *folder) briefCall(c *calllog.Call, depth, times int) {
	entry := f.header(c)
	entry.Depth, entry.Times, entry.Outcome, entry.Inside = depth, times, f.outcome(c, valueWidth), -1
	calllog.Walk([]*calllog.Call{c}, func(*calllog.Call) { entry.Inside++ })
	f.add(entry)
	f.descend(c, depth+1)
}

func (f *folder) descend(c *calllog.Call, depth int) {
	for _, step := range c.Steps {
		for _, inner := range step.Calls {
			if f.own[inner] {
				f.add(Entry{Kind: FoldEntry, Depth: depth, Text: "among them"})
				f.wholeCall(inner, depth, 1)
			} else if f.holders[inner] {
				f.descend(inner, depth)
			}
		}
	}
}

// steps takes a line that runs again for the head of a loop.
func (f *folder) steps(steps []calllog.Step, at frame) {
	for len(steps) > 0 {
		var rounds [][]calllog.Step
		start := 0
		for i := 1; i < len(steps); i++ {
			if steps[i].Line == steps[0].Line {
				rounds, start = append(rounds, steps[start:i]), i
			}
		}
		f.loop(rounds, at)
		f.step(&steps[start], at)
		steps = steps[start+1:]
	}
}

func (f *folder) loop(rounds [][]calllog.Step, at frame) {
	isShown := func(i int) bool { return i < f.rounds || i == len(rounds)-1 || f.anyFirst(rounds[i]) }
	for i := 0; i < len(rounds); i++ {
		if isShown(i) {
			f.step(&rounds[i][0], at)
			f.steps(rounds[i][1:], at)
			continue
		}
		first := i
		for !isShown(i + 1) {
			i++
		}
		var changed []calllog.Value
		for _, step := range slices.Concat(rounds[first : i+1]...) {
			changed = append(changed, step.Changed...)
		}
		text := fmt.Sprintf("%s from line %d", present.Count(i+1-first, "more round"), rounds[i][0].Line)
		f.add(Entry{Kind: FoldEntry, Depth: at.depth, Text: text, Values: f.apply(changed, at.state)})
	}
}

func (f *folder) step(step *calllog.Step, at frame) {
	if step.Line == 0 {
		f.add(Entry{Kind: FoldEntry, Depth: at.depth, Text: "further lines were not recorded"})
	} else {
		f.add(Entry{
			Kind: LineEntry, Depth: at.depth, Line: step.Line, Text: f.show(at.statement(step.Line), sourceWidth),
			Values: f.apply(step.Changed, at.state), Outcome: f.effects(step), Changed: at.changed(step.Line),
		})
	}
	f.calls(step.Calls, at.depth+1)
}

// apply brings a call's state up to date, and says how it changed.
func (r *record) apply(changed []calllog.Value, state map[string]string) (shown []Value) {
	if len(changed) == 0 {
		return nil
	}
	before := maps.Clone(state)
	for _, value := range changed {
		state[value.Name] = value.Text
	}
	for _, value := range changed {
		old, now := before[value.Name], state[value.Name]
		if old == now {
			continue
		}
		before[value.Name] = now
		for _, part := range briefly(value.Name, r.mask(old), r.mask(now)) {
			shown = append(shown, Value{part.path, part.now})
		}
	}
	return firstValues(shown)
}

func stateOf(c *calllog.Call) map[string]string {
	state := map[string]string{}
	for _, value := range slices.Concat(c.Arguments, c.State) {
		state[value.Name] = value.Text
	}
	return state
}
