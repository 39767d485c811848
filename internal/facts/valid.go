package facts

// valid reports whether every index is in range and points backwards where it must.
func (f *File) valid() bool {
	ok := true
	expr := func(id ExprID) { ok = ok && (id == 0 || below(id, len(f.Exprs))) }
	for i := range f.Defs {
		d := &f.Defs[i]
		ok = ok && int(d.Kind) < len(KindNames) && below(d.Parent+1, i+1) && d.Start <= d.End
		expr(d.Type)
		for _, base := range d.Bases {
			expr(base)
		}
	}
	for i, e := range f.Exprs {
		ok = ok && e.Op <= lastOp && (e.Op < Member || below(e.X, i))
		switch e.Op {
		case Free, Injected, Member, Scoped:
			ok = ok && below(e.N, len(f.Names))
		case Defined, Self, Super:
			ok = ok && below(e.N, len(f.Defs))
		case Imported:
			ok = ok && below(e.N, len(f.Imports))
		case Either, Tuple:
			ok = ok && below(e.N, i)
		}
	}
	for _, r := range f.Refs {
		ok = ok && r.Kind <= Inherit && below(r.From+1, len(f.Defs)+1) && below(r.Expr, len(f.Exprs))
	}
	for _, e := range f.Exports {
		expr(e.Value)
	}
	for _, id := range f.RouteExprs() {
		expr(*id)
	}
	return ok
}

func below[T ~int32](i T, limit int) bool { return i >= 0 && int(i) < limit }
