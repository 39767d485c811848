package reshape

import (
	"fmt"
	"slices"
)

// Usage is what code does with a function.
type Usage int

// The usages.
const (
	Inert    Usage = iota // no call can follow: an import, a type, a comparison
	Called                // with arguments that can be read
	HandedOn              // anything else
)

// Call is one call.
type Call struct {
	// List holds the arguments. Object is what a method is called on, or nil.
	Node, List, Object *Node
	Arguments          []Argument
	// Skip counts the first arguments, which stand for the receiver.
	Skip int
}

// Argument is one of a call's.
type Argument struct {
	Node, Value *Node
	Keyword     string
	// Spreads is Rest or RestKeywords for one that stands for any number.
	Spreads ParameterKind
}

func (a Argument) isNamed() bool { return a.Keyword != "" || a.Spreads == RestKeywords }

// arguments is one call's list in the making.
type arguments struct {
	*signature
	patch *Patch
	// pass is the value of the new parameter, or "".
	pass              string
	positional, named []Argument
	// items are the positional ones so far, and keywords those that have come to need a name.
	items, keywords []Item
}

// rewriteCall gives a call its new arguments, and returns those that it loses.
func (s *signature) rewriteCall(p *Patch, call callSite) (lost []Argument, err error) {
	a := &arguments{signature: s, patch: p, pass: s.Pass}
	if around := s.relativeAround(call); around != nil {
		if len(positionals(around.slots())) == 0 && len(call.Arguments) > 0 && call.Arguments[0].Spreads != 0 &&
			!around.takesAddition {
			return nil, nil // it passes on whatever it gets
		}
		if around.takesAddition && s.addition.Kind < Rest && (s.Pass != "" || !s.addition.Optional) {
			a.pass = s.addition.Name
		}
	}
	if s.addition.Text != "" && a.pass == "" && !s.addition.Optional && s.addition.Kind < Rest {
		return nil, invalid("%s has no default, so the call at %s needs a value for it; give pass",
			s.addition.Name, s.Where(call.file, call.name))
	}
	var old []*Node
	for i, argument := range call.Arguments {
		old = append(old, argument.Node)
		switch {
		case i < call.Skip:
			a.items = append(a.items, a.keep(argument))
		case argument.isNamed():
			a.named = append(a.named, argument)
		default:
			a.positional = append(a.positional, argument)
		}
	}
	passes := a.pass != "" && a.pass == s.Pass
	why := a.arrange()
	if why == "" && HasErrors(call.List) {
		why = "its arguments do not parse"
	}
	if why == "" && !p.Relist(call.List, old, a.items) {
		why = "a comment among its arguments would be lost"
	}
	if why != "" {
		s.Flag(Behaviour, call.file, call.name, "this call is NOT updated, since %s; change it by hand", why)
		return nil, nil
	}
	if passes {
		s.supply(call.file, call.name, s.passes)
	}
	return a.weigh(call), nil
}

func (s *signature) relativeAround(call callSite) *relative {
	for _, r := range s.family {
		if r.File == call.file && Holds(call.name, r.Body) {
			return r
		}
	}
	return nil
}

func (a *arguments) keep(argument Argument) Item {
	return Item{a.patch.Text(argument.Node), argument.Node}
}

// arrange works out the items, or says why it cannot.
func (a *arguments) arrange() (why string) {
	lang := a.subject.File.Lang
	was, now := positionals(a.before), positionals(a.after)
	known := slices.IndexFunc(a.positional, func(o Argument) bool { return o.Spreads != 0 })
	spreads := known >= 0 && known < len(was)
	if !spreads {
		known = min(len(was), len(a.positional))
	}
	if known < len(was) && lang.Keyword == "" && lang.Omitted == "" {
		return "one expression gives it several arguments"
	}
	surplus := a.positional[known:]
	if rest := slices.IndexFunc(a.before, func(o slot) bool { return o.Kind == Rest }); rest >= 0 && !spreads &&
		indexOf(a.after, a.before[rest].was) < 0 {
		surplus = nil
	}
	if spreads {
		const reason = "a spread argument may fill a parameter that changes"
		if last := len(now) - 1; last >= 0 && now[last].was == added && (a.pass == "" || lang.Keyword != "") {
			now = now[:last]
		}
		head := len(now) - len(was[known:])
		if head < 0 || !slices.Equal(now[head:], was[known:]) {
			return reason
		}
		now = now[:head]
	}
	if why := a.place(now, was[:known], len(surplus) > 0); why != "" {
		return why
	}
	for _, argument := range surplus {
		a.items = append(a.items, a.keep(argument))
	}
	if a.addition.Kind == Rest && a.pass != "" {
		a.items, a.pass = append(a.items, Item{Text: a.pass}), ""
	}
	return a.name(was[:known])
}

// place fills the positional parameters, of which some were given. With more, other arguments follow them.
func (a *arguments) place(now, given []slot, more bool) (why string) {
	lang := a.subject.File.Lang
	holes := 0
	fill := func() bool {
		for ; holes > 0 && lang.Omitted != ""; holes-- {
			a.items = append(a.items, Item{Text: lang.Omitted})
		}
		return holes == 0
	}
	const reason = "an argument that it leaves out or names would come before one that has no name"
	for i, o := range now {
		from := indexOf(given, o.was)
		isLast := !more && !slices.ContainsFunc(now[i+1:], func(later slot) bool { return indexOf(given, later.was) >= 0 })
		canBeNamed := lang.Keyword != "" && o.Kind == Plain && !more
		switch {
		case from < 0 && (o.was != added || a.pass == ""):
			holes++
		case o.was == added && canBeNamed && (holes > 0 || o.Optional && isLast):
			holes++ // name adds it
		case holes > 0 && canBeNamed:
			a.keywords = append(a.keywords, a.withKeyword(o, a.positional[from]))
		case !fill():
			return reason
		case o.was == added:
			a.items, a.pass = append(a.items, Item{Text: a.pass}), ""
		default:
			a.items = append(a.items, a.keep(a.positional[from]))
		}
	}
	if more && !fill() {
		return reason
	}
	return ""
}

func (a *arguments) withKeyword(o slot, argument Argument) Item {
	return Item{fmt.Sprintf(a.subject.File.Lang.Keyword, o.Name, a.patch.Text(argument.Node)), argument.Node}
}

// name adds the named arguments.
func (a *arguments) name(given []slot) (why string) {
	for _, o := range a.after {
		if from := indexOf(given, o.was); from >= 0 && o.Kind == KeywordOnly {
			a.keywords = append(a.keywords, a.withKeyword(o, a.positional[from]))
		}
	}
	a.items = append(a.items, a.keywords...)
	end := len(a.items)
	for _, argument := range a.named {
		was, known := a.parameterNamed(argument.Keyword)
		now := indexOf(a.after, was)
		switch {
		case argument.Spreads != 0 && a.removesUnseen(given):
			return "a spread argument may name a parameter that goes"
		case known && now < 0, !known && argument.Spreads == 0 && a.removes(RestKeywords):
			continue
		case known && a.after[now].Kind == PositionalOnly:
			return argument.Keyword + " can no longer be passed by name"
		case argument.Spreads == 0 && argument.Keyword == a.addition.Name:
			return "it passes " + argument.Keyword + " already"
		}
		a.items = append(a.items, a.keep(argument))
		if argument.Spreads == 0 {
			end = len(a.items)
		}
	}
	if a.pass != "" {
		a.items = slices.Insert(a.items, end, Item{Text: fmt.Sprintf(a.subject.File.Lang.Keyword, a.addition.Name, a.pass)})
	}
	return ""
}

// parameterNamed is the subject's parameter that a keyword means, in any declaration of the family.
func (s *signature) parameterNamed(keyword string) (was int, known bool) {
	for _, r := range s.family {
		for _, o := range s.before {
			own, has := r.counterpart[o.was]
			if has && (o.Kind == Plain || o.Kind == KeywordOnly) && r.Parameters[own].Name == keyword {
				return o.was, true
			}
		}
	}
	return 0, false
}

func (s *signature) removes(kind ParameterKind) bool {
	return slices.ContainsFunc(s.before, func(o slot) bool { return o.Kind == kind && indexOf(s.after, o.was) < 0 })
}

// removesUnseen reports whether a parameter goes that the call may fill without spelling it.
func (a *arguments) removesUnseen(given []slot) bool {
	return slices.ContainsFunc(a.before, func(o slot) bool {
		isSpelt := slices.ContainsFunc(a.named, func(argument Argument) bool { return argument.Keyword == o.Name })
		return !o.isMarker() && indexOf(a.after, o.was) < 0 && indexOf(given, o.was) < 0 && !isSpelt
	})
}

// weigh flags the side effects that are lost or reordered, and returns the arguments that are gone.
func (a *arguments) weigh(call callSite) (lost []Argument) {
	f := call.file
	placeOf := func(argument Argument) int {
		return slices.IndexFunc(a.items, func(item Item) bool { return item.From == argument.Node })
	}
	for i, argument := range call.Arguments {
		footprint := f.Footprint(argument.Node)
		if placeOf(argument) < 0 {
			lost = append(lost, argument)
			if footprint.Acts() {
				a.Flag(Behaviour, f, argument.Node, "this argument goes, and any side effect of it is lost")
			}
			continue
		}
		for _, earlier := range call.Arguments[:i] {
			if placeOf(earlier) > placeOf(argument) && footprint.Conflicts(f.Footprint(earlier.Node)) {
				a.Flag(Behaviour, f, argument.Node, "this argument now runs before an earlier one, and one may affect the other")
				break
			}
		}
	}
	return lost
}
