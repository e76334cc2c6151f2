package dataset

import (
	"fmt"
	"slices"
)

// tileValues is how many features are written at a time, column by column, while in the cache.
const tileValues = 1 << 13

// An Encoder turns rows of a table into network inputs. It holds scratch
// space, so each goroutine needs its own.
type Encoder struct {
	sources []source
	width   int
	values  []float32
}

// A source is an input and the column that it reads.
type source struct {
	*Input
	cells     []float32
	shift     float32        // from the input's origin or offset to the column's
	featureOf map[string]int // by category
	features  []int          // by the column's category; -1 if unknown
}

// NewEncoder returns an encoder for inputs, to be bound to a table.
func NewEncoder(inputs []Input) *Encoder {
	e := &Encoder{sources: make([]source, len(inputs)), width: Width(inputs)}
	for i := range inputs {
		s := &e.sources[i]
		s.Input = &inputs[i]
		if s.Type == Category {
			s.featureOf = make(map[string]int, len(s.Categories))
		}
		for place, f := range s.Features {
			if f.Kind == Equals {
				s.featureOf[s.Categories[f.Index]] = place
			}
		}
	}
	return e
}

// Bind makes t the table to encode. Columns and categories match by name.
func (e *Encoder) Bind(t *Table) error {
	var index nameIndex
	at := 0
	for i := range e.sources {
		s := &e.sources[i]
		// Columns usually come in the order of the inputs, and then no index is needed.
		for index.names == nil && at < len(t.Columns) && t.Columns[at].Name != s.Name {
			at++
		}
		if at == len(t.Columns) {
			index = indexNames(t.names())
		}
		var err error
		if index.names != nil {
			at, err = index.find(s.Name)
		}
		if err == nil {
			err = s.bind(&t.Columns[at], t.Rows)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) names() []string {
	names := make([]string, len(t.Columns))
	for i := range t.Columns {
		names[i] = t.Columns[i].Name
	}
	return names
}

func (s *source) bind(column *Column, rows int) error {
	column, err := column.as(s.Type, rows)
	if err != nil {
		return err
	}
	s.cells, s.shift, s.features = column.Values, float32(column.Offset-s.Offset), s.features[:0]
	if s.Type == Date {
		s.shift = float32(float64(column.Origin.Unix()-s.Origin.Unix()) / (24 * 60 * 60))
	}
	for _, label := range column.Categories {
		place, known := s.featureOf[label]
		if !known {
			place = -1
		}
		s.features = append(s.features, place)
	}
	return nil
}

// as returns c as a column of the type that a network was trained on.
func (c *Column) as(want Type, rows int) (*Column, error) {
	switch {
	case c.Type == want, c.Holds == want:
		return c, nil
	case c.Missing == rows:
		return &Column{Name: c.Name, Type: want, Holds: want, Missing: rows, Values: slices.Repeat([]float32{gap()}, rows)}, nil
	case want == Category:
		return c.AsCategory()
	}
	return nil, fmt.Errorf("column %q has type %s, but the network needs a %s; upload the table with type=%s:%s",
		c.Name, c.Type, want, c.Name, want)
}

// Encode writes the features of rows to x, row after row.
func (e *Encoder) Encode(rows []int32, x []float32) {
	for tile := range slices.Chunk(rows, max(tileValues/e.width, 32)) {
		out := x[:len(tile)*e.width]
		x = x[len(out):]
		clear(out)
		e.values = slices.Grow(e.values[:0], len(tile))[:len(tile)]
		for i := range e.sources {
			s := &e.sources[i]
			s.encode(tile, e.values, out, e.width)
			out = out[s.Width():]
		}
	}
}

// encode sets s's features in out, which is zero and has a row every stride values.
func (s *source) encode(rows []int32, values, out []float32, stride int) {
	cells := s.cells
	if s.Type == Category {
		for i, row := range rows {
			if v := cells[row]; !isGap(v) && s.features[int(v)] >= 0 {
				out[i*stride+s.features[int(v)]] = 1
			}
		}
	} else {
		shift, fill := s.shift, s.Fill
		for i, row := range rows {
			v := cells[row] + shift
			if isGap(v) {
				v = fill
			}
			values[i] = v
		}
	}
	for place := range s.Features {
		switch f := &s.Features[place]; f.Kind {
		case Equals:
		case IsMissing:
			for i, row := range rows {
				if isGap(cells[row]) {
					out[i*stride+place] = 1
				}
			}
		default:
			f.encode(values, out[place:], stride)
		}
	}
}
