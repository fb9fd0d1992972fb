// Package refusal is the error that a caller can act on: a code for programs,
// and a message that tells a person what failed and what to do. It touches nothing.
package refusal

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Code sorts refusals. Each door maps it to its own terms.
type Code string

// The codes.
const (
	Invalid      Code = "INVALID"      // the request is wrong in itself
	Unauthorized Code = "UNAUTHORIZED" // the caller is unknown
	Forbidden    Code = "FORBIDDEN"    // the caller may not
	NotFound     Code = "NOT_FOUND"
	Conflict     Code = "CONFLICT"    // not in the present state
	TooLarge     Code = "TOO_LARGE"   // past a stated limit
	TooMany      Code = "TOO_MANY"    // it may work in a moment
	Unreachable  Code = "UNREACHABLE" // another machine did not answer
	DiskFull     Code = "DISK_FULL"   // it may work later
	Internal     Code = "INTERNAL"    // any error that is not a refusal
)

// Error is a refusal.
type Error struct {
	Code    Code
	Message string
	// Details is for programs, where the code alone is not enough.
	Details map[string]any
}

func (e *Error) Error() string { return e.Message }

// Errorf makes a refusal with this code.
func (c Code) Errorf(format string, args ...any) error {
	return &Error{Code: c, Message: fmt.Sprintf(format, args...)}
}

// CodeOf gives the code of the refusal in err's chain, or Internal.
func CodeOf(err error) Code {
	if refused, ok := errors.AsType[*Error](err); ok {
		return refused.Code
	}
	return Internal
}

// Hint gives ` (did you mean "x"?)` for the choice nearest to a mistyped word,
// or lists the choices when none is near.
func Hint(word string, choices iter.Seq[string]) string {
	const most = 12
	var all []string
	nearest, best := "", max(len(word)/3, 2)+1
	for choice := range choices {
		all = append(all, choice)
		distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(choice))
		if distance < best || distance == best && choice < nearest {
			nearest, best = choice, distance
		}
	}
	switch {
	case nearest != "":
		return fmt.Sprintf(" (did you mean %q?)", nearest)
	case len(all) == 0 || len(all) > most:
		return ""
	}
	slices.Sort(all)
	return " (choose from " + strings.Join(all, ", ") + ")"
}
