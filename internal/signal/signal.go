// Package signal wakes goroutines that wait for some state to change.
package signal

// Signal is a condition variable that can be waited for in a select. The lock that
// guards the state guards it too. The zero value is ready to use.
type Signal struct{ next chan struct{} }

// Next returns a channel that the next Broadcast closes. Take it under the lock
// under which the state was found wanting, and wait for it after unlocking.
func (s *Signal) Next() <-chan struct{} {
	if s.next == nil {
		s.next = make(chan struct{})
	}
	return s.next
}

// Broadcast wakes all who wait.
func (s *Signal) Broadcast() {
	if s.next != nil {
		close(s.next)
		s.next = nil
	}
}
