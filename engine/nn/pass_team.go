package nn

import "github.com/netbreed/netbreed/engine/kernel"

// A Team shares loops among cores, as a compute.Team does.
type Team interface {
	// Split calls work on ranges that cover 0 to n, in whole units. Cost is the whole's, in multiplications.
	Split(n, unit, cost int, work func(from, to int))
}

// Share makes p's passes run on a team, or with nil on the caller's core alone.
// The team divides the results among its cores and never a sum, so it changes no bit of them.
func (p *Pass) Share(team Team) { p.team = team }

// MoveCost is about the time to move or update one value, in multiplications.
const MoveCost = 32

// product computes whole, with the rows of its result shared among any team.
func (p *Pass) product(whole *kernel.Product) {
	if p.bfloat16 {
		rounded := p.kernels.InBFloat16(whole, &p.pairs)
		whole = &rounded
	}
	if p.team == nil {
		p.kernels.Product(whole)
		return
	}
	const tileRows = 6 // the kernels' usual tile. With under 4 rows they would sum in another order
	shared := *whole   // so that whole stays on its caller's stack
	p.team.Split(whole.C.Rows, tileRows, whole.C.Rows*whole.B.Rows*kernel.Pad(whole.Columns), func(from, to int) {
		part := shared
		part.C, part.A = part.C.Slice(from, to), part.A[from*part.RowStep:]
		if part.Bias != nil {
			part.Bias = part.Bias[from:]
		}
		if part.Slopes != nil {
			part.Slopes = part.Slopes[from*part.C.Stride:]
		}
		p.kernels.Product(&part)
	})
}

// transpose writes the first n columns of src into dst, transposed.
func (p *Pass) transpose(dst, src kernel.Matrix, n int) {
	if p.team == nil {
		p.kernels.Transpose(dst, src, src.Rows, n)
		return
	}
	p.team.Split(src.Rows, kernel.Lanes, MoveCost*src.Rows*n, func(from, to int) {
		p.kernels.Transpose(kernel.Matrix{Data: dst.Data[from:], Stride: dst.Stride}, src.Slice(from, to), to-from, n)
	})
}

// drop applies dropout to l's outputs. A value's draw follows from the seed plus its place.
func (p *Pass) drop(l *passLayer, seed uint32) {
	values, slopes := l.output.Data, l.delta.Data
	if p.team == nil {
		p.kernels.Dropout(values, slopes, p.dropout, seed)
		return
	}
	p.team.Split(len(values), kernel.Lanes, MoveCost*len(values), func(from, to int) {
		p.kernels.Dropout(values[from:to], slopes[from:to], p.dropout, seed+uint32(from))
	})
}
