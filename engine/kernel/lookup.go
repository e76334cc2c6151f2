package kernel

// Group is how many neighbouring values of a table's row one lookup reads.
const Group = 4

// An interpolation joins each row of values to two neighbouring rows of a table.
type interpolation struct {
	values, table            []float32
	positions                []float32
	valueStride, tableStride int
	last                     float32 // the highest position
}

type (
	lookup         interpolation
	lookupGradient interpolation
)

func newInterpolation(values, table *Matrix, positions []float32) interpolation {
	require(len(positions) > 0 && table.Rows >= 2 && table.Rows <= 1<<24 &&
		values.spans(len(positions), Group) && table.spans(table.Rows, Group))
	return interpolation{values.Data, table.Data, positions, values.Stride, table.Stride, float32(table.Rows - 2)}
}

// Lookup sets the first [Group] of row j of values to that of table at
// positions[j]. A position i+f, with f a fraction, reads
//
//	(1−f)·table[i] + f·table[i+1]
//
// Positions are held from 0 to the last row but one.
func (s *Set) Lookup(values, table Matrix, positions []float32) {
	p := lookup(newInterpolation(&values, &table, positions))
	p.run(s)
}

// LookupGradient adds to table the gradient of a [Set.Lookup], given that at its values.
func (s *Set) LookupGradient(values, table Matrix, positions []float32) {
	p := lookupGradient(newInterpolation(&values, &table, positions))
	p.run(s)
}

// at returns the groups that position j joins, and its fraction.
func (p *interpolation) at(j int) (value, below, above *[Group]float32, fraction float32) {
	position := min(p.positions[j], p.last)
	if !(position > 0) {
		position = 0
	}
	i := int(position)
	group := func(data []float32, at int) *[Group]float32 { return (*[Group]float32)(data[at:]) }
	return group(p.values, j*p.valueStride), group(p.table, i*p.tableStride), group(p.table, (i+1)*p.tableStride), position - float32(i)
}

func (p *lookup) portable() {
	for j := range p.positions {
		value, below, above, fraction := (*interpolation)(p).at(j)
		for e := range value {
			value[e] = below[e] + fraction*(above[e]-below[e])
		}
	}
}

func (p *lookupGradient) portable() {
	for j := range p.positions {
		value, below, above, fraction := (*interpolation)(p).at(j)
		for e, g := range value {
			below[e] += g - fraction*g
			above[e] += fraction * g
		}
	}
}

type runningSum struct {
	dst, src              []float32
	first                 int // where the first row starts
	rows, stride, columns int // the stride is negative going up
}

// RunningSum sets each row of dst to the sum of the rows of src from the first
// up to it, or with reversed from the last back to it. The two may be one matrix.
func (s *Set) RunningSum(dst, src Matrix, n int, reversed bool) {
	require(src.holds(n) && dst.like(&src))
	p := runningSum{dst.Data, src.Data, 0, src.Rows, src.Stride, n}
	if reversed {
		p.first, p.stride = (p.rows-1)*p.stride, -p.stride
	}
	p.run(s)
}

func (p *runningSum) portable() {
	for j := range p.columns {
		var sum float32
		for row := range p.rows {
			i := p.first + row*p.stride + j
			sum += p.src[i]
			p.dst[i] = sum
		}
	}
}
