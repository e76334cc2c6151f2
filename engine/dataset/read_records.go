package dataset

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
	"github.com/netbreed/netbreed/engine/dataset/internal/infer"
	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
)

// FromRecords is [ReadLike] for rows decoded from JSON. A string is read as a
// cell would be, and nil is missing. A number or a boolean can name a category.
func FromRecords(rows []map[string]any, want []Wanted) (*Table, error) {
	if t := plainRecords(rows, want); t != nil {
		return t, nil
	}
	return readRecords(rows, want)
}

// plainRecords is the short way for what programs mostly send: JSON numbers,
// known labels and dates with one reading. It gives nil at anything else.
func plainRecords(rows []map[string]any, want []Wanted) *Table {
	if checkShape(len(rows), len(want)) != nil || slices.ContainsFunc(rows, func(row map[string]any) bool { return len(row) < len(want) }) {
		return nil
	}
	t := &Table{Rows: len(rows), Columns: make([]Column, len(want))}
	values := make([]float32, len(rows)*len(want))
	for i := range want {
		c := &t.Columns[i]
		*c = want[i].column()
		c.Values, values = values[:len(rows):len(rows)], values[len(rows):]
	}
	for row, record := range rows {
		for i := range t.Columns {
			c := &t.Columns[i]
			value, ok := record[c.Name]
			if ok {
				c.Values[row], ok = c.plainValue(value)
			}
			if !ok {
				return nil
			}
			if value == nil {
				c.Missing++
			}
		}
	}
	return t
}

func (c *Column) plainValue(value any) (float32, bool) {
	if value == nil {
		return float32(math.NaN()), true
	}
	if label, ok := value.(string); ok && c.Type == Category {
		i, known := slices.BinarySearch(c.Categories, label)
		return float32(i), known && !slices.Contains(c.Format.Missing, label)
	}
	x, holds := 0.0, Number
	switch v := value.(type) {
	case float64:
		x = v
	case json.Number:
		var form cell.Form
		x, form = cell.Plain([]byte(v), '.')
		if form == 0 {
			return 0, false
		}
	case string:
		date := cell.ParseDate([]byte(v))
		x, holds = date.As[0], Date
		if date.Kind != cell.Date || x != date.As[1] {
			return 0, false
		}
	default:
		return 0, false
	}
	zero, step := c.scale()
	return infer.Measure(x, zero, step), c.Type == holds && math.Abs(x) <= math.MaxFloat32 && len(c.Format.Missing) == 0
}

func readRecords(rows []map[string]any, want []Wanted) (*Table, error) {
	r := &reader{File: infer.File{Pointed: true, Records: true, Place: "rows[%d]"}, want: want, places: map[*infer.Builder]int{}}
	keys := make([]string, len(want))
	for i := range want {
		keys[i] = r.builderLike(i, i).Name
	}
	const blockCells = 16 << 10
	b := sheet.NewBlock(len(want))
	for i, row := range rows {
		if err := appendRecord(b, row, want, keys); err != nil {
			return nil, fmt.Errorf("rows[%d]: %w", i, err)
		}
		b.Lines = append(b.Lines, i)
		if b.Rows()*b.Width >= blockCells || i == len(rows)-1 {
			if err := r.add(b); err != nil {
				return nil, err
			}
			b.Reset()
		}
	}
	return r.tableLike()
}

// appendRecord adds a row's cells to the block. keys are the wanted names as
// the last row spelt them, and are brought up to date.
func appendRecord(b *sheet.Block, row map[string]any, want []Wanted, keys []string) error {
	var buf [64]byte
	for i := range want {
		value, ok := row[keys[i]]
		if !ok {
			if err := respell(keys, row, want); err != nil {
				return err
			}
			value = row[keys[i]]
		}
		text, err := appendCell(buf[:0], value, &want[i])
		if err != nil {
			return err
		}
		b.Append(text)
	}
	return nil
}

func respell(keys []string, row map[string]any, want []Wanted) error {
	if len(row) == 0 {
		return fmt.Errorf("there is no column %.80q; give it a value, or null if it is missing", want[0].Name)
	}
	names := slices.Sorted(maps.Keys(row))
	found, err := indexNames(names).findAll(want)
	for i, at := range found {
		keys[i] = names[at]
	}
	return err
}

// appendCell writes a JSON value as a cell that can be read in only one way.
func appendCell(text []byte, value any, w *Wanted) ([]byte, error) {
	switch v := value.(type) {
	case nil:
		return text, nil
	case string:
		if len(v) > MaxCellBytes {
			return nil, fmt.Errorf("%w: %.80q is longer than %d MiB; shorten it", ErrTooLarge, w.Name, MaxCellBytes>>20)
		}
		return append(text, v...), nil
	case bool:
		return strconv.AppendBool(text, v), nil
	case int:
		return strconv.AppendInt(text, int64(v), 10), nil
	case float64:
		text = strconv.AppendFloat(text, v, 'f', -1, 64)
	case json.Number:
		text = append(text, v...)
	default:
		return nil, fmt.Errorf("%.80q must be a number, a string, a boolean or null", w.Name)
	}
	if _, form := cell.Plain(text, '.'); form == cell.Doubtful && w.Type == Number {
		text = append(text, '0') // 1.2340 has no thousands
	}
	return text, nil
}
