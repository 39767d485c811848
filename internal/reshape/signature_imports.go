package reshape

import "slices"

// qualifies holds for a name that has members taken from it, as a module does.
func qualifies(n *Node) bool {
	next := slices.Index(n.Parent.Children, n) + 1
	return next < len(n.Parent.Children) && n.Parent.Children[next].Text() == "."
}

// supply notes the imports that the names in new text need at a node. They are those that the subject's
// file has, or else the standard library's. Any other is left for the checker to report.
func (s *signature) supply(f *File, at *Node, needed []*Ref) {
	home := s.subject.File
	for _, ref := range needed {
		name := ref.Variable.Name
		if ref.Variable.Scope != nil || f.Lookup(name, at).Scope != nil ||
			slices.ContainsFunc(s.modules.Imports(f), func(o Import) bool { return o.Local == name }) {
			continue
		}
		imports, v := s.modules.Imports(home), home.Lookup(name, nil)
		var wanted Import
		switch i := slices.IndexFunc(imports, func(o Import) bool { return o.Local == name && !o.Offers }); {
		case i >= 0 && !imports[i].Fixed && isGlobal(home, imports[i]):
			wanted = s.modules.Respell(home, imports[i], f.Path)
		case v.Scope != nil:
			wanted = s.modules.ImportOf(home, v, f.Path)
			s.exported = append(s.exported, name)
		case qualifies(ref.Node):
			wanted = s.modules.Standard(name)
		}
		if wanted.Module != "" {
			s.imports[f.Path] = append(s.imports[f.Path], wanted)
		}
	}
}
