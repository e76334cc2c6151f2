package dataset

import "io"

// partBytes is about how much of a table [ReadLikeInParts] holds at a time.
const partBytes = 4 << 20

// ReadLikeInParts is [ReadLike] for a file that may not fit in memory. It passes
// each the rows in order, as tables that are read as if each were a file of its
// own. Parquet comes in one part, since it is stored by column.
func ReadLikeInParts(file io.Reader, want []Wanted, o ReadOptions, each func(*Table) error) error {
	r, err := newReader(o, append([]Wanted{}, want...))
	if err != nil {
		return err
	}
	r.each = each
	if err := r.read(file); err != nil {
		return err
	}
	return r.passOn()
}

// makeRoom passes on the rows so far, if they make a part. More must be about to come.
func (r *reader) makeRoom() error {
	if r.each == nil || r.rows == 0 || r.size < partBytes || len(r.Builders) < len(r.want) {
		return nil
	}
	if err := r.declareKept(indexNames(r.names), true); err != nil {
		return err
	}
	if err := r.passOn(); err != nil {
		return err
	}
	r.Builders, r.Warnings, r.kept, r.rows, r.size = nil, nil, nil, 0, 0
	return r.declare(r.header, true)
}

func (r *reader) passOn() error {
	t, err := r.tableLike()
	if err != nil {
		return err
	}
	return r.each(t)
}
