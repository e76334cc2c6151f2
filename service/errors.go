package service

import (
	"context"
	"errors"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/internal/apperr"
)

func invalidf(format string, args ...any) error {
	return apperr.Errorf(apperr.Invalid, format, args...)
}

// invalid marks an error of the engine as caused by the request, which it is
// unless the work was interrupted or panicked. It keeps nil and the error's chain.
func invalid(err error) error {
	_, panicked := errors.AsType[*compute.Panic](err)
	switch {
	case err == nil, panicked, apperr.KindOf(err) != 0, errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.Is(err, dataset.ErrTooLarge):
		return &engineError{apperr.TooLarge, err}
	}
	return &engineError{apperr.Invalid, err}
}

// An engineError is an [apperr.Error] that keeps its cause.
type engineError struct {
	kind  apperr.Kind
	cause error
}

func (m *engineError) Error() string { return m.cause.Error() }

func (m *engineError) Unwrap() []error { return []error{apperr.Errorf(m.kind, "%v", m.cause), m.cause} }

// fieldError turns a failed lookup into an error in the field that named it.
func fieldError(field string, err error) error {
	if apperr.KindOf(err) == apperr.NotFound {
		return invalidf("%s: %v", field, err)
	}
	return err
}

// unreadable is invalid for an error of reading a file. A lack of memory keeps the reader's words on where it arose.
func unreadable(err error) error {
	if kind := apperr.KindOf(err); kind == apperr.TooLarge {
		return apperr.Errorf(kind, "%v", err)
	}
	return invalid(err)
}
