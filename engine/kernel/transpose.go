package kernel

import "math"

type transposition struct {
	dst, src             []float32
	dstStride, srcStride int
	rows                 []int32 // which rows of src; nil: the first count
	count, columns       int
}

// Transpose writes the first rows and columns of src into dst, turned. It
// touches nothing else, so neither matrix needs padding.
func (s *Set) Transpose(dst, src Matrix, rows, columns int) {
	require(rows > 0 && columns > 0 && src.spans(rows, columns) && dst.spans(columns, rows))
	(&transposition{dst.Data, src.Data, dst.Stride, src.Stride, nil, rows, columns}).run(s)
}

// Gather makes column j of dst a copy of row rows[j] of src, which is unpadded
// and as wide as dst is tall.
func (s *Set) Gather(dst Matrix, src []float32, rows []int32) {
	require(dst.Rows > 0 && dst.spans(dst.Rows, len(rows)) && within(rows, len(src)/dst.Rows))
	(&transposition{dst.Data, src, dst.Stride, dst.Rows, rows, len(rows), dst.Rows}).run(s)
}

// within reports whether there are rows, and a table of the given height has them all.
func within(rows []int32, height int) bool {
	limit := uint32(min(height, math.MaxInt32))
	for _, row := range rows {
		if uint32(row) >= limit {
			return false
		}
	}
	return len(rows) > 0
}

func (m *Matrix) spans(rows, columns int) bool {
	return m.Stride >= columns && len(m.Data) >= (rows-1)*m.Stride+columns
}

func (p *transposition) portable() {
	for j := range p.count {
		row := j
		if p.rows != nil {
			row = int(p.rows[j])
		}
		for i, x := range p.src[row*p.srcStride:][:p.columns] {
			p.dst[i*p.dstStride+j] = x
		}
	}
}
