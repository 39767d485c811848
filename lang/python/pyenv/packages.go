package pyenv

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"codeintel/internal/lazy"
)

// packageSet is what is installed.
type packageSet struct {
	names   map[string]bool // distributions, normalized
	listing []string        // changes with any install, upgrade or removal
}

var separators = lazy.MustCompile(`[-_.]+`)

// normalize is the form in which distribution names are compared.
func normalize(name string) string { return separators.ReplaceAllString(strings.ToLower(name), "-") }

func readPackages(seen *observer, sites []string) packageSet {
	set := packageSet{names: map[string]bool{}}
	for _, site := range sites {
		// The same version installed again keeps every name, but not its record's time.
		set.listing = append(set.listing, seen.observe(site, "installs", func() string { return installTimes(site) }))
		for _, entry := range seen.list(site, "*") {
			set.listing = append(set.listing, entry)
			switch suffix := filepath.Ext(entry); suffix {
			case ".dist-info", ".egg-info", ".egg-link":
				name, _, _ := strings.Cut(strings.TrimSuffix(entry, suffix), "-")
				set.names[normalize(name)] = true
			}
		}
	}
	return set
}

func installTimes(site string) string {
	var times strings.Builder
	entries, _ := os.ReadDir(site)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".dist-info" {
			continue
		}
		if info, err := entry.Info(); err == nil {
			fmt.Fprintln(&times, info.ModTime().UnixNano())
		}
	}
	return times.String()
}
