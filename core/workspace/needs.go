package workspace

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"codeintel/core/access"
	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
	"codeintel/lsp"
	"codeintel/toolchain"
)

// admit refuses a server that would run the project's code, until that is trusted.
func (w *Workspace) admit(server catalog.Server, dir string) error {
	if w.Context.Granted(access.Project) {
		return nil
	}
	runs := server.RunsProject
	for name, pattern := range server.RunsProjectIf {
		// Tools read such a file in any folder above the one they work in, or below.
		files := w.Watcher.Files(w.Root.String(), func(path string) bool {
			return filepath.Base(path) == filepath.Base(name) && filepath.Join(folderOf(path, name), name) == path
		})
		for _, path := range files {
			content, err := text.ReadBytes(path, text.MaxFileBytes)
			if owner := folderOf(path, name); (root.Under(owner, dir) || root.Under(dir, owner)) && (err != nil || regexp.MustCompile(pattern).Match(content)) {
				runs = "programs that " + w.Root.Rel(path) + " can name"
			}
		}
		// The watcher lists no links.
		for above := dir; w.Root.Contains(above) && above != "/"; above = filepath.Dir(above) {
			path := filepath.Join(above, name)
			if target, err := filepath.EvalSymlinks(path); err == nil && target != path {
				runs = "programs that " + w.Root.Rel(path) + " can name"
			}
		}
	}
	if runs == "" {
		return nil
	}
	return model.Problemf(model.NotGranted, "%s runs %s: %v", server.Title, runs, w.Context.Require(access.Project))
}

// folderOf is the folder in which path would be the relative name.
func folderOf(path, name string) string {
	for ; name != "."; name = filepath.Dir(name) {
		path = filepath.Dir(path)
	}
	return path
}

// equip adds to an environment what the catalogue says that a server needs.
func (p *placeholders) equip(server catalog.Server, env *environment) error {
	w := p.workspace
	variables := maps.Clone(server.Env)
	if !w.Context.Granted(access.Project) && server.Untrusted != nil {
		variables = map[string]string{}
		maps.Copy(variables, server.Env)
		maps.Copy(variables, server.Untrusted)
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		env.Env = append(env.Env, name+"="+p.text(variables[name]))
	}
	search := w.Root.SafeEnv(w.caller.Env).Get("PATH")
	for _, program := range server.Needs {
		found, err := toolchain.FindProgram(p.ctx, program, w.Root, w.caller.Env)
		switch {
		case err != nil && program.ForVerdicts:
			env.CannotCheck = model.Problemf(model.RuntimeMissing, "not checked: %s finds errors only through %s, and %v", server.Title, program.Name, err)
			env.Watch = append(env.Watch, filepath.SplitList(search)...)
		case err != nil:
			return err
		default:
			p.found(program, found)
			if first, _ := w.Root.LookPath(program.Name, w.caller.Env); first != found.Path {
				search = filepath.Dir(found.Path) + ":" + search
				env.Env = append(env.Env, "PATH="+search)
			}
		}
	}
	if server.Asides != nil {
		env.Refine = withAsides(server.Asides, env.Refine)
	}
	return p.err
}

func (p *placeholders) found(program catalog.Program, found toolchain.Runtime) {
	p.used = append(p.used, found.Path)
	p.why = append(p.why, program.Name+" "+cmp.Or(found.Version, "found")+" at "+found.Path+": "+found.Why)
}

type refiner = func(lsp.Document, lsp.Verdict) ([]model.Diagnostic, []string)

func withAsides(asides []catalog.Aside, next refiner) refiner {
	patterns := make([]*regexp.Regexp, len(asides))
	for i, aside := range asides {
		patterns[i] = regexp.MustCompile(aside.Pattern) // compiled in, and a test loads all
	}
	return func(doc lsp.Document, verdict lsp.Verdict) ([]model.Diagnostic, []string) {
		var notes []string
		verdict.Diagnostics = slices.DeleteFunc(slices.Clone(verdict.Diagnostics), func(d model.Diagnostic) bool {
			i := slices.IndexFunc(patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(d.Message) })
			if i >= 0 && asides[i].Note != "" && !slices.Contains(notes, asides[i].Note) {
				notes = append(notes, asides[i].Note)
			}
			return i >= 0
		})
		if next == nil {
			return verdict.Diagnostics, notes
		}
		kept, more := next(doc, verdict)
		return kept, append(notes, more...)
	}
}

// cacheDir is a lasting folder for one server on one project.
func (w *Workspace) cacheDir(server, dir string) (string, error) {
	return w.Context.Host.Dirs.Sub("servers", server+"-"+text.Digest([]byte(dir))[:16])
}
