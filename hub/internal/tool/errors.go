package tool

import (
	"errors"
)

// ErrSuspended is the cause with which a run is stopped that will be taken up again.
var ErrSuspended = errors.New("the hub stopped")

// ErrUnsure marks the failure of a tool that was stopped while it may have been writing.
var ErrUnsure = errors.New("it may or may not have taken effect")

// LostError is the failure of a tool that gave no answer, as when its process died.
type LostError struct{ Cause error }

func (e LostError) Error() string { return e.Cause.Error() }
func (e LostError) Unwrap() error { return e.Cause }
