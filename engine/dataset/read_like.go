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
	for _, w := range r.want {
		if source, ok := index.lookUp(w.Name); ok && !declared[w.Name] {
			r.AddMissing(r.builderLike(w, source), r.rows)
		}
	}
	return nil
}

func (r *reader) builderLike(w Wanted, source int) *infer.Builder {
	c := w.column()
	zero, _ := c.scale()
	like := &infer.Column{Name: w.Name, Kind: kindOf(w.Type), Categories: w.Categories, Zero: zero, Format: infer.Format(w.Format)}
	return r.NewBuilder(infer.Spec{Name: w.Name, Source: source, Missing: r.options.Missing, Like: like})
}

func (r *reader) tableLike() (*Table, error) {
	places := make(map[string]int, len(r.want))
	for i, w := range r.want {
		places[w.Name] = i
	}
	// In JSON Lines, a column may first appear after those that follow it.
	slices.SortStableFunc(r.Builders, func(a, b *infer.Builder) int { return cmp.Compare(places[a.Name], places[b.Name]) })
	columns, err := r.finish()
	if err != nil {
		return nil, err
	}
	t := r.table(columns)
	for i, w := range r.want {
		t.Columns[i].Origin = w.Origin
	}
	return t, nil
}
