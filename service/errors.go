package service

import "github.com/netbreed/netbreed/store"

// An Error is a failure that a user can understand and act on. Its message is
// safe to show; that of any other error is not.
type Error = store.Error

// A Kind is a class of [Error].
type Kind = store.Kind

// The kinds of error.
const (
	Invalid  = store.Invalid
	NotFound = store.NotFound
	Conflict = store.Conflict
	TooLarge = store.TooLarge
	Busy     = store.Busy
	Full     = store.Full
	Damaged  = store.Damaged
)

// Errorf returns an [Error] of the given kind.
func Errorf(kind Kind, format string, args ...any) error {
	return store.Errorf(kind, format, args...)
}
