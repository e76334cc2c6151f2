package kernel

import "unsafe"

// Lanes is how many values the widest vector holds.
const Lanes = 16

// Pad rounds n up to whole vectors.
func Pad(n int) int { return (n + Lanes - 1) &^ (Lanes - 1) }

// A Matrix is rows of values that start Stride apart. A kernel asked for n
// columns may read and overwrite each row up to Pad(n), but what it finds in
// that padding never affects the first n.
type Matrix struct {
	Data         []float32
	Rows, Stride int
}

// NewMatrix returns a matrix of zeros with room for the given columns.
func NewMatrix(rows, columns int) Matrix {
	return new(Arena).Matrix(rows, columns)
}

// Row returns row i with its padding.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Stride] }

// Slice returns the rows from i up to j. They share m's memory.
func (m Matrix) Slice(i, j int) Matrix {
	return Matrix{m.Data[i*m.Stride : j*m.Stride], j - i, m.Stride}
}

// holds reports whether m has rows, each with room for n columns.
func (m *Matrix) holds(n int) bool {
	return n > 0 && m.Rows > 0 && m.Stride >= Pad(n) && len(m.Data) >= m.Rows*m.Stride
}

// like reports whether m is laid out as other is.
func (m *Matrix) like(other *Matrix) bool {
	return m.Rows == other.Rows && m.Stride == other.Stride && len(m.Data) >= m.Rows*m.Stride
}

// An Arena hands out zeroed buffers that start on cache lines. After a Reset it
// serves them from one block, so that work of a steady size allocates nothing.
type Arena struct {
	block []float32
	used  int
}

// Reset takes back every buffer.
func (a *Arena) Reset() {
	if a.used > len(a.block) {
		a.block = aligned(a.used)
	}
	a.used = 0
}

// Floats returns n zeros, padded to whole vectors.
func (a *Arena) Floats(n int) []float32 {
	start := a.used
	a.used += Pad(n)
	if a.used > len(a.block) {
		return aligned(Pad(n))
	}
	floats := a.block[start:a.used:a.used]
	clear(floats)
	return floats
}

// Matrix returns a matrix of zeros with room for the given columns.
func (a *Arena) Matrix(rows, columns int) Matrix {
	stride := Stride(columns)
	return Matrix{a.Floats(rows * stride), rows, stride}
}

// Stride returns the best stride for rows of n columns. Long rows get an odd
// number of cache lines, so that a column spreads over all the cache's sets.
func Stride(n int) int {
	if n > 4*Lanes {
		return Pad(n) | Lanes
	}
	return Pad(n)
}

func aligned(n int) []float32 {
	floats := make([]float32, n+Lanes-1)
	skip := int(-uintptr(unsafe.Pointer(&floats[0])) / 4 % Lanes)
	return floats[skip : skip+n : skip+n]
}
