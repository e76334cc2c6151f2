package dataset

import (
	"cmp"
	"io"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset/internal/infer"
)

// ReadLike reads the wanted columns of a file, in the order of want, with the
// types and scales given there. It passes over other columns, and o.Types.
//
// A category column has the wanted categories first, in their order. Labels
// that are not among them follow, and get a warning.
func ReadLike(file io.Reader, want []Wanted, o ReadOptions) (*Table, error) {
	r, err := newReader(o, append([]Wanted{}, want...))
	if err != nil {
		return nil, err
	}
	if err := r.read(file); err != nil {
		return nil, err
	}
	return r.tableLike()
}

// column is the wanted column, with no cells yet.
func (w *Wanted) column() Column {
	return Column{Name: w.Name, Type: w.Type, Holds: w.Type, Categories: slices.Clip(w.Categories), Origin: w.Origin, Offset: w.Offset, Format: w.Format}
}

// declareWanted makes builders for the wanted columns that the index has.
func (r *reader) declareWanted(index nameIndex, complete bool) error {
	if complete {
		if _, err := index.findAll(r.want); err != nil {
			return err
		}
	}
	declared := make(map[string]bool, len(r.Builders))
	for _, b := range r.Builders {
		declared[b.Name] = true
	}
	for i, w := range r.want {
		if source, ok := index.lookUp(w.Name); ok && !declared[w.Name] {
			r.AddMissing(r.builderLike(i, source), r.rows)
		}
	}
	return nil
}

// builderLike makes the builder of the wanted column at a place.
func (r *reader) builderLike(place, source int) *infer.Builder {
	w := r.want[place]
	c := w.column()
	zero, _ := c.scale()
	like := &infer.Column{Name: w.Name, Kind: kindOf(w.Type), Categories: w.Categories, Zero: zero, Format: infer.Format(w.Format)}
	b := r.NewBuilder(infer.Spec{Name: w.Name, Source: source, Missing: r.options.Missing, Like: like})
	r.places[b] = place
	return b
}

func (r *reader) tableLike() (*Table, error) {
	// In JSON Lines, a column may first appear after those that follow it.
	slices.SortStableFunc(r.Builders, func(a, b *infer.Builder) int { return cmp.Compare(r.places[a], r.places[b]) })
	columns, err := r.finish()
	if err != nil {
		return nil, err
	}
	t := r.table(columns)
	t.Header = r.names
	for i, w := range r.want {
		t.Columns[i].Origin = w.Origin
	}
	return t, nil
}

// Like gives the column as it would be had it been read like w, where it was
// read on its own: a test file's few rows may have shown no sentinel value, or its
// numbers have passed for codes. Any other column is returned as it is.
func (c *Column) Like(w Wanted) *Column {
	like := w.column()
	switch mark := float32(float64(w.Format.Mark) - c.Offset); {
	case c.holds() == Category && w.Type != Category && c.Values != nil:
		labels := make([]map[string]any, len(c.Categories))
		for i, label := range c.Categories {
			labels[i] = map[string]any{w.Name: label}
		}
		read, err := FromRecords(labels, []Wanted{w})
		if err != nil {
			return c
		}
		like.Values = slices.Clone(c.Values)
		for row, v := range c.Values {
			if !isGap(v) {
				like.Values[row] = read.Columns[0].Values[int(v)]
			}
		}
	case c.holds() == Number && w.Type == Number && w.Format.Mark != 0 && slices.Contains(c.Values, mark):
		like.Offset, like.Values = c.Offset, slices.Clone(c.Values)
		for row, v := range c.Values {
			if v == mark {
				like.Values[row] = gap()
			}
		}
	default:
		return c
	}
	for _, v := range like.Values {
		if isGap(v) {
			like.Missing++
		}
	}
	return &like
}
