//go:build soak && linux

package soak

import (
	"strconv"
	"strings"

	"codeintel/core/debug"
	"codeintel/dap"
)

const debugWait = 60

func local(s debug.Summary, name string) string {
	for _, variable := range s.Locals {
		if variable.Name == name {
			return variable.Value
		}
	}
	return ""
}

// wantStop holds a stop to its line and its total. On a slow machine there may honestly be neither yet.
func (a *agent) wantStop(s debug.Summary, line int, total string) error {
	if s.State != dap.Stopped || len(s.Notes) > 0 {
		return a.notYet("a stop", s)
	}
	if s.Location == nil || s.Location.Line != line || local(s, "total") != total {
		a.t.Fatalf("wrong stop, want line %d and a total of %s:\n%s", line, total, s.Text())
	}
	return nil
}

// debugging runs a move on the project's job, stopped at its breakpoint.
func (a *agent) debugging(move func(*debug.Summary) error) error {
	defer func() {
		_ = a.call("debug_control", object{"action": "stop", "session_id": debug.Latest}, &debug.Summary{})
	}()
	var s debug.Summary
	err := a.call("debug_launch", object{
		"target": "job", "wait_seconds": debugWait, "breakpoints": []object{{"path": a.project.job, "lines": []int{jobLine}}},
	}, &s)
	if err == nil {
		err = a.wantStop(s, jobLine, "40")
	}
	if err == nil {
		err = move(&s)
	}
	return err
}

func (a *agent) control(action string, s *debug.Summary) error {
	arguments := object{
		"action":          action,
		"session_id":      s.SessionID,
		"stop_generation": s.Generation,
		"wait_seconds":    debugWait,
	}
	*s = debug.Summary{}
	return a.call("debug_control", arguments, s)
}

func (a *agent) debug() error {
	return a.debugging(func(s *debug.Summary) error {
		err := a.control("next", s)
		if err == nil {
			err = a.wantStop(*s, jobLine+1, "42")
		}
		if err == nil {
			err = a.control("continue", s)
		}
		switch {
		case err != nil:
			return err
		case s.ExitCode == nil || s.Reason != "":
			return a.notYet("an exit", s)
		case *s.ExitCode != 0 || !strings.Contains(s.Output, "total 42"):
			a.t.Fatalf("wrong exit:\n%s", s.Text())
		}
		return nil
	})
}

// killDebugged wants the session to end with its program, and not as a success.
func (a *agent) killDebugged() error {
	return a.debugging(func(s *debug.Summary) error {
		pid, err := strconv.Atoi(local(*s, "pid"))
		if err != nil {
			a.t.Fatalf("no pid among the locals:\n%s", s.Text())
		}
		program, err := hold(pid)
		if err != nil {
			return err
		}
		defer func() { _ = program.Release() }()
		if err := program.Kill(); err != nil {
			return err
		}
		a.insist("the end of a killed program's session", func() error {
			if err = a.control("wait", s); err == nil && !s.State.Ended() {
				return a.notYet("a session's end", s)
			}
			return nil
		})
		if s.ExitCode != nil && *s.ExitCode == 0 {
			a.t.Fatalf("a killed program passes for a success:\n%s", s.Text())
		}
		return err
	})
}
