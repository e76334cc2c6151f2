// Package jsonlist reads lists of numbers out of valid JSON, several times as fast as reflection does.
package jsonlist

import (
	"bytes"
	"math"
	"reflect"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// Append appends the numbers of the list that data starts with, and returns what follows the list.
// With nulls, a null is NaN. It stops at any other entry that is no number within the range of
// float32, and returns that entry as bad.
func Append[T float32 | float64](values []T, data []byte, nulls bool) (_ []T, rest, bad []byte) {
	bits := reflect.TypeFor[T]().Bits()
	for data = Next(data[1:]); data[0] != ']'; {
		end := 1
		for data[end] > ' ' && data[end] != ',' && data[end] != ']' {
			end++
		}
		value, err := math.NaN(), error(nil)
		if !nulls || data[0] != 'n' {
			value, err = strconv.ParseFloat(string(data[:end]), bits)
		}
		if err != nil || math.IsInf(float64(float32(value)), 0) {
			entry, _ := jsontext.NewDecoder(bytes.NewReader(data), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)).ReadValue() // data is valid
			return values, nil, entry
		}
		values, data = append(values, T(value)), Next(data[end:])
	}
	return values, data[1:], nil
}

// Next skips to the next entry of a list, or to its closing bracket.
func Next(data []byte) []byte {
	for data[0] <= ' ' || data[0] == ',' {
		data = data[1:]
	}
	return data
}
