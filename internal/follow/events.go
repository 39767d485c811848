package follow

// watchID names the system's watch on one folder.
type watchID int

// noWatch stands for a folder that has no events.
const noWatch watchID = 0

// inbox collects the events of one tree. The lock of system guards it.
type inbox struct {
	paths    map[string]bool
	overflow bool // some were lost
}

// system serves every set of the process, so that a folder takes one of the user's
// watches however many follow it.
var system events
