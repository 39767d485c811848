// Package model holds the values that engines and features exchange. It does no
// I/O and knows no wire protocol. Lines and columns count from 1, and columns
// are UTF-16 units whatever a server uses.
//
// A string field tagged cut:"N" is left whole by whoever fills it: the edge masks
// secrets first and only then cuts it to N characters.
package model

import (
	"context"
	"errors"
	"fmt"
	"syscall"
)

// Code is the stable name of a kind of failure. A package may declare its own.
type Code string

// Codes that several packages use.
const (
	InvalidArgument Code = "invalid_argument"
	InvalidConfig   Code = "invalid_config"
	NotGranted      Code = "not_granted"
	NotFound        Code = "not_found"
	OutsideRoot     Code = "outside_root"
	ExcludedPath    Code = "excluded_path"
	NotRegularFile  Code = "not_regular_file"
	Unreadable      Code = "unreadable"
	BinaryFile      Code = "binary_file"
	NotUTF8         Code = "not_utf8"
	TooLarge        Code = "too_large"
	BadPosition     Code = "bad_position"
	Unsupported     Code = "unsupported"
	ToolMissing     Code = "tool_missing"
	RuntimeMissing  Code = "runtime_missing"
	ServerFailed    Code = "server_failed"
	Stale           Code = "stale"
	Busy            Code = "busy"
	Timeout         Code = "timeout"
	Cancelled       Code = "cancelled"
	NoSpace         Code = "no_space"
	Internal        Code = "internal"
)

// Problem is a failure that an agent can act on. Reason names the thing at fault
// and then the next step.
type Problem struct {
	Code   Code
	Reason string
}

func (p *Problem) Error() string { return p.Reason }

// Problemf returns a *Problem.
func Problemf(code Code, format string, args ...any) error {
	return &Problem{Code: code, Reason: fmt.Sprintf(format, args...)}
}

// MakeRoom is the next step after NoSpace.
const MakeRoom = "make room on that disk, or raise your quota or file size limit"

// AsProblem classifies any error, keeping the text that wrapping added.
func AsProblem(err error) *Problem {
	var problem *Problem
	switch {
	case errors.As(err, &problem):
		return &Problem{Code: problem.Code, Reason: err.Error()}
	case errors.Is(err, context.DeadlineExceeded):
		return &Problem{Code: Timeout, Reason: "no answer in time; ask again"}
	case errors.Is(err, context.Canceled):
		return &Problem{Code: Cancelled, Reason: "the call was cancelled; ask again"}
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EFBIG):
		return &Problem{Code: NoSpace, Reason: err.Error() + "; " + MakeRoom}
	}
	return &Problem{Code: Internal, Reason: err.Error()}
}

// Is reports whether err is a problem with this code.
func Is(err error, code Code) bool {
	return err != nil && AsProblem(err).Code == code
}
