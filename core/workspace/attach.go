package workspace

import (
	"reflect"
	"sync"
)

// Closer is state that a feature keeps. Close returns once it has ended all its work.
type Closer interface{ Close() }

// attachments holds one value of each type.
type attachments struct {
	mu     sync.Mutex
	values map[reflect.Type]Closer
}

func attach[T Closer](a *attachments, create func() T) T {
	a.mu.Lock()
	defer a.mu.Unlock()
	key := reflect.TypeFor[T]()
	if a.values[key] == nil {
		if a.values == nil {
			a.values = map[reflect.Type]Closer{}
		}
		a.values[key] = create()
	}
	return a.values[key].(T)
}

func (a *attachments) empty() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.values) == 0
}

func (a *attachments) closeAll() {
	a.mu.Lock()
	values := a.values
	a.values = nil
	a.mu.Unlock()
	for _, value := range values {
		value.Close()
	}
}

// Attach returns a context's state of type T, creating it on first need; create
// must not call Attach. It is closed when the context is released, a grant is
// revoked or the settings change.
func Attach[T Closer](c *Context, create func() T) T { return attach(&c.features, create) }

// Attached is Attach without creating.
func Attached[T Closer](c *Context) (T, bool) {
	c.features.mu.Lock()
	defer c.features.mu.Unlock()
	value, found := c.features.values[reflect.TypeFor[T]()].(T)
	return value, found
}

// Shared is Attach for state of a root, shared by its contexts. It is closed when
// the last of them is released, or the workspace gives way to another.
func Shared[T Closer](w *Workspace, create func() T) T { return attach(&w.site.features, create) }

// Global is Attach for state of the whole process.
func Global[T Closer](h *Host, create func() T) T { return attach(&h.features, create) }
