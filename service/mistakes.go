package service

import (
	"context"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/internal/apperr"
)

// MaxName is the most characters in the name of a job or a dataset.
const MaxName = 200

func invalidf(format string, args ...any) error {
	return apperr.Errorf(apperr.Invalid, format, args...)
}

// invalid marks an error of the engine as the user's mistake, which it is
// unless the work was interrupted or panicked. It keeps nil and the error's chain.
func invalid(err error) error {
	_, panicked := errors.AsType[*compute.Panic](err)
	switch {
	case err == nil, panicked, apperr.KindOf(err) != 0, errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.Is(err, dataset.ErrTooLarge):
		return &mistake{apperr.TooLarge, err}
	}
	return &mistake{apperr.Invalid, err}
}

type mistake struct {
	kind  apperr.Kind
	cause error
}

func (m *mistake) Error() string { return m.cause.Error() }

func (m *mistake) Unwrap() []error { return []error{apperr.Errorf(m.kind, "%v", m.cause), m.cause} }

// blame turns a failed lookup into a fault of the field that asked for it.
func blame(field string, err error) error {
	if apperr.KindOf(err) == apperr.NotFound {
		return invalidf("%s: %v", field, err)
	}
	return err
}

func validateName(name string) error {
	if length := utf8.RuneCountInString(name); length > MaxName {
		return invalidf("name must have at most %d characters; got %d", MaxName, length)
	}
	if !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return invalidf("name must be UTF-8 text on one line; got %q", name)
	}
	return nil
}
