package lsp

import "time"

// State is what a server is doing.
type State string

// The states of a server.
const (
	Asleep   State = "asleep"
	Starting State = "starting"
	Running  State = "running"
	Failed   State = "failed"
)

// Status describes a server. Asking for it is not activity.
type Status struct {
	State      State
	Generation int // 0 unless an instance is alive
	Pid        int
	Encoding   string
	Failure    error
	Busy       bool
	LastUsed   time.Time
}

// Status describes the server.
func (s *Server) Status() Status {
	s.pool.mu.Lock()
	in := s.current
	status := Status{State: Asleep, Failure: s.failure, Busy: s.users > 0, LastUsed: s.lastUsed}
	s.pool.mu.Unlock()
	switch {
	case in != nil && in.hasFailed():
		status.State, status.Failure = Failed, in.ended()
	case in != nil:
		status.State, status.Generation, status.Pid = Starting, in.generation, in.process.Pid
		select {
		case <-in.initialized:
			status.State, status.Encoding, status.Failure = Running, string(in.dialect.Encoding), nil
		default:
		}
	case status.Failure != nil:
		status.State = Failed
	}
	return status
}
