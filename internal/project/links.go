package project

import (
	"path/filepath"
	"slices"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/watch"
)

const (
	whyLinked = "not read, since it links to a file that is not this project's own source; " +
		"look at the target, or use its project as the root"
	whySpecial  = "not a regular file, so it cannot be read as source; remove it, or have git ignore it"
	whyUnlisted = "this folder cannot be listed; check its permissions"
)

// accountFor turns entries that are no regular files into the files that they stand for, or into gaps.
// A link that leads nowhere has no content to account for, and a linked folder is listed where it lies.
func (v *View) accountFor(irregular []watch.Entry, keep, mayList func(path string) bool) model.Found[string] {
	var found model.Found[string]
	var linked, special []string
	for _, entry := range irregular {
		name := v.Root.Rel(entry.Path)
		switch {
		case entry.Kind == watch.Unlisted:
			found.Gaps.Add(model.GapAt(model.GapUnreadable, []string{name}, whyUnlisted))
		case ClassOf(entry.Path) != Source || !keep(entry.Path):
		case entry.Kind == watch.Special:
			special = append(special, name)
		case entry.Target == "" || !v.isFile(entry.Target):
		case mayList(entry.Target) && ClassOf(entry.Target) == Source:
			if keep(entry.Target) {
				found.Items = append(found.Items, entry.Target)
			}
		default:
			linked = append(linked, name)
		}
	}
	if len(linked) > 0 {
		found.Gaps.Add(model.GapAt(model.GapRefused, linked, whyLinked))
	}
	if len(special) > 0 {
		found.Gaps.Add(model.GapAt(model.GapUnreadable, special, whySpecial))
	}
	return found
}

func (v *View) isFile(path string) bool {
	isFolder, err := v.IsFolder(path)
	return err == nil && !isFolder
}

// narrowLinks takes out of the gaps about links those that cannot matter.
func (v *View) narrowLinks(gaps model.Gaps, matters func(path string) bool) model.Gaps {
	var narrowed model.Gaps
	for _, gap := range gaps {
		// The reason counts every link, so it differs from this one if the gap's list was cut short.
		narrowable := gap.Reason == model.GapAt(model.GapRefused, gap.Files, whyLinked).Reason
		if !narrowable {
			narrowed.Add(gap)
			continue
		}
		left := slices.DeleteFunc(slices.Clone(gap.Files), func(name string) bool {
			return !matters(filepath.Join(v.Root.String(), name))
		})
		if len(left) > 0 {
			narrowed.Add(model.GapAt(gap.Kind, left, whyLinked))
		}
	}
	return narrowed
}

// Links gives the target of each symbolic link under a folder that leads anywhere, by its path.
func (v *View) Links(dir string) map[string]string {
	all, _ := v.listingFor(dir)
	links := map[string]string{}
	for _, entry := range all.irregular {
		if entry.Kind == watch.Link && entry.Target != "" && root.Under(dir, entry.Path) && !v.isLaid(entry.Path) {
			links[entry.Path] = entry.Target
		}
	}
	return links
}
