package reshape

import "slices"

// Effects are the ways in which it matters when, and how often, some code runs.
type Effects uint8

// The effects.
const (
	Computes Effects = 1 << iota // it looks into the values of the variables that it names
	Loads                        // it looks into any object
	Creates                      // it gives a new object each time
	Emits                        // it has an effect outside the program
	Mutates                      // it may change any object
	Exits                        // it may keep the code after it from running

	Calls = Loads | Creates | Emits | Mutates
)

// Footprint is all that some code does.
type Footprint struct {
	Effects
	// computed are the variables whose values it looks into, and touched those whose values it may change.
	reads, writes, computed, touched []*Variable
}

// Footprint sums up some nodes.
func (f *File) Footprint(nodes ...*Node) Footprint {
	var p Footprint
	for _, n := range nodes {
		p.add(f, n, 0)
	}
	return p
}

// add takes in a node, which lies under others with some effects.
func (p *Footprint) add(f *File, n *Node, above Effects) {
	own := f.Lang.Effects(f, n)
	p.Effects |= own
	if ref := f.Ref(n); ref != nil {
		p.addRef(f, ref, above|own)
	}
	if f.Lang.IsFunction(n) {
		p.Effects |= Creates
		p.reads = append(p.reads, f.Variables(n)...)
		return
	}
	for _, child := range n.Children {
		p.add(f, child, above|own)
	}
}

func (p *Footprint) addRef(f *File, ref *Ref, above Effects) {
	v := ref.Variable
	if ref.Reads {
		p.reads = append(p.reads, v)
	}
	if ref.Writes || ref.Modifies {
		p.writes = append(p.writes, v)
	}
	if above&Computes != 0 {
		p.computed = append(p.computed, v)
	}
	if above&Mutates != 0 {
		p.touched = append(p.touched, v)
	}
	shared := f.IsShared(v)
	if shared && ref.Reads || above&Computes != 0 && v.Scope != nil && !v.IsLocal() {
		p.Effects |= Loads
	}
	if ref.Writes && ref.Scope == nil && v.Any(f.IsCaptured) {
		p.Effects |= Mutates
	}
}

// Has reports whether the code has one of some effects.
func (p Footprint) Has(effects Effects) bool { return p.Effects&effects != 0 }

// Acts reports whether the program would notice if the code did not run.
func (p Footprint) Acts() bool { return p.Has(Emits|Mutates) || len(p.writes) > 0 }

// IsConstant reports whether the code gives the same wherever it stands.
func (p Footprint) IsConstant() bool { return p.Effects == 0 && len(p.reads)+len(p.writes) == 0 }

// Conflicts reports whether it matters which of two pieces of code runs first.
func (p Footprint) Conflicts(q Footprint) bool { return p.disturbs(q) || q.disturbs(p) }

func (p Footprint) disturbs(q Footprint) bool {
	return p.Has(Mutates) && q.Has(Loads|Mutates) || p.Has(Emits) && q.Has(Emits) || p.Has(Exits) && q.Acts() ||
		meet(p.writes, q.reads) || meet(p.writes, q.writes) || meet(p.touched, q.computed)
}

func meet(a, b []*Variable) bool {
	return slices.ContainsFunc(a, func(v *Variable) bool { return slices.Contains(b, v) })
}

// Earlier sums up what runs within top before a node does. It leaves out some nodes, and what they hold.
func (f *File) Earlier(top, n *Node, except ...*Node) Footprint {
	var p Footprint
	for ; n != top && n.Parent != nil; n = n.Parent {
		for _, part := range f.order(n.Parent) {
			if part == n {
				break
			}
			if Holds(part, except...) {
				continue
			}
			written := len(p.writes)
			p.add(f, part, 0)
			if part.Field == "left" && !f.Lang.IsExpression(part) || part.Field == "name" {
				p.writes = p.writes[:written] // a target gets its value last
			}
		}
	}
	return p
}

func (f *File) order(n *Node) []*Node {
	if f.Lang.Order != nil {
		return f.Lang.Order(n)
	}
	return Parts(n)
}

// Path is what lies between a node and some code around it.
type Path struct {
	// Conditional: the node may run other than once. Loop is the outermost that repeats it.
	Conditional bool
	Loop        *Node
	// Deferred: it lies in a function. Guarded: its failure would be handled.
	Deferred, Guarded bool
}

// PathTo describes the way from top down to a node.
func (f *File) PathTo(top, n *Node) (path Path) {
	for ; n != top && n.Parent != nil; n = n.Parent {
		conditional := f.Lang.IsConditional(n)
		deferred := f.Lang.IsFunction(n.Parent)
		path.Conditional = path.Conditional || conditional || deferred
		path.Deferred = path.Deferred || deferred
		path.Guarded = path.Guarded || f.Lang.IsGuard(n.Parent) && n.Field == "body"
		if conditional && f.Lang.IsLoop(n.Parent) {
			path.Loop = n.Parent
		}
	}
	return path
}

// Repeats reports whether the node may run more than once.
func (p Path) Repeats() bool { return p.Loop != nil || p.Deferred }
