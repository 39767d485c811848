package node

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	godap "github.com/google/go-dap"
)

// stopGroup holds the objects that are made during a stop.
const stopGroup = "stop"

// handle is a frame, some of its scopes, or a value reached from it.
type handle struct {
	target *target
	stop   *stop
	frame  callFrame
	scopes []scope
	locals bool // the scopes are the frame's innermost
	value  remoteObject
}

func (a *adapter) issue(h handle) int {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.lastID++
	a.handles[a.lastID] = h
	return a.lastID
}

func (a *adapter) redeem(id int) (handle, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if h, issued := a.handles[id]; issued {
		return h, nil
	}
	return handle{}, errors.New("the handle is from an earlier stop")
}

// stackTrace leaves out Node's own frames and the adapter's.
func (a *adapter) stackTrace(arguments godap.StackTraceArguments) (any, error) {
	t, err := a.target(arguments.ThreadId)
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	st := t.stop
	t.mu.Unlock()
	if st == nil {
		return nil, errRunning
	}
	frames := slices.DeleteFunc(slices.Clone(st.frames), func(frame callFrame) bool {
		s := t.script(frame.Location.ScriptID)
		return s.file == "" || s.boot()
	})
	body := godap.StackTraceResponseBody{TotalFrames: len(frames), StackFrames: []godap.StackFrame{}}
	for _, frame := range window(frames, arguments.StartFrame, arguments.Levels) {
		at := t.place(frame.Location)
		name := cmp.Or(frame.FunctionName, "<anonymous>")
		if start := frame.FunctionLocation; frame.FunctionName == "" && start.Line == 0 && start.Column == 0 {
			name = "<module>"
		}
		body.StackFrames = append(body.StackFrames, godap.StackFrame{
			Id: a.issue(handle{target: t, stop: st, frame: frame}), Name: name,
			Source: &godap.Source{Path: at.path}, Line: at.line, Column: at.column,
		})
	}
	return body, nil
}

// window is count items from start, or all the rest if count is 0.
func window[T any](all []T, start, count int) []T {
	rest := all[min(max(start, 0), len(all)):]
	return rest[:min(cmp.Or(max(count, 0), len(rest)), len(rest))]
}

// scopes joins a function's blocks and its own scope as its locals.
func (a *adapter) scopes(arguments godap.ScopesArguments) (any, error) {
	h, err := a.redeem(arguments.FrameId)
	if err != nil {
		return nil, err
	}
	chain := h.frame.ScopeChain
	global := max(len(chain)-1, 0)
	own := min(
		global,
		1+slices.IndexFunc(chain, func(s scope) bool { return s.Type != "block" && s.Type != "catch" && s.Type != "with" }),
	)
	var scopes []godap.Scope
	add := func(scope godap.Scope, members []scope) {
		h.scopes, h.locals = members, scope.PresentationHint == "locals"
		if len(members) > 0 {
			scope.VariablesReference = a.issue(h)
			scopes = append(scopes, scope)
		}
	}
	add(godap.Scope{Name: "Locals", PresentationHint: "locals"}, chain[:own])
	add(godap.Scope{Name: "Closure"}, chain[own:global])
	add(godap.Scope{Name: "Global", Expensive: true}, chain[global:])
	return godap.ScopesResponseBody{Scopes: scopes}, nil
}

func (a *adapter) variables(arguments godap.VariablesArguments) (any, error) {
	h, err := a.redeem(arguments.VariablesReference)
	if err != nil {
		return nil, err
	}
	var found []property
	switch {
	case h.scopes != nil:
		found, err = h.scopeVariables()
		found = window(found, arguments.Start, arguments.Count)
	case slices.Contains([]string{"array", "typedarray", "map", "set"}, h.value.Subtype):
		found, err = h.target.items(h.value, arguments.Start, cmp.Or(arguments.Count, largestPage))
	default:
		found, err = h.target.fields(h.value, arguments.Start, cmp.Or(arguments.Count, largestPage))
	}
	h.target.preview(found)
	variables := make([]godap.Variable, len(found))
	for i, part := range found {
		variables[i] = godap.Variable{Name: part.Name, Value: "(a getter, not run)"}
		if part.Value != nil {
			variables[i] = h.variable(part.Name, *part.Value)
		}
	}
	return godap.VariablesResponseBody{Variables: variables}, err
}

func (h handle) variable(name string, value remoteObject) godap.Variable {
	h.target.preview([]property{{Value: &value}})
	variable := godap.Variable{
		Name:  name,
		Value: value.describe(),
		Type:  cmp.Or(value.ClassName, value.Subtype, value.Type),
	}
	if value.Type == "object" && value.ObjectID != "" {
		variable.VariablesReference = h.target.adapter.issue(
			handle{target: h.target, stop: h.stop, frame: h.frame, value: value},
		)
	}
	return variable
}

// Names that CommonJS and compilers put in a module's scope.
var plumbing = []string{
	"exports",
	"require",
	"module",
	"__filename",
	"__dirname",
	"__defProp",
	"__name",
	"__importDefault",
}

func (h handle) scopeVariables() ([]property, error) {
	t := h.target
	t.mu.Lock()
	reread := h.stop.assigned && !h.stop.past
	t.mu.Unlock()
	var all []property
	seen := map[string]bool{}
	if returned := h.frame.ReturnValue; h.locals && returned != nil && returned.Type != "undefined" {
		all = append(all, property{Name: "(return)", Value: new(*returned)})
	}
	for _, s := range h.scopes {
		found, err := t.properties(s.Object.ObjectID)
		if err != nil {
			return nil, err
		}
		topLevel := s.Type == "module" || slices.ContainsFunc(found, func(p property) bool { return p.Name == "__filename" })
		for _, p := range found {
			definition := p.Value != nil && (p.Value.Type == "function" || p.Value.ClassName == "Module")
			if seen[p.Name] || p.Value == nil && s.Type != "global" || strings.HasPrefix(p.Name, "__vi") ||
				topLevel && (definition || slices.Contains(plumbing, p.Name)) {
				continue
			}
			seen[p.Name] = true
			if reread && s.Type != "global" && (h.locals || !h.shadowed(p.Name)) {
				if now, err := t.evaluateIn(h.frame, p.Name); err == nil {
					p.Value = &now
				}
			}
			all = append(all, p)
		}
	}
	if this := h.frame.This; h.locals && this.ObjectID != "" &&
		!slices.Contains([]string{"global", "Object", "Module", "TestContext"}, this.ClassName) {
		all = append(all, property{Name: "this", Value: &this})
	}
	return all, nil
}

// shadowed reports whether a scope inside the handle's has a variable of this name.
func (h handle) shadowed(name string) bool {
	for _, s := range h.frame.ScopeChain {
		if s.Object.ObjectID == h.scopes[0].Object.ObjectID {
			break
		}
		if found, _ := h.target.properties(
			s.Object.ObjectID,
		); slices.ContainsFunc(
			found,
			func(p property) bool { return p.Name == name },
		) {
			return true
		}
	}
	return false
}
