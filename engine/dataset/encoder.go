package dataset

import (
	"fmt"
	"slices"
	"strings"
)

// tileValues is how many features are written at a time, column by column, while in the cache.
const tileValues = 1 << 13

// An Encoder turns rows of a table into network inputs. It holds scratch
// space, so each goroutine needs its own.
type Encoder struct {
	sources []source
	width   int
	values  []float32
	at      []float32 // the positions of values among a curve's knots
}

// A source is an input and the column that it reads.
type source struct {
	*Input
	scaled  []scaledKind // by feature
	cells   []float32
	shift   float32          // from the input's origin or offset to the column's
	indexOf map[string]int32 // of each of the input's categories
	indexes []int32          // by the column's category; past the input's last if unknown
	equals  []int            // the place of each category's equals feature, or -1
}

// NewEncoder returns an encoder for inputs, to be bound to a table.
func NewEncoder(inputs []Input) *Encoder {
	e := &Encoder{sources: make([]source, len(inputs)), width: Width(inputs)}
	for i := range inputs {
		s := &e.sources[i]
		s.Input, s.scaled = &inputs[i], make([]scaledKind, inputs[i].Width())
		for place := range s.Features {
			s.scaled[place] = scaledKinds[s.Features[place].Kind]
		}
		if s.Type != Category {
			continue
		}
		s.indexOf, s.equals = make(map[string]int32, len(s.Categories)), slices.Repeat([]int{-1}, len(s.Categories)+1)
		for index, label := range s.Categories {
			s.indexOf[s.Format.key(label)] = int32(index)
		}
		for place, f := range s.Features {
			if f.Kind == Equals {
				s.equals[f.Index] = place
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
	column, err := column.Like(Wanted{Name: s.Name, Type: s.Type, Origin: s.Origin, Offset: s.Offset, Format: s.Format}).as(s.Type, rows)
	if err != nil {
		return err
	}
	s.cells, s.shift, s.indexes = column.Values, s.Shift(column), s.indexes[:0]
	for _, label := range column.Categories {
		index, known := s.indexOf[s.Format.key(label)]
		if !known {
			index = int32(len(s.Categories))
		}
		s.indexes = append(s.indexes, index)
	}
	return nil
}

// Shift returns what to add to a column's values, to put them on the scale of in.
func (in *Input) Shift(column *Column) float32 {
	if in.Type == Date {
		return float32(float64(column.Origin.Unix()-in.Origin.Unix()) / secondsPerDay)
	}
	return float32(column.Offset - in.Offset)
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
		e.at = slices.Grow(e.at[:0], len(tile))[:len(tile)]
		for i := range e.sources {
			s := &e.sources[i]
			s.encode(tile, e.values, e.at, out, e.width)
			out = out[s.Width():]
		}
	}
}

// read sets values to the cells of rows: numbers with their gaps filled, or the
// indexes of categories, with one past the last for an unknown or missing one.
func (s *source) read(rows []int32, values []float32) {
	cells, shift, fill := s.cells, s.shift, s.Fill
	if s.Type == Category {
		fill = float32(len(s.Categories))
	}
	for i, row := range rows {
		switch v := cells[row]; {
		case isGap(v):
			values[i] = fill
		case s.Type == Category:
			values[i] = float32(s.indexes[int(v)])
		default:
			values[i] = v + shift
		}
	}
}

// encode sets s's features in out, which is zero and has a row every stride values.
func (s *source) encode(rows []int32, values, at, out []float32, stride int) {
	s.read(rows, values)
	if s.Type == Category {
		for i, index := range values {
			if place := s.equals[int(index)]; place >= 0 {
				out[i*stride+place] = 1
			}
		}
	}
	var knots []float32 // that at is for, since a column's learned curves share theirs
	for place := range s.Features {
		switch f := &s.Features[place]; f.Kind {
		case Equals:
		case Embedding:
			for i, index := range values {
				if int(index) < len(f.Levels) {
					out[i*stride+place] = f.Levels[int(index)]
				}
			}
		case IsMissing:
			for i, row := range rows {
				if isGap(s.cells[row]) {
					out[i*stride+place] = 1
				}
			}
		case Curve:
			if !slices.Equal(knots, f.Knots) {
				knots = f.Knots
				locate(at, values, knots)
			}
			f.encodeCurve(at, out[place:], stride)
		default:
			s.scaled[place].encode(values, f.Center, f.Scale, out[place:], stride)
		}
	}
}

// key is equal for the spellings of one label.
func (f Format) key(label string) string {
	if f.AnyCase {
		return strings.ToLower(label)
	}
	return label
}
