package verify

import (
	"context"
	"slices"
	"strings"

	"codeintel/core/refactor/names"
	"codeintel/internal/model"
)

// maxRounds bounds how often missing edits are added and the result tried again.
const maxRounds = 4

// checkMeaning makes sure that every name which meant something still means the same.
// A use that meant only the subject, and that the edit leaves behind, is renamed too.
func (n *naming) checkMeaning(ctx context.Context) error {
	if n.New == "" {
		for _, use := range n.old {
			if !n.touched(siteOf(use)) && slices.ContainsFunc(n.meanings[siteOf(use)], n.touched) {
				n.flag(Lost, use, "this still uses %s", n.Old)
			}
		}
		return nil
	}
	for round := 1; ; round++ {
		changed, now, err := n.changedMeanings(ctx)
		if err != nil {
			return err
		}
		missing := slices.DeleteFunc(slices.Clone(changed), func(use names.Use) bool {
			meant := n.meanings[siteOf(use)]
			others := func(site Site) bool { return !n.touched(site) && site != siteOf(use) }
			return n.touched(siteOf(use)) || n.spelling(use) != n.Old || slices.ContainsFunc(meant, others)
		})
		if len(missing) == 0 || round == maxRounds {
			for _, use := range changed {
				n.explainChange(use, now[siteOf(use)])
			}
			n.checkMangling()
			return nil
		}
		if err := n.add(missing...); err != nil {
			return err
		}
	}
}

func (n *naming) spelling(use names.Use) string { return use.File.Text.Slice(use.Start, use.End) }

// changedMeanings tries the plan. It returns the uses whose meaning changes, and what
// each would mean, as sites of the present texts.
func (n *naming) changedMeanings(ctx context.Context) (changed []names.Use, now map[Site][]Site, err error) {
	var uses []names.Use
	var sites []Site
	for _, use := range slices.Concat(n.old, n.taken) {
		meant := n.meanings[siteOf(use)]
		if len(meant) > 0 && (n.spelling(use) == n.New || n.touched(siteOf(use)) || slices.ContainsFunc(meant, n.touched)) {
			uses, sites = append(uses, use), append(sites, n.forward(use))
		}
	}
	found, err := n.definitions(ctx, changesOf(n.Plan).After(), sites)
	now = map[Site][]Site{}
	for i, use := range uses {
		for _, site := range found[sites[i]] {
			planned, _ := n.Plan.Find(site.Path)
			now[siteOf(use)] = append(now[siteOf(use)], Site{Path: site.Path, At: planned.Edits.Backward(site.At)})
		}
		if !n.sameMeaning(use, now[siteOf(use)]) {
			changed = append(changed, use)
		}
	}
	return changed, now, err
}

// forward is where a use's name, new or kept, lies after the plan.
func (n *naming) forward(use names.Use) Site {
	planned, _ := n.Plan.Find(use.File.Path)
	site := Site{Path: use.File.Path, At: planned.Edits.Forward(use.Start)}
	if edit, found := n.editAt(siteOf(use)); found {
		if places := names.Words(edit.NewText, n.New); len(places) > 0 {
			site.At += places[0]
		}
	}
	return site
}

func (n *naming) sameMeaning(use names.Use, now []Site) bool {
	meant := n.meanings[siteOf(use)]
	edit, edited := n.editAt(siteOf(use))
	gained := slices.ContainsFunc(now, func(site Site) bool {
		// The renamed places are all one symbol, whichever of them the server names.
		return !slices.Contains(meant, site) && (!n.touched(site) || !edited)
	})
	lost := slices.ContainsFunc(meant, func(site Site) bool {
		return !slices.Contains(now, site) && (!n.touched(site) || !edited)
	})
	if edited && n.keepsOldName(edit) {
		return !gained && len(now) > 0 // it had two meanings, and the new name takes one
	}
	return !gained && !lost && len(now) > 0
}

func (n *naming) explainChange(use names.Use, now []Site) {
	meant := n.meanings[siteOf(use)]
	gained := slices.IndexFunc(now, func(site Site) bool { return !slices.Contains(meant, site) && site != siteOf(use) })
	lost := slices.IndexFunc(meant, func(site Site) bool { return !slices.Contains(now, site) })
	switch {
	case n.spelling(use) == n.New && (gained >= 0 || len(now) > 0 && n.touched(now[0])):
		n.flag(Clash, use, "this %s (of %s) would mean the renamed %s instead", n.New, n.place(meant[0]), n.Old)
	case gained >= 0 && n.touched(siteOf(use)):
		n.flag(Clash, use, "once renamed, this would mean the %s of %s", n.New, n.place(now[gained]))
	case n.touched(siteOf(use)) && len(now) > 0 && lost >= 0:
		n.flag(Lost, use, "this can also mean the %s of %s, which keeps its name", n.Old, n.place(meant[lost]))
	default:
		n.flag(Lost, use, "this would no longer mean the %s of %s", n.spelling(use), n.place(meant[max(lost, 0)]))
	}
}

// checkMangling covers what servers do not model: inside a Python class, __name stands for _Class__name.
func (n *naming) checkMangling() {
	if n.language != names.Python || !isMangled(n.New) || n.kind == names.Local {
		return
	}
	home := n.declarations[0].Node.Within("class_definition")
	if n.declarations[0].IsClass() {
		home = home.Within("class_definition")
	}
	for _, use := range n.old {
		if n.touched(siteOf(use)) && n.inCode(use) && use.Node.Up().Type != "class_definition" && use.Node.Within("class_definition") != home {
			n.flag(Lost, use, "Python mangles %s with the name of the class around it, so here it would be another name", n.New)
		}
	}
}

func isMangled(name string) bool {
	return strings.HasPrefix(name, "__") && !strings.HasSuffix(name, "__")
}

// useAt finds the use of the old or the new name at a site.
func (n *naming) useAt(site Site) (names.Use, bool) {
	file := n.files[site.Path]
	if file == nil || file.Tree == nil {
		return names.Use{}, false
	}
	_, end := file.Text.WordAt(site.At + model.Offset(strings.Count(n.Old, "#")))
	return file.UseAt(site.At, end), true
}
