package workspace

import (
	"slices"

	"codeintel/core/access"
	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/lsp"
	"codeintel/toolchain"
)

// enabled reports whether a built-in server runs for its language under this config.
func (w *Workspace) enabled(language catalog.Language, server catalog.Server) bool {
	asked := func(s catalog.Server) bool {
		override, named := w.Config.Servers[s.Name]
		return named && !override.Disabled
	}
	if server.Optional {
		return asked(server)
	}
	return !slices.ContainsFunc(language.Servers, func(s catalog.Server) bool { return s.Replaces == server.Name && asked(s) })
}

// Sweeps returns a test for the files that count as source when nobody has named
// them. Data files do not, nor files whose server is untested and not at hand,
// unless the config names that server.
func (w *Workspace) Sweeps() func(path string) bool {
	byLanguage := map[string]bool{}
	return func(path string) bool {
		if !w.Serves(path) {
			return false
		}
		language, builtIn := catalog.ForFile(path)
		swept, known := byLanguage[language.Name]
		if !known && builtIn {
			swept = w.sweeps(language)
			byLanguage[language.Name] = swept
		}
		return swept || slices.ContainsFunc(w.choices(path), func(c choice) bool {
			_, named := w.Config.Servers[c.name]
			return named
		})
	}
}

// swept lists the files under dir that Sweeps accepts or, where there are none, its scripts.
func (w *Workspace) swept(dir string) []string {
	if files := w.SourcesWhere(dir, w.Sweeps()); len(files) > 0 {
		return files
	}
	return w.SourcesWhere(dir, func(path string) bool {
		language, _ := catalog.ForFile(path)
		return w.Serves(path) && slices.ContainsFunc(language.Servers, func(s catalog.Server) bool { return slices.Contains(s.Proven, "references") })
	})
}

func (w *Workspace) sweeps(language catalog.Language) bool {
	return !language.NamedOnly && slices.ContainsFunc(language.Servers, func(server catalog.Server) bool {
		program, _ := server.Program()
		return server.Tested() || (server.RunsProject == "" || w.Context.Granted(access.Project)) &&
			len(toolchain.Candidates(program, w.Root, w.caller.Env)) > 0
	})
}

// AddUnsearched records a gap for each of these files that the server's searches leave out.
func (r *Route) AddUnsearched(session *lsp.Session, files []string) {
	if r.env.Unsearched == nil {
		return
	}
	for _, path := range files {
		if reason := r.env.Unsearched(path); reason != "" {
			session.AddGap(model.GapExcluded, root.Root(r.Dir).Rel(path)+" mentions the name but may not have been searched: "+reason)
		}
	}
}

// caveats are the notes that go with any verdict of this server.
func (r *Route) caveats(verdict lsp.Verdict) []string {
	var notes []string
	if verdict.Trouble != "" {
		notes = append(notes, verdict.Trouble)
	}
	if r.Untested {
		notes = append(notes, r.Title+" is untested with codeintel")
	}
	return notes
}

// whyLeftOut keeps a file that should be in the build, and is not, from counting as
// one that the project leaves out on purpose.
func (r *Route) whyLeftOut(path string, err error) error {
	if model.Is(err, NotChecked) && r.env.Unsearched != nil && r.env.Unsearched(path) == "" {
		return model.Problemf(model.ServerFailed, "%v", err)
	}
	return err
}
