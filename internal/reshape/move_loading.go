package reshape

import "slices"

// FlagLoading flags the code that does something as its file loads, where the move changes whether that
// happens. Acts finds such code in a statement.
func (im Importers) FlagLoading(acts func(f *File, statement *Node) *Node) {
	from, to, code := im.From, im.To, im.Code(im.From)
	loads := func(f *File, path string) bool {
		return f.Path == path || slices.ContainsFunc(im.Modules.Imports(f), func(o Import) bool {
			isOurs := im.Modules.Target(f, o) == path || len(im.Modules.Accesses(f, o, path)) > 0
			return isOurs && !o.TypeOnly
		})
	}
	var loser, gainer *File
	for _, path := range im.Changed() {
		before, after := im.Original(path), im.File(path)
		if loads(before, from.Path) && !loads(after, from.Path) && !loads(im.File(to.Path), from.Path) {
			loser = before
		}
		if loads(after, to.Path) && !loads(before, to.Path) && !loads(from, to.Path) {
			gainer = before
		}
	}
	flag := func(f *File, statements []*Node, format string, args ...any) {
		for _, statement := range statements {
			if n := acts(f, statement); n != nil {
				im.Flag(Behaviour, f, n, "this runs when its file is loaded, "+format, args...)
				return
			}
		}
	}
	if !loads(im.File(from.Path), to.Path) {
		flag(from, code, "which is now at another time, or never")
	}
	if loser != nil {
		staying := slices.DeleteFunc(from.Statements(from.Tree), func(n *Node) bool { return Holds(n, code...) })
		flag(from, staying, "and %s no longer loads it", im.Name(loser.Path))
	}
	if gainer != nil {
		flag(to, to.Statements(to.Tree), "and %s now loads it", im.Name(gainer.Path))
	}
}
