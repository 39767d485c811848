package session

import "sync"

// Closer is state that a feature keeps. Close returns once it has ended all its work.
type Closer interface{ Close() }

// Owned holds one feature's state for as long as its owner lasts. The features lie above
// this package, so each field of this type names the one feature that fills it.
type Owned struct {
	mu    sync.Mutex
	value Closer
}

// Get returns the state, creating it on first need.
func Get[T Closer](o *Owned, create func() T) T {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.value == nil {
		o.value = create()
	}
	return o.value.(T)
}

// Peek is Get without creating.
func Peek[T Closer](o *Owned) (T, bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	value, found := o.value.(T)
	return value, found
}

func (o *Owned) held() bool {
	_, found := Peek[Closer](o)
	return found
}

func (o *Owned) close() {
	o.mu.Lock()
	value := o.value
	o.value = nil
	o.mu.Unlock()
	if value != nil {
		value.Close()
	}
}
