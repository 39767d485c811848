package session

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"codeintel/core/access"
	"codeintel/core/config"
	"codeintel/internal/model"
	"codeintel/internal/stamp"
)

// StaleFingerprint is the code for a grant that quotes another fingerprint than the present one.
const StaleFingerprint model.Code = "stale_fingerprint"

// Review is all that the user must see before granting.
type Review struct {
	ID            string               `json:"id"`
	Root          string               `json:"root"`
	Owner         string               `json:"owner"`
	Scope         string               `json:"scope"`
	Fingerprint   string               `json:"fingerprint"`
	Grants        map[access.Kind]bool `json:"grants"`
	Config        config.Config        `json:"config"`
	Executables   []access.Executable  `json:"executables"`
	ProjectConfig *ProjectConfig       `json:"project_config"`
	// Changed says what differs from the last grant on this root and scope.
	Changed []string `json:"changed"`
}

// ProjectConfig is the project's own config file.
type ProjectConfig struct {
	Path        string              `json:"path"`
	Text        string              `json:"text"`
	Admitted    bool                `json:"admitted"`
	Executables []access.Executable `json:"executables"`
	Problem     string              `json:"problem,omitempty"`
}

// inputs is what the config files and the programs that they name amount to.
type inputs struct {
	paths []string
	stamp string

	// The project's file has a subject of its own: until it is admitted it decides
	// nothing, so a change to it need not void the other grants.
	own, project           access.Subject
	ownPrint, projectPrint string
	executables            []access.Executable
	projectFile            *ProjectConfig
	plain, admitted        config.Config
	projectErr             error
}

// permits is what a context may do now.
type permits struct {
	*inputs
	grants map[access.Kind]bool
	config config.Config
}

func (c *Context) readInputs() (*inputs, error) {
	userPath := filepath.Join(c.Host.Dirs.Home, config.UserFile)
	projectPath := filepath.Join(c.Root.String(), config.ProjectFile)
	in := &inputs{paths: []string{userPath, projectPath}}
	in.stamp = stamp.OfAll(in.paths...) // before reading, so that a change meanwhile shows next time
	user, _, err := config.ReadFile(userPath)
	if err != nil {
		return nil, err
	}
	defaults, given := config.Layer{Values: c.spec.Defaults}, config.Layer{Origin: "config", Values: c.spec.Config}
	in.plain, err = config.Merge(defaults, user, given)
	if err != nil {
		return nil, err
	}
	in.own = access.Subject{Root: c.Root.String(), Scope: c.spec.Scope}
	in.project = in.own
	for key, value := range changedSettings(in.plain) {
		in.own.Add(key, value)
	}
	in.executables = in.cover(&in.own, in.plain)

	project, content, err := config.ReadFile(projectPath)
	in.project.Add(config.ProjectFile, content)
	in.plain = in.plain.NarrowedBy(project)
	in.projectErr = err
	if err == nil {
		in.admitted, in.projectErr = config.Merge(defaults, user, given, project)
	}
	if content != "" || err != nil {
		alone, _ := config.Merge(project) // its error is projectErr
		in.projectFile = &ProjectConfig{Path: projectPath, Text: content, Executables: in.cover(&in.project, alone)}
		if in.projectErr != nil {
			in.projectFile.Problem = in.projectErr.Error()
		}
	}
	in.ownPrint, in.projectPrint = in.own.Fingerprint(), in.project.Fingerprint()
	return in, nil
}

// changedSettings leaves out what is at its default, so that a release with a new key keeps grants.
func changedSettings(settings config.Config) map[string]any {
	decode := func(c config.Config) (values map[string]any) {
		encoded, _ := json.Marshal(c) // it came from JSON
		_ = json.Unmarshal(encoded, &values)
		return values
	}
	values, defaults := decode(settings), decode(config.Default())
	maps.DeleteFunc(values, func(key string, value any) bool { return reflect.DeepEqual(value, defaults[key]) })
	return values
}

// cover adds the programs that settings name to a subject.
func (in *inputs) cover(subject *access.Subject, settings config.Config) []access.Executable {
	named := settings.Executables()
	paths := slices.Collect(maps.Values(named))
	in.paths, in.stamp = append(in.paths, paths...), in.stamp+stamp.OfAll(paths...)
	programs := access.Inspect(named)
	for _, program := range programs {
		subject.Add("the file of "+program.Role, program)
	}
	return programs
}

func (in *inputs) fingerprint() string {
	both := access.Subject{Inputs: map[string]string{"own": in.ownPrint, "project": in.projectPrint}}
	return both.Fingerprint()
}

func (c *Context) assess(before *permits) (*permits, error) {
	now := &permits{grants: map[access.Kind]bool{}}
	var err error
	if before != nil && stamp.OfAll(before.paths...) == before.stamp {
		now.inputs = before.inputs
	} else {
		now.inputs, err = c.readInputs()
	}
	if err != nil {
		return nil, err
	}
	for _, kind := range access.Kinds {
		fingerprint := now.ownPrint
		if kind == access.Project {
			fingerprint = now.projectPrint
		} else if slices.Contains(c.spec.Consent, kind) {
			now.grants[kind] = true
			continue
		}
		now.grants[kind], err = c.Host.grants.Has(fingerprint, kind)
		if err != nil {
			return nil, err
		}
	}
	now.config = now.plain
	if now.grants[access.Project] && now.projectErr == nil {
		now.config = now.admitted
	}
	return now, nil
}

// refresh reads the settings and grants again, and releases the context if it has
// lost a grant or its settings have changed. It must not run inside a call.
func (c *Context) refresh() (*permits, error) {
	c.refreshing.Lock()
	defer c.refreshing.Unlock()
	c.mu.Lock()
	before, closed := c.permits, c.closed
	now, err := c.assess(before)
	if err == nil {
		c.permits = now
	}
	c.mu.Unlock()
	switch {
	case closed:
		return nil, errNoContext
	case before != nil && (err != nil || now.undoes(before)):
		c.Release()
	}
	return now, err
}

func (s *permits) undoes(before *permits) bool {
	for kind, had := range before.grants {
		if had && !s.grants[kind] {
			return true
		}
	}
	return s.ownPrint != before.ownPrint || s.grants[access.Project] != before.grants[access.Project] ||
		s.grants[access.Project] && s.projectPrint != before.projectPrint
}

// Granted reports whether a grant held when the call under way began.
func (c *Context) Granted(kind access.Kind) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.permits.grants[kind] && !c.closed
}

// Require is Granted as an error that says how to get the grant.
func (c *Context) Require(kind access.Kind) error {
	switch {
	case c.Granted(kind):
		return nil
	case kind == access.Project:
		return model.Problemf(model.NotGranted,
			"this runs the project's own code; "+
				"ask the user to allow that with `codeintel trust`, or in the panel's Setup tab")
	}
	return model.Problemf(model.NotGranted,
		"%s access is not granted for %s with its present settings; "+
			"ask the user to allow it in the panel's Setup tab", kind, c.Root)
}

// Review describes the context as it stands.
func (c *Context) Review() (Review, error) {
	now, err := c.refresh()
	if err != nil {
		return Review{}, err
	}
	review := Review{
		ID: c.ID, Root: c.Root.String(), Owner: c.Owner, Scope: c.spec.Scope, Fingerprint: now.fingerprint(),
		Grants: now.grants, Config: now.config, Executables: now.executables, Changed: []string{},
	}
	if !now.grants[access.Semantic] && !now.grants[access.Debug] {
		changes := c.Host.grants.Changes(now.own, access.Semantic, access.Debug, access.Evaluate)
		review.Changed = append(review.Changed, changes...)
	}
	if !now.grants[access.Project] {
		review.Changed = append(review.Changed, c.Host.grants.Changes(now.project, access.Project)...)
	}
	if now.projectFile != nil {
		file := *now.projectFile
		file.Admitted, review.ProjectConfig = now.grants[access.Project], &file
	}
	return review, nil
}

// Grant gives or revokes a grant for the fingerprint that the user saw. Services
// that lose it have stopped by the time it returns.
func (c *Context) Grant(kind access.Kind, fingerprint string, enabled bool) error {
	now, err := c.refresh()
	switch {
	case err != nil:
		return err
	case !slices.Contains(access.Kinds, kind):
		return model.Problemf(model.InvalidArgument, "there is no grant %q; use one of %v", kind, access.Kinds)
	case fingerprint != now.fingerprint():
		return model.Problemf(StaleFingerprint,
			"that fingerprint is stale: the settings or programs have changed; review them again")
	case kind == access.Project && enabled && now.projectErr != nil:
		return now.projectErr
	}
	subject := now.own
	if kind == access.Project {
		subject = now.project
	}
	if err := c.Host.grants.Set(subject, kind, enabled); err != nil {
		return err
	}
	for _, other := range c.Host.Contexts() {
		if other.Root == c.Root {
			_, _ = other.refresh() // its own next call reports any problem
		}
	}
	return nil
}

// UnadmittedConfig reports whether the project has settings that wait for trust.
func (c *Context) UnadmittedConfig() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.permits
	if now.projectFile == nil || now.grants[access.Project] {
		return false
	}
	return now.projectErr != nil || !reflect.DeepEqual(now.plain, now.admitted)
}

// LapsedConfig reports whether such settings were trusted, and have stopped counting because of a change.
func (c *Context) LapsedConfig() bool {
	if !c.UnadmittedConfig() {
		return false
	}
	c.mu.Lock()
	subject := c.permits.project
	c.mu.Unlock()
	return len(c.Host.grants.Changes(subject, access.Project)) > 0
}
