// Package apperr holds the errors that may be shown to users. Package api maps their kinds to HTTP statuses.
package apperr

import (
	"errors"
	"fmt"
)

// An Error is a failure that a user can understand and act on. Its message is
// safe to show; that of any other error is not.
type Error struct {
	Kind    Kind
	Message string
}

func (e *Error) Error() string { return e.Message }

// A Kind is a class of [Error].
type Kind int

// The kinds of error.
const (
	Invalid  Kind = iota + 1 // the request is wrong in itself
	NotFound                 // it names something that does not exist
	Conflict                 // it does not suit the present state of things
	TooLarge                 // it passes a limit
	Busy                     // it may work later
	Full                     // the disk has no room
	Damaged                  // what was stored has changed since
)

// Errorf returns an [Error] of the given kind.
func Errorf(kind Kind, format string, args ...any) error {
	return &Error{kind, fmt.Sprintf(format, args...)}
}

// KindOf returns the kind of the [Error] in err's chain, or 0 if there is none.
func KindOf(err error) Kind {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Kind
	}
	return 0
}
