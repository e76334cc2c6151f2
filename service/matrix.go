package service

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// A cellError is a fault inside a matrix, worded to follow the matrix's name.
type cellError struct{ text string }

func (e *cellError) Error() string { return e.text }

func cellErrorf(format string, args ...any) error { return &cellError{fmt.Sprintf(format, args...)} }

// parseMatrix reads equally long lists of numbers out of valid JSON, several
// times as fast as reflection does, and into one array. Where gaps are allowed,
// a null is NaN.
func parseMatrix[T float32 | float64](data []byte, gaps bool) ([][]T, error) {
	if data[0] == 'n' {
		return nil, nil
	}
	if data[0] != '[' {
		return nil, cellErrorf(" must be a list of rows, such as [[0,1],[1,0]]; got %s", describeKind(jsontext.Kind(data[0])))
	}
	var values []T
	rows, width := 0, 1
	for at := skipSeparators(data, 1); data[at] != ']'; at = skipSeparators(data, at+1) {
		if data[at] != '[' {
			return nil, cellErrorf("[%d] must be a list of numbers, such as [0,1]; got %s", rows, describeKind(jsontext.Kind(data[at])))
		}
		cells := 0
		for at = skipSeparators(data, at+1); data[at] != ']'; cells++ {
			end := at + 1
			for data[end] > ' ' && data[end] != ',' && data[end] != ']' {
				end++
			}
			value, err := parseCell(data[at:end], gaps)
			if err != nil {
				return nil, cellErrorf("[%d][%d] %v", rows, cells, err)
			}
			values = append(values, T(value))
			at = skipSeparators(data, end)
		}
		switch {
		case cells == 0:
			return nil, cellErrorf("[%d] is empty; give it at least one number", rows)
		case rows > 0 && cells != width:
			return nil, cellErrorf("[%d] has %d values but the first row has %d; make the rows equally long", rows, cells, width)
		}
		rows, width = rows+1, cells
	}
	return splitRows(values, width), nil
}

func splitRows[T any](values []T, width int) [][]T {
	return slices.AppendSeq(make([][]T, 0, len(values)/width), slices.Chunk(values, width))
}

func skipSeparators(data []byte, at int) int {
	for data[at] <= ' ' || data[at] == ',' {
		at++
	}
	return at
}

func parseCell(text []byte, gaps bool) (float64, error) {
	switch first := text[0]; {
	case first == 'n' && gaps:
		return math.NaN(), nil
	case first != '-' && (first < '0' || first > '9'):
		return 0, fmt.Errorf("must be a number; got %s", describeKind(jsontext.Kind(first)))
	}
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil || math.IsInf(float64(float32(value)), 0) {
		return 0, fmt.Errorf("must be within ±3.4e38; got %.40s", text)
	}
	return value, nil
}
