package servers

import (
	"maps"
	"slices"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/toolchain"
)

// enabled reports whether a built-in server runs for its language under this config.
func (rt *Router) enabled(language catalog.Language, server catalog.Server) bool {
	asked := func(s catalog.Server) bool {
		override, named := rt.client.Config.Servers[s.Name]
		return named && !override.Disabled
	}
	if server.Optional {
		return asked(server)
	}
	replaces := func(s catalog.Server) bool { return s.Replaces == server.Name && asked(s) }
	return !slices.ContainsFunc(language.Servers, replaces)
}

// Role is a file's part in work on the whole project, where nobody has named it.
type Role int

// The roles.
const (
	Aside  Role = iota // data, or of a language whose servers the user has switched off
	Read               // source that a server reads
	Unread             // source that none does, which is a gap in every answer that it could affect
)

// Roles returns a test that gives each file its role. It is not safe for concurrent use.
func (rt *Router) Roles() func(path string) Role {
	atHand := map[string]bool{} // by language
	return func(path string) Role {
		switch {
		case rt.namedInConfig(path):
			return Read
		case project.ClassOf(path) != project.Source:
			return Aside
		}
		language := project.LanguageOf(path)
		if len(language.Servers) > 0 && !rt.Serves(path) {
			return Aside
		}
		if _, known := atHand[language.Name]; !known {
			atHand[language.Name] = slices.ContainsFunc(language.Servers, rt.isAtHand)
		}
		if atHand[language.Name] {
			return Read
		}
		return Unread
	}
}

func (rt *Router) namedInConfig(path string) bool {
	configured := rt.client.Config.Servers
	return len(configured) > 0 && slices.ContainsFunc(rt.choices(path), func(c choice) bool {
		_, named := configured[c.name]
		return named
	})
}

// isAtHand holds for a tested server, whose failure to start says what to install, and
// for an untested one that is there and may run.
func (rt *Router) isAtHand(server catalog.Server) bool {
	if server.Tested() {
		return true
	}
	program, _ := server.Program()
	mayRun := server.RunsProject == "" || rt.trusted()
	return mayRun && len(toolchain.Candidates(program, rt.Root, rt.client.Env)) > 0
}

// Sources are the source files of a folder.
type Sources struct {
	// Found lists those that a server reads. Its gaps are folders that could not be listed.
	model.Found[string]
	// Unread are the others. Those that could affect an answer go into it through UnreadGaps.
	Unread []string
}

// Sources lists the source files under dir, as of the last Sync. A folder with none
// stands for its scripts.
func (rt *Router) Sources(dir string) Sources {
	roleOf := rt.Roles()
	var sources Sources
	listed := rt.View.Files(dir, func(path string) bool { return roleOf(path) != Aside })
	sources.Gaps = listed.Gaps
	for _, path := range listed.Items {
		if roleOf(path) == Read {
			sources.Items = append(sources.Items, path)
		} else {
			sources.Unread = append(sources.Unread, path)
		}
	}
	if len(sources.Items) == 0 {
		sources.Items = rt.View.Files(dir, rt.isScript).Items
	}
	return sources
}

// isScript holds for a file that counts as data beside other source, but has names to navigate.
func (rt *Router) isScript(path string) bool {
	navigates := func(s catalog.Server) bool { return slices.Contains(s.Proven, "references") }
	return rt.Serves(path) && slices.ContainsFunc(project.LanguageOf(path).Servers, navigates)
}

// UnreadGaps names source files that no server reads, with a gap for each language.
func (rt *Router) UnreadGaps(paths []string) model.Gaps {
	byReason := map[string][]string{}
	for _, path := range paths {
		reason := whyUnread(project.LanguageOf(path))
		byReason[reason] = append(byReason[reason], rt.Root.Rel(path))
	}
	var gaps model.Gaps
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		gaps.Add(model.GapAt(model.GapUnread, byReason[reason], reason))
	}
	return gaps
}

func whyUnread(language catalog.Language) string {
	if len(language.Servers) == 0 || language.NamedOnly {
		return "not checked, since no server reads the code in such files; look at them yourself"
	}
	server := language.Servers[0]
	next := "see `codeintel tools install " + language.Name + "`"
	if server.RunsProject != "" {
		next += " and `codeintel trust`"
	}
	return "not checked, since no server for " + language.Title + " is at hand; " + next +
		", or leave the language out with config `servers: {" + server.Name + ": {disabled: true}}`"
}

// SourcesChanged reports whether a source file or manifest has changed after seq, as of the last Sync.
func (rt *Router) SourcesChanged(seq project.Seq) bool {
	changes, _, known := rt.View.Since(seq)
	roleOf := rt.Roles()
	return !known || slices.ContainsFunc(changes, func(c model.Change) bool {
		return (roleOf(c.Path) == Read || project.Configures(c.Path)) && !rt.View.Ignored(c.Path, false)
	})
}
