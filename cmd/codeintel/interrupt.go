package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"codeintel/internal/model"
	"codeintel/internal/safe"
)

// windDown is how long a command may take to notice a signal. One that reads a terminal never does.
const windDown = 2 * time.Second

// interruption ends a command's context at the first signal.
type interruption struct {
	context.Context
	first   os.Signal // set before the context ends
	signals chan os.Signal
}

func catchSignals() *interruption {
	ctx, cancel := context.WithCancel(context.Background())
	i := &interruption{Context: ctx, signals: make(chan os.Signal, 1)}
	signal.Notify(i.signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	safe.Go(func() {
		i.first = <-i.signals
		cancel()
	})
	return i
}

// byUser reports whether Ctrl-C ended the context.
func (i *interruption) byUser() bool { return i.Err() != nil && i.first == syscall.SIGINT }

// endsItself holds for the commands that write files or serve. They decide when it is safe to
// stop, and whether they have succeeded by then.
func endsItself(command *cobra.Command) bool {
	return command.GroupID == groupEdit || command.Name() == "sidecar" || command.Name() == "serve"
}

// enforce ends the process if it goes on after a signal, unless it serves or has begun to write files.
// A preview may be stuck on a pager that has stopped reading.
func (i *interruption) enforce(command *cobra.Command) {
	if slices.Contains([]string{"recover", "sidecar", "serve"}, command.Name()) {
		return
	}
	safe.Go(func() {
		<-i.Done()
		time.Sleep(windDown)
		if writing.Load() {
			return
		}
		progress.clear()
		if i.byUser() {
			os.Exit(int(exitInterrupted))
		}
		os.Exit(int(exitUnknown))
	})
}

// isCancellation reports whether a failure says no more than that the work was given up.
func isCancellation(err error) bool {
	return errors.Is(err, context.Canceled) || model.Is(err, model.Cancelled)
}
