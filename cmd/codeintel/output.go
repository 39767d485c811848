package main

import (
	"errors"
	"fmt"
	"sync/atomic"
	"syscall"
)

// lostOutput is why some of the command's output was not written.
var lostOutput atomic.Pointer[error]

// emit writes to the standard output. A reader that has left has all that it wants.
func emit(output string) {
	_, err := fmt.Print(output)
	if err != nil && !errors.Is(err, syscall.EPIPE) {
		lostOutput.CompareAndSwap(nil, &err)
	}
}

func emitLine(line string) { emit(line + "\n") }

// afterLostOutput is the exit status of a command, which is no success if a full disk has cut its answer.
func afterLostOutput(code int) int {
	lost := lostOutput.Load()
	switch {
	case lost == nil:
		return code
	case writing.Load() && code == 0:
		warn("codeintel: the files ARE changed, but the output is cut (%v); `codeintel status` has the id", *lost)
		return code
	}
	warn("codeintel: the output is cut (%v); make room, or send it elsewhere", *lost)
	return max(code, int(exitUnknown))
}
