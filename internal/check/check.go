// Package check validates the optional fields of a spec. A nil value passes,
// and an error starts with the field's name.
package check

import (
	"fmt"
	"slices"
	"strings"
)

// Range requires a value from low to high.
func Range[T int | float64](field string, value *T, low, high T) error {
	if value == nil || *value >= low && *value <= high {
		return nil
	}
	return fmt.Errorf("%s must be from %v to %v; got %v", field, low, high, *value)
}

// Fraction requires a value that is at least 0 and below 1.
func Fraction(field string, value *float64) error {
	if value != nil && !(*value >= 0 && *value < 1) {
		return fmt.Errorf("%s must be at least 0 and below 1; got %g", field, *value)
	}
	return nil
}

// OneOf requires one of two or more choices.
func OneOf[T ~string](field string, value *T, choices ...T) error {
	if value == nil || slices.Contains(choices, *value) {
		return nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	last := len(names) - 1
	return fmt.Errorf("%s must be %s or %s; got %q", field, strings.Join(names[:last], ", "), names[last], *value)
}

// Valid requires a value that passes its own Validate method.
func Valid[T interface{ Validate() error }](field string, value *T) error {
	if value != nil {
		if err := (*value).Validate(); err != nil {
			return fmt.Errorf("%s %w", field, err)
		}
	}
	return nil
}

// Default points an unset field at value, and returns what the field then holds.
func Default[T any](field **T, value T) T {
	if *field == nil {
		*field = &value
	}
	return **field
}
