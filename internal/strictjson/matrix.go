package strictjson

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/netbreed/netbreed/internal/jsonlist"
)

// A cellError is a fault inside a matrix, worded to follow the matrix's name.
type cellError struct{ text string }

func (e *cellError) Error() string { return e.text }

func cellErrorf(format string, args ...any) error { return &cellError{fmt.Sprintf(format, args...)} }

// Matrix reads equally long lists of numbers out of valid JSON, into one array. With nulls, a null is NaN.
func Matrix[T float32 | float64](data []byte, nulls bool) ([][]T, error) {
	if data[0] == 'n' {
		return nil, nil
	}
	if data[0] != '[' {
		return nil, cellErrorf(" must be a list of rows, such as [[0,1],[1,0]]; got %s", describeKind(jsontext.Kind(data[0])))
	}
	var values []T
	rows, width := 0, 1
	for data = jsonlist.Next(data[1:]); data[0] != ']'; data = jsonlist.Next(data) {
		if data[0] != '[' {
			return nil, cellErrorf("[%d] must be a list of numbers, such as [0,1]; got %s", rows, describeKind(jsontext.Kind(data[0])))
		}
		var bad []byte
		values, data, bad = jsonlist.Append(values, data, nulls)
		cells := len(values) - rows*width
		switch {
		case bad != nil && (bad[0] == '-' || bad[0] >= '0' && bad[0] <= '9'):
			return nil, cellErrorf("[%d][%d] must be within ±3.4e38; got %.40s", rows, cells, bad)
		case bad != nil:
			return nil, cellErrorf("[%d][%d] must be a number; got %s", rows, cells, describeKind(jsontext.Kind(bad[0])))
		case cells == 0:
			return nil, cellErrorf("[%d] is empty; give it at least one number", rows)
		case rows > 0 && cells != width:
			return nil, cellErrorf("[%d] has %d values but the first row has %d; make the rows equally long", rows, cells, width)
		}
		rows, width = rows+1, cells
	}
	return slices.AppendSeq(make([][]T, 0, rows), slices.Chunk(values, width)), nil
}
